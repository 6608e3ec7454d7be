import { expect, test } from '@playwright/test';
import { snapshotsAt } from '../../exactness/driver.ts';
import { violation } from '../../exactness/property.ts';
import { lengthOf, stream, type Stream } from '../../exactness/steps.ts';
import { Viewer } from '../../exactness/viewer.ts';

const CORNERS: Record<string, Stream> = {
  'wide, combining and emoji characters at the margin': stream(4, 3, 'abc漢e\u0301x\u0308👩\u200d💻❤\ufe0f😀'),
  'a mark and a repeat that follow the cut': stream(5, 2, 'abcde\u0301\x1b[3b漢\x1b[b'),
  'an underline that a restore switches off': stream(8, 2, '\x1b7\x1b[4:3ma\x1b8\x1b[Cb\x1b[4mc'),
  'an underline colour that outlasts a restore': stream(8, 2, '\x1b7\x1b[58;5;1m\x1b8\x1b[4ma'),
  'an underline colour that is withdrawn': stream(8, 2, '\x1b[4;58;5;1ma\x1b[59mb'),
  'a cancelled title': stream(8, 2, '\x1b]2;kept\x07\x1b]2;lost\x18a'),
  'text that interrupts a sequence': stream(8, 2, '\x1b[3émb\x1b^éc\x1bPq✓d\x1b\\e'),
  'erasing above, with wrapped scrollback': stream(3, 2, 'abcdefghijklmno\x1b[1J'),
  'a cursor saved on a line that scrolled away': stream(4, 2, 'a\r\n\x1b7b\r\nc\r\nd\r\ne', { cols: 4, rows: 5 }, '\x1b8x'),
  'a resize under a full-screen program': stream(
    ...([6, 4, 'one\r\ntwo two\r\n$ \x1b[?1049h\x1b[Hedit', { cols: 9, rows: 2 }, '\x1b[?1049lx'] as const),
  ),
  'narrowing a full-screen program that repaints': stream(
    ...([9, 3, 'long line one\r\n\x1b[?1049h\x1b[Hedit', { cols: 5, rows: 3 }, '\x1b[2Jnew\x1b[?1049l'] as const),
  ),
  'narrowing a row with a background after its text': stream(9, 2, '\n\x1b[44mabcdefghij\r\n', { cols: 8, rows: 2 }),
  'a resize to the same size': stream(9, 3, '\x1b[3g\x1b[1;2r', { cols: 9, rows: 3 }),
};

for (const [name, corner] of Object.entries(CORNERS)) {
  test(`${name} is restored exactly at every byte`, () => {
    expect(violation(corner)).toBeUndefined();
  });
}

test('a snapshot repeats none of the queries in the output', () => {
  const queries = ['[c', '[>c', '[5n', '[6n', '[?7$p', '[>q', 'P$qm\x1b\\', ']4;1;?\x07', ']11;?\x07'];
  for (const query of queries) {
    const asking = stream(8, 2, `a\x1b${query}`);
    const [{ bytes, rewind }] = snapshotsAt(asking, [lengthOf(asking.steps)]);
    expect(new Viewer(asking.size).play(asking.steps).replies, query).not.toBe('');
    expect([new Viewer(asking.size).play([bytes]).replies, rewind], query).toEqual(['', 0]);
  }
});
