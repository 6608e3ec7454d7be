// What the server has acknowledged, as named facts, to hold against what it shows later.

export type Facts = Map<string, string>;

/** The value of a fact that the server does not show. */
export const ABSENT = 'absent';

export class Ledger {
  acknowledged = 0;
  /** A write that got no answer leaves two values possible. */
  private readonly possible = new Map<string, Set<string>>();

  /** Records an acknowledged write. */
  note(fact: string, value: string): void {
    this.acknowledged++;
    this.expect(fact, value);
  }

  expect(fact: string, value: string): void {
    this.possible.set(fact, new Set([value]));
  }

  /** Makes a write that changes a fact. Only one that is cut off may go either way: a refused one must leave no trace. */
  async change<T>(fact: string, value: string, write: () => Promise<T>): Promise<T> {
    const values = this.possible.get(fact) ?? new Set([ABSENT]);
    this.possible.set(fact, values);
    try {
      const result = await write();
      this.note(fact, value);
      return result;
    } catch (error) {
      if (isCutOff(error)) values.add(value);
      throw error;
    }
  }

  /** Gives the facts that are wrong. What the server shows is then held to from here on. */
  audit(shown: Facts): string[] {
    return [...this.possible].flatMap(([fact, values]) => {
      const value = shown.get(fact) ?? ABSENT;
      this.possible.set(fact, new Set([value]));
      return values.has(value) ? [] : [`${fact} is ${value}, not ${[...values].join(' or ')}`];
    });
  }
}

export function isCutOff(error: unknown): boolean {
  return ['ECONNRESET', 'ECONNREFUSED', 'EPIPE'].includes((error as NodeJS.ErrnoException).code ?? '');
}
