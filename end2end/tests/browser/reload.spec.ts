import { expect, test } from '../../support/browser-fixtures.ts';
import { boxOf, dragBy } from './pointer.ts';

test('a reload finds the same layout, processes and screens, and stores no terminal text', async ({ desktop, page, context }) => {
  const tickets: Promise<{ ticket: string }>[] = [];
  page.on('response', (reply) => reply.url().endsWith('/ticket') && tickets.push(reply.json()));
  await desktop.add('New', 'Terminal 2');
  const shell = desktop.paneNamed('Terminal 2');
  await desktop.run('echo secret-pid-$$');
  await shell.shows(/secret-pid-\d+/);
  const pid = /secret-pid-(\d+)/.exec(await shell.text())?.[1];

  const editor = await desktop.add('Split beside', 'Terminal 3');
  await dragBy(page, page.getByRole('separator'), -200, 0);
  await expect.poll(async () => (await editor.grid()).cols - (await shell.grid()).cols).toBeGreaterThan(40);
  await desktop.run('echo under-$((1 + 1)); vim -u NONE -N');
  await editor.shows(/^~$/m);
  await page.keyboard.type('isecret draft');
  await editor.shows('secret draft');
  const state = () => Promise.all([shell, editor].flatMap((pane) => [pane.text(), pane.grid(), boxOf(pane.root)]));
  const before = await state();

  const stored = JSON.stringify([await context.storageState({ indexedDB: true }), await page.evaluate(() => ({ ...sessionStorage }))]);
  expect(stored).toContain('neural-terminal.tabs');
  for (const text of ['secret', 'vim', 'workspace', ...(await Promise.all(tickets)).map(({ ticket }) => ticket)]) {
    expect(stored).not.toContain(text);
  }

  page.removeAllListeners('response');
  page.once('dialog', (warning) => warning.accept());
  await page.reload();
  await expect.poll(state).toEqual(before);
  await expect(desktop.tab('Terminal 2')).toHaveAttribute('aria-selected', 'true');

  // Vim is still inserting, and its arrow keys still work.
  await expect(editor.input).toBeFocused();
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('X');
  await editor.shows('secret drafXt');
  await page.keyboard.press('Escape');
  await page.keyboard.type(':q!\n');
  await editor.shows('under-2');

  await shell.host.click();
  await desktop.run('echo again-$$');
  await shell.shows(`again-${pid}`);
});

test('leaving asks first only while a command runs', async ({ desktop, page }) => {
  const asked: string[] = [];
  page.on('dialog', (dialog) => dialog.dismiss().then(() => asked.push(dialog.type())));
  await desktop.run('sleep 600');
  await expect(desktop.tab('sleep 600')).toBeVisible();
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => asked).toEqual(['beforeunload']);

  await page.keyboard.press('Control+c');
  await expect(desktop.tab('sleep 600')).toHaveCount(0);
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => page.isClosed()).toBe(true);
  expect(asked).toHaveLength(1);
});

test("a terminal's link opens it, even from a closed window", async ({ desktop, page, context, server }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await desktop.pane.choose('Copy link');
  await expect(desktop.toasts).toContainText('Link copied');
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toMatch(new RegExp(`^${server.origin}/t/[0-9a-f]{32}$`));

  await desktop.add('New', 'Terminal 2');
  await desktop.button('Close window').click();
  await desktop.open(link);
  await expect(desktop.paneNamed('Terminal 1').input).toBeFocused();
});

test('damaged storage does not stop the page', async ({ desktop, page, server }) => {
  await desktop.button('Restore').click();
  await desktop.button('Increase text size').click();
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBeGreaterThan(2);
  await page.evaluate(() => Object.keys(localStorage).forEach((key) => localStorage.setItem(key, '{"tabs":[7')));
  await desktop.open(server.origin);
  await expect(desktop.tabTitles).toHaveText(['Terminal 1']);
});
