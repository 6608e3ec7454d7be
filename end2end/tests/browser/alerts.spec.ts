import { expect, test } from '../../support/browser-fixtures.ts';
import { Gate } from './gate.ts';

// A test's browser is a private one, which has no push service and says so.
test.use({ expectedErrors: /Push API in incognito/ });

test('a tab out of sight gets a badge for a finished command, a failed one and a bell', async ({ desktop, server }) => {
  await desktop.add('New', 'Terminal 2');
  const tab = desktop.tab('Terminal 2');
  const endings = { true: 'Command finished', false: 'Command failed', "printf '\\a'": 'Bell' };
  for (const [ending, badge] of Object.entries(endings)) {
    const gate = new Gate(server);
    await desktop.run(`${gate.command}; ${ending}`);
    await expect(tab).toContainText(gate.command);
    await desktop.tab('Terminal 1').click();
    await gate.open();
    await expect(tab.getByRole('img', { name: badge })).toBeVisible();
    await expect(tab).toHaveAccessibleName(`${badge} Terminal 2 workspace`);
    await tab.click();
    await expect(tab.getByRole('img')).toHaveCount(0);
  }
});

test('a long command that ends while the page is hidden notifies those who asked', async ({ desktop, page, context, alice, browserOf, server }) => {
  const uninterested = await browserOf(alice, { permissions: ['notifications'] });
  await uninterested.open(server.origin);
  await context.grantPermissions(['notifications']);
  await desktop.button('Settings').click();
  await page.getByRole('switch', { name: 'Notifications' }).check();
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toMatch(/notifications\W+true/);
  await page.keyboard.press('Escape');
  await desktop.pane.host.click();

  const [shown, unwanted] = await Promise.all(
    [desktop, uninterested].map(async (viewer) => {
      await viewer.setHidden(true);
      return viewer.page.evaluateHandle(() => {
        const shown: string[] = [];
        window.Notification = new Proxy(Notification, {
          construct(Real, [title, options]) {
            shown.push(`${title}: ${options.body}`);
            return new Real(title, options);
          },
        });
        return shown;
      });
    }),
  );
  await desktop.run('true');
  await expect(desktop.tab('Command finished')).toBeVisible();
  await desktop.run('TOKEN=hunter2 sleep 5.1 && false');
  await expect(uninterested.tab('Command failed')).toBeVisible();
  await expect.poll(() => shown.jsonValue()).toEqual([expect.stringMatching(/^sleep failed with code 1: In Terminal 1, after \d+ s\.$/)]);
  expect(await unwanted.jsonValue()).toEqual([]);
});

test('notifications that the browser refuses have no switch, but the reason', async ({ desktop, page, context }) => {
  await context.grantPermissions([]);
  await desktop.button('Settings').click();
  await expect(desktop.dialog('Settings')).toContainText('does not allow them');
  await expect(page.getByRole('switch', { name: 'Notifications' })).toHaveCount(0);
});
