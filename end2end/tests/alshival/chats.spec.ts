// Private chats: naming, listing, keeping, deleting, and who may touch them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent } from '../../support/agent.ts';
import { Chat, listChats } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { Connection } from '../../support/connection.ts';
import { until } from '../../support/wait.ts';
import { expectError } from '../server/refusals.ts';
import { processRuns } from '../server/shell.ts';

test('a chat is named by its first real prompt, listed live, and kept across a restart', async ({ server, admin, agent, chat }) => {
  const [events, other] = [await Connection.events(admin), await Chat.create(admin)];
  await chat.run('true');
  await agent.answer('It worked.');
  await chat.reaches('idle');
  expect(await chat.title()).toBe('!true');

  for (const text of ['Why is the build red?', 'And now?']) {
    await chat.send(text);
    await agent.answer('Because.');
  }
  await chat.reaches('idle');
  await events.waitForMessage('chats', (message) => JSON.stringify(message).includes('Why is the build red?'));
  await other.send(`${'é'.repeat(200)}\nsecond line`);
  await agent.answer('Quite.');
  await other.reaches('idle');

  const [list, timeline] = [await listChats(admin), await chat.timeline()];
  expect(list.chats).toMatchObject([{ id: other.id, title: expect.stringMatching(/^é{20,79}…?$/) }, { id: chat.id, title: 'Why is the build red?' }]);
  expect(timeline.rows.map(({ kind }) => kind).join(' ')).toBe('shell agent user agent user agent');
  await server.restart();
  expect((await listChats(admin)).chats).toEqual(expect.arrayContaining(list.chats));
  expect(await chat.timeline()).toEqual(timeline);
  await chat.send('Still there?');
  expect((await agent.nextTurn()).process.session).toMatchObject({ method: 'resume', id: agent.processes[0].session?.id });
});

test('deleting a chat ends its agent and its command, and erases what it held', async ({ server, admin, agent, chat }) => {
  await chat.send('xyzzy');
  const turn = await agent.nextTurn();
  await turn.say('xyzzy too');
  const { stdout: pid } = await chat.shellRow(await chat.start('echo $$; exec sleep 600 # xyzzy'), ({ stdout }) => stdout);

  await chat.call('delete');
  await turn.process.ended();
  await until('the command to end', () => !processRuns(pid.trim()));
  expect((await listChats(admin)).chats).toEqual([]);
  expectError(await chat.callRaw('timeline'), 404);
  expectError(await new Agent(server, turn.process.token).callRaw('list_terminals'), 401);

  await server.terminate();
  const files = readdirSync(server.dataDir, { withFileTypes: true }).filter((file) => file.isFile());
  expect(files.filter(({ name }) => readFileSync(join(server.dataDir, name)).includes('xyzzy'))).toEqual([]);
  expect(agent.turns).toHaveLength(1);
});

test('nobody else sees or steers a chat: not an administrator, and not any agent’s token', async ({ server, admin, enrol, agent }) => {
  const chat = await Chat.create(await enrol('Bo'));
  const stranger = await Connection.events(admin);
  stranger.send({ type: 'follow_chats', chat_ids: [chat.id] });
  await stranger.ping();
  await chat.send('A private matter');
  const turn = await agent.nextTurn();
  const row_id = await chat.start('sleep 600');
  const before = await chat.timeline();

  const body = { chat_id: chat.id, row_id, text: 'Hello', command: 'true', option_id: 'once' };
  const tokens = [await Agent.of(chat.person), new Agent(server, turn.process.token)];
  for (const name of ['timeline', 'send', 'run_shell', 'cancel_shell', 'stop', 'retry', 'unqueue', 'answer', 'delete']) {
    expectError(await admin.callRaw(`chats/${name}`, body), 404);
    for (const token of tokens) expectError(await token.post(`/api/v1/chats/${name}`, body, { Origin: server.origin }), 401);
  }
  expect(await chat.timeline()).toEqual(before);
  expect((await listChats(admin)).chats).toEqual([]);
  await stranger.ping();
  expect(JSON.stringify(stranger.messages)).not.toMatch(/private matter|sleep 600/);
});

test('bad input is refused and leaves no row', async ({ admin, agent, chat }) => {
  for (const text of ['', ' \n ']) expectError(await chat.callRaw('send', { text }), 400);
  for (const command of ['', ' \n ', 'echo \0']) expectError(await chat.callRaw('run_shell', { command }), 400);
  const tooLong = 'x'.repeat(64 * 1024 + 1);
  expectError(await chat.callRaw('send', { text: tooLong }), 413);
  expectError(await chat.callRaw('run_shell', { command: tooLong }), 413);
  expectError(await new Chat(admin, 'unknown').callRaw('send', { text: 'Hello' }), 404);
  await chat.holds([]);
  expect(agent.processes).toEqual([]);

  await chat.send(tooLong.slice(1));
  expect((await agent.nextTurn()).text).toBe(tooLong.slice(1));
});
