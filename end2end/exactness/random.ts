// Seeded choices, so that every run tests the same streams.
import { createHash } from 'node:crypto';

export class Random {
  private block = Buffer.alloc(0);
  private blocks = 0;
  private readonly seed: string;

  constructor(seed: string) {
    this.seed = seed;
  }

  /** Both ends are included. */
  between(lowest: number, highest: number): number {
    if (this.block.length === 0) {
      this.block = createHash('sha512').update(`${this.seed} ${this.blocks++}`).digest();
    }
    const value = this.block.readUInt32BE();
    this.block = this.block.subarray(4);
    return lowest + (value % (highest - lowest + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  several<T>(most: number, make: () => T): T[] {
    return Array.from({ length: this.between(1, most) }, make);
  }
}
