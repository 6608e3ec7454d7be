// What a guest's link gives, and when it stops.
import { Agent } from '../../support/agent.ts';
import { refusal } from '../../support/connection.ts';
import { expect, test } from '../../support/team.ts';
import { openShell, run } from '../server/shell.ts';
import { Guest, invite } from './guest.ts';

const HOUR = 3600;

test('a guest sees the screen and what follows, shows in presence, and can do nothing else', async ({ admin, server }) => {
  const shell = await openShell(admin);
  await run(shell, 'echo early-$((6*7)); seq 60');
  const link = await invite(admin, shell.terminalId);
  expect(link.expires_at - Date.now() / 1000).toBeCloseTo(HOUR, -1);
  const guest = await Guest.connect(server, link);
  await run(shell, 'echo live-$((6*7))');
  await guest.sees('live-42');
  expect(guest.seen).not.toContain('early-42');
  await shell.waitForMessage('presence', (message) => JSON.stringify(message).includes('"guest":true'));
  expect(await admin.terminal(shell.terminalId)).toMatchObject({ scope: 'personal', guests: [{ id: link.id, viewers: 1 }] });

  guest.socket.send(Buffer.from('touch typed\r'));
  const refused = [{ type: 'resize', cols: 20, rows: 5 }, { type: 'clear' }, { type: 'voice_join' }, { type: 'reaction', emoji: '👍' }];
  refused.forEach((message) => guest.send(message));
  await guest.ping();
  expect(guest.messagesOf('error')[0]).toMatchObject({ code: 'not_allowed' });
  expect(await run(shell, 'ls; stty size')).toBe('24 80');
  expect(new Set(guest.messages.map(({ type }) => type))).toEqual(new Set(['ready', 'error', 'pong']));

  const token = link.link.split('/').at(-1);
  const headers = { Origin: server.origin, Authorization: `Bearer ${token}`, Cookie: `neural_session=${token}`, 'Content-Type': 'application/json' };
  for (const name of ['terminals/list', 'team/overview', 'upload?name=a']) {
    expect((await server.request(`/api/v1/${name}`, { method: 'POST', headers, body: '{}' })).status, name).toBe(401);
  }
  expect((await new Agent(server, token!).callRaw('list_terminals')).status).toBe(401);
  expect(server.stderr).not.toContain(token);
});

test('a link ends when it is revoked, expires, or loses its maker or its terminal', async ({ admin, enrol, server }) => {
  const ada = await enrol('Ada');
  const [kept, closed] = [await ada.createTerminal(), await ada.createTerminal()];
  const endings = [
    { id: kept.id, code: 4403, end: (guest_id: string) => ada.call('guests/revoke', { guest_id }) },
    { id: kept.id, code: 4403, ttl_s: 2 },
    { id: closed.id, code: 4404, end: () => ada.endTerminal(closed.id) },
    { id: kept.id, code: 4403, end: () => admin.call('users/set_disabled', { user_id: ada.id, disabled: true }) },
  ];
  for (const { id, code, ttl_s, end } of endings) {
    const link = await invite(ada, id, { ttl_s });
    const guest = await Guest.connect(server, link);
    await end?.(link.id);
    expect(await guest.closed()).toBe(code);
    expect((await refusal(Guest.connect(server, link))).status).toBe(404);
    expect(await server.request(new URL(link.link).pathname)).toMatchObject({ status: 404, text: expect.stringContaining('Ask for a new one') });
  }
});

test('only who manages a terminal makes or revokes its links, and a repeat makes one', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  const { id } = await ada.createTerminal();
  const link = await invite(ada, id, { request_id: 'once' });
  expect(await invite(ada, id, { request_id: 'once' })).toEqual(link);
  const tries = () => Promise.all([admin.callRaw('guests/invite', { terminal_id: id }), admin.callRaw('guests/revoke', { guest_id: link.id })]);
  expect(await tries()).toMatchObject([{ status: 404 }, { status: 404 }]);
  await ada.call('terminals/share', { terminal_id: id, may_type: true });
  expect(await tries()).toMatchObject([{ status: 403 }, { status: 403 }]);
  expect((await ada.callRaw('guests/invite', { terminal_id: id, ttl_s: 8 * 24 * HOUR })).body).toMatchObject({ code: 'bad_input' });
  expect((await ada.terminal(id))?.guests).toHaveLength(1);
});

test('a crash keeps a link, and does not bring a revoked one back', async ({ admin, server }) => {
  const shell = await openShell(admin);
  await run(shell, 'echo still-$((6*7))');
  const [kept, revoked] = [await invite(admin, shell.terminalId), await invite(admin, shell.terminalId)];
  await admin.call('guests/revoke', { guest_id: revoked.id });
  await server.restart('SIGKILL');
  await (await Guest.connect(server, kept)).sees('still-42');
  expect((await refusal(Guest.connect(server, revoked))).status).toBe(404);
});

test('suggestions reach the owner alone, are paced, and run nothing', async ({ admin, enrol, server }) => {
  const shell = await openShell(admin);
  const id = shell.terminalId;
  const ada = await enrol('Ada');
  await admin.call('terminals/share', { terminal_id: id });
  const [guest, watcher] = [await Guest.connect(server, await invite(admin, id)), await ada.join({ id })];
  for (const number of [1, 2, 3, 4]) guest.send({ type: 'suggest', text: `touch ${number}\r` });
  await guest.ping();
  expect(guest.messagesOf('suggested')).toHaveLength(3);
  expect(guest.messagesOf('error')).toMatchObject([{ code: 'cooldown' }]);
  watcher.send({ type: 'suggest', text: 'touch hers' });
  await watcher.waitForMessage('suggested');

  const { suggestions } = (await admin.terminal(id))!;
  expect(suggestions!.map(({ name }) => name)).toEqual([null, null, null, 'Ada']);
  expect(await ada.terminal(id)).not.toHaveProperty('suggestions');
  expect(JSON.stringify(await (await Agent.of(admin)).terminals())).not.toContain('touch');
  expect(await run(shell, 'ls')).toBe('');
  const dismissal = { terminal_id: id, suggestion_id: suggestions![0].id };
  expect((await ada.callRaw('terminals/dismiss_suggestion', dismissal)).status).toBe(403);
  await admin.call('terminals/dismiss_suggestion', dismissal);
  expect((await admin.terminal(id))?.suggestions).toHaveLength(3);
});
