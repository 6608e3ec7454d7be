// What makes a terminal need its person.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent } from '../../support/agent.ts';
import { Model } from '../../support/alshival/model.ts';
import { opencodeSettings } from '../../support/alshival/opencode.ts';
import { Machine } from '../../support/machine.ts';
import { Program } from '../../support/program.ts';
import { readPage } from '../docs/page.ts';
import { openShell, run, watch } from '../server/shell.ts';
import { attentionOf, expect, expectNoMore, start, test } from './fixtures.ts';

for (const [name, line, kind, text] of [
  ['OSC 9', String.raw`printf '\e]9;Permission required\a\a'`, 'message', 'Permission required'],
  ['OSC 99', String.raw`printf '\e]99;i=1:d=0;Agent\e\\\e]99;i=1:p=body;Done\e\\'`, 'message', 'Agent: Done'],
  ['OSC 777', String.raw`printf '\e]777;notify;Tests;3 failed\a'`, 'message', 'Tests: 3 failed'],
  ['a bell', String.raw`printf '\a'`, 'bell', 'Rang the bell'],
  ['notify', `neural-terminal notify '4;1 é' --done >/dev/null 2>&1`, 'message', '4;1 é --done'],
  ["notify from an agent's hook, which has no terminal", 'setsid -w neural-terminal notify Hooked </dev/null &>/dev/null', 'message', 'Hooked'],
  ['a password prompt', `bash -c "read -sp 'Password: '"`, 'password', 'Waiting for a password'],
  ['the end of a long command', 'TOKEN=hunter2 timeout 5.1 tail -f /dev/null', 'failed', 'timeout failed with code 124'],
]) {
  test(`${name} calls, until the terminal is focused`, async ({ admin, phone }) => {
    const id = await start(admin, line);
    await attentionOf(admin, id).toEqual({ kind, text });
    expect(await phone.next()).toEqual({ title: 'Build', body: text, path: `/t/${id}`, count: 1 });
    await admin.call('terminals/focus', { terminal_id: id });
    expect((await admin.terminal(id)).attention).toBeNull();
    await expectNoMore(admin, phone);
  });
}

test('progress, a short command and an editor call nobody', async ({ admin, phone }) => {
  const id = await start(admin, String.raw`true; printf '\e]9;4;1;42\a'; cat`);
  await expect.poll(() => admin.terminal(id)).toMatchObject({ progress: { percent: 42 }, attention: null });
  const shell = await watch(admin, id);
  shell.type('\x04');
  await expect.poll(() => admin.terminal(id)).not.toHaveProperty('progress');
  shell.type('vim -u NONE -N\r');
  await shell.waitForText(/^~$/m);
  await expectNoMore(admin, phone);
});

test('typing clears a call, and a prompt that someone has answered calls the others no more', async ({ admin, enrol }) => {
  const [bo, terminal] = [await enrol('Bo'), await admin.teamTerminal()];
  const shell = await bo.join(terminal);
  await run(shell, 'neural-terminal notify Look');
  await attentionOf(bo, terminal.id).toMatchObject({ text: 'Look' });
  shell.type(' ');
  await attentionOf(bo, terminal.id).toBeNull();
  await attentionOf(admin, terminal.id).toMatchObject({ text: 'Look' });

  shell.type(`bash -c "read -sp 'Password: '"\r`);
  await attentionOf(admin, terminal.id).toMatchObject({ kind: 'password' });
  shell.type('hunter2\r');
  await attentionOf(admin, terminal.id).toMatchObject({ text: 'Look' });
});

test('a paused terminal gives only its name, and agents hear of no call', async ({ admin, phone, server }) => {
  const [shell, agent] = [await openShell(admin), await Agent.of(admin)];
  const setMode = (mode: string) => admin.call('terminals/set_agent_mode', { terminal_id: shell.terminalId, mode });
  await setMode('status_only');
  await run(shell, 'neural-terminal notify xyzzy');
  expect(await phone.next()).toMatchObject({ title: 'Terminal 1', body: 'Needs you' });
  await setMode('shared');
  await attentionOf(admin, shell.terminalId).toEqual({ kind: 'message', text: '' });
  expect(await agent.terminals()).toMatchObject([{ attention: null }]);

  await run(shell, ' neural-terminal notify plugh');
  await phone.next();
  expect(readFileSync(join(server.dataDir, 'neural-terminal.db-wal'), 'latin1') + server.stderr).not.toMatch(/xyzzy|plugh/);
});

test('a command that an agent waits for is its own affair', async ({ admin, phone }) => {
  const [shell, agent] = [await openShell(admin), await Agent.of(admin)];
  const terminal_id = shell.terminalId;
  const { sequence } = await agent.call('send_terminal_input', { terminal_id, text: 'sleep 5.1\r' });
  await agent.call('wait_terminal', { terminal_id, after: sequence });
  await expectNoMore(admin, phone);
});

test('notify is found whatever a person does to PATH, works on another machine, and says when it has no terminal', async ({ admin, server }) => {
  writeFileSync(join(server.home, '.zshrc.local'), 'PATH=/usr/bin:/bin');
  await attentionOf(admin, await start(admin, 'neural-terminal notify Found')).toMatchObject({ text: 'Found' });

  const box = await Machine.add(admin, 'box');
  const { id } = await admin.createTerminal({ machine_id: box.id, command: 'neural-terminal notify Afar; cat' });
  await attentionOf(admin, id).toMatchObject({ text: 'Afar' });
  await box.stop();

  const outside = new Program(['-w', join(server.dataDir, 'bin/neural-terminal'), 'notify', 'Lost'], {}, undefined, 'setsid');
  expect({ ...(await outside.finished()), stderr: outside.stderr }).toMatchObject({ code: 1, stderr: expect.stringContaining('run this inside one') });
});

/** The code block that follows a heading of the manual. */
const documented = (heading: string) => new RegExp(`### ${heading}\n[^]*?\`\`\`\\w*\n([^]*?)\`\`\``).exec(readPage('notifications.md'))[1];

test("inside tmux, notify and bells call, and with the manual's line so do wrapped sequences", async ({ admin, server }) => {
  writeFileSync(join(server.home, '.tmux.conf'), documented('tmux'));
  const id = await start(admin, `tmux -S ${server.root}/tmux new 'bash --norc' ';' set destroy-unattached`);
  const shell = await watch(admin, id);
  await shell.waitForText(/\[0\]/);
  for (const [line, text] of [
    ['neural-terminal notify Inside', 'Inside'],
    [String.raw`printf '\a'`, 'Rang the bell'],
    [String.raw`printf '\ePtmux;\e\e]9;Wrapped\a\e\\'`, 'Wrapped'],
  ]) {
    shell.type(`${line}\r`);
    await attentionOf(admin, id).toMatchObject({ text });
  }
  shell.type('exit\r');
  await shell.waitForText(/exited/);
});

test("with the manual's plugin, opencode calls when it asks for permission", async ({ admin, phone, server }) => {
  test.slow();
  const model = await Model.start();
  model.script = () => ({ call: 'bash', input: { command: 'touch made', description: 'Make a file' } });
  mkdirSync(join(server.home, '.config/opencode/plugins'), { recursive: true });
  writeFileSync(join(server.home, '.config/opencode/plugins/notify.js'), documented('opencode'));
  const { PATH, ...settings } = { ...opencodeSettings(model), OPENCODE_PURE: '0', OPENCODE_PERMISSION: '{"bash":"ask"}' };
  const exports = Object.entries(settings).map(([name, value]) => `export ${name}='${value}'\n`);
  writeFileSync(join(server.workspace, 'settings'), `${exports.join('')}PATH=$PATH:${PATH}\n`);

  const id = await start(admin, 'source ./settings; opencode --prompt Go');
  await expect.poll(() => phone.received, { timeout: 120_000 }).toMatchObject([{ title: 'Build', body: 'opencode asks for permission' }]);
  await (await watch(admin, id)).waitForText(/Permission required/);
  await admin.endTerminal(id);
  await model.close();
});
