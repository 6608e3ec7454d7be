import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, NETWORK_ERRORS, test } from '../../support/browser-fixtures.ts';
import { boxOf, dragBy } from './pointer.ts';

test('tabs are added, renamed and closed, and a busy one asks first', async ({ desktop, page, alice }) => {
  const titles = async () => (await alice.terminals()).map(({ title }) => title);
  await desktop.add('New', 'Terminal 2');
  await desktop.tab('Terminal 2').dblclick();
  await expect(page.getByRole('textbox', { name: 'Name' })).toBeFocused();
  await page.keyboard.type('<b>build</b>\n');
  await expect(desktop.tabTitles).toHaveText(['Terminal 1', '<b>build</b>']);

  await desktop.run('sleep 600');
  await expect(desktop.tab('build')).toContainText('sleep 600');
  const question = desktop.dialog('Close <b>build</b>?');
  await desktop.button('Close tab <b>build</b>').click();
  await expect(question).toContainText('sleep 600');
  await question.getByRole('button', { name: 'Cancel' }).click();
  await expect(desktop.pane.input).toBeFocused();
  expect(await titles()).toHaveLength(2);
  await desktop.button('Close tab <b>build</b>').click();
  await question.getByRole('button', { name: 'Close' }).click();
  await expect.poll(titles).toEqual(['Terminal 1']);
  await expect(desktop.paneNamed('Terminal 1').input).toBeFocused();

  await desktop.tab('Terminal 1').click({ button: 'middle' });
  await expect(page.getByText('No terminals are open')).toBeVisible();
  await expect.poll(titles).toEqual([]);
  await desktop.button('Open a terminal').click();
  await desktop.pane.prompt();
  await expect(desktop.pane.input).toBeFocused();
});

test("splits start in the active pane's folder, and their dividers resize the shells", async ({ desktop, page, server }) => {
  const folder = join(server.workspace, 'año 100%');
  mkdirSync(folder);
  await desktop.run(`cd '${folder}'`);
  await expect(desktop.statusBar).toContainText('año 100%');
  const left = desktop.paneNamed('Terminal 1');
  const top = await desktop.add('Split beside', 'Terminal 2');
  const bottom = await desktop.add('Split below', 'Terminal 3');
  await desktop.run('pwd');
  await bottom.shows(`\n${folder}\n`);

  const [leftBox, topBox, bottomBox] = await Promise.all([left, top, bottom].map((pane) => boxOf(pane.root)));
  expect([topBox.y, bottomBox.x]).toEqual([leftBox.y, topBox.x]);
  expect(topBox.x).toBeGreaterThanOrEqual(leftBox.x + leftBox.width);
  expect(bottomBox.y).toBeGreaterThanOrEqual(topBox.y + topBox.height);

  const before = await bottom.grid();
  await dragBy(page, page.locator('.divider[aria-orientation=vertical]'), -200, 0);
  await dragBy(page, page.locator('.divider[aria-orientation=horizontal]'), 0, -150);
  await expect.poll(async () => (await bottom.grid()).cols).toBeGreaterThan(before.cols + 15);
  await expect.poll(async () => (await bottom.grid()).rows).toBeGreaterThan(before.rows + 5);
  const { rows, cols } = await bottom.grid();
  await desktop.run('stty size');
  await bottom.shows(`${rows} ${cols}`);

  await bottom.button('Close pane').click();
  await expect(top.input).toBeFocused();
  expect((await boxOf(top.root)).height).toBe(leftBox.height);
});

test('a shell that exits keeps its output, and offers a new one', async ({ desktop, page, alice }) => {
  await desktop.run('echo last-$((1 + 1)); exit 3');
  await expect(desktop.pane.banners).toContainText('exited with code 3');
  await page.reload();
  await expect(desktop.pane.banners).toContainText('exited with code 3');
  await desktop.pane.shows('last-2');

  await desktop.pane.button('New shell').click();
  await expect(desktop.pane.banners).toBeEmpty();
  await desktop.pane.prompt();
  await expect(desktop.tabTitles).toHaveText(['Terminal 1']);
  await expect.poll(async () => (await alice.terminals()).map(({ status }) => status)).toEqual(['running']);
});

test.describe('with room for two terminals', () => {
  test.use({ serverOptions: { auth: 'accounts', args: ['--max-personal-terminals', '2'] }, expectedErrors: NETWORK_ERRORS });

  test('tabs follow what happens elsewhere, and a third is refused with the reason', async ({ desktop, alice }) => {
    const { id } = await alice.createTerminal({ title: 'Elsewhere' });
    await expect(desktop.tabTitles).toHaveText(['Terminal 1', 'Elsewhere']);
    await expect(desktop.paneNamed('Terminal 1').input).toBeFocused();

    await desktop.button('New').click();
    await expect(desktop.toasts).toContainText(/\b2 .*terminals/);
    await desktop.tab('Elsewhere').click();
    await expect(desktop.paneNamed('Elsewhere').input).toBeFocused();
    await alice.endTerminal(id);
    await expect(desktop.tabTitles).toHaveText(['Terminal 1']);
    await expect(desktop.paneNamed('Terminal 1').input).toBeFocused();
  });
});
