// The processor time that a server and its hosts use, read from /proc.
import { readFileSync } from 'node:fs';
import type { Server } from '../../support/server.ts';
import { DEADLINE_MS, until } from '../../support/wait.ts';

/** Linux reports in hundredths of a second, whatever its own tick. */
const TICK_MS = 10;
/** Longer than any of the server's pauses between sends. */
const QUIET_MS = 1100;

/** The fields after the program's name, from the state on. */
const stat = (pid: number) => readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/^.*\) /s, '').split(' ');

/** In all of their threads, and none of their children. */
export function cpuMs(pids: number[]): number {
  return pids.flatMap((pid) => stat(pid).slice(11, 13)).reduce((sum, ticks) => sum + Number(ticks), 0) * TICK_MS;
}

/** Waits until they have all but stopped working, and gives their time so far. */
async function cpuMsAtRest(pids: number[]): Promise<number> {
  let last = { ms: cpuMs(pids), at: performance.now() };
  const isAtRest = () => {
    if (cpuMs(pids) - last.ms > TICK_MS) last = { ms: cpuMs(pids), at: performance.now() };
    return performance.now() - last.at > QUIET_MS;
  };
  await until('the server to come to rest', isAtRest, 120_000);
  return cpuMs(pids);
}

/** What some work costs, with all that follows from it. */
export async function cpuMsOf({ pids }: Server, work: () => Promise<unknown>): Promise<number> {
  const before = await cpuMsAtRest(pids);
  await work();
  return (await cpuMsAtRest(pids)) - before;
}

/** Stops a server, and gives what that cost it and its host. */
export async function cpuMsOfStopping({ pid, pids }: Server): Promise<number> {
  const before = await cpuMsAtRest(pids);
  const latest = new Map<number, number>();
  process.kill(pid, 'SIGTERM');
  // Blocking keeps Node.js from reaping the server, and a zombie still has its final figures.
  const deadline = performance.now() + 3 * DEADLINE_MS;
  for (let isOver = false; !isOver; ) {
    if (performance.now() > deadline) throw new Error('The server did not stop');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    isOver = stat(pid)[0] === 'Z';
    for (const each of pids) {
      try {
        latest.set(each, cpuMs([each]));
      } catch {
        // The server has reaped its host, whose last reading stands.
      }
    }
  }
  return [...latest.values()].reduce((sum, ms) => sum + ms) - before;
}
