// The processor time that a server uses, read from /proc.
import { readFileSync } from 'node:fs';
import { DEADLINE_MS, until } from '../../support/wait.ts';

/** Linux reports in hundredths of a second, whatever its own tick. */
const TICK_MS = 10;
/** Longer than any of the server's pauses between sends. */
const QUIET_MS = 1100;

/** The fields after the program's name, from the state on. */
const stat = (pid: number) => readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/^.*\) /s, '').split(' ');

/** In all of its threads, and none of its children. */
function cpuMs(pid: number): number {
  const [user, system] = stat(pid).slice(11, 13).map(Number);
  return (user + system) * TICK_MS;
}

/** Waits until a process has all but stopped working, and gives its time so far. */
async function cpuMsAtRest(pid: number): Promise<number> {
  let last = { ms: cpuMs(pid), at: performance.now() };
  const isAtRest = () => {
    if (cpuMs(pid) - last.ms > TICK_MS) last = { ms: cpuMs(pid), at: performance.now() };
    return performance.now() - last.at > QUIET_MS;
  };
  await until('the server to come to rest', isAtRest, 120_000);
  return cpuMs(pid);
}

/** What some work costs, with all that follows from it. */
export async function cpuMsOf(pid: number, work: () => Promise<unknown>): Promise<number> {
  const before = await cpuMsAtRest(pid);
  await work();
  return (await cpuMsAtRest(pid)) - before;
}

/** Stops a child of this process, and gives what that cost it. */
export async function cpuMsOfStopping(pid: number): Promise<number> {
  const before = await cpuMsAtRest(pid);
  process.kill(pid, 'SIGTERM');
  // Blocking keeps Node.js from reaping it, and a zombie still has its final figures.
  const deadline = performance.now() + 3 * DEADLINE_MS;
  while (stat(pid)[0] !== 'Z') {
    if (performance.now() > deadline) throw new Error('The server did not stop');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, TICK_MS);
  }
  return cpuMs(pid) - before;
}
