// Floods that are watched from another process. Taking them on the thread that times keys would add
// that thread's garbage collections, of up to 50 ms, to the server's figure.
import { fork } from 'node:child_process';
import { on } from 'node:events';
import type { Contender } from './contender.ts';
import type { Address } from './shell.ts';

export interface FloodOrder {
  addresses: Address[];
  command: string;
  /** Text that shows that a flood has begun. */
  sign: string;
}

/** Does the work while `count` new shells print the file over and over. */
export async function duringFloods<T>(
  contender: Contender,
  count: number,
  path: string,
  work: () => Promise<T>,
): Promise<{ result: T; megabytesPerSecond: number }> {
  const viewers = fork(new URL('flood-viewers.ts', import.meta.url));
  const answers = on(viewers, 'message', { close: ['exit'] });
  const bytesAfter = async (message: FloodOrder | 'count'): Promise<number> => {
    // If it cannot be sent, the answers end too.
    viewers.send(message, () => {});
    const { value, done } = await answers.next();
    if (done) throw new Error('The viewers of the floods have died.');
    return value[0];
  };
  try {
    const addresses = await Promise.all(Array.from({ length: count }, () => contender.newShellAddress()));
    const before = await bytesAfter({ addresses, command: `while cat ${path}; do :; done\r`, sign: 'request' });
    const startedAt = performance.now();
    const result = await work();
    const bytes = (await bytesAfter('count')) - before;
    return { result, megabytesPerSecond: bytes / 1000 / (performance.now() - startedAt) };
  } finally {
    viewers.kill();
  }
}
