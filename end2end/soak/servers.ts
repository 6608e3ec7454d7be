// The servers that the parts run on.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Server, type ServerOptions } from '../support/server.ts';

const BRIEF_AGENT = `bash '${fileURLToPath(new URL('brief-agent.sh', import.meta.url))}'`;

const running = new Set<Server>();
// An interrupted soak leaves no folders.
process.on('exit', () => running.forEach(({ root }) => rmSync(root, { recursive: true, force: true, maxRetries: 5 })));

/** Runs `work` on a new server. A panic in its log is a failure, even if the server lived. */
export async function onServer<T>(options: ServerOptions, work: (server: Server) => Promise<T>): Promise<T> {
  // With no agent named, the server would start whichever real one is on PATH.
  const env = { NEURAL_LABS_AGENT_COMMAND: BRIEF_AGENT, NEURAL_LABS_LOG_LEVEL: 'warn', ...options.env };
  const server = await Server.start({ ...options, env });
  running.add(server);
  try {
    return await work(server);
  } finally {
    running.delete(server);
    await server.stop();
    rejectPanic(server);
  }
}

export function rejectPanic({ stderr }: Server): void {
  const panic = /^.*panicked at.*\n.*/m.exec(stderr);
  if (panic) throw new Error(`The server panicked: ${panic[0]}`);
}
