import { expect, test } from '@playwright/test';
import { generate, THEMES } from '../../exactness/generator.ts';
import { counterexample } from '../../exactness/shrink.ts';

/** Raise EXACTNESS_STREAMS, with `--timeout 0`, to search further. */
const STREAMS = Number(process.env.EXACTNESS_STREAMS ?? 30);
const PIECES = 20;

for (const [theme, makers] of Object.entries(THEMES)) {
  test(`generated streams are restored exactly at every byte: ${theme}`, () => {
    for (let seed = 0; seed < STREAMS; seed++) {
      const found = counterexample(generate(`${theme} ${seed}`, makers, PIECES));
      expect(found, `seed ${seed}`).toBeUndefined();
    }
  });
}
