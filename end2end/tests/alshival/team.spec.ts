// @Alshival in Team Chat.
import { RequestError } from '@agentclientprotocol/sdk';
import { Agent } from '../../support/agent.ts';
import { Chat, listChats } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { openChat } from '../../support/team.ts';
import { expectError } from '../server/refusals.ts';
import { openShell, run } from '../server/shell.ts';

test('a mention starts a turn as its sender, with that channel’s terminals and no others', async ({ admin, enrol, agent }) => {
  const bo = await enrol('Bo');
  const channel = await admin.restrictedChannel('Release', [bo]);
  const [ours, elsewhere] = [await bo.teamTerminal(channel), await bo.teamTerminal(await bo.channel())];
  await run(await bo.join(ours), 'echo ours-$((6*7))');
  const personal = await openShell(bo);
  for (const text of ['The build is red', '!touch ran', 'Write to me@alshival.example', '@Alshivalry']) await admin.say(channel, text);

  await bo.say(channel, 'Why, @alshival?');
  const turn = await agent.nextTurn();
  expect(turn.text).toContain('Why, @alshival?');
  expect(turn.blocks.join('\n')).toMatch(/Admin.*The build is red.*Bo/s);
  expect(turn.terminalIds).toEqual([ours.id]);
  expect(turn.snapshots).toContain('ours-42');
  expect(await turn.useTool('list_terminals')).toMatchObject({ terminals: [{ id: ours.id }] });
  for (const terminal_id of [elsewhere.id, personal.terminalId]) {
    expect(await turn.useTool('read_terminal', { terminal_id })).toMatchObject({ code: 'not_found' });
  }
  await admin.say(channel, 'It was green at noon');
  await turn.end('Ask **@Alshival** again.');

  const chat = new Chat(admin, channel.id);
  await chat.reaches('idle');
  expect((await admin.messages(channel)).slice(4)).toMatchObject([
    { text: 'Why, @alshival?', from_agent: false },
    { text: 'It was green at noon' },
    { html: expect.stringContaining('<strong>'), from_agent: true, author_id: bo.id },
  ]);
  expect(agent.turns).toHaveLength(1);
  expect((await listChats(admin)).chats).toEqual([]);
  for (const name of ['run_shell', 'send', 'delete']) {
    expect([403, 404], name).toContain((await chat.callRaw(name, { command: 'true', text: 'Hello' })).status);
  }

  await admin.say(channel, '@Alshival and now?');
  const { context } = await agent.nextTurn();
  expect(context).toContain('It was green at noon');
  expect(context).not.toContain('The build is red');
});

test('a mention that could not be delivered waits for its own sender’s Retry', async ({ admin, enrol, agent }) => {
  const [bo, channel] = [await enrol('Bo'), await admin.channel()];
  const [asAdmin, asBo] = [admin, bo].map((person) => new Chat(person, channel.id));
  agent.manner.start = 'signed_out';
  await bo.say(channel, '@Alshival deploy');
  const { id: row_id } = await asBo.row('error');

  agent.manner.start = 'well';
  await admin.say(channel, '@Alshival hello');
  expect((await agent.answer('Hello.')).text).toBe('@Alshival hello');
  await asAdmin.reaches('idle');
  expectError(await asAdmin.callRaw('retry', { row_id }), 403);
  await asBo.call('retry', { row_id });
  expect((await agent.nextTurn()).text).toBe('@Alshival deploy');
});

test('a channel’s session that gives errors twice running is dropped for a new one', async ({ admin, agent }) => {
  const channel = await admin.channel();
  const ask = async () => {
    await admin.say(channel, '@Alshival hello');
    return agent.nextTurn();
  };
  const first = await ask();
  await first.end('Hello.');
  for (let errors = 0; errors < 2; errors++) {
    const turn = await ask();
    expect(turn.process).toBe(first.process);
    turn.fail(new RequestError(-32603, 'The prompt is too long'));
  }
  expect((await ask()).process.session?.method).toBe('new');
  await first.process.ended();
});

test('only the sender answers a permission, the sender or a manager stops, and outsiders see nothing', async ({ server, admin, enrol, agent }) => {
  const [bo, cy, outsider] = [await enrol('Bo'), await enrol('Cy'), await enrol('Di', 'admin')];
  const channel = await admin.restrictedChannel('Release', [bo, cy]);
  const [asAdmin, asBo, asCy, asOutsider] = [admin, bo, cy, outsider].map((person) => new Chat(person, channel.id));
  await bo.say(channel, '@Alshival deploy');
  await cy.say(channel, '@Alshival status');
  const turn = await agent.nextTurn();
  const answer = turn.ask('Deploy');
  const choice = { row_id: (await asCy.row('permission')).id, option_id: 'once' };
  for (const name of ['timeline', 'answer', 'stop']) expectError(await asOutsider.callRaw(name, choice), 404);
  for (const chat of [asAdmin, asCy]) expectError(await chat.callRaw('answer', choice), 403);
  expectError(await asCy.callRaw('stop'), 403);
  await asBo.call('answer', choice);
  expect(await answer).toBe('once');
  await asAdmin.call('stop');

  const next = await agent.nextTurn();
  expect(await asBo.timeline()).toMatchObject({ sender_id: cy.id });
  const token = new Agent(server, next.process.token);
  const { id } = await admin.teamTerminal(channel);
  await token.read(id);
  await cy.say(channel, '@Alshival and one more thing');
  await admin.call('channels/remove_member', { channel_id: channel.id, user_id: cy.id });
  expect([401, 404]).toContain((await token.callRaw('read_terminal', { terminal_id: id })).status);
  await asBo.row('notice', ({ text }) => /no longer has access/.test(String(text)));
  expect(agent.turns.map(({ wasCancelled }) => wasCancelled)).toEqual([true, true]);
});

test('everyone watches the turn, and a Team Terminal that it opens shows in the channel with its reactions', async ({ desktop, admin, enrol, browserOf, server, agent }) => {
  const bo = await browserOf(await enrol('Bo'));
  await bo.open(server.origin);
  const [own, others] = [await openChat(desktop), await openChat(bo)];
  await own.getByRole('textbox', { name: 'Message' }).fill('@Alshival start the build');
  await desktop.page.keyboard.press('Enter');
  const turn = await agent.nextTurn();
  await turn.say('Starting **now**');
  for (const chat of [own, others]) await expect(chat.getByRole('log').locator('strong', { hasText: 'now' })).toBeVisible();

  const answer = turn.ask('Run the build');
  await expect(others.locator('[data-kind="permission"]')).toContainText('Run the build');
  await expect(others.getByRole('button', { name: /^(Allow once|Stop)$/, disabled: false })).toHaveCount(0);
  await own.getByRole('button', { name: 'Allow once' }).click();
  expect(await answer).toBe('once');
  await turn.useTool('open_terminal', { request_id: 'build', title: 'Build', command: 'echo built-$((6*7)); cat' });
  await turn.end('It is running.');
  await expect(others.getByRole('article')).toHaveText([/start the build/, /^\s*Alshival\s*for Admin.*Starting now/s, /It is running\./]);
  await expect(others.getByText('Starting now')).toHaveCount(1);

  const row = others.locator('[data-kind="terminal"]');
  await row.getByRole('button', { name: 'Show here' }).click();
  await bo.paneNamed('Build').shows('built-42');
  const viewer = await admin.join((await admin.terminals()).find(({ title }) => title === 'Build')!);
  await row.getByRole('button', { name: 'Emoji' }).click();
  await bo.button('grinning face').click();
  expect(await viewer.waitForMessage('reaction')).toMatchObject({ name: 'Bo', emoji: '😀' });
});
