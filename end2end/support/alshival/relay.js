// The process that the server starts as its agent. It says who it is, then joins its stdio to the test's socket.
// This is JavaScript because compiling TypeScript would slow every start.
import { connect } from 'node:net';
import process from 'node:process';

const [address, ...args] = process.argv.slice(2);
const socket = connect(address);
socket.write(`${JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env, args })}\n`);
process.stdin.on('end', () => process.exit(0)).pipe(socket);
socket.pipe(process.stdout);
// A broken socket closes too.
socket.on('error', () => {});
socket.on('close', () => {
  process.stderr.write('the scripted agent fell over\n');
  process.exit(3);
});
