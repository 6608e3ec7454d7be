// Editing a command line: keys, the editing mode, completion and the two plugins.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Person } from '../../support/api.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';

const CSI = '\x1b[';
const SS3 = '\x1bO';
const INSERT = `${CSI}2~`;
const DELETE = `${CSI}3~`;
const CTRL_U = '\x15';
const [RED, GREEN, GREY] = [1, 2, 8];

/** A shell at its prompt, and the line that its cursor is on. */
class Editor {
  private constructor(readonly viewer: Viewer) {}

  static async open(person: Person): Promise<Editor> {
    const { id } = await person.createTerminal({ cols: 80, rows: 24 });
    const editor = new Editor(await Viewer.connect(person, id, { emulator: true, after: 0 }));
    await editor.shows('', '');
    return editor;
  }

  /** Types, and waits until the text after the prompt is `line`. */
  async shows(keys: string, line: string): Promise<void> {
    this.viewer.type(keys);
    await expect.poll(() => this.row()?.translateToString().split('❯ ')[1]?.trimEnd()).toBe(line);
  }

  /** Types, and waits for `output` on a line of its own, then for an empty prompt. */
  async prints(keys: string, output: string): Promise<void> {
    this.viewer.type(keys);
    await this.viewer.waitForText(new RegExp(`^${output}\\n.*❯$`, 'm'));
  }

  colourOf(text: string): number | undefined {
    const row = this.row();
    return row?.getCell(row.translateToString().lastIndexOf(text))?.getFgColor();
  }

  /** The last cursor shape that the shell asked for. */
  shape(): string | undefined {
    const code = [...this.viewer.bytes().toString().matchAll(/\[(\d) q/g)].at(-1)?.[1];
    return code && { 0: 'default', 1: 'block', 2: 'block', 5: 'bar', 6: 'bar' }[code];
  }

  private row() {
    const buffer = this.viewer.emulator?.terminal.buffer.active;
    return buffer?.getLine(buffer.baseY + buffer.cursorY);
  }
}

for (const shell of ['zsh', 'bash']) {
  test.describe(shell, () => {
    // Zsh would choose vi keys for this editor.
    test.use({ serverOptions: { args: ['--shell', shell], env: { EDITOR: 'vim' } } });

    test('Insert toggles overwriting, and the cursor shape follows', async ({ alice }) => {
      const editor = await Editor.open(alice);
      await expect.poll(() => editor.shape()).toBe('bar');
      await editor.shows(`abcd\x01${INSERT}X`, 'Xbcd');
      expect(editor.shape()).toBe('block');
      await editor.shows(`${INSERT}Y`, 'XYbcd');
      expect(editor.shape()).toBe('bar');
    });

    test('a command gets the default cursor, and the next prompt inserts', async ({ alice }) => {
      const editor = await Editor.open(alice);
      editor.viewer.type(`${INSERT}read -r; echo got-it\r`);
      await expect.poll(() => editor.shape()).toBe('default');
      await editor.prints('\r', 'got-it');
      await editor.shows('ab\x01X', 'Xab');
      expect(editor.shape()).toBe('bar');
    });

    test('a continuation line inserts', async ({ alice }) => {
      const editor = await Editor.open(alice);
      await editor.shows(`${INSERT}echo "a`, 'echo "a');
      expect(editor.shape()).toBe('block');
      editor.viewer.type('\r');
      await expect.poll(() => editor.shape()).toBe('bar');
    });

    test('Shift+Enter acts as Enter', async ({ alice }) => {
      const editor = await Editor.open(alice);
      await editor.prints(`echo $((6 * 7))${CSI}13;2u`, '42');
      expect(editor.viewer.text()).not.toContain('2u');
    });

    test('Ctrl+S freezes nothing while a command runs', async ({ alice }) => {
      const editor = await Editor.open(alice);
      editor.viewer.type('read -r; echo; echo flowing\r');
      await expect.poll(() => editor.shape()).toBe('default');
      await editor.prints('\x13\r', 'flowing');
    });

    test('comments and the ls aliases work', async ({ alice, server }) => {
      writeFileSync(join(server.workspace, '.hidden'), '');
      const editor = await Editor.open(alice);
      await editor.prints('la # a comment\r', '.hidden');
      await editor.prints('l && ll .hidden\r', '-rw.* .hidden');
    });
  });
}

test('Home, End, Delete and word motions work in every form', async ({ alice }) => {
  const editor = await Editor.open(alice);
  for (const prefix of [CSI, SS3]) {
    await editor.shows(`abc${prefix}H${DELETE}${prefix}Fd`, 'bcd');
    await editor.shows(CTRL_U, '');
  }
  for (const ctrlOrAlt of [`${CSI}1;5`, `${CSI}1;3`]) {
    await editor.shows(`one two six${ctrlOrAlt}D${ctrlOrAlt}DX${ctrlOrAlt}CY`, 'one Xtwo Ysix');
    await editor.shows(CTRL_U, '');
  }
});

test('Up and Down search the history by prefix, in both forms', async ({ alice }) => {
  const editor = await Editor.open(alice);
  await editor.prints('echo first\r', 'first');
  await editor.prints('echo second\r', 'second');
  await editor.prints('print other\r', 'other');
  for (const prefix of [CSI, SS3]) {
    await editor.shows(`ec${prefix}A${prefix}A`, 'echo first');
    await editor.shows(`${prefix}B`, 'echo second');
    // Ctrl+C, because erasing the line would edit this history entry.
    await editor.shows('\x03', '');
  }
});

test('completion ignores case, and Shift+Tab goes back through the menu', async ({ alice, server }) => {
  for (const name of ['README', 'note-a', 'note-b', 'note-c']) writeFileSync(join(server.workspace, name), '');
  const editor = await Editor.open(alice);
  await editor.shows('cat rea\t', 'cat README');
  await editor.shows(`${CTRL_U}cat NO\t`, 'cat note-');
  await editor.shows('\t\t\t', 'cat note-b');
  await editor.shows(`${CSI}Z`, 'cat note-a');
});

test('~/.zshrc.local can register a completion', async ({ alice, server }) => {
  writeFileSync(join(server.home, '.zshrc.local'), '_fruit() { compadd mango }; compdef _fruit fruit');
  await (await Editor.open(alice)).shows('fruit m\t', 'fruit mango');
});

const LOCAL_FILES = {
  'with no ~/.zshrc.local': '',
  'after a widget from ~/.zshrc.local': 'mine() { zle .self-insert }; zle -N self-insert mine',
};

for (const [name, local] of Object.entries(LOCAL_FILES)) {
  test(`commands are highlighted and suggested ${name}`, async ({ alice, server }) => {
    if (local) writeFileSync(join(server.home, '.zshrc.local'), local);
    const editor = await Editor.open(alice);
    await editor.shows('no-such-command', 'no-such-command');
    await expect.poll(() => editor.colourOf('no-such')).toBe(RED);
    await editor.prints(`${CTRL_U}echo remembered\r`, 'remembered');

    await editor.shows('echo r', 'echo remembered');
    await expect.poll(() => [editor.colourOf('echo'), editor.colourOf('emembered')]).toEqual([GREEN, GREY]);
    await editor.prints(`${CSI}C again\r`, 'remembered again');
  });
}

test('a large paste waits for Enter and arrives whole', async ({ alice }) => {
  const editor = await Editor.open(alice);
  const lines = `n=0\n${'n=$((n + 1)) # "count" this line\n'.repeat(600)}echo total-$n`;
  editor.viewer.type(`${CSI}200~${lines}${CSI}201~`);
  await editor.viewer.waitForText('echo total-$n');
  expect(editor.shape()).toBe('bar');
  await editor.prints('\r', 'total-600');
});
