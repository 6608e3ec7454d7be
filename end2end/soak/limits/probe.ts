// Going past a limit, and timing the answer.
import type { Person } from '../../support/api.ts';
import type { Connection } from '../../support/connection.ts';
import type { Reply } from '../../support/http.ts';
import type { ServerOptions } from '../../support/server.ts';
import { onServer } from '../servers.ts';

export interface Answer {
  text: string;
  ms: number;
}

export interface Probe {
  limit: string;
  expected: string | RegExp;
  /** For a limit that is a time: when its answer is due. */
  dueMs?: number;
  options?: ServerOptions;
  /** Gets a server to itself. */
  run(person: Person): Promise<Answer>;
}

/** Hundreds are cheap, and it reads nothing. */
export const DEAF_SHELL = `sh -c 'stty raw -echo; echo deaf; exec sleep 600'`;

export function ask({ options, run }: Probe): Promise<Answer> {
  return onServer({ args: ['--shell', DEAF_SHELL], ...options }, (server) => run(server.person('alice')));
}

export async function timed(attempt: () => Promise<string>): Promise<Answer> {
  const startedAt = performance.now();
  const text = await attempt();
  return { text, ms: performance.now() - startedAt };
}

const describe = ({ status, body }: Reply) => `${status} ${body?.code ?? ''}`.trim();

export const timedReply = (attempt: () => Promise<Reply>) => timed(async () => describe(await attempt()));

/** The first `error` that a socket gets. */
export function timedError(connection: Connection, provoke: () => void): Promise<Answer> {
  return timed(async () => {
    provoke();
    return String((await connection.waitForMessage('error')).code);
  });
}

/** Repeats an attempt until it gets another answer than `usual`, and says how many came before. */
export async function exhaust(most: number, attempt: (count: number) => Promise<Answer>, usual = '200'): Promise<Answer> {
  for (let count = 0; ; count++) {
    const { text, ms } = await attempt(count);
    if (text !== usual || count === most) return { text: `${text} after ${count}`, ms };
  }
}
