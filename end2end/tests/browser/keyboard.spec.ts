import type { Locator } from '@playwright/test';
import { expect, test } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';

/** Leaves the shell, and presses Tab until the focus is on `target`. */
async function tabTo({ page, pane }: Desktop, target: Locator): Promise<void> {
  await pane.input.focus();
  await page.keyboard.press('Control+Shift+M');
  for (let presses = 0; presses < 60 && !(await target.evaluate((target) => target.matches(':focus'))); presses++) {
    await page.keyboard.press('Tab');
  }
  await expect(target).toBeFocused();
}

test('shortcuts work tabs, splits and search, and the help sheet lists them', async ({ desktop, page }) => {
  await page.keyboard.press('Control+Shift+K');
  const help = desktop.dialog('Keyboard shortcuts');
  const chordFor = (action: string) => help.locator('dl > div', { hasText: action }).first().locator('kbd').innerText();
  const steps = [
    ['Add a tab', 2], ['Split beside', 3], ['Split below', 4], ['Other pane', 2], ['Previous tab', 1], ['Next tab', 2], ['Close the pane', 3],
  ] as const;
  const chords = await Promise.all([...steps.map(([action]) => action), 'Search'].map(chordFor));
  const press = (index: number) => page.keyboard.press(chords[index].replace('Ctrl', 'Control'));
  await page.keyboard.press('Escape');
  await expect(desktop.pane.input).toBeFocused();

  for (const [index, [action, terminal]] of steps.entries()) {
    await press(index);
    const pane = desktop.paneNamed(`Terminal ${terminal}`);
    await expect(pane.input, action).toBeFocused();
    await pane.prompt();
  }
  await press(steps.length);
  await expect(page.getByRole('searchbox')).toBeFocused();
});

test('Tab reaches every control, in a second pane and past it too', async ({ desktop, page }) => {
  await desktop.add('New', 'Terminal 2');
  await tabTo(desktop, desktop.tab('Terminal 2'));
  await page.keyboard.press('ArrowLeft');
  await expect(desktop.tab('Terminal 1')).toBeFocused();
  await page.keyboard.press('F2');
  await expect(page.getByRole('textbox', { name: 'Name' })).toBeFocused();
  await page.keyboard.type('Spare\n');
  await expect(desktop.paneNamed('Spare').input).toBeFocused();
  await tabTo(desktop, desktop.tab('Spare'));
  await page.keyboard.press('Delete');
  await expect(desktop.tabTitles).toHaveText(['Terminal 2']);

  await desktop.button('Split beside').press('Enter');
  const second = page.locator('.pane').nth(1);
  await expect(second.locator('textarea')).toBeFocused();
  await tabTo(desktop, second.getByRole('button', { name: 'More actions' }));
  await tabTo(desktop, page.getByRole('separator'));
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByRole('separator')).toHaveAttribute('aria-valuenow', '45');
  await tabTo(desktop, desktop.button('Settings'));
});

test('Shift+Enter is harmless at the prompt, and Insert switches to overwriting for every viewer', async ({ desktop, page, alice, browserOf, server }) => {
  await page.keyboard.type('echo ran-$((1 + 1))');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.press('Enter');
  await desktop.pane.shows(/^ran-2$/m);
  await desktop.pane.prompt();
  expect(await desktop.pane.text()).not.toMatch(/2u|not found/);

  const mode = ({ statusBar }: Desktop) => statusBar.locator('.edit-mode');
  await expect(mode(desktop)).toHaveText('INS');
  await expect(desktop.pane.host.locator('.xterm-cursor-bar')).toHaveCount(1);
  await page.keyboard.type('echo abc');
  for (const key of ['ArrowLeft', 'ArrowLeft', 'Insert', 'X']) await page.keyboard.press(key);
  await desktop.pane.shows('echo aXc');
  await expect(mode(desktop)).toHaveText('OVR');
  await expect(desktop.pane.host.locator('.xterm-cursor-block')).toHaveCount(1);

  const second = await browserOf(alice);
  await second.page.goto(server.origin);
  await expect(mode(second)).toHaveText('OVR');
  await page.keyboard.press('Insert');
  for (const viewer of [desktop, second]) await expect(mode(viewer)).toHaveText('INS');
});
