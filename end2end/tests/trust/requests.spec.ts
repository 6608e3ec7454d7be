// `request_id` on every server function that creates something.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chat, listChats } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import type { Teammate } from '../../support/team.ts';
import type { SignInLink } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';

type Result = Record<string, unknown>;

interface Creator {
  /** Readies what the call needs, and gives its body. */
  body: (person: Teammate, enrol: (name: string) => Promise<Teammate>) => Promise<Result>;
  /** The field that tells one result from another. */
  key: string;
  /** How many such things the person can see. Links cannot be listed by maker. */
  count?: (person: Teammate, body: Result) => Promise<number>;
  /** A repeat gets the first result even after a restart. */
  isStored?: boolean;
}

const rowsOf = (kind: string) => async (person: Teammate, { chat_id }: Result) =>
  (await new Chat(person, String(chat_id)).timeline()).rows.filter((row) => row.kind === kind).length;

const CREATORS: Record<string, Creator> = {
  'terminals/create': {
    body: async () => ({ scope: 'personal' }),
    key: 'id',
    count: async (person) => (await person.terminals()).length,
  },
  'tokens/create': {
    body: async () => ({}),
    key: 'token',
    count: async (person) => (await person.call<{ tokens: object[] }>('tokens/list')).tokens.length,
  },
  'channels/create': {
    body: async () => ({ name: 'Release', audience: 'restricted' }),
    key: 'id',
    count: async (person) => (await person.overview()).channels.length,
    isStored: true,
  },
  'messages/send': {
    body: async (person) => ({ channel_id: (await person.channel()).id, text: 'Hello' }),
    key: 'number',
    count: async (person) => (await person.messages(await person.channel())).filter(({ author_id }) => author_id === person.id).length,
    isStored: true,
  },
  'chats/create': {
    body: async () => ({}),
    key: 'id',
    count: async (person) => (await listChats(person)).chats.length,
    isStored: true,
  },
  'chats/send': {
    body: async (person) => ({ chat_id: (await Chat.create(person)).id, text: 'Hello' }),
    key: 'row_id',
    count: rowsOf('user'),
    isStored: true,
  },
  'chats/run_shell': {
    body: async (person) => ({ chat_id: (await Chat.create(person)).id, command: 'true' }),
    key: 'row_id',
    count: rowsOf('shell'),
    isStored: true,
  },
  'users/invite': {
    body: async ({ id }) => ({ name: `Guest ${Buffer.from(id).toString('hex').slice(0, 12)}` }),
    key: 'link',
    count: async (person) => (await person.overview()).users.length,
  },
  'users/invite_again': {
    body: async (person) => ({ user_id: (await person.call<SignInLink>('users/invite', { name: `Guest ${person.id.slice(0, 8)}` })).user_id }),
    key: 'link',
  },
  'users/reset_sign_in': {
    body: async ({ id }, enrol) => ({ user_id: (await enrol(`Guest ${id.slice(0, 8)}`)).id }),
    key: 'link',
  },
  'devices/link': { body: async () => ({}), key: 'link' },
};

test.use({ plainShell: true });

for (const [name, { body: bodyOf, key, count, isStored }] of Object.entries(CREATORS)) {
  test(`${name} makes one thing for each person's request_id, and refuses a bad one`, async ({ server, admin, enrol }) => {
    const bo = await enrol('Bo', 'admin');
    const [body, bodyOfBo] = [await bodyOf(admin, enrol), await bodyOf(bo, enrol)];
    const before = await count?.(admin, body);
    const expectOneMade = async () => count && expect(await count(admin, body)).toBe(before! + 1);
    const request_id = 'é'.repeat(100);
    const make = async (person = admin, input = body) => (await person.call(name, { ...input, request_id }))[key];

    for (const bad of ['', `${request_id}x`, 7, ['one']]) expectError(await admin.callRaw(name, { ...body, request_id: bad }), 400);

    const [first, ...atOnce] = await Promise.all(Array.from({ length: 5 }, () => make()));
    expect(first).toBeTruthy();
    expect([...atOnce, await make()]).toEqual(Array(5).fill(first));
    await expectOneMade();
    // A repeat that made a new link would have voided this one.
    if (key === 'link') await server.signIn(String(first));

    if (isStored) {
      await server.restart();
      expect(await make(), 'after a restart').toBe(first);
      await expectOneMade();
    }
    expect(await make(bo, bodyOfBo), 'for someone else').not.toBe(first);
  });
}

test('a new request_id, or none, makes a new thing, and one id serves different functions', async ({ admin, chat }) => {
  for (const name of ['terminals/create', 'tokens/create', 'channels/create', 'messages/send', 'chats/create', 'devices/link']) {
    const [body, results] = [await CREATORS[name].body(admin, async () => admin), new Set()];
    for (const request_id of ['one', 'two', undefined, null]) results.add((await admin.call(name, { ...body, request_id }))[CREATORS[name].key]);
    expect(results.size, name).toBe(4);
  }
  await admin.call('users/invite', { name: 'Bo', request_id: 'one' });
  await chat.call('send', { text: 'Hello', request_id: 'one' });
  await chat.call('run_shell', { command: 'true', request_id: 'one' });
  expect((await chat.timeline()).rows).toMatchObject([{ kind: 'user' }, { kind: 'shell' }]);
  expect((await admin.overview()).users).toHaveLength(2);
});

test('a refused call does not use up its request_id', async ({ admin }) => {
  for (const [name, field] of [['terminals/create', 'title'], ['tokens/create', 'name'], ['channels/create', 'name'], ['users/invite', 'name']]) {
    const body = { scope: 'personal', audience: 'everyone', request_id: 'one' };
    expectError(await admin.callRaw(name, { ...body, [field]: 'x'.repeat(5000) }), 400);
    await admin.call(name, { ...body, [field]: 'Short' });
  }
});

test('after a restart, a repeat makes no second token and no second person', async ({ server, admin }) => {
  const calls = { 'tokens/create': { request_id: 'one' }, 'users/invite': { name: 'Bo', request_id: 'one' } };
  for (const [name, body] of Object.entries(calls)) await admin.call(name, body);
  await server.restart();
  for (const [name, body] of Object.entries(calls)) expectError(await admin.callRaw(name, body), 409);
  expect(await admin.call('tokens/list')).toMatchObject({ tokens: [{}] });
  expect((await admin.overview()).users).toHaveLength(2);
});

test('a repeat neither runs a command again nor asks Alshival again', async ({ server, admin, chat, agent }) => {
  const channel = await admin.channel();
  const command = () => chat.call('run_shell', { command: 'echo ran >> log', request_id: 'one' });
  const mention = () => admin.call('messages/send', { channel_id: channel.id, text: '@Alshival hello', request_id: 'one' });
  for (const [call, { id }] of [[command, chat], [mention, channel]] as const) {
    await Promise.all([call(), call()]);
    await agent.answer('Noted.');
    await new Chat(admin, id).reaches('idle');
    await call();
  }
  await server.restart();
  await Promise.all([command(), mention()]);

  await admin.say(channel, '@Alshival last');
  expect((await agent.nextTurn()).text).toBe('@Alshival last');
  await chat.holds([{ kind: 'shell' }, { kind: 'agent' }]);
  expect(readFileSync(join(server.workspace, 'log'), 'utf8')).toBe('ran\n');
});

test('a repeat shows nothing to someone who has since lost the right to it', async ({ admin, enrol }) => {
  const bo = await enrol('Bo', 'admin');
  const channel = await admin.restrictedChannel('Inner', [bo]);
  const calls = {
    'messages/send': { channel_id: channel.id, text: 'Hello', request_id: 'one' },
    'users/invite': { name: 'Cy', role: 'admin', request_id: 'one' },
  };
  for (const [name, body] of Object.entries(calls)) await bo.call(name, body);
  await admin.call('channels/remove_member', { channel_id: channel.id, user_id: bo.id });
  await admin.call('users/set_role', { user_id: bo.id, role: 'member' });
  expectError(await bo.callRaw('messages/send', calls['messages/send']), 404);
  expectError(await bo.callRaw('users/invite', calls['users/invite']), 403);
});

test('a sign-in form that is sent twice gets one cookie, which no other showing of the form gets', async ({ server, admin }) => {
  const link = await server.signInLink();
  const show = async () => /name="request_id" value="([^"]+)"/.exec((await server.request(`/sign-in${new URL(link).search}`)).text)?.[1];
  const [own, other] = [await show(), await show()];
  const signIn = () => server.signIn(`${link}&request_id=${own}`);
  const [first, ...repeats] = [...(await Promise.all([signIn(), signIn()])), await signIn()];
  expect(repeats.map(({ headers }) => headers)).toEqual([first.headers, first.headers]);
  expect((await admin.overview()).devices).toHaveLength(2);
  for (const spent of [link, `${link}&request_id=${other}`]) expect((await server.redeem(spent)).status).toBe(401);
});
