// Whose history a shell has, where it is kept, and that dotfiles are only ever read.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Person } from '../../support/api.ts';
import { expect, test } from '../../support/fixtures.ts';
import type { Server } from '../../support/server.ts';
import { Viewer } from '../../support/socket.ts';

/** Opens a terminal and runs each command at a fresh prompt. */
async function session(person: Person, ...commands: string[]): Promise<Viewer> {
  const viewer = await Viewer.connect(person, (await person.createTerminal()).id, { emulator: true });
  const prompts = () => viewer.text().split('❯').length - 1;
  await expect.poll(prompts).toBe(1);
  for (const [index, command] of commands.entries()) {
    viewer.type(`${command}\r`);
    await expect.poll(prompts).toBe(index + 2);
  }
  return viewer;
}

async function exit(viewer: Viewer): Promise<void> {
  viewer.type('exit\r');
  await viewer.waitForMessage('exit');
}

function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

function historiesWith(server: Server, text: string): string[] {
  return Object.values(filesIn(join(server.dataDir, 'history'))).filter((history) => history.includes(text));
}

for (const [shell, startupFile] of [
  ['zsh', '.zshrc.local'],
  ['bash', '.bashrc'],
]) {
  test.describe(shell, () => {
    test.use({ serverOptions: { args: ['--shell', shell] } });

    test('history reaches the same person’s next terminal, and nobody else’s', async ({ alice, server }) => {
      const bob = server.person('bob');
      // These two stay open: a command is saved as it is run.
      await session(alice, ': from-alice');
      await session(bob, ': from-bob');

      const alices = (await session(alice, 'true', 'history')).text();
      expect(alices).toContain('from-alice');
      expect(alices).not.toContain('from-bob');
      const bobs = (await session(bob, 'true', 'history')).text();
      expect(bobs).toContain('from-bob');
      expect(bobs).not.toContain('from-alice');
    });

    test('history outlives the server', async ({ alice, server }) => {
      await session(alice, ': before-restart');
      await server.restart();
      const viewer = await session(alice);
      viewer.type('\x1b[A');
      await expect.poll(() => viewer.text()).toContain('❯ : before-restart');
    });

    test('a line that starts with a space is not saved', async ({ alice, server }) => {
      await exit(await session(alice, ' : unsaved', ': public'));
      expect(historiesWith(server, 'public')).toHaveLength(1);
      expect(historiesWith(server, 'unsaved')).toEqual([]);
    });

    test('dotfiles are read, never written, and cannot move the history', async ({ alice, server }) => {
      const dotfiles = {
        [startupFile]: `HISTFILESIZE=100; export HISTFILE=~/.${shell}_history; alias greet='echo hello-$((1 + 1))'`,
        [`.${shell}_history`]: ': from-the-shared-home\n'.repeat(200),
      };
      for (const [name, text] of Object.entries(dotfiles)) writeFileSync(join(server.home, name), text);

      const viewer = await session(alice, 'greet', 'HISTFILE=~/elsewhere', ': afterwards', 'history');
      expect(viewer.text()).toContain('hello-2');
      expect(viewer.text()).not.toContain('from-the-shared-home');
      await exit(viewer);
      expect(filesIn(server.home)).toEqual(dotfiles);
      expect(historiesWith(server, 'afterwards')).toHaveLength(1);
    });

    test('an empty NEURAL_TERMINAL_HISTORY keeps no file', async ({ alice, server }) => {
      writeFileSync(join(server.home, startupFile), 'NEURAL_TERMINAL_HISTORY=');
      await exit(await session(alice, ': unsaved'));
      expect(historiesWith(server, 'unsaved')).toEqual([]);
      expect(readdirSync(server.home)).toEqual([startupFile]);
    });
  });
}

test('~/.zshenv is read, and cannot replace the profile', async ({ alice, server }) => {
  writeFileSync(join(server.home, '.zshenv'), 'FROM_ZSHENV=yes; ZDOTDIR=~/elsewhere');
  const viewer = await session(alice, `zsh -c 'echo read-$FROM_ZSHENV'`);
  expect(viewer.text()).toContain('read-yes');
});
