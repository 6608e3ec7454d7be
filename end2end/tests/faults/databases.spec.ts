// Databases that other versions wrote. See `databases/README.md`.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { onServer } from '../../soak/servers.ts';
import { Agent } from '../../support/agent.ts';
import { Chat, listChats } from '../../support/alshival/chat.ts';
import { ScriptedAgent } from '../../support/alshival/scripted-agent.ts';
import { Person } from '../../support/api.ts';
import { type Environment, Program } from '../../support/program.ts';
import type { Server } from '../../support/server.ts';
import { Teammate } from '../../support/team.ts';
import { openShell, run } from '../server/shell.ts';

const fixture = (name: string) => fileURLToPath(new URL(`../../databases/${name}`, import.meta.url));

function copyOf(name: string): string {
  const folder = test.info().outputPath('data');
  cpSync(fixture(name), folder, { recursive: true });
  return folder;
}

const onCopyOf = (name: string, work: (server: Server) => Promise<void>, env: Environment = {}) =>
  onServer({ auth: 'accounts', env: { NEURAL_LABS_DATA_DIR: copyOf(name), ...env } }, work);

const withCookie = (server: Server, Cookie: string) => new Teammate(new Person(server, { Cookie }), Cookie);

/** Shows that the newest tables are there, and that the upgraded database opens again. */
async function expectUpgraded(person: Teammate): Promise<void> {
  const { id } = await person.call('chats/create');
  const message = await person.say(await person.channel(), 'After the upgrade');
  await person.server.restart();
  expect(await person.call('chats/list')).toMatchObject({ chats: [{ id }] });
  expect((await person.messages(await person.channel())).at(-1)).toEqual(message);
}

test('a version 1 database keeps its people, sign-ins and links', () =>
  onCopyOf('version-1', async (server) => {
    const admin = withCookie(server, 'neural_session=cookie-of-admin');
    expect(await admin.overview()).toMatchObject({
      users: [
        { id: 'admin', name: 'Admin', role: 'admin', disabled: false, invited: false },
        { id: 'member', name: 'Mémber 世界', role: 'member', disabled: false, invited: false },
        { id: 'disabled', name: 'Disabled', role: 'member', disabled: true, invited: false },
      ],
      channels: [{ name: 'Everyone', member_ids: ['admin', 'member'], last_number: 0 }],
      devices: [{ id: 'device', is_current: true }],
    });
    const member = await server.signIn(`${server.origin}/sign-in?token=link-of-member`);
    expect(await member.createTerminal()).toMatchObject({ creator_id: 'member' });
    await expectUpgraded(admin);
  }));

test('a version 3 database keeps its people, channels, messages, read marks and tokens', () =>
  onCopyOf('version-3', async (server) => {
    const credentials = JSON.parse(readFileSync(fixture('version-3/credentials.json'), 'utf8'));
    const [admin, member, disabled] = ['admin', 'member', 'disabled'].map((name) => withCookie(server, credentials[name]));
    const { users, channels } = await member.overview();
    expect(users).toMatchObject([
      { name: 'Admin', role: 'admin', disabled: false, invited: false },
      { name: 'Mémber 世界', role: 'member', disabled: false, invited: false },
      { name: 'Disabled', role: 'member', disabled: true, invited: false },
      { name: 'Invited', role: 'admin', disabled: false, invited: true },
    ]);
    expect((await disabled.callRaw('team/overview')).status).toBe(401);

    expect(channels).toMatchObject([
      { name: 'Everyone', last_number: 3, read_number: 2 },
      { name: 'Restricted', member_ids: [users[1].id], can_manage: true, last_number: 1, read_number: 1 },
    ]);
    expect((await admin.overview()).channels).toMatchObject([{ name: 'Everyone', read_number: 3 }]);
    expect(await member.messages(channels[0])).toMatchObject([
      { number: 1, author_id: users[0].id, from_agent: false, text: 'First, in **bold**' },
      { number: 2, author_id: users[2].id, from_agent: false, text: 'Second 🚀\non two lines' },
      { number: 3, author_id: users[0].id, from_agent: false, text: 'Third, for @Alshival' },
    ]);
    expect(await member.messages(channels[1])).toMatchObject([{ text: 'Only here' }]);

    expect(await admin.call('tokens/list')).toMatchObject({ tokens: [{ name: 'Anywhere', channel_id: null }] });
    await member.createTerminal();
    const { id } = await member.teamTerminal(channels[1]);
    expect(await new Agent(server, credentials.token).terminals()).toMatchObject([{ id }]);
    await expectUpgraded(member);
  }));

test.describe('a version 4 database', () => {
  const credentials = JSON.parse(readFileSync(fixture('version-4/credentials.json'), 'utf8'));
  const signedIn = (server: Server, ...names: string[]) => names.map((name) => withCookie(server, credentials[name]));

  test('keeps its people, devices, invitation, channels, messages, read marks and tokens', () =>
    onCopyOf('version-4', async (server) => {
      const [admin, member, phone, disabled] = signedIn(server, 'admin', 'member', 'member_phone', 'disabled');
      const { users, channels, devices } = await member.overview();
      expect(users).toMatchObject([
        { name: 'Admin', role: 'admin', disabled: false, invited: false },
        { name: 'Mémber 世界', role: 'member', disabled: false, invited: false },
        { name: 'Disabled', role: 'member', disabled: true, invited: false },
        { name: 'Invited', role: 'admin', disabled: false, invited: true },
      ]);
      expect(devices).toMatchObject([{ name: 'Firefox on Linux', is_current: true }, { name: 'Safari on iPhone', is_current: false }]);
      expect((await phone.overview()).devices).toMatchObject([{ is_current: false }, { is_current: true }]);
      expect((await disabled.callRaw('team/overview')).status).toBe(401);

      expect(channels).toMatchObject([
        { name: 'Everyone', last_number: 4, read_number: 3 },
        { name: 'Restricted', member_ids: [users[1].id], can_manage: true, last_number: 2, read_number: 2 },
      ]);
      expect((await admin.overview()).channels).toMatchObject([{ name: 'Everyone', read_number: 2 }]);
      expect(await member.messages(channels[0])).toMatchObject([
        { number: 1, author_id: users[0].id, from_agent: false, text: 'First, in **bold**' },
        { number: 2, author_id: users[2].id, from_agent: false, text: 'Second 🚀\non two lines' },
        { number: 3, author_id: users[1].id, from_agent: false, text: 'Third, for @Alshival' },
        { number: 4, author_id: users[1].id, from_agent: true, text: 'Fourth, from *Alshival*' },
      ]);
      expect(await member.messages(channels[1])).toMatchObject([{ text: 'Only here' }, { text: '@Alshival fail here' }]);

      expect(await admin.call('tokens/list')).toMatchObject({ tokens: [{ name: 'Anywhere', channel_id: null }] });
      await member.createTerminal();
      const { id } = await member.teamTerminal(channels[1]);
      expect(await new Agent(server, credentials.token).terminals()).toMatchObject([{ id }]);

      const invited = await server.signIn(`${server.origin}/sign-in?token=${credentials.invitation}`);
      expect(await invited.createTerminal()).toMatchObject({ creator_id: users[3].id });
      await expectUpgraded(new Teammate(invited, users[3].id));
    }));

  test('keeps its chats, and their failed messages can be retried', async () => {
    const agent = await ScriptedAgent.start();
    const check = async (server: Server) => {
      const [admin, member] = signedIn(server, 'admin', 'member');
      const [{ chats: admins }, { chats: members }] = [await listChats(admin), await listChats(member)];
      expect(admins).toMatchObject([{ title: 'What ran in Build?' }]);
      expect(members).toMatchObject([{ title: null }, { title: 'Private 世界' }]);
      await new Chat(member, members[0].id).holds([]);
      await new Chat(member, members[1].id).holds([{ kind: 'user', text: 'Private 世界' }, { kind: 'agent', text: 'Kept private.' }]);
      await new Chat(admin, (await admin.channel()).id).holds([
        { kind: 'user', text: 'Third, for @Alshival', delivery: 'done', after_message: 3 },
        { kind: 'tool', title: 'List terminals', status: 'completed', after_message: 3 },
      ]);

      const chat = new Chat(admin, admins[0].id);
      await chat.holds([
        { kind: 'user', text: 'What ran in Build?', terminals: ['Build'], delivery: 'done' },
        { kind: 'tool', title: 'Read notes.txt', input: 'path: notes.txt', output: 'Nothing yet', status: 'completed' },
        { kind: 'permission', title: 'Run the tests', status: 'answered', answer: 'once' },
        { kind: 'agent', text: 'Three **commands**.', html: expect.stringContaining('<strong>commands</strong>') },
        { kind: 'shell', command: 'echo out é; echo err >&2; exit 3', stdout: 'out é\n', stderr: 'err\n', exit_code: 3, delivery: 'done' },
        { kind: 'agent', text: 'It ended with 3.' },
        { kind: 'user', text: 'Try this again', delivery: 'failed' },
        { kind: 'error', text: expect.stringContaining('Credit balance is too low'), can_retry: true },
      ]);
      await chat.call('retry', { row_id: (await chat.row('error')).id });
      const turn = await agent.answer('Done.');
      expect(turn).toMatchObject({ text: 'Try this again', snapshots: expect.stringContaining('héllo 世界') });
      expect(turn.process.session?.method).toBe('resume');
      await chat.row('user', ({ text, delivery }) => text === 'Try this again' && delivery === 'done');

      const restricted = await member.channel('Restricted');
      const mention = new Chat(member, restricted.id);
      await mention.holds([{ text: '@Alshival fail here', delivery: 'failed' }, { kind: 'error', can_retry: true }]);
      await mention.call('retry', { row_id: (await mention.row('error')).id });
      expect(await agent.answer('Done here.')).toMatchObject({ text: '@Alshival fail here', context: expect.stringContaining('Only here') });
      await expect.poll(async () => (await member.messages(restricted)).at(-1)).toMatchObject({ text: 'Done here.', from_agent: true });
    };
    await onCopyOf('version-4', check, { NEURAL_LABS_AGENT_COMMAND: agent.command }).finally(() => agent.close());
  });

  test('keeps a person’s shell history, for that person alone', () =>
    onCopyOf('version-4', async (server) => {
      const [admin, member] = signedIn(server, 'admin', 'member');
      const historyOf = async (person: Person) => run(await openShell(person), 'fc -ln 1');
      expect(await historyOf(admin)).toContain('echo first\necho héllo 世界\nfor n in 1 2; do\\necho line-$n; done\n');
      expect(await historyOf(member)).not.toContain('echo first');
    }));
});

for (const command of [[], ['link'], ['invite', 'Someone'], ['doctor']]) {
  test(`${command[0] ?? 'the server'} refuses a database from a newer version, and changes no byte of it`, async () => {
    const folder = copyOf('newer');
    const program = new Program(command, { HOME: folder, NEURAL_LABS_DATA_DIR: folder, NEURAL_LABS_LISTEN: '127.0.0.1:0', NEURAL_LABS_AGENT_COMMAND: 'true' });
    expect(await program.finished()).toMatchObject({ code: 1 });
    expect(program.stdout + program.stderr).toMatch(/newer .*upgrade/i);
    for (const file of ['neural-terminal.db', 'neural-terminal.db-wal']) {
      expect(readFileSync(join(folder, file)).equals(readFileSync(fixture(`newer/${file}`))), `${file} is as it was`).toBe(true);
    }
  });
}
