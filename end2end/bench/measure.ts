// What a measure is given, and how it repeats its runs.
import type { Contender } from './contender.ts';
import type { Ours } from './ours.ts';
import type { Row } from './report.ts';
import type { Samples } from './samples.ts';

export interface Bench {
  /** Both servers are started anew for each measure. */
  ours: Ours;
  ttyd: Contender;
  samples: Samples;
  /** One short run, to see that a measure works. */
  quick: boolean;
}

export type Measure = (bench: Bench) => Promise<Row[]>;

export interface Pair<T> {
  ours: T;
  ttyd: T;
}

/** By nearest rank, so the result is always a value that was measured. */
export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];
}

export function median(values: number[]): number {
  return percentile(values, 50);
}

/** Each side's median of one figure from its runs. */
export function medians<T>(runs: Pair<T[]>, figure: (run: T) => number = Number): Pair<number> {
  return { ours: median(runs.ours.map(figure)), ttyd: median(runs.ttyd.map(figure)) };
}

export async function repeat<T>(bench: Bench, runs: number, run: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < (bench.quick ? 1 : runs)) {
    results.push(await run());
    await Promise.all([bench.ours.reset(), bench.ttyd.reset()]);
  }
  return results;
}

/** Alternates between the servers, so that a change in the machine's load falls on both. */
export async function inTurn<T>(
  bench: Bench,
  runs: number,
  run: (contender: Contender) => Promise<T>,
): Promise<Pair<T[]>> {
  const pairs = await repeat(bench, runs, async () => {
    const ours = await run(bench.ours);
    await bench.ours.reset();
    return { ours, ttyd: await run(bench.ttyd) };
  });
  return { ours: pairs.map((pair) => pair.ours), ttyd: pairs.map((pair) => pair.ttyd) };
}
