// Losing access while connected.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Connection, refusal } from '../../support/connection.ts';
import { Viewer } from '../../support/socket.ts';
import { command, expect, test } from '../../support/team.ts';
import type { SignInLink } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';
import { run } from '../server/shell.ts';

const ACCESS_REVOKED = 4403;

test("a removed member, even its creator, loses a channel's terminal and nothing else", async ({ server, admin, enrol }) => {
  const bo = await enrol('Bo');
  const channel = await bo.restrictedChannel('Inner', [admin]);
  const terminal = await bo.teamTerminal(channel);
  const [removed, staying] = [await bo.join(terminal), await admin.join(terminal)];
  const elsewhere = await bo.join(await bo.teamTerminal());
  const [ticket, events] = [await bo.ticket(terminal.id), await Connection.events(bo)];
  await events.waitForMessage('terminals');

  await admin.call('channels/remove_member', { channel_id: channel.id, user_id: bo.id });
  removed.type('touch too-late\r');
  await run(staying, 'echo secret');

  expect(await removed.closed()).toBe(ACCESS_REVOKED);
  expect(removed.bytes().toString()).not.toContain('secret');
  expect(existsSync(join(server.workspace, 'too-late'))).toBe(false);
  expectError(await refusal(Viewer.upgrade(bo, terminal.id, { ticket })), 404);
  expectError(await bo.callRaw('terminals/end', { terminal_id: terminal.id }), 404);
  expectError(await bo.callRaw('channels/add_member', { channel_id: channel.id, user_id: bo.id }), 404);
  await events.waitForMessage('terminals', (list) => !JSON.stringify(list).includes(terminal.id));
  await expect.poll(() => staying.messagesOf('presence').at(-1)).toMatchObject({ participants: [{ name: 'Admin' }] });
  expect(await run(elsewhere, 'echo here')).toBe('here');

  await admin.call('channels/add_member', { channel_id: channel.id, user_id: bo.id });
  await (await bo.join(terminal)).waitForText('secret');
});

test('a socket that has not yet said hello is closed too', async ({ admin, enrol }) => {
  const bo = await enrol('Bo');
  const channel = await admin.restrictedChannel('Inner', [bo]);
  const silent = await Viewer.upgrade(bo, (await admin.teamTerminal(channel)).id);
  await admin.call('channels/remove_member', { channel_id: channel.id, user_id: bo.id });
  silent.hello();
  expect(await silent.closed()).toBe(ACCESS_REVOKED);
  expect(silent.frames).toEqual([]);
});

for (const auth of ['accounts', 'proxy'] as const) {
  test.describe(auth, () => {
    test.use({ auth });

    test("disabling closes a person's sockets, and enabling does not revive their tickets", async ({ server, admin, enrol }) => {
      const bo = await enrol('Bo');
      const [shared, own] = [await bo.teamTerminal(await bo.channel()), await bo.createTerminal()];
      const sockets = [await bo.join(shared), await bo.join(own), await Connection.events(bo)];
      const [staying, ticket] = [await admin.join(shared), await bo.ticket(shared.id)];

      await admin.call('users/set_disabled', { user_id: bo.id, disabled: true });
      for (const socket of sockets) expect(await socket.closed()).toBe(ACCESS_REVOKED);
      expectError(await refusal(Connection.events(bo)), auth === 'proxy' ? 403 : 401);
      expect((await admin.channel()).member_ids).toEqual([admin.id]);
      expect(await run(staying, 'echo alive')).toBe('alive');

      await admin.call('users/set_disabled', { user_id: bo.id, disabled: false });
      const back = auth === 'proxy' ? bo : await server.signIn((await command(server, 'link', 'Bo')).stdout.trim());
      expectError(await refusal(Viewer.upgrade(back, shared.id, { ticket })), 403);
      expect((await back.terminals()).map(({ id }) => id)).toEqual([shared.id, own.id]);
    });
  });
}

test('cookies and links stay void after a disabled person is enabled', async ({ server, admin, enrol }) => {
  const bo = await enrol('Bo');
  const forPhone = await bo.call<SignInLink>('devices/link');
  const invitation = await admin.call<SignInLink>('users/invite', { name: 'Cy' });
  for (const disabled of [true, false]) {
    for (const { user_id, link } of [forPhone, invitation]) {
      await admin.call('users/set_disabled', { user_id, disabled });
      expect((await server.redeem(link)).status).toBe(401);
    }
    expectError(await bo.callRaw('terminals/list'), 401);
  }
});

test('removal and disabling outlast a restart', async ({ server, admin, enrol }) => {
  const [bo, cy] = [await enrol('Bo'), await enrol('Cy')];
  const channel = await admin.restrictedChannel('Inner', [bo, cy]);
  await admin.call('channels/remove_member', { channel_id: channel.id, user_id: bo.id });
  await admin.call('users/set_disabled', { user_id: cy.id, disabled: true });
  await server.restart('SIGKILL');
  expectError(await bo.callRaw('messages/list', { channel_id: channel.id }), 404);
  expectError(await cy.callRaw('team/overview'), 401);
  expect((await admin.channel('Inner')).member_ids).toEqual([admin.id]);
});
