import { expect, test } from '@playwright/test';
import { violation } from '../../exactness/property.ts';
import { lengthOf, stream } from '../../exactness/steps.ts';
import { SCROLLBACK_LINES } from '../../support/emulator.ts';

/** Coloured lines, of which some wrap and some have wide characters. */
function log(lines: number): string {
  const line = (n: number) => `\x1b[3${n % 8}m${n}\x1b[m ${(n % 5 ? 'word ' : '漢字').repeat(n % 7)}\r\n`;
  return Array.from({ length: lines }, (_, n) => line(n)).join('');
}

test('a scrollback that has overflowed is restored exactly', () => {
  const flood = stream(20, 5, log(SCROLLBACK_LINES + 500), '\x1b[?1049hedit', '\x1b[?1049l', log(20));
  const cuts = [1, 2, 4].map((steps) => lengthOf(flood.steps.slice(0, steps)));
  expect(violation(flood, cuts)).toBeUndefined();
});

for (const [name, lines] of [['short', 300], ['full', SCROLLBACK_LINES]] as const) {
  test(`a ${name} scrollback reflows alike before and after a restore`, () => {
    const resized = stream(20, 5, log(lines), { cols: 13, rows: 8 }, '$ ', { cols: 31, rows: 4 });
    const cuts = [1, 2, 4].map((steps) => lengthOf(resized.steps.slice(0, steps)));
    expect(violation(resized, cuts)).toBeUndefined();
  });
}
