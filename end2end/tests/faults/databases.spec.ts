// Databases that other versions wrote. See `databases/README.md`.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { onServer } from '../../soak/servers.ts';
import { Agent } from '../../support/agent.ts';
import { Person } from '../../support/api.ts';
import { Program } from '../../support/program.ts';
import type { Server } from '../../support/server.ts';
import { Teammate } from '../../support/team.ts';

const fixture = (name: string) => fileURLToPath(new URL(`../../databases/${name}`, import.meta.url));

function copyOf(name: string): string {
  const folder = test.info().outputPath('data');
  cpSync(fixture(name), folder, { recursive: true });
  return folder;
}

const onCopyOf = (name: string, work: (server: Server) => Promise<void>) =>
  onServer({ auth: 'accounts', env: { NEURAL_LABS_DATA_DIR: copyOf(name) } }, work);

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
