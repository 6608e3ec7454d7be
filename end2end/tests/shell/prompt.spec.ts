// What the prompt shows: the folder, the last status and the Git branch.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Person } from '../../support/api.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';

const [RED, GREEN] = [1, 2];

function git(folder: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { PATH: process.env.PATH };
  return execFileSync('git', [...identity, ...args], { cwd: folder, env, stdio: 'pipe' }).toString();
}

/** The prompt at the cursor, with the gap before its right side shrunk to two spaces. */
function prompt(viewer: Viewer) {
  const buffer = viewer.emulator?.terminal.buffer.active;
  const row = buffer?.getLine(buffer.baseY + buffer.cursorY);
  const text = row?.translateToString() ?? '';
  return { text: text.trimEnd().replace(/ {2,}/, '  '), arrow: row?.getCell(text.indexOf('❯'))?.getFgColor() };
}

async function expectPrompt(viewer: Viewer, keys: string, expected: Partial<ReturnType<typeof prompt>>) {
  viewer.type(keys);
  await expect.poll(() => prompt(viewer)).toMatchObject(expected);
}

/** A shell that waits in the home folder, whose short name is the same on every machine. */
async function openAtHome(person: Person, cols = 80): Promise<Viewer> {
  const { id } = await person.createTerminal({ cols, rows: 24 });
  const viewer = await Viewer.connect(person, id, { emulator: true, cols });
  await expectPrompt(viewer, '', { arrow: GREEN });
  await expectPrompt(viewer, 'cd\r', { text: '~ ❯' });
  return viewer;
}

for (const shell of ['zsh', 'bash']) {
  test.describe(shell, () => {
    test.use({ serverOptions: { args: ['--shell', shell] } });

    test('the arrow is red after a failure', async ({ alice }) => {
      const viewer = await openAtHome(alice);
      await expectPrompt(viewer, 'false\r', { text: '~ ❯', arrow: RED });
      await expectPrompt(viewer, 'true\r', { text: '~ ❯', arrow: GREEN });
    });

    test('the folder is shortened, and leaves half of a phone screen for typing', async ({ alice, server }) => {
      mkdirSync(join(server.home, 'a/b/c/a-folder-with-a-very-long-name'), { recursive: true });
      const viewer = await openAtHome(alice, 40);
      await expectPrompt(viewer, 'cd a/b\r', { text: '~/a/b ❯' });
      await expectPrompt(viewer, 'cd c\r', { text: '…/b/c ❯' });
      await expectPrompt(viewer, 'cd a*\r', { text: '…-a-very-long-name ❯' });
    });

    test('a folder name stays text', async ({ alice, server }) => {
      const folder = join(server.home, '%B$(touch x)`touch y`\\w\x1b[2J');
      mkdirSync(folder);
      const viewer = await openAtHome(alice);
      const shownEscape = shell === 'zsh' ? '^[' : '?';
      await expectPrompt(viewer, 'cd ./%*\r', { text: `~/%B$(touch x)\`touch y\`\\w${shownEscape}[2J ❯` });
      expect(readdirSync(folder)).toEqual([]);
    });
  });
}

test('the right prompt follows the Git branch', async ({ alice, server }) => {
  const repository = join(server.home, 'repo');
  mkdirSync(join(repository, 'src'), { recursive: true });
  git(repository, 'init', '-b', 'trunk');
  git(repository, 'commit', '--allow-empty', '-m', 'First');
  git(repository, 'worktree', 'add', '-b', 'side', '../tree');
  const commit = git(repository, 'rev-parse', 'HEAD').slice(0, 7);

  const viewer = await openAtHome(alice);
  await expectPrompt(viewer, 'cd repo/src\r', { text: '~/repo/src ❯  trunk' });
  await expectPrompt(viewer, 'git switch -qc fix/one\r', { text: '~/repo/src ❯  fix/one' });
  await expectPrompt(viewer, 'git switch -q --detach\r', { text: `~/repo/src ❯  ${commit}` });
  await expectPrompt(viewer, 'cd ~/tree\r', { text: '~/tree ❯  side' });
  await expectPrompt(viewer, 'cd\r', { text: '~ ❯' });
});

test('a branch name stays text, even with prompt substitution on', async ({ alice, server }) => {
  const branch = '%F{red}$(>x)`>y`';
  writeFileSync(join(server.home, '.zshrc.local'), 'setopt prompt_subst prompt_bang');
  git(server.home, 'init', '-b', branch, 'repo');
  const viewer = await openAtHome(alice);
  await expectPrompt(viewer, 'cd repo\r', { text: `~/repo ❯  ${branch}` });
  expect(readdirSync(join(server.home, 'repo'))).toEqual(['.git']);

  // Git refuses such a name, but an unpacked archive can hold one.
  writeFileSync(join(server.home, 'repo/.git/HEAD'), 'ref: refs/heads/a\x1b[2Jb\n');
  await expectPrompt(viewer, '\r', { text: '~/repo ❯  a^[[2Jb' });
});
