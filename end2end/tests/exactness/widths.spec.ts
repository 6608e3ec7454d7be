import { expect, test } from '@playwright/test';
import { snapshotsAt } from '../../exactness/driver.ts';
import { lengthOf, stream } from '../../exactness/steps.ts';
import { Viewer } from '../../exactness/viewer.ts';

const COLS = 500;
const ROWS = 200;
const PER_ROW = 120;
const UNPRINTED = /[\p{Control}\p{Surrogate}\xad\ufeff]/u;

function chunks<T>(items: T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

// A snapshot repeats a character whatever its width, so each is followed by a one-cell gap that
// the server has to skip by naming the column that it believes comes next.
test('the server gives every code point the width that xterm.js does', () => {
  const characters = Array.from({ length: 0x110000 }, (_, code) => String.fromCodePoint(code));
  const pages = chunks(chunks(characters.filter((one) => !UNPRINTED.test(one)), PER_ROW), ROWS);
  const paint = (page: string[][]) =>
    `\x1bc${page.map((row) => `${row.map((one) => `a${one}\x1b[C`).join('')}.`).join('\r\n')}\r`;
  const all = stream(COLS, ROWS, ...pages.map(paint));
  const snapshots = snapshotsAt(all, pages.map((_, index) => lengthOf(all.steps.slice(0, index + 1))));

  const [whole, restored] = [new Viewer(all.size), new Viewer(all.size)];
  snapshots.forEach(({ bytes }, index) => {
    const expected = whole.play([all.steps[index]]).emulator.screen();
    expect(restored.play([bytes]).emulator.screen()).toEqual(expected);
  });
});
