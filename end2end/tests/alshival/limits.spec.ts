// How many chats there may be, how full each may get, and how long a turn may be silent.
import { Chat } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { expectError } from '../server/refusals.ts';

test('a person has at most 500 chats, and deleting one makes room', async ({ admin, enrol, chat }) => {
  for (let count = 1; count < 500; count++) await Chat.create(admin);
  expectError(await admin.callRaw('chats/create'), 429);
  await Chat.create(await enrol('Bo'));
  await chat.call('delete');
  await Chat.create(admin);
});

test('a turn may finish past 2,000 rows, and the full chat then refuses more', async ({ agent, chat }) => {
  await chat.send('Read everything');
  const turn = await agent.nextTurn();
  for (let count = 0; count < 2000; count++) await turn.startTool('Read');
  await turn.end('Done.');
  await chat.reaches('idle');
  expect((await chat.timeline()).rows.at(-1)).toMatchObject({ text: 'Done.' });

  for (const name of ['send', 'run_shell']) {
    const refusal = await chat.callRaw(name, { text: 'More', command: 'true' });
    expectError(refusal, 429);
    expect(refusal.text).toContain('Start a new one');
  }
});

test.describe('with little patience', () => {
  test.use({ settings: { NEURAL_LABS_AGENT_TIMEOUT: '3' } });

  test('a tool gets five times as long, and a person longer still', async ({ admin, agent, chat }) => {
    await chat.send('Ask me');
    const answer = (await agent.nextTurn()).ask('May I?');
    const { id: row_id } = await chat.row('permission');

    const other = await Chat.create(admin);
    await other.send('Build');
    await (await agent.nextTurn()).startTool('Build');
    await expect.poll(async () => (await other.timeline()).rows.at(-1), { timeout: 40_000 }).toMatchObject({ text: expect.stringContaining('silent for 15 seconds') });

    await chat.call('answer', { row_id, option_id: 'once' });
    expect(await answer).toBe('once');
  });
});
