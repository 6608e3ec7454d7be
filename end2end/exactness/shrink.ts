// Turns a generated stream that breaks the property into a short one that can be read.
import { withoutKnownDifferences } from './known-differences.ts';
import { violation } from './property.ts';
import { describe, type Stream } from './steps.ts';

function shrink(failing: Stream): Stream {
  let best = failing;
  for (let count = best.steps.length >> 1; count > 0; count >>= 1) {
    for (let start = best.steps.length - count; start >= 0; start -= count) {
      const shorter = withoutKnownDifferences({ ...best, steps: best.steps.toSpliced(start, count) });
      if (shorter.steps.length < best.steps.length && violation(shorter)) best = shorter;
    }
  }
  return best === failing ? best : shrink(best);
}

/** A minimal stream in the form that `corners.spec.ts` takes, and what goes wrong with it. */
export function counterexample(generated: Stream): string | undefined {
  const stream = withoutKnownDifferences(generated);
  if (!violation(stream)) return undefined;
  const minimal = shrink(stream);
  return `${describe(minimal)}\n${violation(minimal)}`;
}
