// With `?changes=1` the event socket sends what changed, and only to those whom it concerns.
import { Chat } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { Connection } from '../../support/connection.ts';
import type { SignInLink } from '../../support/wire.ts';
import { run } from '../server/shell.ts';
import { listsHeardOn, listsOf } from './lists.ts';

const WHOLE_LISTS = ['terminals', 'team', 'chats'];
const typesOn = (page: Connection) => page.messages.map(({ type }) => type);

test.use({ plainShell: true });

test('the build comes first, then each list once, and counts for an administrator alone', async ({ admin, enrol }) => {
  const bo = await enrol('Bo');
  await bo.createTerminal();
  const [own, other, plain] = [await Connection.listChanges(admin), await Connection.listChanges(bo), await Connection.events(admin)];
  expect(await own.waitForMessage('terminal_counts')).toMatchObject({ counts: { [bo.id]: 1 } });
  await other.ping();
  expect(other.messages[0]).toEqual({ type: 'build', build: expect.stringMatching(/^\w+$/) });
  expect(typesOn(other).filter((type) => type !== 'terminal').sort()).toEqual(['appearance', 'build', 'chats', 'launches', 'pong', 'reach', 'team', 'terminals']);
  expect((await admin.server.request('/', { headers: admin.headers })).text).toContain(`/assets/${other.messages[0].build}/`);

  await admin.teamTerminal(undefined, 'Shared');
  await own.waitForMessage('terminal_counts', ({ counts }) => JSON.stringify(counts) === JSON.stringify({ [admin.id]: 1 }));
  await plain.waitForMessage('terminals', (list) => JSON.stringify(list).includes('Shared'));
  expect(new Set(typesOn(plain))).toEqual(new Set([...WHOLE_LISTS, 'launches']));
});

test('the changes add up to the lists, through all that can happen to them', async ({ server, admin, enrol, agent }) => {
  const [bo, cy] = [await enrol('Bo'), await enrol('Cy')];
  const pages = await Promise.all([admin, bo].map(async (person) => ({ person, page: await Connection.listChanges(person) })));
  const step = <T>(name: string, action: () => Promise<T>) =>
    test.step(name, async () => {
      const result = await action();
      for (const { person, page } of pages) {
        await expect(async () => {
          const lists = await listsOf(person);
          expect(listsHeardOn(page)).toEqual(lists);
        }).toPass({ intervals: [20], timeout: 15_000 });
      }
      return result;
    });

  const own = await step('a private terminal', () => bo.createTerminal());
  const shared = await step('a Team Terminal', () => cy.teamTerminal());
  const viewer = await step('joining', () => bo.join(shared));
  await step('a bell', () => run(viewer, String.raw`printf '\a'`));
  await step('a focus', () => bo.call('terminals/focus', { terminal_id: own.id }));
  await step('a pause', () => cy.call('terminals/set_agent_mode', { terminal_id: shared.id, mode: 'status_only' }));
  await step('ending the last used', () => bo.endTerminal(own.id));

  const inner = await step('a restricted channel', () => admin.restrictedChannel('Inner', [cy]));
  const membership = { channel_id: inner.id, user_id: bo.id };
  const inside = await step('its terminal', () => cy.teamTerminal(inner));
  await step('a message', () => cy.say(inner, 'Hello'));
  await step('a new member', () => admin.call('channels/add_member', membership));
  await step('reading', () => bo.call('channels/mark_read', { channel_id: inner.id, number: 1 }));
  await step('a focus in it', () => bo.call('terminals/focus', { terminal_id: inside.id }));
  await step('its new name', () => admin.call('channels/rename', { channel_id: inner.id, name: 'Core' }));
  await step('an edit', () => cy.call('messages/edit', { channel_id: inner.id, number: 1, text: 'Hello again' }));
  for (const archived of [true, false]) await step('archiving', () => admin.call('channels/archive', { channel_id: inner.id, archived }));
  await step('an open channel', () => cy.call('channels/create', { name: 'Open', audience: 'everyone' }));

  const invitation = await step('an invitation', () => admin.call<SignInLink>('users/invite', { name: 'Di' }));
  await step('a promotion', () => admin.call('users/set_role', { user_id: bo.id, role: 'admin' }));
  await step('a first sign-in', () => server.signIn(invitation.link));
  await step('another invitation', () => admin.call('users/invite', { name: 'Ed' }));
  await step('a demotion', () => admin.call('users/set_role', { user_id: bo.id, role: 'member' }));
  await step("a person's new name", () => cy.call('users/rename', { user_id: cy.id, name: 'Cyril' }));
  await step('disabling', () => admin.call('users/set_disabled', { user_id: cy.id, disabled: true }));
  await step('a page that opens now', async () => pages.push({ person: bo, page: await Connection.listChanges(bo) }));
  await step('enabling', () => admin.call('users/set_disabled', { user_id: cy.id, disabled: false }));
  await step('a removal', () => admin.call('channels/remove_member', membership));

  const { link } = await step('a link', () => bo.call<SignInLink>('devices/link'));
  await step('a second device', () => server.signIn(link));
  const device_id = (await bo.overview()).devices.find(({ is_current }) => !is_current)?.id;
  await step('signing it out', () => bo.call('devices/sign_out', { device_id }));

  const chat = await step('a chat', () => Chat.create(bo));
  const turn = await step('its title', () => chat.send('Hello').then(() => agent.nextTurn()));
  await step('its answer', () => turn.end('Hello').then(() => chat.reaches('idle')));
  await step('deleting it', () => chat.call('delete'));
  await step('ending a Team Terminal', () => admin.endTerminal(shared.id));

  for (const { page } of pages) expect(typesOn(page).filter((type) => WHOLE_LISTS.includes(type))).toHaveLength(WHOLE_LISTS.length);
});

test('nothing comes of a private terminal, a chat, or a channel that one is not in', async ({ admin, enrol }) => {
  const [bo, cy, di] = [await enrol('Bo'), await enrol('Cy'), await enrol('Di')];
  const shared = await admin.teamTerminal();
  await run(await admin.join(shared), 'true');
  const pages = [await Connection.listChanges(cy), await Connection.listChanges(admin)];
  /** A change that everyone hears of, after which all earlier ones have come. */
  const mark = async (name: string) => {
    await admin.call('terminals/rename', { terminal_id: shared.id, title: name });
    await admin.call('users/rename', { user_id: admin.id, name });
    for (const page of pages) for (const type of ['terminal', 'user']) await page.waitForMessage(type, (event) => JSON.stringify(event).includes(name));
  };
  await mark('Before');
  for (const page of pages) page.messages.length = 0;

  const inner = await bo.restrictedChannel('Inner', []);
  for (const terminal of [await bo.createTerminal(), await bo.teamTerminal(inner)]) {
    await run(await bo.join(terminal), String.raw`printf '\a'`);
    await bo.call('terminals/focus', { terminal_id: terminal.id });
    await bo.endTerminal(terminal.id);
  }
  await bo.call('channels/add_member', { channel_id: inner.id, user_id: di.id });
  await bo.say(inner, 'Between us');
  await di.call('channels/mark_read', { channel_id: inner.id, number: 1 });
  await (await Chat.create(bo)).call('delete');
  await mark('After');

  const [member, administrator] = pages.map(({ messages }) => messages.filter((event) => !JSON.stringify(event).includes('After')));
  expect(member).toEqual([]);
  expect(administrator.filter(({ type }) => type !== 'terminal_counts')).toEqual([]);
});

test.describe('in a large team', () => {
  test.use({ auth: 'proxy' });

  test('a change takes under 2 KB', async ({ admin, enrol }) => {
    const people = [];
    for (let count = 0; count < 150; count++) people.push(await enrol(`person-with-a-long-id-${count}`));
    for (const person of people.slice(0, 40)) await person.teamTerminal();
    const [everyone, inner] = [await admin.channel(), await admin.restrictedChannel('Inner', people.slice(1))];
    const [outsider, insider] = people;
    const viewer = await insider.join(await insider.teamTerminal());
    await run(viewer, 'true');
    const page = await Connection.listChanges(admin);
    await page.waitForMessage('terminal_counts');
    expect(page.receivedBytes).toBeGreaterThan(20_000);

    const changes: [heardAs: string, action: () => unknown][] = [
      ['terminal', () => viewer.type("printf '\\a'\r")],
      ['terminal_counts', () => outsider.createTerminal()],
      ['terminal', () => outsider.teamTerminal()],
      ['user', () => enrol('newcomer')],
      ['user', () => admin.call('users/set_disabled', { user_id: 'newcomer', disabled: true })],
      ['member', () => admin.call('channels/add_member', { channel_id: inner.id, user_id: outsider.id })],
      ['channel_changed', () => admin.call('channels/rename', { channel_id: inner.id, name: 'Core' })],
      ['message', () => insider.say(everyone, 'Hello')],
      ['channel_changed', () => admin.call('channels/mark_read', { channel_id: everyone.id, number: 1 })],
      ['channel', () => insider.call('channels/create', { name: 'Open', audience: 'everyone' })],
    ];
    for (const [heardAs, action] of changes) {
      const before = page.receivedBytes;
      page.messages.length = 0;
      await action();
      await page.waitForMessage(heardAs);
      await page.ping();
      expect.soft(page.receivedBytes - before, String(action)).toBeLessThan(2000);
    }
  });
});

test('the page asks for changes, and shows them', async ({ server, admin, enrol, browserOf }) => {
  const terminal = await admin.teamTerminal(undefined, 'Before');
  const desktop = await browserOf(await enrol('Bo'));
  const heard: string[] = [];
  desktop.page.on('websocket', (socket) => {
    if (socket.url().endsWith('/api/v1/events?changes=1')) socket.on('framereceived', ({ payload }) => heard.push(JSON.parse(String(payload)).type));
  });
  await desktop.page.goto(`${server.origin}/t/${terminal.id}`);
  await expect(desktop.tab(/Before/)).toBeVisible();
  await expect.poll(() => heard).toContain('terminals');
  await admin.call('terminals/rename', { terminal_id: terminal.id, title: 'After' });
  await expect(desktop.tab(/After/)).toBeVisible();
  expect(heard).toContain('terminal');
  expect(heard.filter((type) => type === 'terminals')).toHaveLength(1);
});
