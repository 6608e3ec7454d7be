// Neither a key, nor a killed program, nor a resize leaves rubbish at the prompt.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { coreOf } from '../../exactness/internals.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Prompted, writeHome } from './prompted.ts';

const MODIFIERS = [2, 3, 4, 5, 6, 7, 8];
const KEYS = [
  ...[...'PQRS'].map((letter) => `\x1bO${letter}`),
  ...[5, 6, 15, 17, 18, 19, 20, 21, 23, 24].map((number) => `\x1b[${number}~`),
  ...MODIFIERS.flatMap((modifier) => [...'ABCDHFPQRS'].map((letter) => `\x1b[1;${modifier}${letter}`)),
  ...MODIFIERS.flatMap((modifier) => [2, 3, 5, 6, 15, 24].map((number) => `\x1b[${number};${modifier}~`)),
  // Reports that were on their way when a program ended.
  ...['\x1b[<35;7;4M', '\x1b[I', '\x1b[99;1:3u'],
];

for (const name of ['zsh', 'bash']) {
  test.describe(name, () => {
    test.use({ serverOptions: { args: ['--shell', name] } });

    test('no key types any part of its sequence', async ({ alice }) => {
      const shell = await Prompted.open(alice);
      expect(await shell.run(`${KEYS.join('')}echo clean`)).toBe('clean');
    });

    test('the prompt after a killed full-screen program is an ordinary one', async ({ alice }) => {
      const shell = await Prompted.open(alice);
      await shell.run('echo earlier');
      await shell.run(String.raw`sh -c 'printf "\033[?1049;1003;1006;1004h\033[?25l\033[>1u\033[3;9r\033(0"; kill -9 $$'`);
      await shell.run('echo later');
      const { terminal } = shell.viewer.emulator!;
      expect(terminal.buffer.active.type).toBe('normal');
      expect(terminal.modes).toMatchObject({ mouseTrackingMode: 'none', sendFocusMode: false });
      expect(coreOf(terminal).coreService).toMatchObject({ isCursorHidden: false, kittyKeyboard: { flags: 0 } });
      expect(shell.viewer.text()).toMatch(/\nearlier\n[^]*\nlater\n.*❯$/);
    });
  });
}

test('resizing under a prompt of two full rows keeps the output, and leaves one prompt', async ({ server, alice }) => {
  writeHome(server, { '.zshrc': `setopt prompt_subst; PROMPT=$'top\${(l:COLUMNS-8::-:)}$COLUMNS\\n> '` });
  const shell = await Prompted.open(alice);
  await shell.run('clear; seq -s, 40');
  shell.viewer.type('echo half');
  for (const cols of [50, 33, 100, 41, 80]) {
    shell.viewer.send({ type: 'resize', cols, rows: 24 });
    await shell.viewer.waitForText(new RegExp(`-${cols}\n> echo half$`));
  }
  const numbers = Array.from({ length: 40 }, (_, index) => index + 1).join();
  expect(shell.viewer.text()).toBe(`${numbers}\ntop${'-'.repeat(72)}80\n> echo half`);
});

test('Zsh and the terminal agree on the width of every character that Zsh knows', async ({ server, alice }) => {
  // Its library may be of an older Unicode, in which these symbols were still narrow.
  const WIDENED = /[\u2630-\u2637\u268a-\u268f\u{1d300}-\u{1d376}]|\u{1171e}/u;
  writeHome(server, {
    widths: 'for ((code = 161; code < 131400; code++)); do c=${(#)code}; [[ $c == [[:print:]] ]] && print -n "${code}:${(m)#c} "; done; print',
  });
  const shell = await Prompted.open(alice);
  await shell.run('zsh ~/widths >~/widths.txt 2>/dev/null');
  const { unicodeService } = coreOf(shell.viewer.emulator!.terminal);
  const known = readFileSync(join(server.home, 'widths.txt'), 'utf8').trim().split(' ').map((pair) => pair.split(':').map(Number));
  expect(known).toContainEqual([0x1fae0, 2]);
  const differs = ([code, width]: number[]) => unicodeService.wcwidth(code) !== width && !WIDENED.test(String.fromCodePoint(code));
  expect(known.filter(differs).map(([code]) => code.toString(16))).toEqual([]);
});
