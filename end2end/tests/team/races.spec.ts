// Calls that arrive together must end as they would have in some order.
import type { Reply } from '../../support/http.ts';
import { expect, test } from '../../support/team.ts';
import { withServer } from '../server/starting.ts';

const ROUNDS = 10;

const atOnce = (count: number, call: (index: number) => Promise<Reply>) => Promise.all(Array.from({ length: count }, (_, index) => call(index)));

/** How many replies had each status. */
function tally(replies: Reply[]): Record<number, number> {
  const counts: Record<number, number> = {};
  for (const { status } of replies) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

test.use({ auth: 'proxy' });

test('when both members leave, or remove each other, one stays', async ({ admin, enrol }) => {
  const bo = await enrol('Bo');
  const pair = [admin, bo];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const { id } = await bo.restrictedChannel(`Round ${round}`, [admin]);
    const replies = await atOnce(2, (index) => pair[index].callRaw('channels/remove_member', { channel_id: id, user_id: pair[(index + round) % 2].id }));
    expect(tally(replies)).toEqual({ 200: 1, [round % 2 ? 404 : 409]: 1 });
    const seen = (await Promise.all(pair.map((person) => person.overview()))).flatMap(({ channels }) => channels);
    expect(seen.filter((channel) => channel.id === id)).toMatchObject([{ member_ids: [expect.any(String)] }]);
  }
});

test('someone who is being removed cannot add themselves back, or rename or write afterwards', async ({ admin, enrol }) => {
  const bo = await enrol('Bo');
  for (let round = 0; round < ROUNDS; round++) {
    const { id: channel_id } = await bo.restrictedChannel(`Round ${round}`, [admin]);
    const channel = async () => (await admin.overview()).channels.find(({ id }) => id === channel_id);
    const [onRemoval] = await Promise.all([
      admin.call('channels/remove_member', { channel_id, user_id: bo.id }).then(channel),
      atOnce(3, () => bo.callRaw('channels/add_member', { channel_id, user_id: bo.id })),
      atOnce(6, (index) => bo.callRaw('channels/rename', { channel_id, name: `Name ${round}.${index}` })),
      atOnce(2, () => bo.callRaw('messages/send', { channel_id, text: 'Wait' })),
    ]);
    expect(onRemoval?.member_ids).toEqual([admin.id]);
    expect(await channel()).toEqual(onRemoval);
  }
});

test('someone who is being disabled is left with no token, and no terminal once theirs are ended', async ({ admin, enrol }) => {
  for (let round = 0; round < ROUNDS / 2; round++) {
    const bo = await enrol(`Bo ${round}`);
    const user_id = bo.id;
    await Promise.all([
      admin.call('users/set_disabled', { user_id, disabled: true }).then(() => admin.call('users/end_terminals', { user_id })),
      atOnce(4, () => bo.callRaw('tokens/create')),
      atOnce(4, () => bo.callRaw('terminals/create', { scope: 'personal' })),
    ]);
    await admin.call('users/set_disabled', { user_id, disabled: false });
    expect(await bo.call('tokens/list')).toEqual({ tokens: [] });
    expect(await bo.terminals()).toEqual([]);
  }
});

test('channels stop at 500', async ({ admin }) => {
  const replies: Reply[] = [];
  for (let batch = 0; batch < 9; batch++) {
    replies.push(...(await atOnce(60, (index) => admin.callRaw('channels/create', { name: `${batch}.${index}`, audience: 'everyone' }))));
  }
  expect(tally(replies)).toEqual({ 200: 499, 429: 41 });
  expect((await admin.overview()).channels).toHaveLength(500);
});

test('tokens stop at 100', async ({ admin }) => {
  expect(tally(await atOnce(130, () => admin.callRaw('tokens/create')))).toEqual({ 200: 100, 429: 30 });
  expect((await admin.call('tokens/list')).tokens).toHaveLength(100);
});

test('terminals stop at each of their limits', async () => {
  const args = ['--shell', 'cat', '--max-personal-terminals', '3', '--max-team-terminals', '4', '--max-terminals', '12'];
  await withServer({ args }, async (server) => {
    const create = (name: string, scope: string) => server.person(name).callRaw('terminals/create', { scope });
    expect(tally(await atOnce(20, () => create('alice', 'personal')))).toEqual({ 200: 3, 429: 17 });
    expect(tally(await atOnce(20, () => create('alice', 'team')))).toEqual({ 200: 4, 429: 16 });
    expect(tally(await atOnce(20, (index) => create(`person-${index}`, 'team')))).toEqual({ 200: 5, 429: 15 });
  });
});

test.describe('with accounts', () => {
  test.use({ auth: 'accounts' });

  test('of two administrators who demote each other, one stays', async ({ admin, enrol }) => {
    const pair = [admin, await enrol('Bo', 'admin')];
    for (let round = 0; round < ROUNDS; round++) {
      const replies = await atOnce(2, (index) => pair[index].callRaw('users/set_role', { user_id: pair[1 - index].id, role: 'member' }));
      expect(tally(replies)[200]).toBe(1);
      const winner = replies.findIndex(({ status }) => status === 200);
      await pair[winner].call('users/set_role', { user_id: pair[1 - winner].id, role: 'admin' });
    }
  });

  test('an administrator who is being demoted cannot undo it', async ({ admin, enrol }) => {
    const bo = await enrol('Bo');
    for (let round = 0; round < ROUNDS; round++) {
      await admin.call('users/set_role', { user_id: bo.id, role: 'admin' });
      await Promise.all([
        admin.call('users/set_role', { user_id: bo.id, role: 'member' }),
        atOnce(4, () => bo.callRaw('users/set_role', { user_id: bo.id, role: 'admin' })),
      ]);
      expect((await admin.overview()).users[1].role).toBe('member');
    }
  });

  test('a name goes to one person', async ({ admin }) => {
    const replies = await atOnce(10, (index) => admin.callRaw('users/invite', { name: index % 2 ? 'Cy' : 'CY' }));
    expect(tally(replies)).toEqual({ 200: 1, 409: 9 });
  });
});
