// What is on a laptop's screen, and where.
import type { Locator } from '@playwright/test';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { audit } from '../../support/audit.ts';
import { expect, NETWORK_ERRORS, test } from '../../support/browser-fixtures.ts';
import { openChat } from '../../support/team.ts';
import { boxOf, dragBy } from './pointer.ts';

async function overlap(one: Locator, other: Locator): Promise<boolean> {
  const [a, b] = [await boxOf(one), await boxOf(other)];
  return a.x < b.x + b.width - 1 && b.x < a.x + a.width - 1 && a.y < b.y + b.height && b.y < a.y + a.height;
}

test('one shell has 89% of the height, and the chats dock beside it', async ({ desktop, page }) => {
  const grid = desktop.pane.host.locator('.xterm-screen');
  await expect.poll(async () => (await boxOf(grid)).height / 900).toBeGreaterThanOrEqual(0.89);
  const whole = await desktop.pane.grid();

  const chat = await openChat(desktop);
  const alshival = await ChatWindow.open(desktop);
  await expect(chat.first()).toBeHidden();
  await expect(alshival.box).toBeFocused();
  await expect.poll(() => overlap(grid, alshival.root)).toBe(false);
  await expect(page.getByText('Alshival can read and type')).toBeInViewport({ ratio: 1 });
  await desktop.button('Alshival').click();
  await expect(alshival.box, 'the dock does not keep the focus').toBeFocused();
  await page.keyboard.press('Control+Shift+M');
  await expect(desktop.pane.input).toBeFocused();
  await desktop.button('Settings').click();
  await page.keyboard.press('Escape');
  await expect(desktop.pane.input).toBeFocused();

  const { width } = await boxOf(alshival.root);
  await dragBy(page, alshival.root.locator('.window-edge.w'), -100, 0);
  await page.reload();
  await expect.poll(async () => Math.round((await boxOf(alshival.root)).width)).toBe(Math.round(width) + 100);

  const sizeOf = (target: Locator) => target.evaluate((element) => parseFloat(getComputedStyle(element).fontSize));
  const sizes = () => Promise.all([alshival.box, alshival.note].map(sizeOf));
  const usual = await sizes();
  await desktop.button('Increase text size').click({ clickCount: 3 });
  await expect.poll(sizes).toEqual(usual.map((size) => expect.closeTo(size * 1.25)));
  await page.getByTitle('Reset text size').click();

  await alshival.button(/^Window/).click();
  await page.getByRole('menuitem', { name: 'Float' }).click();
  await expect.poll(() => desktop.pane.grid()).toEqual(whole);
});

test('a tab is named for its folder, command or title until it has a name, and the mode shows only at the prompt', async ({ desktop, page }) => {
  const tab = page.getByRole('tab');
  const mode = desktop.statusBar.locator('.edit-mode');
  await desktop.run('cd /usr');
  await expect(tab).toHaveAccessibleName('Terminal 1 usr');
  await expect(mode).toHaveText('INS');
  await desktop.run("printf '\\e[2 q'; read; printf '\\e]2;<Logs>\\a'; read");
  await expect(tab).toContainText('read; printf');
  await expect(mode).toBeHidden();
  await page.keyboard.press('Enter');
  await expect(tab).toHaveAccessibleName(/Terminal 1 <Logs>$/);

  const rename = async (name: string) => {
    await tab.click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Rename' }).click();
    await page.getByRole('textbox', { name: 'Name' }).fill(name);
    await page.keyboard.press('Enter');
  };
  await rename('Mine');
  await expect(tab).toHaveAccessibleName(/^(Working )?Mine/);
  await rename(' ');
  await expect(tab).toHaveAccessibleName(/Terminal 1 <Logs>$/);
});

test('tabs move by drag and by key, and the active one stays in view', async ({ desktop, page, alice }) => {
  for (const title of ['B', 'C']) await alice.createTerminal({ title });
  await expect(desktop.tabTitles).toHaveText(['Terminal 1', 'B', 'C']);
  await dragBy(page, desktop.tab('Terminal 1'), 900, 0);
  await expect(desktop.tabTitles).toHaveText(['B', 'C', 'Terminal 1']);
  await expect(desktop.pane.input).toBeFocused();
  await desktop.tab('B').press('Shift+ArrowRight');
  await expect(desktop.tab('B')).toBeFocused();
  await page.reload();
  await expect(desktop.tabTitles).toHaveText(['C', 'B', 'Terminal 1']);

  for (const title of 'DEFGH') await alice.createTerminal({ title });
  await desktop.tab(/^H/).click();
  await ChatWindow.open(desktop);
  await expect(desktop.tab(/^C/)).not.toBeInViewport({ ratio: 1 });
  await expect(desktop.tab(/^H/)).toBeInViewport({ ratio: 1 });
});

test('a pane is zoomed, keeps its buttons when narrow, and is not chosen by tabbing through it', async ({ desktop, page }) => {
  const first = desktop.paneNamed('Terminal 1');
  const whole = await first.grid();
  const second = await desktop.add('Split beside', 'Terminal 2');
  await page.keyboard.press('Control+Shift+Z');
  await expect(first.root).toBeHidden();
  await page.reload();
  await expect.poll(async () => (await second.grid()).cols).toBe(whole.cols);
  await audit(page, 'zoomed');
  await second.button('Unzoom pane').click();
  await expect(second.input).toBeFocused();

  await dragBy(page, page.getByRole('separator'), -900, 0);
  const room = await boxOf(first.root);
  for (const button of await first.root.getByRole('button').all()) {
    await button.focus();
    const { x, width } = await boxOf(button);
    expect(x + width).toBeLessThanOrEqual(room.x + room.width);
  }
  await page.keyboard.press('Escape');
  await expect(second.input).toBeFocused();
});

test.describe(() => {
  test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

  for (const viewport of [{ width: 1440, height: 900 }, { width: 390, height: 844 }]) {
    test(`toasts cover no banner or message box, ${viewport.width} pixels wide`, async ({ desktop, page, link }) => {
      await page.setViewportSize(viewport);
      await desktop.run('seq 99');
      await desktop.pane.shows(/^99$/m);
      link.refuse();
      link.cut();
      await desktop.pane.choose('Copy link');
      await desktop.pane.choose('Close pane');
      await expect(page.locator('.toast')).toHaveCount(2);
      await expect.poll(() => overlap(desktop.toasts, desktop.pane.banners)).toBe(false);
      const alshival = await ChatWindow.open(desktop);
      expect(await overlap(desktop.toasts, alshival.box)).toBe(false);
    });
  }
});

test('the keys are the shell’s again before a rename is answered', async ({ desktop, page }) => {
  await page.route('**/terminals/rename', () => {});
  await desktop.tab('Terminal 1').dblclick();
  await desktop.dialog('Rename terminal').getByLabel('Name').fill('Build');
  await page.keyboard.press('Enter');
  await expect(desktop.pane.input).toBeFocused();
});
