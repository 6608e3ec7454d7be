import { expect, test } from '../../support/browser-fixtures.ts';
import type { Desktop, Host } from '../../support/desktop.ts';

const fontSize = ({ pane }: Desktop) => pane.host.evaluate((host: Host) => (host.xterm?.options as { fontSize?: number })?.fontSize);

test('text size runs from 90% to 160%, refits the shell, and belongs to one browser', async ({ desktop, page, alice, browserOf, server }) => {
  const size = page.getByTitle('Reset text size');
  const label = () => desktop.tab('Terminal 1').evaluate((tab) => parseFloat(getComputedStyle(tab).fontSize));
  const cols = async () => (await alice.terminals())[0].cols;
  const step = async (name: string, times: number) => {
    for (let time = 0; time < times; time++) await desktop.button(name).click({ force: true });
  };
  await expect(size).toHaveText('120%');
  const usual = { label: await label(), cols: await cols(), font: (await fontSize(desktop))! };

  await step('Decrease text size', 4);
  await expect(size).toHaveText('90%');
  await expect.poll(cols).toBeGreaterThan(usual.cols);
  await step('Increase text size', 8);
  await expect(size).toHaveText('160%');
  await expect.poll(cols).toBeLessThan(usual.cols);
  expect(await label()).toBeGreaterThan(usual.label);
  await expect(desktop.pane.input).toBeFocused();

  await desktop.open(server.origin);
  await expect(size).toHaveText('160%');
  expect(await fontSize(desktop)).toBeCloseTo((usual.font * 160) / 120);
  const other = await browserOf(alice);
  await other.open(server.origin);
  await expect(other.page.getByTitle('Reset text size')).toHaveText('120%');
  await size.click();
  await expect.poll(cols).toBe(usual.cols);
});

test('the theme follows the system until one is chosen', async ({ desktop, page, server }) => {
  const shades = () =>
    desktop.pane.host.evaluate((host) =>
      [document.body, host.querySelector('.xterm-rows')!].map((element) => {
        // Light text means a dark theme.
        const red = Number(/\d+/.exec(getComputedStyle(element).color)?.[0]);
        return red > 128 ? 'dark' : 'light';
      }),
    );
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect.poll(shades).toEqual([colorScheme, colorScheme]);
  }
  await desktop.button('Settings').click();
  await desktop.dialog('Settings').getByText('Dark', { exact: true }).click({ force: true });
  await expect.poll(shades).toEqual(['dark', 'dark']);
  await desktop.open(server.origin);
  await expect.poll(shades).toEqual(['dark', 'dark']);
});

test('screen-reader mode exposes lines and announces output', async ({ desktop, page }) => {
  await expect(desktop.pane.host.getByRole('listitem')).toHaveCount(0);
  await desktop.button('Settings').click();
  await page.getByRole('switch', { name: 'Screen-reader mode' }).check();
  await page.keyboard.press('Escape');
  await desktop.pane.input.focus();
  await page.keyboard.type('echo spoken-$((1 + 1))\n');
  await expect(desktop.pane.host.getByRole('listitem').filter({ hasText: 'spoken-2' })).toHaveCount(1);
  await expect(desktop.pane.host.locator('[aria-live]')).toContainText('spoken-2');

  // Dictation and emoji pickers insert text with no key press.
  await desktop.run('echo dictated-$((1 + 1))');
  await desktop.pane.shows('dictated-2');
});
