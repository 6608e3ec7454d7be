// Who is sent what, how often, and where.
import { Chat } from '../../support/alshival/chat.ts';
import { Connection } from '../../support/connection.ts';
import type { PushTest, SignInLink } from '../../support/wire.ts';
import { Gate } from '../browser/gate.ts';
import { openShell, run } from '../server/shell.ts';
import { attentionOf, expect, expectNoMore, start, test } from './fixtures.ts';

test('a loop of bells is one notice, through a restart and a crash too', async ({ admin, phone, server }) => {
  const id = await start(admin, String.raw`while sleep 0.02; do printf '\a'; done`);
  expect(await phone.next()).toMatchObject({ body: 'Rang the bell' });
  await server.restartInPlace();
  await server.restart('SIGKILL');
  await attentionOf(admin, id).toMatchObject({ kind: 'bell' });
  await expectNoMore(admin, phone);
});

test('a call made while the server is away is pushed on its return, and one that was seen is not', async ({ admin, phone, server }) => {
  const seen = await start(admin, 'neural-terminal notify Old');
  await phone.next();
  await admin.call('terminals/focus', { terminal_id: seen });
  const [before, after] = [new Gate(server), new Gate(server)];
  await start(admin, `${before.command}; neural-terminal notify Meanwhile; ${after.command}`);
  await server.restartInPlace('--on-stop', 'keep');
  await server.terminate();
  await before.open();
  await after.open();
  await server.restart();
  expect(await phone.next()).toMatchObject({ body: 'Meanwhile', count: 1 });
  await expectNoMore(admin, phone);
});

test('nothing is pushed about what a page has in sight, unless its screen locks or its link is lost before anyone has stirred', async ({ admin, phone }) => {
  const [shell, page] = [await openShell(admin), await Connection.listChanges(admin)];
  const look = async (seen: boolean, ...subjects: object[]) => {
    page.send({ type: 'looking', subjects, seen, at: performance.now() });
    await page.ping();
  };
  await look(true, { terminal: shell.terminalId });
  await run(shell, 'neural-terminal notify Watched');
  await expectNoMore(admin, phone);
  await look(true);
  expect((await admin.terminal(shell.terminalId)).attention).toBeNull();

  const heldUp = () => page.send({ type: 'looking', subjects: [], seen: true, at: performance.now() - 5000 });
  for (const leave of [() => look(false), heldUp, () => page.drop()]) {
    await look(true, { terminal: shell.terminalId });
    await run(shell, 'neural-terminal notify Unseen');
    await leave();
    expect(await phone.next()).toMatchObject({ body: 'Unseen' });
  }
});

test('a Team Terminal calls those who have used it, and nobody who has since lost access', async ({ admin, enrol, phone, pushService, server }) => {
  const names = ['Typist', 'Onlooker', 'Removed', 'Disabled', 'Signed out', 'Reset'];
  const people = [];
  for (const name of names) people.push(await enrol(name));
  const [typist, onlooker, removed, disabled, signedOut, reset] = people;
  const channel = await admin.restrictedChannel('Inner', people);
  const terminal = await admin.teamTerminal(channel, 'Shared');
  const mailboxes = await Promise.all(people.map((person) => pushService.subscribe(person)));
  const topic = pushService.mailbox();
  await reset.call('push/set_ntfy', { address: topic.endpoint });
  await onlooker.join(terminal);
  for (const person of [removed, disabled, signedOut, reset]) await person.call('terminals/focus', { terminal_id: terminal.id });
  await admin.call('channels/remove_member', { channel_id: channel.id, user_id: removed.id });
  await admin.call('users/set_disabled', { user_id: disabled.id, disabled: true });
  await server.request('/sign-out', { method: 'POST', headers: { ...signedOut.headers, Origin: server.origin } });
  await server.signIn((await admin.call<SignInLink>('users/reset_sign_in', { user_id: reset.id })).link);

  await run(await typist.join(terminal), 'neural-terminal notify Ready');
  for (const mailbox of [phone, mailboxes[0]]) expect(await mailbox.next()).toMatchObject({ title: 'Shared', body: 'Ready' });
  await expectNoMore(admin, phone);
  expect([...mailboxes, topic].map(({ posts }) => posts)).toEqual([1, 0, 0, 0, 0, 0, 0]);
});

test("Alshival's request and its finished turn call their sender, with none of the chat's words", async ({ admin, agent, chat, phone }) => {
  const page = await Connection.listChanges(admin);
  await chat.send('My secret plan');
  const turn = await agent.nextTurn();
  const answer = turn.ask('rm -rf secret');
  expect(await phone.next()).toEqual({ title: 'Alshival', body: 'Alshival asks for permission', path: `/chat/${chat.id}`, count: 1 });
  await chat.call('answer', { row_id: (await chat.row('permission')).id, option_id: 'once' });
  await answer;
  await page.waitForMessage('notices', ({ notices }) => notices.length === 0);
  await turn.end('A secret answer');
  expect(await phone.next()).toMatchObject({ body: 'Alshival has finished', count: 1 });
  await chat.call('delete');
  await expect.poll(() => page.messagesOf('notices').at(-1).notices).toEqual([]);
});

test("in a channel, a mention calls its person until they have read it, and Alshival calls whoever asked", async ({ admin, agent, enrol, phone, pushService, server }) => {
  const [bo, outsider] = [await enrol('Bo Li'), await enrol('Cy')];
  const [ofBo, ofOutsider] = [await pushService.subscribe(bo), await pushService.subscribe(outsider)];
  const channel = await admin.restrictedChannel('Inner', [bo]);
  await admin.say(channel, 'Hello');
  const { number } = await admin.say(channel, '@bo, @Cy and @Admin: the password is hunter2');
  expect(await ofBo.next()).toEqual({ title: 'Inner', body: 'Admin mentioned you', path: `/channel/${channel.id}`, count: 1 });

  await server.restartInPlace();
  await bo.call('channels/mark_read', { channel_id: channel.id, number: number - 1 });
  const page = await Connection.listChanges(bo);
  expect(page.messagesOf('notices')).toMatchObject([{ notices: [{ subject: { channel: channel.id }, kind: 'mention' }] }]);
  await bo.call('channels/mark_read', { channel_id: channel.id, number });
  await page.waitForMessage('notices', ({ notices }) => notices.length === 0);

  await admin.say(channel, '@Alshival?');
  await agent.answer('Yes, @Bo Li.');
  await new Chat(admin, channel.id).reaches('idle');
  expect(await phone.next()).toMatchObject({ title: 'Inner', body: 'Alshival has finished' });
  expect([ofBo.posts, ofOutsider.posts]).toEqual([1, 0]);
});

test('ntfy gets the name, the message and a link, as text', async ({ admin, pushService, server }) => {
  const topic = pushService.mailbox();
  expect(await admin.call('push/set_ntfy', { address: ` ${topic.endpoint}/\r\n` })).toEqual({ address: topic.endpoint });
  const id = await start(admin, `neural-terminal notify '世界 &tags=x'`, 'é&click=x');
  expect(await topic.next()).toEqual({ title: 'é&click=x', body: '世界 &tags=x', click: `${server.origin}/t/${id}` });
  await admin.call('push/set_ntfy', { address: '' });
  expect(await admin.call('push/test')).toEqual({ sent: 0, problems: [] });
});

test('a service that fails is tried again, one that hangs delays no other, and a dead subscription is dropped', async ({ admin, phone, pushService, server }) => {
  const others = [];
  for (const answer of [503, 'hang', 410, 404, 307, 403]) others.push(Object.assign(await pushService.subscribe(admin), { answers: [answer] }));
  await start(admin, 'neural-terminal notify Once');
  await phone.next();
  expect(await others[0].next()).toMatchObject({ body: 'Once' });
  expect(others.map(({ posts }) => posts)).toEqual([2, 1, 1, 1, 1, 1]);

  others[5].answers = [403];
  expect(await admin.call<PushTest>('push/test')).toEqual({ sent: 4, problems: ['127.0.0.1 answered 403 Forbidden.'] });
  expect(others.map(({ posts }) => posts)).toEqual([3, 2, 1, 1, 2, 2]);
  expect(server.stderr).not.toContain(new URL(others[5].endpoint).pathname);
});

test('an address that is not allowed, or a key that is not one, is refused with the cause', async ({ admin, enrol, phone, server }) => {
  const good = { endpoint: phone.endpoint, ...phone.keys };
  for (const [change, cause] of [
    [{ endpoint: `${server.origin}/healthz` }, '--push-hosts'],
    [{ endpoint: 'nonsense' }, 'not a URL'],
    [{ p256dh: phone.keys.auth }, 'p256dh'],
    [{ auth: 'AA' }, 'auth'],
  ] as const) {
    expect(await admin.callRaw('push/subscribe', { ...good, ...change })).toMatchObject({ status: 400, body: { message: expect.stringContaining(cause) } });
  }
  expect((await admin.callRaw('push/set_ntfy', { address: `${server.origin}/topic` })).status).toBe(400);

  await admin.call('push/subscribe', good);
  await (await enrol('Bo')).call('push/unsubscribe', { endpoint: phone.endpoint });
  expect(await admin.call('push/test')).toEqual({ sent: 1, problems: [] });
  await server.restartInPlace('--push-hosts', 'ntfy.invalid');
  expect(await admin.call('push/test')).toMatchObject({ sent: 0, problems: [expect.stringContaining('--push-hosts')] });
});
