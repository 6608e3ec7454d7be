import type { Page } from '@playwright/test';
import { expect, test } from './puppet-page.ts';

const read = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
const write = (page: Page, text: string) => page.evaluate((text) => navigator.clipboard.writeText(text), text);

test.describe('with permission', () => {
  test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

  test('every chord and button copies or pastes, once', async ({ stage }) => {
    const { page, pane, toasts } = stage.desktop;
    const use = (way: string) => (way.includes('+') ? page.keyboard.press(way) : pane.button(way).click());
    await use('Copy');
    await expect(toasts).toContainText('Select some text');

    await stage.print('alpha bravo charlie delta ');
    const copies = { 'Control+Shift+C': 'alpha', 'Control+Insert': 'bravo', 'Meta+c': 'charlie', Copy: 'delta' };
    for (const [way, word] of Object.entries(copies)) {
      const { x, y } = await pane.pointAt(word);
      await page.mouse.dblclick(x, y);
      await use(way);
      await expect.poll(() => read(page), way).toBe(word);
    }
    // Ctrl+C interrupts, even with a selection.
    await use('Control+c');
    await stage.expectInput('\x03');

    for (const way of ['Control+Shift+V', 'Shift+Insert', 'Meta+v', 'Paste']) {
      await write(page, `é by ${way}`);
      await use(way);
      await stage.expectInput(`é by ${way}`);
    }
  });

  test('several lines ask first, unless the program brackets pastes', async ({ stage }) => {
    const { page } = stage.desktop;
    const question = stage.desktop.dialog('Paste 2 lines?');
    await write(page, 'one\ntwo\n');
    await page.keyboard.press('Control+Shift+V');
    await expect(question).toContainText('one\ntwo');
    await page.keyboard.press('Escape');
    await stage.expectInput('');
    await page.keyboard.press('Control+Shift+V');
    await question.getByRole('button', { name: 'Paste' }).click();
    await stage.expectInput('one\rtwo\r');

    await stage.print('\x1b[?2004h');
    await page.keyboard.press('Control+Shift+V');
    await stage.expectInput('\x1b[200~one\rtwo\r\x1b[201~');

    // Pasted text cannot close its own bracket.
    await write(page, 'a\x1b[201~b');
    await page.keyboard.press('Control+Shift+V');
    await stage.expectInput('\x1b[200~a␛[201~b\x1b[201~');
  });

  test('a program can neither set nor read the clipboard', async ({ stage }) => {
    await write(stage.desktop.page, 'mine');
    await stage.print(`\x1b]52;c;${btoa('theirs')}\x07\x1b]52;c;?\x07`);
    await stage.expectInput('');
    expect(await read(stage.desktop.page)).toBe('mine');
  });
});

test('without a clipboard API, as over plain HTTP, the chords work and Paste explains them', async ({ unopenedStage: stage, server }) => {
  const { page, pane, toasts } = stage.desktop;
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'clipboard'));
  await stage.open(server.origin);
  const { x, y } = await pane.pointAt('ready');
  await page.mouse.dblclick(x, y);
  await page.keyboard.press('Control+Shift+C');
  await expect(toasts).toContainText('Copied');
  await page.keyboard.press('Control+Shift+V');
  await stage.expectInput('ready');
  await expect(pane.banners).toBeEmpty();

  await pane.button('Paste').click();
  await expect(pane.banners).toContainText('Ctrl+Shift+V');
});
