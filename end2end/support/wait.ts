// Waiting for conditions under a deadline.
import { setTimeout as sleep } from 'node:timers/promises';

/** Generous, because it only matters when a test is already failing. */
export const DEADLINE_MS = 20_000;

type Falsy = false | 0 | '' | null | undefined;

/** What was awaited. A function is called only on failure, so it can describe the state then. */
export type Description = string | (() => string);

function timedOut(what: Description, timeoutMs: number): Error {
  return new Error(`Waited ${timeoutMs} ms for ${typeof what === 'string' ? what : what()}`);
}

/** Polls until `check` gives a truthy value, and returns that value. */
export async function until<T>(
  what: Description,
  check: () => T | Falsy | Promise<T | Falsy>,
  timeoutMs = DEADLINE_MS,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 2, 50)) {
    const value = await check();
    if (value) return value;
    if (performance.now() > deadline) throw timedOut(what, timeoutMs);
    await sleep(pauseMs);
  }
}

/** Like `until`, but checks at each `notify`, so that a wait can be timed exactly. */
export class Changes {
  private readonly waiters = new Set<() => void>();

  notify(): void {
    for (const waiter of this.waiters) waiter();
  }

  until<T>(what: Description, check: () => T | Falsy, timeoutMs = DEADLINE_MS): Promise<T> {
    return new Promise((resolve, reject) => {
      const stop = () => {
        clearTimeout(timer);
        this.waiters.delete(waiter);
      };
      const waiter = () => {
        const value = check();
        if (!value) return;
        stop();
        resolve(value);
      };
      const timer = setTimeout(() => {
        stop();
        reject(timedOut(what, timeoutMs));
      }, timeoutMs);
      this.waiters.add(waiter);
      waiter();
    });
  }
}
