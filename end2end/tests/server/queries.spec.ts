import { expect, test } from '../../support/fixtures.ts';
import { Emulator } from '../../support/emulator.ts';
import type { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { Puppet } from './puppet.ts';
import { PLAIN_BASH, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

const colour = (code: string) => new RegExp(`\x1b\\]${code};rgb:[0-9a-f]{4}/[0-9a-f]{4}/[0-9a-f]{4}(\x07|\x1b\\\\)`);

const QUERIES: [name: string, query: string, reply: RegExp][] = [
  ['primary attributes', '\x1b[c', /\x1b\[\?[\d;]+c/],
  ['secondary attributes', '\x1b[>c', /\x1b\[>[\d;]+c/],
  ['status', '\x1b[5n', /\x1b\[0n/],
  ['cursor position', '\x1b[5;9H\x1b[6n', /\x1b\[5;9R/],
  ['private cursor position', '\x1b[7;3H\x1b[?6n', /\x1b\[\?7;3(;1)?R/],
  ['cursor position in origin mode', '\x1b[5;20r\x1b[?6h\x1b[2;4H\x1b[6n\x1b[?6l\x1b[r', /\x1b\[2;4R/],
  ['a private mode that is set', '\x1b[?2004h\x1b[?2004$p', /\x1b\[\?2004;1\$y/],
  ['a private mode that is reset', '\x1b[?1049$p', /\x1b\[\?1049;2\$y/],
  ['an unknown private mode', '\x1b[?31337$p', /\x1b\[\?31337;0\$y/],
  ['an ANSI mode', '\x1b[4$p', /\x1b\[4;2\$y/],
  ['the scroll region', '\x1b[3;20r\x1bP$qr\x1b\\\x1b[r', /\x1bP1\$r3;20r\x1b\\/],
  ['the cursor style', '\x1b[6 q\x1bP$q q\x1b\\', /\x1bP1\$r6 q\x1b\\/],
  ['the rendition', '\x1b[0;1m\x1bP$qm\x1b\\\x1b[m', /\x1bP1\$r(0;)?1m\x1b\\/],
  ['an unknown setting', '\x1bP$qz\x1b\\', /\x1bP0\$r\x1b\\/],
  ['a palette colour', '\x1b]4;1;?\x07', colour('4;1')],
  ['a colour that the program set', '\x1b]4;9;rgb:12/34/56\x07\x1b]4;9;?\x07', /\x1b\]4;9;rgb:1212\/3434\/5656(\x07|\x1b\\)/],
  ['the foreground', '\x1b]10;?\x07', colour('10')],
  ['the background', '\x1b]11;?\x1b\\', colour('11')],
  ['the cursor colour', '\x1b]12;?\x07', colour('12')],
];

const ALL_QUERIES = QUERIES.map(([, query]) => query).join('');
const ALL_REPLIES = new RegExp(`^${QUERIES.map(([, , reply]) => reply.source).join('')}$`);

for (const count of [1, 3]) {
  test(`each query gets one correct reply with ${count} attached`, async ({ alice }) => {
    const puppet = await Puppet.start(alice);
    const viewers: Viewer[] = [];
    while (viewers.length < count) viewers.push(await watch(alice, puppet.terminalId));

    for (const [name, query, reply] of QUERIES) {
      await puppet.print(`${query}\r\x1b[Kasked ${name}.`);
      for (const viewer of viewers) await viewer.waitForText(`asked ${name}.`);
      await until(`a reply about ${name}`, () => puppet.input().length);
      expect.soft(await puppet.takeInput(viewers[0]), name).toMatch(new RegExp(`^${reply.source}$`));
    }
  });
}

test('with nobody attached each query gets one reply, and none on restore or resume', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const away = await watch(alice, puppet.terminalId);
  await away.close();

  await puppet.print(`${ALL_QUERIES}asked`);
  await expect.poll(() => puppet.input().toString()).toMatch(ALL_REPLIES);

  const resumed = await watch(alice, puppet.terminalId, { after: away.sequence, emulator: away.emulator });
  await resumed.waitForText('asked');
  const restored = await watch(alice, puppet.terminalId);
  expect([resumed.frames[0].kind, restored.frames[0].kind]).toEqual(['output', 'snapshot_end']);
  expect(await puppet.takeInput(restored)).toMatch(ALL_REPLIES);
});

test('a snapshot holds nothing that an emulator would answer', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  await puppet.print(`${ALL_QUERIES}asked`);
  await expect.poll(() => puppet.input().toString()).toMatch(ALL_REPLIES);
  const emulator = new Emulator();
  const answers: string[] = [];
  emulator.terminal.onData((answer) => answers.push(answer));

  await (await watch(alice, puppet.terminalId, { emulator })).waitForText('asked');

  expect(answers).toEqual([]);
});

test('a query printed a byte at a time gets one reply', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const viewer = await watch(alice, puppet.terminalId);
  for (const byte of '\x1b[6n\x1bP$qr\x1b\\') {
    const before = viewer.sequence;
    await puppet.print(byte);
    await until('the byte', () => viewer.sequence > before);
  }
  await until('the last reply', () => puppet.input().includes('$r'));
  expect(await puppet.takeInput(viewer)).toBe('\x1b[2;1R\x1bP1$r1;24r\x1b\\');
});

test('a query inside a synchronized update is answered before the update ends', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  await puppet.print('\x1b[?2026h\x1b[3;4H\x1b[6n');
  await expect.poll(() => puppet.input().toString()).toBe('\x1b[3;4R');
});

test('a program can read back neither the clipboard nor a title that it set', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  await puppet.print('\x1b]52;c;c2VjcmV0\x07\x1b]52;c;?\x07\x1b]2;touch typed\x07\x1b[21t\x1b[5n');
  await expect.poll(() => puppet.input().toString()).toBe('\x1b[0n');
});
