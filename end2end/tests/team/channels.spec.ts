// Channels and their messages, through the server functions and the event socket.
import { Connection } from '../../support/connection.ts';
import { expect, test } from '../../support/team.ts';
import { expectError } from '../server/refusals.ts';

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

test("messages reach members' pages in order, and nothing of a channel reaches anyone else", async ({ admin, enrol }) => {
  const [bo, cy] = [await enrol('Bo'), await enrol('Cy')];
  const [toAdmin, toCy] = [await Connection.events(admin), await Connection.events(cy)];
  await Promise.all([toAdmin, toCy].map((events) => events.waitForMessage('team')));
  const channel = await bo.restrictedChannel('Hidden name', [cy]);
  const terminal = await bo.teamTerminal(channel, 'Hidden title');
  await bo.say(channel, 'Hidden one');
  await cy.say(channel, 'Hidden two');
  await toCy.waitForMessage('message', ({ number }) => number === 2);
  await bo.call('channels/remove_member', { channel_id: channel.id, user_id: cy.id });
  await bo.say(channel, 'Hidden three');

  // Events keep their order, so these two prove that nothing earlier is on its way.
  await bo.say(await bo.channel(), 'Public');
  const open = await bo.teamTerminal();
  for (const events of [toAdmin, toCy]) {
    await events.waitForMessage('message', ({ text }) => text === 'Public');
    await events.waitForMessage('terminals', (list) => JSON.stringify(list).includes(open.id));
  }
  expect(toCy.messagesOf('message').map(({ text }) => text)).toEqual(['Hidden one', 'Hidden two', 'Public']);
  expect(JSON.stringify(toAdmin.messages)).not.toMatch(new RegExp(`Hidden|${channel.id}|${terminal.id}`));
});

test('messages sent at once are numbered without gaps, paged, and kept through a crash', async ({ server, admin, enrol }) => {
  const people = [admin, await enrol('Bo'), await enrol('Cy'), await enrol('Di')];
  const channel = await admin.channel();
  await Promise.all(
    people.map(async (person) => {
      for (const count of range(1, 28)) await person.say(channel, `Message ${count}`);
    }),
  );
  await server.restart('SIGKILL');

  const numbers = async (before?: number) => (await admin.messages(channel, before)).map(({ number }) => number);
  expect([await numbers(), await numbers(63), await numbers(13), await numbers(1)]).toEqual([range(63, 112), range(13, 62), range(1, 12), []]);
  expect(await admin.say(channel, 'After')).toMatchObject({ number: 113, author_id: admin.id });
});

test('each person has a read mark that never goes back or past the end', async ({ server, admin, enrol }) => {
  const [bo, channel] = [await enrol('Bo'), await admin.channel()];
  for (const text of ['One', 'Two', 'Three']) await admin.say(channel, text);
  expect(await admin.channel()).toMatchObject({ last_number: 3, read_number: 3 });
  expect(await bo.channel()).toMatchObject({ last_number: 3, read_number: 0 });

  for (const [number, read_number] of [[2, 2], [1, 2], [99, 3]]) {
    await bo.call('channels/mark_read', { channel_id: channel.id, number });
    expect(await bo.channel()).toMatchObject({ read_number });
  }
  await admin.say(channel, 'Four');
  await server.restart();
  expect(await bo.channel()).toMatchObject({ last_number: 4, read_number: 3 });
});

test('a newcomer is in Everyone at once, with its history and its terminals', async ({ admin, enrol }) => {
  const channel = await admin.channel();
  await admin.say(channel, 'Before you came');
  const terminal = await admin.teamTerminal(channel);
  const bo = await enrol('Bo');
  expect(await bo.channel()).toMatchObject({ member_ids: [admin.id, bo.id], can_manage: false });
  expect(await bo.messages(channel)).toMatchObject([{ text: 'Before you came' }]);
  expect(await bo.terminals()).toMatchObject([{ id: terminal.id, can_manage: false }]);
});

test('empty, huge and control-laden messages are refused and not stored', async ({ admin }) => {
  const channel = await admin.channel();
  const cases = [['', 400], [' \n\t', 400], ['\x1b[31mred', 400], ['nul\0', 400], ['é'.repeat(32 * 1024 + 1), 413], [7, 400]] as const;
  for (const [text, status] of cases) expectError(await admin.callRaw('messages/send', { channel_id: channel.id, text }), status);
  expect(await admin.say(channel, 'x'.repeat(64 * 1024))).toMatchObject({ number: 1 });
});

test('Markdown that would expand without bound stays in proportion', async ({ admin }) => {
  const channel = await admin.channel();
  const references = `[a]: https://example.invalid/${'x'.repeat(30_000)}\n\n${'[a] '.repeat(8000)}`;
  const table = `${'|a'.repeat(4000)}\n${'|-'.repeat(4000)}\n${'|b\n'.repeat(12_000)}`;
  for (const text of [references, table, '>'.repeat(60_000), '*a '.repeat(20_000)]) {
    const { html } = await admin.say(channel, text);
    expect.soft(html.length / text.length, `growth of ${text.slice(0, 12)}`).toBeLessThan(30);
  }
});

test('a flood is refused for its sender alone', async ({ admin, enrol }) => {
  const [bo, channel] = [await enrol('Bo'), await admin.channel()];
  const replies = await Promise.all(range(1, 100).map(() => bo.callRaw('messages/send', { channel_id: channel.id, text: 'Spam' })));
  const refused = replies.filter(({ status }) => status !== 200);
  expect(refused.length).toBeGreaterThan(0);
  for (const reply of refused) expectError(reply, 429);
  expect(await admin.say(channel, 'Still here')).toMatchObject({ number: replies.length - refused.length + 1 });
});

test('a channel with an unknown audience or member, and a personal terminal in a channel, are refused', async ({ admin }) => {
  expectError(await admin.callRaw('channels/create', { name: 'Inner', audience: 'private' }), 400);
  expectError(await admin.callRaw('channels/create', { name: 'Inner', audience: 'restricted', member_ids: ['nobody'] }), 400);
  expectError(await admin.callRaw('terminals/create', { scope: 'personal', channel_id: (await admin.channel()).id }), 400);
  expect((await admin.overview()).channels).toHaveLength(1);
});

test("a channel's last member cannot leave its shells to nobody", async ({ admin }) => {
  const channel = await admin.restrictedChannel('Inner', []);
  await admin.teamTerminal(channel);
  expectError(await admin.callRaw('channels/remove_member', { channel_id: channel.id, user_id: admin.id }), 409);
});
