import { readFileSync } from 'node:fs';
import { expect, test } from '../../support/browser-fixtures.ts';
import { Gate } from './gate.ts';

test('search counts and highlights as one types, and reaches the scrollback', async ({ desktop, page }) => {
  const count = page.locator('.search-count');
  const rows = desktop.pane.host.locator('.xterm-rows');
  const highlights = desktop.pane.host.locator('.xterm-find-result-decoration');
  await desktop.run("printf 'nee%s\\n' 'dle far up'; seq 200; printf 'nee%s\\n' dle dy DLE");
  await desktop.pane.shows('neeDLE');
  await desktop.button('Search').click();
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.keyboard.type('need');
  await expect(count).toHaveText('4 of 4');
  await page.keyboard.type('le');
  await expect(count).toHaveText('3 of 3');
  await expect(highlights.first()).toBeVisible();

  await page.keyboard.press('Shift+Enter');
  await expect(count).toHaveText('2 of 3');
  await desktop.button('Previous match').click();
  await expect(count).toHaveText('1 of 3');
  await expect(rows).toContainText('needle far up');
  await page.getByRole('searchbox').press('Enter');
  await expect(count).toHaveText('2 of 3');

  await page.getByRole('searchbox').fill('(.*');
  await expect(count).toHaveText('No matches');
  await page.getByRole('searchbox').fill('needy');
  await expect(count).toHaveText('1 of 1');
  await page.keyboard.press('Escape');
  await expect(highlights).toHaveCount(0);
  await expect(desktop.pane.input).toBeFocused();
});

test('Save output gives the scrollback as text, and Clear removes it for good', async ({ desktop, page }) => {
  await desktop.run("printf '\\e[31mrojo ñ 日本\\e[0m\\n%0400d\\n' 7; seq 300");
  await desktop.pane.shows(/^300$/m);
  await desktop.pane.prompt();
  const downloading = page.waitForEvent('download');
  await desktop.pane.choose('Save output');
  const download = await downloading;
  expect(download.suggestedFilename()).toBe('Terminal 1.txt');
  const numbers = Array.from({ length: 300 }, (_, index) => index + 1);
  expect(readFileSync(await download.path(), 'utf8')).toContain(['', 'rojo ñ 日本', '7'.padStart(400, '0'), ...numbers, ''].join('\n'));

  await desktop.pane.button('Clear').click();
  await expect.poll(() => desktop.pane.text()).not.toMatch(/^(rojo|300$)/m);
  await desktop.pane.prompt();
  await desktop.run('echo after-$((1 + 1))');
  await desktop.pane.shows('after-2');
  await desktop.pane.prompt();
  await page.reload();
  await desktop.pane.shows('after-2');
  expect(await desktop.pane.text()).not.toMatch(/^(rojo|300$)/m);
});

test('a place in the scrollback survives new output and a visit to another tab', async ({ desktop, page, server }) => {
  const gate = new Gate(server);
  const topRow = desktop.paneNamed('Terminal 1').host.locator('.xterm-rows > div').first();
  await desktop.run(`seq -f 'row %g' 300; ${gate.command}; seq -f 'more %g' 100`);
  await desktop.pane.shows('row 300');
  const { rows } = await desktop.pane.grid();
  await page.keyboard.press('Shift+PageUp');
  const place = `row ${300 - 2 * (rows - 1) + 1}`;
  await expect(topRow).toHaveText(place);

  await desktop.add('New', 'Terminal 2');
  await gate.open();
  await desktop.paneNamed('Terminal 1').shows('more 100');
  await desktop.tab('Terminal 1').click();
  await expect(desktop.pane.input).toBeFocused();
  await expect(topRow).toHaveText(place);
  await page.keyboard.type('x');
  await expect(topRow).toContainText('more');
});
