// A person's own set-up works as in any terminal.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { Prompted, writeHome } from './prompted.ts';

test.use({ plainShell: false });

const PLUGIN = '/usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh';

test('each file is read once, after the defaults, though they source each other', async ({ server, admin, chat }) => {
  writeHome(server, {
    '.zprofile': 'order+=(profile); PATH=~/bin:$PATH; . ~/.zshrc',
    '.zshrc': `[[ -o interactive ]] || return\norder+=(rc); source $HOME/.zprofile; source ~/lib.zsh one; PROMPT='mine> '\nll() { echo own-ll }\nalias gs=tool`,
    'lib.zsh': 'typeset -A declared=(by lib-$1)',
    '.zshrc.local': 'order+=(local); source ~/.zshrc',
    'bin/tool': '#!/bin/sh\necho tool-ran',
  });
  const shell = await Prompted.open(admin);
  const line = 'echo $order $declared[by]; gs; ll';
  const expected = 'profile rc local lib-one\ntool-ran\nown-ll';
  expect(await shell.run(line)).toBe(expected);
  expect(shell.viewer.text()).toMatch(/^mine> echo/);
  expect(await chat.run(line)).toMatchObject({ stdout: `${expected}\n`, stderr: '', exit_code: 0 });
  expect(await shell.run('echo "order+=(rc)" >~/.zshrc; source ~/.zshrc; echo $order'), 'reading it again by hand').toBe('profile rc local rc');
});

test('an installer finds the real ~/.zshrc, and its line lasts through exec, tmux and a restart', async ({ server, admin }) => {
  const shell = await Prompted.open(admin);
  expect(await shell.run(`sh -c 'echo "alias added=\\"echo added-ran\\"" >> "\${ZDOTDIR:-$HOME}/.zshrc"; env | grep -c ZDOTDIR'`)).toBe('0');
  expect(readFileSync(join(server.home, '.zshrc'), 'utf8')).toContain('added-ran');

  await shell.type('exec zsh\r', /133;C[^]*133;B\x07/);
  expect(await shell.run('added; echo "[$ZDOTDIR]" $HISTFILE')).toMatch(`added-ran\n[] ${server.dataDir}/history/`);
  await shell.type(`tmux -S ${server.root}/tmux -f /dev/null\r`, /\?1049h[^]*❯/);
  shell.viewer.type('added; echo in-$HISTFILE:h:t\r');
  await shell.viewer.waitForText(/added-ran\nin-history/);
  await shell.type('tmux kill-server\r', /133;B\x07/);

  await server.restart();
  expect(await (await Prompted.open(admin)).run('added')).toBe('added-ran');
});

test('files that start tmux get panes with the profile, and take the place of no command', async ({ server, admin, chat }) => {
  const tmux = `tmux -S ${server.root}/tmux`;
  writeHome(server, {
    '.zshrc': `HISTFILE=~/.zsh_history; [[ -z $TMUX ]] && exec ${tmux} new`,
    '.tmux.conf': 'set -g default-terminal xterm-256color',
    '.zlogout': 'echo goodbye',
  });
  expect(await chat.run('echo "hi$TMUX"')).toMatchObject({ stdout: 'hi\n', exit_code: 0 });
  await admin.createTerminal({ command: 'touch ~/ran' });
  await expect.poll(() => existsSync(join(server.home, 'ran'))).toBe(true);

  const viewer = await admin.join(await admin.createTerminal());
  await viewer.waitForText('❯');
  viewer.type(String.raw`sh -c 'printf "\033[?1049h"; kill -9 $$'` + '\r');
  await viewer.waitForText(/kill -9[^]*❯/);
  viewer.type(`echo in-$HISTFILE:h:t; tmux display -p 'alternate-#{alternate_on}'\r`);
  await viewer.waitForText(/in-history\nalternate-0\n.*❯/);
  viewer.type('exit\r');
  await viewer.waitForMessage('exit');
});

test('the profile lasts through Ctrl+C in a slow file, and through a function that starts Zsh afresh', async ({ server, admin }) => {
  writeHome(server, { '.zshrc': 'HISTFILE=~/.zsh_history; reload() { exec -l zsh }; [[ -e ~/once ]] || { : >~/once; sh -c "echo slow; read line" }', 'other/.zshrc': 'which=other' });
  const viewer = await admin.join(await admin.createTerminal());
  await viewer.waitForText('slow');
  viewer.type('\x03');
  await viewer.waitForText('❯');
  viewer.type('echo 1-$HISTFILE:h:t-$aliases[source]-; reload\r');
  await viewer.waitForText(/1-history--\n.*❯/);
  viewer.type('echo 2-$HISTFILE:h:t; ZDOTDIR=~/other zsh\r');
  await viewer.waitForText(/2-history\n.*❯/);
  viewer.type('echo 3-$HISTFILE:h:t-$which\r');
  await viewer.waitForText('3-history-other');
});

test('a ZDOTDIR of one’s own is followed, and a plugin that it loads is not loaded again', async ({ server, admin }) => {
  writeHome(server, {
    '.zshenv': 'export ZDOTDIR=~/.config/zsh',
    '.config/zsh/.zshrc': `seen=$ZDOTDIR; source ${PLUGIN}; _zsh_autosuggest_start() { own=kept }`,
  });
  const folder = join(server.home, '.config/zsh');
  expect(await (await Prompted.open(admin)).run('echo $seen $own; printenv ZDOTDIR')).toBe(`${folder} kept\n${folder}`);
});

for (const shell of ['zsh', 'bash']) {
  test.describe(shell, () => {
    test.use({ settings: { NEURAL_LABS_SHELL: shell } });

    test('the first administrator alone starts with the account’s history, which is left as it was', async ({ server, admin, enrol }) => {
      writeHome(server, { [`.${shell}_history`]: 'echo from-before' });
      expect(await (await Prompted.open(admin)).run('fc -l 1')).toContain('from-before');
      const second = await Prompted.open(await enrol('Bo', 'admin'));
      await second.run('true');
      expect(await second.run('fc -l 1')).not.toContain('from-before');
      expect(readFileSync(join(server.home, `.${shell}_history`), 'utf8')).toBe('echo from-before\n');
    });

    test('a `!` command has the aliases', async ({ server, chat }) => {
      writeHome(server, { [`.${shell}rc`]: `alias greet='echo hello'` });
      expect(await chat.run('greet you')).toMatchObject({ stdout: 'hello you\n', stderr: '' });
    });
  });
}

test.describe('the plain profile', () => {
  test.use({ serverOptions: { auth: 'accounts', args: ['--shell-profile', 'plain'] } });

  test('reads only ~/.zshrc.local, and inherits no history', async ({ server, admin }) => {
    writeHome(server, { '.zprofile': 'order+=(profile)', '.zshrc': 'order+=(rc)', '.zshrc.local': 'order+=(local)', '.zsh_history': 'echo from-before' });
    const shell = await Prompted.open(admin);
    expect(await shell.run('echo $order')).toBe('local');
    expect(await shell.run('fc -l 1')).not.toContain('from-before');
  });
});

test.describe('fish', () => {
  test.use({ settings: { NEURAL_LABS_SHELL: 'fish' } });

  test('marks its commands under a prompt of one’s own, and keeps histories apart', async ({ server, admin, enrol, chat }) => {
    writeHome(server, {
      '.config/fish/config.fish': `function fish_prompt; echo -n "mine-$status> "; end; alias greet 'echo hello'`,
      // Otherwise Fish starts a program that reads every manual page.
      '.local/share/fish/generated_completions/none': '',
    });
    const shell = await Prompted.open(admin);
    await shell.run('cd ~; greet; sh -c "exit 7"');
    await shell.viewer.waitForText('mine-7>');
    const last_command = { command: 'cd ~; greet; sh -c "exit 7"', exit_code: 7 };
    await expect.poll(() => admin.terminal(shell.viewer.terminalId)).toMatchObject({ cwd: server.home, last_command });
    expect(await (await Prompted.open(await enrol('Bo'))).run('history | cat')).not.toContain('greet');
    expect(await chat.run('greet')).toMatchObject({ stdout: 'hello\n', stderr: '' });
  });
});

test.describe('behind a company’s proxy', () => {
  const settings = { https_proxy: 'http://127.0.0.1:9', NO_PROXY: ' corp.test,', SSL_CERT_FILE: '/dev/null', NODE_EXTRA_CA_CERTS: '/dev/null', CODEX_HOME: '/codex' };
  test.use({ settings });

  test('shells and jobs get its variables, with loopback kept off it', async ({ admin, chat }) => {
    const line = 'printenv https_proxy no_proxy NO_PROXY SSL_CERT_FILE NODE_EXTRA_CA_CERTS CODEX_HOME';
    const direct = 'corp.test,localhost,127.0.0.1,::1';
    const expected = ['http://127.0.0.1:9', direct, direct, '/dev/null', '/dev/null', '/codex'].join('\n');
    expect(await (await Prompted.open(admin)).run(line)).toBe(expected);
    expect((await chat.run(line)).stdout.trim()).toBe(expected);
  });
});
