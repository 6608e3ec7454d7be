// Every role against every action, on every kind of terminal and channel.
import { Person } from '../../support/api.ts';
import { Connection, RefusedUpgrade } from '../../support/connection.ts';
import { Viewer } from '../../support/socket.ts';
import { expect, Teammate, test as base } from '../../support/team.ts';
import type { Channel, Team } from '../../support/wire.ts';
import { run } from '../server/shell.ts';

const ROLES = ['creator', 'member', 'adminMember', 'outsider', 'adminOutsider', 'removed', 'disabled', 'stranger'] as const;
type Role = (typeof ROLES)[number];
/** The status that each of `ROLES` gets, in order. */
type Row = number[];

interface Cast {
  people: Record<Role, Teammate>;
  channels: { everyone: Channel; restricted: Channel };
}

const test = base.extend<{ cast: Cast }>({
  auth: 'proxy',
  cast: async ({ server, admin, enrol }, use) => {
    const people = { stranger: new Teammate(new Person(server, {}), 'stranger') } as Cast['people'];
    for (const role of ROLES.filter((role) => role !== 'stranger')) {
      people[role] = await enrol(role, role.startsWith('admin') ? 'admin' : 'member');
    }
    const { creator, member, adminMember, removed, disabled } = people;
    const restricted = await creator.restrictedChannel('Inner', [member, adminMember, removed, disabled]);
    const everyone = await creator.call<Channel>('channels/create', { name: 'Open', audience: 'everyone' });
    await creator.call('channels/remove_member', { channel_id: restricted.id, user_id: removed.id });
    await admin.call('users/set_disabled', { user_id: disabled.id, disabled: true });
    await use({ people, channels: { everyone, restricted } });
  },
});

// Columns:     creator, member, adminMember, outsider, adminOutsider, removed, disabled, stranger
const OWNER_ONLY = [200, 404, 404, 404, 404, 404, 403, 401];
const ALL_ACTIVE = [200, 200, 200, 200, 200, 200, 403, 401];
const CREATOR_OR_ANY_ADMIN = [200, 403, 200, 403, 200, 403, 403, 401];
const MEMBERS = [200, 200, 200, 404, 404, 404, 403, 401];
const CREATOR_OR_ADMIN_MEMBER = [200, 403, 200, 404, 404, 404, 403, 401];
const ADMINS = [403, 403, 200, 403, 200, 403, 403, 401];

/** For an action that those allowed may ask for, but that makes no sense there. */
const inapplicable = (row: Row): Row => row.map((status) => (status === 200 ? 409 : status));

/** Gives a status. Something missing from a list counts as 404. */
type Attempt = (person: Teammate) => Promise<number>;

const calling = (name: string, body: object): Attempt => async (person) => (await person.callRaw(name, body)).status;

const listedBy = (name: string, id: string): Attempt => async (person) => {
  const { status, text } = await person.callRaw(name);
  return status === 200 && !text.includes(id) ? 404 : status;
};

const upgrading = (attempt: Attempt): Attempt => (person) =>
  attempt(person).catch((error) => (error instanceof RefusedUpgrade ? error.reply.status : Promise.reject(error)));

const pushedIn = (type: string, id: string) =>
  upgrading(async (person) => {
    const events = await Connection.events(person);
    const list = JSON.stringify(await events.waitForMessage(type));
    events.drop();
    return list.includes(id) ? 200 : 404;
  });

async function check({ people }: Cast, table: Record<string, [Row, Attempt]>): Promise<void> {
  for (const [action, [row, attempt]] of Object.entries(table)) {
    const statuses: Partial<Record<Role, number>> = {};
    for (const role of ROLES) statuses[role] = await attempt(people[role]);
    expect.soft(statuses, action).toEqual(Object.fromEntries(ROLES.map((role, column) => [role, row[column]])));
  }
}

const TERMINALS = [
  { kind: 'a personal terminal', scope: 'personal', channel: undefined, join: OWNER_ONLY, manage: OWNER_ONLY },
  { kind: "the workspace's terminal", scope: 'team', channel: undefined, join: ALL_ACTIVE, manage: CREATOR_OR_ANY_ADMIN },
  { kind: "an open channel's terminal", scope: 'team', channel: 'everyone', join: ALL_ACTIVE, manage: CREATOR_OR_ANY_ADMIN },
  { kind: "a restricted channel's terminal", scope: 'team', channel: 'restricted', join: MEMBERS, manage: CREATOR_OR_ADMIN_MEMBER },
] as const;

for (const { kind, scope, channel, join, manage } of TERMINALS) {
  test(`rights to ${kind}`, async ({ cast }) => {
    const { creator } = cast.people;
    const create = async () =>
      (await creator.call<{ id: string }>('terminals/create', { scope, channel_id: channel && cast.channels[channel].id })).id;
    const terminal_id = await create();

    const type = upgrading(async (person) => {
      const { status, body } = await person.callRaw('terminals/ticket', { terminal_id });
      if (status !== 200) return status;
      const viewer = await person.join({ id: terminal_id }, { ticket: String(body?.ticket) });
      expect(await run(viewer, 'echo $((6*7))')).toBe('42');
      await viewer.close();
      return 200;
    });
    const borrowTicket = upgrading(async (person) => {
      (await Viewer.upgrade(person, terminal_id, { ticket: await creator.ticket(terminal_id) })).drop();
      return 200;
    });
    const end: Attempt = async (person) => {
      const id = await create();
      const status = await calling('terminals/end', { terminal_id: id })(person);
      await expect.poll(async () => (await creator.terminal(id))?.status === 'running').toBe(status !== 200);
      return status;
    };
    await check(cast, {
      list: [join, listedBy('terminals/list', terminal_id)],
      'be told of it': [join, pushedIn('terminals', terminal_id)],
      'join and type': [join, type],
      "use the creator's ticket": [[200, 403, 403, 403, 403, 403, 403, 401], borrowTicket],
      focus: [join, calling('terminals/focus', { terminal_id })],
      'search GIFs': [scope === 'team' ? join : inapplicable(join), calling('gifs/search', { terminal_id })],
      rename: [manage, calling('terminals/rename', { terminal_id, title: 'Renamed' })],
      'pause agents': [manage, calling('terminals/set_agent_mode', { terminal_id, mode: 'status_only' })],
      end: [manage, end],
    });
  });
}

const CHANNELS = [
  { audience: 'everyone', join: ALL_ACTIVE, manage: CREATOR_OR_ANY_ADMIN, changeMembers: inapplicable(CREATOR_OR_ANY_ADMIN) },
  { audience: 'restricted', join: MEMBERS, manage: CREATOR_OR_ADMIN_MEMBER, changeMembers: CREATOR_OR_ADMIN_MEMBER },
] as const;

for (const { audience, join, manage, changeMembers } of CHANNELS) {
  test(`rights to a channel whose audience is ${audience}`, async ({ cast, enrol }) => {
    const channel_id = cast.channels[audience].id;
    const user_id = (await enrol('newcomer')).id;
    const addSelf: Attempt = (person) => calling('channels/add_member', { channel_id, user_id: person.id })(person);
    await check(cast, {
      'add oneself': [changeMembers, addSelf],
      list: [join, listedBy('team/overview', channel_id)],
      'be told of it': [join, pushedIn('team', channel_id)],
      send: [join, calling('messages/send', { channel_id, text: 'Hello' })],
      read: [join, calling('messages/list', { channel_id })],
      'mark read': [join, calling('channels/mark_read', { channel_id, number: 1 })],
      'start a terminal': [join, calling('terminals/create', { scope: 'team', channel_id })],
      rename: [manage, calling('channels/rename', { channel_id, name: 'Renamed' })],
      'add a member': [changeMembers, calling('channels/add_member', { channel_id, user_id })],
      'remove a member': [changeMembers, calling('channels/remove_member', { channel_id, user_id })],
    });
  });
}

test('rights to people', async ({ cast, enrol, admin }) => {
  const user_id = (await enrol('newcomer')).id;
  const promoteSelf: Attempt = (person) => calling('users/set_role', { user_id: person.id, role: 'admin' })(person);
  const renameSelf: Attempt = (person) => calling('users/rename', { user_id: person.id, name: `Dr ${person.id}` })(person);
  await check(cast, {
    list: [ALL_ACTIVE, listedBy('team/overview', user_id)],
    'create a channel': [ALL_ACTIVE, calling('channels/create', { name: 'Mine', audience: 'everyone' })],
    'rename oneself': [ALL_ACTIVE, renameSelf],
    'promote oneself': [ADMINS, promoteSelf],
    rename: [ADMINS, calling('users/rename', { user_id, name: 'Renamed' })],
    promote: [ADMINS, calling('users/set_role', { user_id, role: 'admin' })],
    disable: [ADMINS, calling('users/set_disabled', { user_id, disabled: true })],
    // The proxy signs people in, so there are no links.
    invite: [inapplicable(ADMINS), calling('users/invite', { name: 'Guest' })],
    'invite again': [inapplicable(ADMINS), calling('users/invite_again', { user_id })],
    'add a phone': [inapplicable(ALL_ACTIVE), calling('devices/link', {})],
  });
  const { users } = await admin.call<Team>('team/overview');
  expect(users.filter(({ role }) => role === 'admin').map(({ id }) => id)).toEqual(['Admin', 'adminMember', 'adminOutsider', user_id]);
});

test('what is hidden is refused in the same words as what does not exist', async ({ cast }) => {
  const { creator, adminOutsider } = cast.people;
  const channel = cast.channels.restricted;
  const terminal = await creator.teamTerminal(channel);
  for (const name of ['terminals/ticket', 'terminals/end', 'terminals/create', 'messages/list', 'gifs/search']) {
    const ask = (terminal_id: string, channel_id: string) => adminOutsider.callRaw(name, { scope: 'team', terminal_id, channel_id });
    const [hidden, unknown] = [await ask(terminal.id, channel.id), await ask('0'.repeat(32), '0'.repeat(32))];
    expect([hidden.status, hidden.text], name).toEqual([404, unknown.text]);
  }
});
