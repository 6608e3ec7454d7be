// Typing over a slow link. While the link is silent, all that can appear is a guess.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as base } from '../../support/browser-fixtures.ts';
import type { Desktop, Host } from '../../support/desktop.ts';
import type { Link } from '../../support/link.ts';
import { Viewer } from '../../support/socket.ts';
import { Gate } from './gate.ts';

/** Its letters are in nothing else that these tests type or print. */
const SECRET = 'QZJWVKQZ';
const ANY_OF_SECRET = new RegExp(`[${SECRET}]`);
const ROUND_TRIP_MS = 200;

/** Puts a second, raw terminal in between, which is all that the server can see of ssh. */
const AS_OVER_SSH = `script -qc "env PS1='far ❯ ' bash --norc" /dev/null`;
const IN_TMUX = `tmux -S tmux.socket -f /dev/null new "env PS1='tmux ❯ ' bash --norc" \\; set destroy-unattached`;

/** Draws as Ink programs do: the whole box at each key, with an inverse cell for a cursor. */
const INPUT_BOX = `
let text = '';
const draw = () => process.stdout.write('\\x1b[?25l\\x1b[H\\x1b[J╭' + '─'.repeat(42) + '╮\\r\\n│ > ' + text + '\\x1b[7m \\x1b[0m' + ' '.repeat(38 - text.length) + '│\\r\\n╰' + '─'.repeat(42) + '╯\\r\\n');
process.stdin.setRawMode(true).on('data', (keys) => draw((text += keys)));
draw();`;

class Typist {
  constructor(
    readonly desktop: Desktop,
    private readonly link: Link,
  ) {}

  /** The row as the person sees it, guesses over xterm.js, with `|` at the cursor. Undefined with no guess. */
  guessedRow(): Promise<string | undefined> {
    return this.desktop.pane.host.evaluate((host: Host) => {
      const overlay = host.querySelector<HTMLElement>('.predicted');
      if (!overlay) return undefined;
      const { row, col, cursor } = overlay.dataset;
      const cells = [...host.xterm!.buffer.active.getLine(Number(row))!.translateToString()];
      cells.splice(Number(col), overlay.textContent.length, ...overlay.textContent);
      cells.splice(Number(cursor), 0, '|');
      return cells.join('').trimEnd();
    });
  }

  /** Types, and waits for the real screen to show it. */
  async typeEchoed(text: string, shown: string | RegExp): Promise<void> {
    await this.desktop.page.keyboard.type(text);
    await this.desktop.pane.shows(shown);
    await expect.poll(() => this.guessedRow()).toBeUndefined();
  }

  /** Presses each key with the link silent, and gives the row after each. The buffer must not change. */
  async guessesFor(keys: string[]): Promise<(string | undefined)[]> {
    const { page, pane } = this.desktop;
    this.link.silence();
    const [before, rows] = [await pane.text(), [] as (string | undefined)[]];
    for (const key of keys) {
      await page.keyboard.press(key);
      rows.push(await this.guessedRow());
    }
    expect(await pane.text()).toBe(before);
    this.link.restore();
    return rows;
  }

  /** Types over more than a round trip, so that the first keys are answered before the last are sent. */
  async typeSecret(): Promise<void> {
    await this.desktop.page.keyboard.type(`${SECRET}\n`, { delay: ROUND_TRIP_MS / 2 });
  }

  /** All that the overlay has held. */
  drawn(): Promise<string> {
    return this.desktop.page.evaluate(() => (window as unknown as { drawn: string[] }).drawn.join('\n'));
  }
}

const test = base.extend<{ typist: Typist }>({
  behindLink: true,
  typist: async ({ alice, browserOf, link, server }, use) => {
    link.shape({ roundTripMs: ROUND_TRIP_MS });
    const desktop = await browserOf(alice);
    await desktop.open(server.origin);
    await expect(desktop.pane.input).toBeFocused();
    await desktop.pane.host.evaluate((host) => {
      const { drawn } = Object.assign(window, { drawn: [] as string[] });
      const note = () => drawn.push(host.querySelector('.predicted')?.textContent ?? '');
      new MutationObserver(note).observe(host, { childList: true, subtree: true });
    });
    await use(new Typist(desktop, link));
  },
});

test('letters, Backspace, Left and Right show at the prompt, and give way to the echo', async ({ typist }) => {
  const rows = await typist.guessesFor(['e', 'c', 'x', 'Backspace', 'o', 'ArrowLeft', 'h', 'ArrowRight']);
  expect(rows.map((row) => row?.split('❯ ')[1])).toEqual(['e|', 'ec|', 'ecx|', 'ec|', 'eco|', 'ec|o', 'ech|o', 'echo|']);
  await typist.desktop.pane.shows(/❯ echo$/);
  await expect.poll(() => typist.guessedRow()).toBeUndefined();
});

test('no key flickers under highlighting and a suggestion', async ({ typist }) => {
  const { desktop } = typist;
  const line = 'echo "the same line" again';
  await desktop.run(line);
  await desktop.pane.shows(/^the same line again$/m);
  await desktop.pane.prompt();
  await desktop.pane.host.evaluate((host: Host) => {
    const { cursors } = Object.assign(window, { cursors: [] as number[] });
    const note = () => {
      cursors.push(Number(host.querySelector<HTMLElement>('.predicted')?.dataset.cursor ?? host.xterm!.buffer.active.cursorX));
      requestAnimationFrame(note);
    };
    note();
  });
  await desktop.page.keyboard.type(line, { delay: 60 });
  await expect.poll(() => typist.guessedRow()).toBeUndefined();
  const cursors = await desktop.page.evaluate(() => (window as unknown as { cursors: number[] }).cursors);
  expect(cursors).toEqual(cursors.toSorted((a, b) => a - b));
  expect(cursors.at(-1)! - cursors[0]).toBe(line.length);
  expect(await typist.drawn()).toContain('g');
});

test("it works in Vim's insert mode, and stops at Escape", async ({ typist }) => {
  // With `startinsert`, Vim may not show its mode while it reads the answers to its queries.
  await typist.desktop.run('vim --clean');
  await typist.desktop.pane.shows('Vi IMproved');
  await typist.typeEchoed('i', 'INSERT');
  await typist.typeEchoed('oh', /^oh$/m);
  expect(await typist.guessesFor(['n', 'o', 'Escape', 'd'])).toEqual(['ohn|', 'ohno|', 'ohno|', 'ohno|']);
});

for (const [where, command] of Object.entries({ 'over ssh': AS_OVER_SSH, 'in tmux': IN_TMUX })) {
  test(`it works ${where}, once two keys have been echoed`, async ({ typist }) => {
    await typist.desktop.run(command);
    await typist.desktop.pane.shows(/^(far|tmux) ❯$/m);
    expect(await typist.guessesFor(['e', 'c'])).toEqual([undefined, undefined]);
    await typist.desktop.pane.shows(/^\w+ ❯ ec$/m);
    expect(await typist.guessesFor(['h', 'o'])).toEqual([expect.stringMatching(/❯ ech\|$/), expect.stringMatching(/❯ echo\|$/)]);
  });
}

test("it works in an agent's input box", async ({ typist, server }) => {
  const program = join(server.root, 'box.js');
  writeFileSync(program, INPUT_BOX);
  await typist.desktop.run(`${process.execPath} ${program}`);
  await typist.desktop.pane.shows('│ > ');
  await typist.typeEchoed('fi', '│ > fi ');
  expect((await typist.guessesFor(['x'])).at(-1)).toMatch(/^│ > fix\| {36}│$/);
});

test('it is off on a fast link and where the setting says so, and Always turns it on', async ({ typist, link }) => {
  const { desktop } = typist;
  const choose = async (setting: string) => {
    await desktop.button('Settings').click();
    await desktop.page.getByLabel('Predict typing').selectOption(setting);
    await desktop.page.keyboard.press('Escape');
    await expect(desktop.pane.input).toBeFocused();
  };
  await choose('Never');
  expect(await typist.guessesFor(['a'])).toEqual([undefined]);
  await choose('Automatic');
  link.shape({});
  await expect(async () => {
    await desktop.page.reload();
    await desktop.pane.shows(/❯ a/);
    await expect(desktop.pane.input).toBeFocused();
    expect(await typist.guessesFor(['b'])).toEqual([undefined]);
  }).toPass();
  await choose('Always');
  await typist.typeEchoed('c', /❯ ab+c$/);
  expect(await typist.guessesFor(['d'])).toEqual([expect.stringMatching(/bcd\|$/)]);
});

const PROMPTS = {
  'a prompt like sudo’s': `python3 -c 'import getpass; print("took", len(getpass.getpass("Secret: ")))'`,
  'read -s': `bash -c 'read -sp "Secret: " s; echo took \${#s}'`,
  asterisks: `bash -c 'printf "Secret: "; while read -sn1 c && [ "$c" ]; do printf "*"; s=$s$c; done; echo took \${#s}'`,
};

for (const [name, command] of Object.entries(PROMPTS)) {
  for (const [where, start] of Object.entries({ 'at the shell': undefined, 'in tmux': IN_TMUX })) {
    test(`a secret is never drawn: ${name}, ${where}`, async ({ typist }) => {
      const { desktop } = typist;
      if (start) await desktop.run(start);
      if (start) await desktop.pane.shows(/^tmux ❯$/m);
      // Guesses are being drawn right up to the Enter.
      await typist.typeEchoed('true', /❯ true$/m);
      expect(await typist.guessesFor([';'])).toEqual([expect.stringContaining('true;|')]);
      await desktop.run(command);
      await desktop.pane.shows(/^Secret:$/m);
      await typist.typeSecret();
      await desktop.pane.shows(`took ${SECRET.length}`);
      expect(await typist.drawn()).not.toMatch(ANY_OF_SECRET);
    });
  }
}

test('a secret is never drawn: right after a one-key answer', async ({ typist }) => {
  const { desktop } = typist;
  await desktop.run(`bash -c 'read -n1 -p "Go on? " a; read -s s; echo " took \${#s}"'`);
  await desktop.pane.shows(/^Go on\?$/m);
  await typist.typeEchoed('y', /^Go on\? y$/m);
  await typist.typeSecret();
  await desktop.pane.shows(`took ${SECRET.length}`);
  expect(await typist.drawn()).not.toMatch(ANY_OF_SECRET);
});

test('a secret is never drawn: typed ahead of its prompt', async ({ typist, link, server }) => {
  const [{ desktop }, gate] = [typist, new Gate(server)];
  await desktop.page.keyboard.insertText(`stty -echo; ${gate.command}; read s; stty echo; echo took $#s`);
  await desktop.pane.shows('took $#s');
  await typist.typeEchoed(' #', /s #$/);
  // The shell's own prompt is still on the screen for the first half.
  link.silence();
  await desktop.page.keyboard.type(`\n${SECRET}`);
  link.restore();
  await typist.typeSecret();
  await gate.open();
  await desktop.pane.shows(/took \d+$/m);
  expect(await typist.drawn()).not.toMatch(ANY_OF_SECRET);
});

test("a secret is never drawn: asked for by what someone else typed", async ({ typist, alice }) => {
  const { desktop } = typist;
  await typist.typeEchoed('true', /❯ true$/);
  const [{ id }] = await alice.terminals();
  (await Viewer.connect(alice, id)).type(`; ${PROMPTS['read -s']}\r`);
  await desktop.pane.shows(/^Secret:$/m);
  await typist.typeSecret();
  await desktop.pane.shows(`took ${SECRET.length}`);
  expect(await typist.drawn()).not.toMatch(ANY_OF_SECRET);
});
