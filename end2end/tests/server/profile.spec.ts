import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../support/fixtures.ts';
import type { Viewer } from '../../support/socket.ts';
import { openShell, run, watch } from './shell.ts';

const UP = '\x1b[A';
const APPLICATION_UP = '\x1bOA';

/** The cursor's row, up to the cursor or whole. */
function promptLine(shell: Viewer, { toCursor = true } = {}): string {
  const buffer = shell.emulator!.terminal.buffer.active;
  const line = buffer.getLine(buffer.baseY + buffer.cursorY)!;
  return line.translateToString(false, 0, toCursor ? buffer.cursorX : undefined);
}

for (const name of ['zsh', 'bash']) {
  test.describe(name, () => {
    test.use({ serverOptions: { args: ['--shell', name] } });

    test('is UTF-8 though the server has no locale', async ({ alice }) => {
      expect(await run(await openShell(alice), 'word=é漢; echo ${#word}; locale charmap')).toBe('2\nUTF-8');
    });

    test('reports its folder and commands, even with a custom prompt', async ({ server, alice }) => {
      const folder = join(server.workspace, 'a földer; 100%');
      mkdirSync(folder);
      const shell = await openShell(alice);
      const state = () => alice.terminal(shell.terminalId);
      await run(shell, `PS1='custom> '; cd '${folder}'`);
      await expect.poll(state).toMatchObject({ cwd: folder, command: null, busy: false });

      const command = "sh -c 'read answer; exit 7' é";
      shell.type(`${command}\r`);
      await expect.poll(state).toMatchObject({ command, busy: true });
      shell.type('\r');
      await expect.poll(state).toMatchObject({ command: null, last_command: { command, exit_code: 7 } });

      const split = await alice.createTerminal({ cwd_of: shell.terminalId });
      expect(await run(await watch(alice, split.id), 'pwd')).toBe(folder);
    });

    test('starts in the workspace when the folder to copy is gone', async ({ server, alice }) => {
      const shell = await openShell(alice);
      await run(shell, 'mkdir gone; cd gone');
      await run(shell, 'rmdir ../gone');
      const split = await alice.createTerminal({ cwd_of: shell.terminalId });
      expect(await run(await watch(alice, split.id), 'pwd')).toBe(server.workspace);
    });

    test("keeps each user's history, apart from the others'", async ({ server, alice }) => {
      await run(await openShell(alice), 'echo only-alice');
      await server.restart();
      expect(await run(await openShell(alice), 'fc -l 1')).toContain('only-alice');
      expect(await run(await openShell(server.person('bob')), 'fc -l 1')).not.toContain('only-alice');
    });

    test('keeps the history of a user id that looks like a path inside the data folder', async ({ server }) => {
      const history = await run(await openShell(server.person('../../odd/name')), 'realpath -m $HISTFILE');
      expect(history).toContain(`${server.dataDir}/`);
    });
  });
}

test("zsh is the default, reads ~/.zshrc.local and leaves a person's dotfiles alone", async ({ server, alice }) => {
  const dotfiles = { '.zshrc': '# mine\n', '.zshrc.local': "alias greet='echo hello from local'\n" };
  for (const [name, text] of Object.entries(dotfiles)) writeFileSync(join(server.home, name), text);
  const shell = await openShell(alice);
  expect(await run(shell, 'echo $ZSH_NAME; greet')).toBe('zsh\nhello from local');
  expect(await run(shell, 'alias ls')).toContain('color');
  for (const [name, text] of Object.entries(dotfiles)) expect(readFileSync(join(server.home, name), 'utf8')).toBe(text);
});

test('zsh completes without regard to case', async ({ server, alice }) => {
  writeFileSync(join(server.workspace, 'ReadMe.txt'), '');
  const shell = await openShell(alice);
  shell.type('cat readm\t');
  await expect.poll(() => promptLine(shell)).toContain('cat ReadMe.txt');
});

for (const [form, up] of [['normal', UP], ['application', APPLICATION_UP]]) {
  test(`in zsh, Up (${form} form) searches history by prefix`, async ({ alice }) => {
    const shell = await openShell(alice);
    shell.type('echo wanted\r');
    await run(shell, 'true');
    shell.type(`ec${up}!`);
    await expect.poll(() => promptLine(shell)).toMatch(/echo wanted!$/);
  });
}

test('zsh suggests the rest of an earlier command, and highlights what is typed', async ({ alice }) => {
  const shell = await openShell(alice);
  shell.type('echo suggested\r');
  await run(shell, 'true');
  await expect.poll(() => promptLine(shell).trim()).not.toBe('');
  shell.type('echo sug');
  await expect.poll(() => promptLine(shell)).toMatch(/echo sug$/);
  await expect.poll(() => promptLine(shell, { toCursor: false })).toContain('echo suggested');

  const buffer = shell.emulator!.terminal.buffer.active;
  const commandCell = () => buffer.getLine(buffer.baseY + buffer.cursorY)?.getCell(buffer.cursorX - 'echo sug'.length);
  await expect.poll(() => commandCell()?.isFgDefault()).toBe(false);
});

test('zsh shows the Git branch on the right, as text and never as code', async ({ server, alice }) => {
  const branch = 'fix/$(pwd)-100%F';
  execFileSync('git', ['init', '--quiet', '--initial-branch', branch, server.workspace]);
  const shell = await openShell(alice);
  await expect.poll(() => promptLine(shell, { toCursor: false }).slice(40)).toContain(branch);
});
