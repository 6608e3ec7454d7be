import { refusal } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

for (const admin of [false, true]) {
  test(`to ${admin ? 'an administrator' : 'another user'}, a personal terminal does not exist`, async ({ server, alice }) => {
    const shell = await openShell(alice);
    const bob = server.person('bob', { admin });
    await alice.call('terminals/rename', { terminal_id: shell.terminalId, title: 'Private plans' });

    expect(await bob.terminals()).toEqual([]);
    for (const name of ['ticket', 'focus', 'rename', 'end']) {
      const callOn = (id: string) => bob.callRaw(`terminals/${name}`, { terminal_id: id, title: 'Mine' });
      const reply = await callOn(shell.terminalId);
      expectError(reply, 404);
      expect(reply.body).toEqual((await callOn('0'.repeat(32))).body);
    }
    const page = await server.request(`/t/${shell.terminalId}`, { headers: bob.headers });
    expect(page.text).not.toContain('Private plans');

    expect(await alice.terminals()).toMatchObject([{ title: 'Private plans', status: 'running' }]);
    expect(await run(shell, 'echo unharmed')).toBe('unharmed');
  });
}

test("cwd_of does not reveal the folder of another user's terminal", async ({ server, alice }) => {
  const shell = await openShell(alice);
  await run(shell, 'mkdir plans; cd plans');
  const bob = server.person('bob');
  const reply = await bob.callRaw('terminals/create', { scope: 'personal', cwd_of: shell.terminalId });
  if (reply.status === 200) expect(await run(await watch(bob, String(reply.body?.id)), 'pwd')).toBe(server.workspace);
  else expectError(reply, 404);
});

test('a ticket works once, even when two sockets race for it', async ({ alice }) => {
  const { id } = await alice.createTerminal();
  const ticket = await alice.ticket(id);
  const attempts = await Promise.allSettled([1, 2].map(() => Viewer.connect(alice, id, { ticket })));
  expect(attempts.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expectError(await refusal(Viewer.upgrade(alice, id, { ticket })), 403);
});

test('a ticket is of no use to another user', async ({ server, alice }) => {
  const { id } = await alice.createTerminal();
  const ticket = await alice.ticket(id);
  expectError(await refusal(Viewer.upgrade(server.person('bob', { admin: true }), id, { ticket })), 403);
});

test('an invented or empty ticket is refused', async ({ alice }) => {
  const { id } = await alice.createTerminal();
  for (const ticket of ['0'.repeat(64), id, '']) expectError(await refusal(Viewer.upgrade(alice, id, { ticket })), 403);
});

test('a ticket dies with its terminal', async ({ alice }) => {
  const { id } = await alice.createTerminal();
  const ticket = await alice.ticket(id);
  await alice.endTerminal(id);
  expect([403, 404]).toContain((await refusal(Viewer.upgrade(alice, id, { ticket }))).status);
});

test('a plain request to a socket path gets an error, and no page', async ({ server, alice }) => {
  for (const path of ['/api/v1/socket', '/api/v1/events']) {
    expectError(await server.request(path, { headers: { ...alice.headers, Origin: server.origin } }), 400);
  }
});
