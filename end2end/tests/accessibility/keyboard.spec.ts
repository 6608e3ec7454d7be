// The phone layout with a keyboard alone, as with a paired keyboard or a switch.
import type { Locator } from '@playwright/test';
import { expect, PHONES, test } from '../../support/phone.ts';

const MOST_STOPS = 60;

/** Presses `key` until `target` has the focus, which must then show. */
async function reach(target: Locator, key = 'Tab'): Promise<void> {
  const hasFocus = () => target.evaluate((element) => element === document.activeElement);
  for (let stop = 0; stop < MOST_STOPS && !(await hasFocus()); stop++) await target.page().keyboard.press(key);
  await expect(target).toBeFocused();
  await expect(target).toHaveCSS('outline-style', 'solid');
  await expect(target).toBeInViewport();
}

test.use(PHONES['320x568']);

test('the drawer, pane tabs, menu and settings need no pointer', async ({ phone }) => {
  const { keyboard } = phone.page;
  await reach(phone.button('Sessions menu'));
  await keyboard.press('Enter');
  await reach(phone.button('Add split pane'));
  await keyboard.press('Enter');
  await phone.paneNamed('Terminal 2').prompt();
  await expect(phone.button('Sessions menu')).toBeFocused();

  await reach(phone.tab('Terminal 2'));
  await keyboard.press('ArrowLeft');
  await expect(phone.tab('Terminal 1')).toHaveAttribute('aria-selected', 'true');

  await reach(phone.pane.button('More actions'));
  await keyboard.press('Enter');
  await reach(phone.page.getByRole('menuitem', { name: 'Select text' }), 'ArrowDown');
  await keyboard.press('Enter');
  await reach(phone.button('Copy all'));
  await keyboard.press('Escape');
  await expect.soft(phone.pane.button('More actions')).toBeFocused();

  await reach(phone.key('Keyboard'));
  // Tab passes the shell by, because it could not leave again. Escape leads to it.
  await keyboard.press('Escape');
  await phone.run('echo $((6*7))');
  await phone.pane.shows(/^42$/m);

  // The shell keeps Tab, so a shortcut leads out of it.
  await keyboard.press('Control+Shift+M');
  await reach(phone.button('Settings'), 'Shift+Tab');
  await keyboard.press('Enter');
  await reach(phone.page.getByRole('switch', { name: 'Screen-reader mode' }));
  await keyboard.press('Space');
  await keyboard.press('Escape');
  await expect(phone.pane.root.getByRole('listitem').filter({ hasText: /^42$/ })).toBeAttached();

  await reach(phone.key('Compose'), 'Shift+Tab');
  await keyboard.press('Enter');
  await expect(phone.composeBox).toBeFocused();
  await keyboard.type('echo $((7*7))\n');
  await phone.pane.shows(/^49$/m);
});
