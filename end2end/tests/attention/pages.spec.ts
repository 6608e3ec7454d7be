// What a person sees of what needs them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import { LAPTOP, Phone, PHONES } from '../../support/phone.ts';
import type { Mailbox } from '../../support/push-service.ts';
import { Gate } from '../browser/gate.ts';
import { attentionOf, expect, expectNoMore, start, test } from './fixtures.ts';

test.use({ expectedErrors: NETWORK_ERRORS });

const dock = (desktop: Desktop, name: string) => desktop.page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name });

test('one list has all that needs a person, and looking on one device clears it on all', async ({ admin, agent, browserOf, chat, enrol, server }) => {
  const [laptop, small] = [await browserOf(admin, LAPTOP), await browserOf(admin, PHONES['390x844'])];
  await laptop.page.addInitScript(() => (navigator.setAppBadge = async (count) => void Object.assign(window, { badge: count })));
  await laptop.open(server.origin);
  await small.open(server.origin);
  await start(admin, 'neural-terminal notify Permission required; cat', 'Agent');
  await start(admin, String.raw`printf '\e]9;4;1;60\a'; cat`, 'Download');
  await start(admin, 'sleep 5.1', 'Build');
  await (await enrol('Bo')).say(await admin.channel(), 'Look, @admin');
  await chat.send('Tidy the logs');
  void (await agent.nextTurn()).ask('Delete them');

  for (const { page } of [laptop, small]) await expect(page).toHaveTitle('(4) Neural Terminal');
  expect(await laptop.page.evaluate('badge')).toBe(4);
  for (const [name, mark] of [['Agent', 'Needs you'], ['Download', 'Working, 60%'], ['Build', 'Command finished']]) {
    await expect(laptop.tab(name).getByRole('img', { name: mark })).toBeVisible();
  }
  for (const app of ['Terminal', 'Team Chat', 'Alshival']) await expect(dock(laptop, app).getByRole('img', { name: 'Needs you' })).toBeVisible();
  await audit(laptop.page, 'marks');
  await audit(small.page, 'marks-phone');
  await expect((await (await Phone.of(small.page)).openDrawer()).getByRole('button', { name: /Agent/ })).toContainText('Permission required');
  await audit(small.page, 'marks-drawer');
  await small.page.keyboard.press('Escape');

  const choose = async (desktop: Desktop, name: string) => {
    await desktop.page.locator('.needs-you').click();
    await audit(desktop.page, `list-${name}`);
    await desktop.dialog('Needs you').getByRole('button', { name }).click();
  };
  await choose(small, 'Permission required');
  await expect(small.pane.root).toHaveAttribute('aria-label', 'Agent');
  await expect(laptop.tab('Agent').getByRole('img', { name: 'Working' })).toBeVisible();
  await choose(laptop, 'Bo mentioned you');
  await expect(laptop.page.getByRole('log')).toContainText('Look, @admin');
  await choose(small, 'asks for permission');
  await expect(small.page.getByText('Delete them').first()).toBeVisible();
  await choose(laptop, 'sleep finished');
  await expect(laptop.paneNamed('Build').input).toBeFocused();
  // A request needs an answer, and not only a look.
  await expect(laptop.page).toHaveTitle('(1) Neural Terminal');
  await small.button('Allow once').click();
  for (const { page } of [laptop, small]) await expect(page).toHaveTitle('Neural Terminal');
  await expect(dock(small, 'Terminal').getByRole('img', { name: 'Working' })).toBeVisible();
});

test('the terminal in front buzzes no phone until its page is hidden', async ({ admin, desktop, phone, server }) => {
  const gate = new Gate(server);
  await desktop.run(`neural-terminal notify Watched; ${gate.command}; until [ -e stop ]; do neural-terminal notify Hidden; sleep 0.1; done`);
  await expect(desktop.tab('Terminal 1').getByRole('img', { name: 'Working' })).toBeVisible();
  await expectNoMore(admin, phone);
  await desktop.page.mouse.move(300, 300);
  await desktop.setHidden(true);
  await gate.open();
  expect(await phone.next()).toMatchObject({ body: 'Hidden' });
  writeFileSync(join(server.workspace, 'stop'), '');
  await expect.poll(async () => (await admin.terminals())[0].busy).toBe(false);
  await Promise.all([desktop.page.waitForEvent('websocket', (socket) => socket.url().endsWith('/socket')), server.restartInPlace()]);
  await expect(desktop.connection).toHaveText('Connected');
  expect((await admin.terminals())[0].attention, 'reconnecting is not looking').toMatchObject({ text: 'Hidden' });
  await desktop.setHidden(false);
  await attentionOf(admin, (await admin.terminals())[0].id).toBeNull();
});

/** Chromium has no push service here, so its subscription is the stand-in's. */
async function lendSubscription(page: Page, { endpoint, keys }: Mailbox): Promise<void> {
  await page.context().grantPermissions(['notifications']);
  await page.addInitScript((fields) => {
    const subscription = { endpoint: fields.endpoint, toJSON: () => fields, unsubscribe: async () => true };
    PushManager.prototype.subscribe = PushManager.prototype.getSubscription = async () => subscription;
  }, { endpoint, keys });
}

test('a push reaches a closed page, and a tap opens its pane or its chat', async ({ admin, agent, browserOf, chat, pushService, server }) => {
  const mailbox = Object.assign(pushService.mailbox(), { serverKey: (await admin.call('push/key')).key });
  const desktop = await browserOf(admin);
  const { page } = desktop;
  await lendSubscription(page, mailbox);
  await desktop.open(server.origin);
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise<string>((resolve) => devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [one] }) => one && resolve(one.registrationId)));
  await devtools.send('ServiceWorker.enable');
  await desktop.button('Settings').click();
  await expect(desktop.button('Send a test')).toBeHidden();
  await page.getByRole('switch', { name: 'Notifications' }).check();
  await expect(desktop.dialog('Settings')).toContainText('On for this browser');
  await desktop.button('Send a test').click();
  expect(await mailbox.next()).toMatchObject({ title: 'Neural Terminal' });
  await expect(desktop.dialog('Settings')).toContainText('Sent.');
  await audit(page, 'settings');

  const [worker] = page.context().serviceWorkers();
  const shown = () => worker.evaluate(async () => (await registration.getNotifications()).map(({ title, body }) => `${title}: ${body}`));
  const relay = async () => devtools.send('ServiceWorker.deliverPushMessage', { origin: server.origin, registrationId: await registered, data: JSON.stringify(await mailbox.next()) });
  // Only a real tap may open or focus a window.
  const tap = () => worker.evaluate(async () => {
    const [notification] = await registration.getNotifications();
    let tapped: Promise<void>, opened: string;
    WindowClient.prototype.focus = async () => {};
    clients.openWindow = async (path) => void (opened = path);
    dispatchEvent(Object.assign(new NotificationEvent('notificationclick', { notification }), { waitUntil: (work) => (tapped = work) }));
    await tapped;
    return opened;
  });

  await page.goto('about:blank');
  await chat.send('Hello');
  await agent.answer('Hello to you');
  await relay();
  await expect.poll(shown).toEqual(['Alshival: Alshival has finished']);
  await page.goto(server.origin + (await tap()));
  await expect(page.getByText('Hello to you')).toBeVisible();

  await desktop.button('Settings').click();
  await start(admin, 'neural-terminal notify Permission required', 'Agent');
  await relay();
  await expect.poll(shown).toEqual(['Agent: Permission required']);
  expect(await tap(), 'the open page takes it').toBeUndefined();
  await expect(desktop.paneNamed('Agent').input).toBeFocused();

  const id = await start(admin, 'neural-terminal notify Again');
  await relay();
  await expect.poll(shown).toHaveLength(1);
  await admin.call('terminals/focus', { terminal_id: id });
  await expect.poll(shown, 'what was seen elsewhere is taken down').toEqual([]);

  await desktop.button('Settings').click();
  await page.getByRole('switch', { name: 'Notifications' }).uncheck();
  await expect(desktop.button('Send a test')).toBeHidden();
  expect(await admin.call('push/test')).toMatchObject({ sent: 0 });
});

test.describe('on an iPhone, in a tab', () => {

  test('Settings offers no switch, says what is missing, and takes an ntfy address', async ({ admin, browserOf, pushService, server }) => {
    const desktop = await browserOf(admin, PHONES['390x844']);
    await desktop.page.addInitScript(() => Object.assign(navigator, { standalone: false }) && delete window.Notification);
    await desktop.open(server.origin);
    await desktop.button('Settings').click();
    const settings = desktop.dialog('Settings');
    await expect(settings).toContainText('Add to Home Screen');
    await expect(settings.getByRole('switch', { name: 'Notifications' })).toHaveCount(0);

    const topic = pushService.mailbox();
    await settings.getByLabel('ntfy address').fill('https://ntfy.invalid/topic');
    await desktop.button('Save').click();
    await expect(settings).toContainText('--push-hosts');
    await settings.getByLabel('ntfy address').fill(topic.endpoint);
    await desktop.button('Save').click();
    topic.answers = [403];
    await desktop.button('Send a test').click();
    await expect(settings).toContainText('answered 403 Forbidden');
    await audit(desktop.page, 'settings-phone');
  });
});
