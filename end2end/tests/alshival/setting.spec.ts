// A chat's folder, machine and agent, and signing that agent in.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pause } from '../../support/agent.ts';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { Chat, listChats } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { Machine } from '../../support/machine.ts';
import type { ChatInfo, SigningIn } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';
import { openShell, run } from '../server/shell.ts';

test('a new chat starts in the folder of the terminal last used, and can be moved', async ({ server, desktop, agent }) => {
  for (const name of ['repo', 'other']) mkdirSync(join(server.workspace, name));
  await desktop.run('cd repo');
  const window = await ChatWindow.open(desktop);
  await expect(window.button('Chat settings: repo')).toBeVisible();
  await window.send('!pwd');
  await expect(window.rows('shell')).toContainText(join(server.workspace, 'repo'));
  expect((await agent.answer('Yes.')).process.session?.cwd).toBe(join(server.workspace, 'repo'));
  await expect(window.root.getByRole('heading', { name: '!pwd' })).toBeVisible();
  await expect(window.button('Stop')).toBeHidden();

  await window.button('Chat settings: repo').click();
  const folder = desktop.dialog('Chat settings').getByRole('textbox', { name: 'Folder' });
  await folder.fill(' other/ ');
  await folder.press('Enter');
  await expect(window.button('Chat settings: other')).toBeVisible();
  await window.send('And now?');
  const turn = await agent.nextTurn();
  expect(turn.process.session).toMatchObject({ method: 'new', cwd: join(server.workspace, 'other') });
  await expect(window.root.getByRole('heading', { name: 'And now?' })).toBeVisible();
});

test('a folder must be there, and a paused terminal lends neither its folder nor its name', async ({ server, admin, agent }) => {
  const folder = join(server.workspace, 'secret');
  mkdirSync(folder);
  expectError(await admin.callRaw('chats/create', { cwd: 'missing' }), 400);
  const shell = await openShell(admin);
  await run(shell, 'cd secret');
  expect(await admin.call('chats/create')).toMatchObject({ cwd: null });
  const { id, cwd } = await admin.call<ChatInfo>('chats/create', { cwd_of: shell.terminalId });
  expect(cwd).toBe(folder);
  await pause(admin, shell.terminalId);
  expect(await admin.call('chats/create', { cwd_of: shell.terminalId })).toMatchObject({ cwd: null });

  rmSync(folder, { recursive: true });
  const chat = new Chat(admin, id);
  await chat.send('Hello');
  await chat.holds([{ terminals: [], delivery: 'waiting' }, { text: expect.stringContaining(folder) }]);
  await chat.call('configure');
  await chat.call('retry');
  await agent.nextTurn();
  expectError(await chat.callRaw('configure', { cwd: '/' }), 409);
});

test('on another machine the agent and commands run there, and the tools come over the link', async ({ server, admin, enrol, agent }) => {
  const machine = await Machine.add(admin, 'Lab');
  expectError(await (await enrol('Bo')).callRaw('chats/create', { machine_id: machine.id }), 404);
  const terminal = await admin.createTerminal({ machine_id: machine.id });
  const chat = new Chat(admin, (await admin.call<ChatInfo>('chats/create', { cwd_of: terminal.id })).id);
  expect((await chat.run('echo $PWD $HOME')).stdout).toBe(`${machine.workspace} ${machine.root}\n`);
  const turn = await agent.nextTurn();
  expect(turn.process.identity).toMatchObject({ cwd: machine.workspace });
  expect(await turn.useTool('list_terminals')).toMatchObject({ terminals: [{ id: terminal.id }] });
  const { url } = turn.process.mcp;
  expect(url).not.toContain(server.address);
  expect((await fetch(new URL('/healthz', url))).status).toBe(404);
  expect((await fetch(url, { method: 'POST' })).status).toBe(401);

  await machine.stop();
  await chat.call('retry', { row_id: (await chat.row('error')).id });
  await chat.row('error', ({ text }) => text.includes('Lab is offline'));
});

test.describe('without --agent-command', () => {
  test.use({ searchesPath: true });

  test('a chat chooses among the agents, finds one in ~/.local/bin, and keeps to its own', async ({ server, desktop, admin, agent }) => {
    agent.install('opencode');
    mkdirSync(join(server.home, '.local/bin'), { recursive: true });
    writeFileSync(join(server.home, '.local/bin/gemini'), `#!/bin/sh\nexec ${agent.command} gemini\n`, { mode: 0o755 });
    const window = await ChatWindow.open(desktop);
    await window.button(/^Chat settings/).click();
    await desktop.dialog('Chat settings').getByRole('combobox', { name: 'Agent' }).selectOption('Gemini');
    await desktop.button('Save').click();
    await expect(desktop.dialog('Chat settings')).toBeHidden();
    await window.send('Who?');
    expect((await agent.answer('Me.')).process.identity.args).toEqual(['gemini']);
    await expect(window.rows('notice')).toContainText('does not trust this folder');

    rmSync(join(server.home, '.local/bin/gemini'));
    await new Chat(admin, (await listChats(admin)).chats[0].id).call('start_agent');
    await expect(window.rows('error')).toContainText('gemini is not installed');
  });

  test('with no agent, a result can be withdrawn, and no agent ever hears of it', async ({ desktop, agent }) => {
    const window = await ChatWindow.open(desktop);
    await window.send('!echo xyzzy');
    await expect(window.button('Retry')).toBeVisible();
    await window.button('Remove from the queue').click();
    await expect(window.rows('shell')).toContainText('Not sent to Alshival');
    await window.send('Mistake');
    await window.button('Withdraw').click();
    await expect(window.rows('user')).toHaveCount(0);
    agent.install('opencode');
    await window.send('Hello');
    const turn = await agent.nextTurn();
    expect(turn.blocks.join()).not.toMatch(/xyzzy|Mistake/);

    for (let count = 1; count <= 12; count++) await window.send(`Queued ${count}`);
    await expect(window.queue.getByText('Queued 12')).toBeInViewport();
  });
});

test('a sign-in that needs a terminal gets one paused terminal, and the message then goes by itself', async ({ server, desktop, admin, agent }) => {
  const script = `read -p 'Code: ' code; echo "$code" >'${join(server.home, 'code')}'`;
  const _meta = { 'terminal-auth': { command: 'bash', args: ['-c', script] } };
  Object.assign(agent.manner, { start: 'signed_out', hello: { authMethods: [{ id: 'login', name: 'Log in', _meta }] } });
  const window = await ChatWindow.open(desktop);
  await window.send('Hello');
  await window.button('Log in').click();
  await desktop.pane.shows('Code:');
  const chat = new Chat(admin, (await listChats(admin)).chats[0].id);
  const { terminal } = await chat.call<SigningIn>('sign_in', { row_id: (await chat.row('error')).id, method_id: 'login' });
  expect(terminal).toMatchObject({ title: 'Agent sign-in', agent_mode: 'status_only' });
  expect(await admin.terminals()).toHaveLength(2);

  agent.manner.start = 'well';
  await desktop.run('1234');
  expect((await agent.nextTurn()).text).toBe('Hello');
  expect(readFileSync(join(server.home, 'code'), 'utf8')).toBe('1234\n');
});

test('an agent that signs in by itself is first offered its key, and can show a code and a link', async ({ agent, chat }) => {
  const tried: string[] = [];
  agent.manner.start = 'signed_out';
  agent.manner.hello = { authMethods: [{ id: 'api-key', name: 'Key' }, { id: 'device', name: 'Device code' }] };
  agent.manner.signIn = async (methodId, client) => {
    tried.push(methodId);
    if (methodId === 'api-key') throw new Error('No key');
    await client.request('elicitation/create', { mode: 'url', requestId: 1, elicitationId: 'e', url: 'https://example.com/device', message: 'Enter WXYZ' });
  };
  await chat.send('Hello');
  await chat.call('sign_in', { row_id: (await chat.row('error')).id, method_id: 'device' });
  const question = await chat.row('question');
  expect(question).toMatchObject({ text: 'Enter WXYZ', url: 'https://example.com/device' });
  await chat.call('fill', { row_id: question.id, answers: [] });
  expect((await agent.nextTurn()).text).toBe('Hello');
  expect(tried).toEqual(['api-key', 'device']);
});

test('an agent’s version and capabilities are checked', async ({ agent, chat }) => {
  agent.manner.hello = { protocolVersion: 7 };
  await chat.send('Hello');
  const error = await chat.row('error');
  expect(error.text).toContain('version 7');
  agent.manner.hello = { agentCapabilities: {} };
  await chat.call('retry', { row_id: error.id });
  expect((await agent.answer('Hi.')).process.session?.mcpServers).toEqual([]);
  await chat.row('notice', ({ text }) => text.includes('cannot use tools over HTTP'));
});

test('Alshival’s wait ends before its agent would give up on it, under a name that no pasted entry has', async ({ admin, agent, chat }) => {
  test.slow();
  const shell = await openShell(admin);
  await chat.send('Build');
  const turn = await agent.nextTurn();
  expect(turn.process.session?.mcpServers).toMatchObject([{ name: 'alshival' }]);
  const terminal_id = shell.terminalId;
  const { sequence: after } = await turn.useTool('send_terminal_input', { terminal_id, text: 'sleep 75', keys: ['Enter'] });
  // The MCP client gives up after 60 seconds, as the agents' do.
  expect(await turn.useTool('wait_terminal', { terminal_id, after, timeout_ms: 120_000 })).toMatchObject({ reason: 'timeout', busy: true });
});
