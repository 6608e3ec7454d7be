// Every screen and dialog, audited at each size. The sizes take turns at the two themes.
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import { expect, LAPTOP, PHONES, test, type Phone } from '../../support/phone.ts';

const LONG_NAME = 'Nightly build of the payments service on the staging cluster';

const SETUPS = [
  { name: '390x844 dark', device: PHONES['390x844'], colorScheme: 'dark', isLargest: false },
  { name: '320x568 light', device: PHONES['320x568'], colorScheme: 'light', isLargest: false },
  { name: '320x568 dark at 160%', device: PHONES['320x568'], colorScheme: 'dark', isLargest: true },
  { name: '844x390 light', device: PHONES['844x390'], colorScheme: 'light', isLargest: false },
  { name: '1440x900 dark', device: LAPTOP, colorScheme: 'dark', isLargest: false },
  { name: '1440x900 light', device: LAPTOP, colorScheme: 'light', isLargest: false },
] as const;

async function auditDialog(desktop: Desktop, name: string | RegExp, screen: string): Promise<void> {
  await expect(desktop.dialog(name)).toBeVisible();
  await audit(desktop.page, screen);
  await desktop.page.keyboard.press('Escape');
  await expect(desktop.dialog(name)).toBeHidden();
}

async function run(desktop: Desktop, line: string): Promise<void> {
  await desktop.pane.input.focus();
  await desktop.run(line);
}

async function everydayScreens(desktop: Desktop): Promise<void> {
  const { page, pane } = desktop;
  await page.keyboard.press('Control+Shift+D');
  await desktop.paneNamed('Terminal 2').prompt();
  await run(desktop, 'ls /; echo $((6*7))');
  await pane.shows(/^42$/m);
  await audit(page, 'split');

  await pane.choose('Search');
  await page.keyboard.type('nothing');
  await expect(page.getByText('No matches')).toBeVisible();
  await audit(page, 'search');
  await desktop.button('Close search').click();

  await pane.button('More actions').click();
  await auditDialog(desktop, 'More actions', 'menu');
  await pane.choose('Select text');
  await auditDialog(desktop, 'Select text', 'text view');
  await page.keyboard.press('Control+Shift+K');
  await auditDialog(desktop, 'Keyboard shortcuts', 'shortcuts');
  await desktop.button('Settings').click();
  await auditDialog(desktop, 'Settings', 'settings');
  await page.keyboard.press('Control+Shift+G');
  await auditDialog(desktop, 'Command palette', 'palette');

  await pane.choose('Rename');
  await desktop.dialog('Rename terminal').getByLabel('Name').fill(LONG_NAME);
  await audit(page, 'rename');
  await page.keyboard.press('Enter');
  await expect(desktop.paneNamed(LONG_NAME).root).toBeVisible();
  await run(desktop, 'echo $((7*7)); sleep 600');
  await pane.shows(/^49$/m);
  await pane.choose('Close pane');
  await auditDialog(desktop, /^Close Nightly/, 'closing a busy pane');
}

async function phoneScreens(phone: Phone): Promise<void> {
  await phone.openDrawer();
  await auditDialog(phone, 'Sessions', 'drawer');
  await phone.key('Arrange keys').tap();
  await auditDialog(phone, 'Arrange keys', 'key order');
  await phone.pane.button('Paste').tap();
  await phone.composeBox.fill('first\nsecond');
  await phone.coverWithKeyboard();
  await audit(phone.page, 'paste explained, keyboard up');
  await phone.button('Dismiss').tap();
  await phone.button('Send').tap();
  await auditDialog(phone, 'Paste 2 lines?', 'paste question');
  await phone.key('Compose').tap();
  await audit(phone.page, 'keyboard up');
  await phone.pane.choose('Rename');
  await auditDialog(phone, 'Rename terminal', 'rename, keyboard up');
}

async function windowScreens(desktop: Desktop): Promise<void> {
  await desktop.button('Restore').click();
  await desktop.button(/^Window/).click();
  await auditDialog(desktop, /^Window/, 'floating window and its menu');
  await desktop.button('Minimise').click();
  await audit(desktop.page, 'empty desktop');
}

for (const { name, device, colorScheme, isLargest } of SETUPS) {
  test.describe(name, () => {
    test.use({ ...device, colorScheme, expectedErrors: NETWORK_ERRORS, behindLink: true });

    test.beforeEach(async ({ desktop }) => {
      test.slow();
      if (!isLargest) return;
      await desktop.button('Settings').click();
      const settings = desktop.dialog('Settings');
      await settings.getByRole('button', { name: 'Increase text size' }).click({ clickCount: 4 });
      await expect(settings.getByText('160%')).toBeVisible();
      await desktop.page.keyboard.press('Escape');
    });

    test('the screens of everyday work', async ({ phone }) => {
      await everydayScreens(phone);
      await (device.hasTouch ? phoneScreens(phone) : windowScreens(phone));
    });

    test('the screens for when something has ended', async ({ desktop, server, link }) => {
      const { page, pane } = desktop;
      link.refuse();
      link.cut();
      await expect(desktop.button('Reconnect')).toBeVisible();
      await audit(page, 'reconnecting');
      await server.restart();
      link.restore();
      await expect(page.getByText('The server restarted')).toBeVisible();
      await pane.prompt();
      await pane.choose('Copy link');
      await expect(page.locator('.toast')).toBeVisible();
      await audit(page, 'restarted, with a toast');

      await run(desktop, 'exit 3');
      await expect(pane.button('New shell')).toBeVisible();
      await audit(page, 'exited');
      await pane.button('Close').click();
      await expect(desktop.button('Open a terminal')).toBeVisible();
      await audit(page, 'no terminals');

      await page.context().clearCookies();
      expect((await page.goto(server.origin))?.status()).toBe(401);
      await audit(page, 'signed out');
    });
  });
}
