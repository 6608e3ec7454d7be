// Inviting and managing people, and a person's own devices.
import { Connection } from '../../support/connection.ts';
import { command, expect, test } from '../../support/team.ts';
import type { SignInLink, Team } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';

test('an invitation signs its holder in once, as a member, and open pages hear of it', async ({ server, admin }) => {
  const events = await Connection.events(admin);
  const newest = () => (events.messagesOf('team').at(-1) as Partial<Team> | undefined)?.users?.at(-1);
  const { user_id, link } = await admin.call<SignInLink>('users/invite', { name: '  Bo ' });
  await expect.poll(newest).toEqual({ id: user_id, name: 'Bo', role: 'member', disabled: false, invited: true });

  const bo = await server.signIn(link);
  await expect.poll(newest).toMatchObject({ invited: false });
  expect((await server.redeem(link)).status).toBe(401);
  expectError(await bo.callRaw('users/invite', { name: 'Cy' }), 403);
  expectError(await bo.callRaw('users/invite_again', { user_id: admin.id }), 403);
  // It would let an administrator sign in as Bo.
  expectError(await admin.callRaw('users/invite_again', { user_id }), 409);
});

test('a new invitation link voids the one before', async ({ server, admin }) => {
  const first = await admin.call<SignInLink>('users/invite', { name: 'Bo' });
  const second = await admin.call<SignInLink>('users/invite_again', { user_id: first.user_id });
  expect((await server.redeem(second.link)).status).toBe(303);
  expect((await server.redeem(first.link)).status).toBe(401);
});

test('`invite` adds members and administrators to a running server', async ({ server, admin }) => {
  for (const args of [['Bo Lind'], ['Cy', '--admin']]) {
    const { stdout } = await command(server, 'invite', ...args);
    expect(stdout).toMatch(new RegExp(`^${server.origin}/sign-in\\?token=\\w+\\n$`));
    await server.signIn(stdout.trim());
  }
  expect((await admin.overview()).users.slice(1)).toMatchObject([
    { name: 'Bo Lind', role: 'member', invited: false },
    { name: 'Cy', role: 'admin', invited: false },
  ]);
  for (const [name, reason] of [['cy', /already called/], [' ', /empty/], ['a\x1b[2J', /control/]] as const) {
    const { exit, stdout, stderr } = await command(server, 'invite', name);
    expect({ code: exit?.code, stdout, stderr }).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(reason) });
  }
});

test('the last administrator cannot be removed, and one who has never signed in does not count', async ({ admin, enrol }) => {
  await admin.call('users/invite', { name: 'Absent', role: 'admin' });
  expectError(await admin.callRaw('users/set_role', { user_id: admin.id, role: 'member' }), 409);
  expectError(await admin.callRaw('users/set_disabled', { user_id: admin.id, disabled: true }), 409);

  const bo = await enrol('Bo');
  await admin.call('users/set_role', { user_id: bo.id, role: 'admin' });
  await admin.call('users/set_role', { user_id: admin.id, role: 'member' });
  expectError(await admin.callRaw('users/set_disabled', { user_id: bo.id, disabled: true }), 403);
});

test('of two administrators who demote each other at once, one stays', async ({ admin, enrol }) => {
  const bo = await enrol('Bo', 'admin');
  const replies = await Promise.all([
    admin.callRaw('users/set_role', { user_id: bo.id, role: 'member' }),
    bo.callRaw('users/set_role', { user_id: admin.id, role: 'member' }),
  ]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 403]);
});

test('bad names, namesakes and unknown people are refused', async ({ admin, enrol }) => {
  const bo = await enrol('Bo');
  const [channel_id, terminal_id] = [(await admin.channel()).id, (await admin.teamTerminal()).id];
  for (const name of [' ', 'x'.repeat(81), 'two\nlines', 'red\x1b[31m', 'nul\0', 'csi\u009b']) {
    const body = { name, title: name, user_id: bo.id, channel_id, terminal_id, audience: 'everyone' };
    for (const call of ['users/invite', 'users/rename', 'channels/create', 'channels/rename', 'terminals/rename']) {
      expectError(await admin.callRaw(call, body), 400);
    }
  }
  expectError(await admin.callRaw('users/invite', { name: 'BO' }), 409);
  expectError(await bo.callRaw('users/rename', { user_id: bo.id, name: 'admin' }), 409);
  for (const call of ['users/rename', 'users/set_role', 'users/set_disabled', 'users/invite_again']) {
    expectError(await admin.callRaw(call, { user_id: 'nobody', name: 'X', role: 'admin', disabled: true }), 404);
  }
  expect((await admin.overview()).users.map(({ name }) => name)).toEqual(['Admin', 'Bo']);
});

test('a name cannot hold invisible characters, but may be in any script', async ({ enrol }) => {
  const bo = await enrol('Bo');
  const rename = (name: string) => bo.callRaw('users/rename', { user_id: bo.id, name });
  for (const name of ['Admin\u200b', '\u200b', '\u202enimdA', 'two\u2028lines']) expectError(await rename(name), 400);
  for (const name of ['李明', 'علی\u200cرضا', 'Zoë 👩\u200d💻']) expect((await rename(name)).status).toBe(200);
});

test('a person sees their own devices, and signs one out from another', async ({ server, admin, enrol }) => {
  const laptop = await enrol('Bo');
  const phone = await server.signIn((await laptop.call<SignInLink>('devices/link')).link);
  const terminal = await laptop.createTerminal();
  expect(await phone.terminals()).toMatchObject([{ id: terminal.id }]);
  const { devices } = await laptop.overview();
  expect(devices).toMatchObject([{ is_current: true }, { is_current: false }]);

  const [onLaptop, onPhone] = [await laptop.join(terminal), await Connection.events(phone)];
  expectError(await admin.callRaw('devices/sign_out', { device_id: devices[1].id }), 404);
  await laptop.call('devices/sign_out', { device_id: devices[1].id });
  expect(await onPhone.closed()).toBe(4403);
  expectError(await phone.callRaw('terminals/list'), 401);
  await onLaptop.ping();
});

test('signing a device out voids the link that it made', async ({ server, admin }) => {
  const lost = await server.signIn();
  const { link } = await lost.call<SignInLink>('devices/link');
  await admin.call('devices/sign_out', { device_id: (await admin.overview()).devices[1].id });
  expect((await server.redeem(link)).status).toBe(401);
});

test.describe('behind a proxy', () => {
  test.use({ auth: 'proxy' });

  test('people join the same directory, and the proxy decides its own administrators', async ({ server, admin, enrol }) => {
    const bo = await enrol('Bo');
    await admin.call('users/rename', { user_id: bo.id, name: 'Bo Lind' });
    await admin.call('users/set_role', { user_id: bo.id, role: 'admin' });
    expect((await bo.overview()).users[1]).toMatchObject({ name: 'Bo Lind', role: 'admin' });

    expectError(await bo.callRaw('users/set_role', { user_id: admin.id, role: 'member' }), 409);
    expectError(await server.person(admin.id).callRaw('users/set_disabled', { user_id: bo.id, disabled: true }), 403);
    expect(await command(server, 'invite', 'Cy')).toMatchObject({ stdout: '', stderr: expect.stringContaining('proxy') });
  });
});
