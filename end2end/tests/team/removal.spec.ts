// What a page does when its person loses access, or only watches.
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { expect, expectFlash, openWideChat, test } from '../../support/team.ts';
import { run } from '../server/shell.ts';

test.use({ expectedErrors: NETWORK_ERRORS });

test('what a removed member goes on typing reaches neither another shell nor another channel', async ({ admin, enrol, visit }) => {
  const bo = await enrol('Bo');
  const [first, second] = [await admin.restrictedChannel('First', [bo]), await admin.restrictedChannel('Second', [bo])];
  const own = await bo.join(await bo.createTerminal());
  const desktop = await visit(bo, await admin.teamTerminal(first));
  const { page } = desktop;

  await expect(desktop.pane.input).toBeFocused();
  await admin.call('channels/remove_member', { channel_id: first.id, user_id: bo.id });
  await expect(desktop.toasts).toContainText('no longer have access');
  await expect(desktop.tab(/Team Terminal/)).toBeHidden();
  await desktop.pane.shows(/\S/);
  await page.keyboard.type('stray');
  await desktop.pane.input.focus();
  await desktop.run(' echo $((6*7))');
  await own.waitForText('6*7');
  expect.soft(own.text()).not.toContain('stray');

  const chat = await openWideChat(desktop);
  await desktop.button('Second').click();
  await expect(chat.getByPlaceholder('Message Second')).toBeFocused();
  await admin.call('channels/remove_member', { channel_id: second.id, user_id: bo.id });
  await expect(desktop.button('Second')).toBeHidden();
  await page.keyboard.type('private');
  await expect(chat.getByPlaceholder('Message Everyone')).toHaveValue('');
});

test('a disabled person is told so, and their page stops asking', async ({ server, admin, enrol, browserOf }) => {
  const bo = await enrol('Bo');
  const terminal = await admin.teamTerminal();
  const { page, pane } = await browserOf(bo);
  await page.clock.install();
  await page.goto(`${server.origin}/t/${terminal.id}`);
  await pane.shows(/\S/);

  await admin.call('users/set_disabled', { user_id: bo.id, disabled: true });
  await expect(page.getByRole('alert')).toContainText('You no longer have access');
  await expect(pane.root).toBeHidden();
  const asked: string[] = [];
  page.on('websocket', (socket) => asked.push(socket.url()));
  page.on('request', (request) => asked.push(request.url()));
  await page.clock.runFor(120_000);
  await page.evaluate(() => fetch('/healthz'));
  expect(asked.filter((url) => url.includes('/api/'))).toEqual([]);
});

test('Watch only holds back keys and shows to others, whose typing is attributed', async ({ admin, enrol, visit }) => {
  const terminal = await admin.teamTerminal();
  const worker = await admin.join(terminal);
  const desktop = await visit(await enrol('Bo'), terminal);
  const { page, pane } = desktop;
  await page.getByRole('switch', { name: 'Watch only' }).click();
  await expect(pane.root.getByLabel('Bo (watching)')).toBeVisible();
  await desktop.run('stray');
  await expect(desktop.toasts).toContainText('only watching');

  await expectFlash([desktop], /Admin is typing/, () => run(worker, 'true'));
  await expect(page.getByText('Admin is typing')).toBeHidden();
  await page.getByRole('switch', { name: 'Watch only' }).click();
  await expect(pane.root.getByLabel('Bo (watching)')).toBeHidden();
  await desktop.run('echo $((6*7))');
  await worker.waitForText(/^42$/m);
  expect(worker.text()).not.toContain('stray');
});
