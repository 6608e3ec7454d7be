// Picking reactions, and seeing them.
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { GIFS_IN_A_PAGE } from '../../support/klipy.ts';
import { PHONES } from '../../support/phone.ts';
import { expect, expectFlash, received, test } from '../../support/team.ts';
import { until } from '../../support/wait.ts';

test.use({ expectedErrors: NETWORK_ERRORS });

test('the emoji picker works by keyboard, and gives the focus back to the shell', async ({ admin, visit }) => {
  const [own, terminal] = [await admin.createTerminal({ title: 'Mine' }), await admin.teamTerminal()];
  const desktop = await visit(admin, terminal);
  const { page, pane } = desktop;
  const [observer, picker] = [await admin.join(terminal), desktop.dialog('Emoji')];
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const open = async () => {
    await desktop.button('Emoji').press('Enter');
    await expect(picker.getByLabel('Search emoji')).toBeFocused();
  };
  const all = picker.getByRole('group', { name: 'All emoji' }).getByRole('button');

  await open();
  await expect(picker.getByRole('group', { name: 'Quick reactions' }).getByRole('button')).toHaveText(['👍', '🎉', '🚀', '🔥', '❤️', '👏', '😂', '👀']);
  await picker.getByLabel('Category').selectOption({ label: 'Flags' });
  await expect(all.first()).toHaveText('🏁');
  await picker.getByLabel('Search emoji').focus();
  await press('Tab', 'Tab', 'Tab', 'ArrowDown', 'ArrowRight', 'ArrowUp');
  await expect(all.nth(1)).toBeFocused();
  await picker.getByLabel('Search emoji').fill('no such thing');
  await expect(picker).toContainText('No emoji match.');
  await press('Escape');
  await expect(pane.input).toBeFocused();

  await open();
  await picker.getByLabel('Skin tone').selectOption({ index: 5 });
  await picker.getByLabel('Search emoji').fill('waving hand');
  await expect(all.first()).toHaveText('👋🏿');
  await press('Enter');
  await observer.waitForMessage('reaction', ({ emoji }) => emoji === '👋🏿');
  await expect(pane.input).toBeFocused();
  await desktop.run('echo $((6*7))');
  // One prompt and one command: neither Enter nor Escape reached the shell.
  await pane.shows(/^\S+ echo \S+\n42\n/);

  await desktop.tab(own.title).click();
  await expect(desktop.button('Emoji')).toBeHidden();
});

test('the GIF picker searches once typing pauses, loads more, and retries', async ({ admin, klipy, visit }) => {
  const terminal = await admin.teamTerminal();
  const desktop = await visit(admin, terminal);
  const { page } = desktop;
  const [observer, picker] = [await admin.join(terminal), desktop.dialog('GIF')];
  const gifs = picker.getByRole('img');
  await page.clock.install();
  await desktop.button('GIF').press('Enter');
  await expect(gifs.first()).toHaveAttribute('alt', 'featured 1');
  await expect(picker.getByPlaceholder('Search KLIPY')).toBeFocused();

  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 3000));
  for (const key of 'cats') {
    await page.keyboard.press(key);
    await page.clock.runFor(100);
  }
  await page.clock.resume();
  await expect(gifs.first()).toHaveAttribute('alt', 'cats 1');
  expect(klipy.requestsTo('search')).toMatchObject([{ q: 'cats' }]);

  klipy.override = (response) => response.writeHead(500).end();
  await desktop.button('Load more').press('Enter');
  await expect(picker).toContainText('status 500');
  klipy.override = undefined;
  await desktop.button('Retry').press('Enter');
  await expect(gifs).toHaveCount(2 * GIFS_IN_A_PAGE);
  await expect(desktop.button('Load more')).toBeHidden();
  expect.soft(await picker.locator(':focus').count(), 'the focus stays in the picker').toBe(1);

  await desktop.button('cats 1').press('ArrowDown');
  await page.keyboard.press('Enter');
  expect(await observer.waitForMessage('reaction')).toMatchObject({ gif: { title: 'cats 3' } });
  await expect(desktop.pane.input).toBeFocused();
});

test('on a phone, picking by touch with the keyboard up never resizes the shell', async ({ admin, visit }) => {
  const terminal = await admin.teamTerminal();
  const { page, pane } = await visit(admin, terminal, PHONES['320x568']);
  // The grid is narrower until the font has come.
  await expect.poll(async () => (await pane.grid()).cols).toBeGreaterThanOrEqual(30);
  const grid = await pane.grid();
  const observer = await admin.join(terminal);
  const button = (name: string) => page.getByRole('button', { name, exact: true });

  for (const [control, query, choice] of [['Emoji', 'unicorn', 'unicorn'], ['GIF', 'dogs', 'dogs 2']]) {
    await button(control).tap();
    const search = page.getByRole('dialog').getByRole('searchbox');
    await search.tap();
    await page.setViewportSize({ width: 320, height: 330 });
    await search.fill(query);
    await expect(button(choice)).toBeVisible();
    await page.setViewportSize(PHONES['320x568'].viewport);
    await button(choice).tap();
  }
  await until('both reactions', () => observer.messagesOf('reaction').length === 2);
  expect(await received(observer, 'layout')).toEqual([]);
  expect(await pane.grid()).toEqual(grid);
});

test('an emoji lasts 1.8 seconds and a GIF five, three at most, still for those who ask', async ({ admin, enrol, visit }) => {
  const terminal = await admin.teamTerminal();
  const { page } = await visit(admin, terminal);
  const people = [await enrol('Bo'), await enrol('Cy'), await enrol('Di')];
  const viewers = await Promise.all(people.map((person) => person.join(terminal)));
  const senders = page.locator('.reaction figcaption');
  const sendGif = async (sender: number, index: number) =>
    viewers[sender].send({ type: 'reaction', gif_token: (await people[sender].searchGifs(terminal)).gifs[index].token });
  await page.clock.install();
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 3000));

  for (const [index, viewer] of viewers.entries()) {
    viewer.send({ type: 'reaction', emoji: '🔥' });
    await expect(senders).toHaveCount(index + 1);
  }
  await sendGif(0, 0);
  await expect(senders).toHaveText(['Cy', 'Di', 'Bo']);
  await expect(page.locator('.reaction img')).toHaveAttribute('src', /full$/);
  for (const [milliseconds, left] of [[1799, 3], [1, 1], [3199, 1], [1, 0]]) {
    await page.clock.runFor(milliseconds);
    await expect(senders).toHaveCount(left);
  }

  await page.emulateMedia({ reducedMotion: 'reduce' });
  await sendGif(1, 0);
  await sendGif(2, 2);
  await expect(page.locator('.reaction', { hasText: 'Di' })).toContainText('featured 3');
  await expect(page.locator('.reaction img')).toHaveAttribute('src', /still$/);
  const seconds = await page.locator('.reaction').first().evaluate((reaction) => parseFloat(getComputedStyle(reaction).animationDuration));
  expect(seconds).toBeCloseTo(0);
});

test.describe('without a key', () => {
  test.use({ hasKlipyKey: false });

  test('the GIF picker is disabled and says why, and emoji still work', async ({ admin, visit }) => {
    const desktop = await visit(admin, await admin.teamTerminal());
    await desktop.button('GIF').click();
    await expect(desktop.page.getByPlaceholder('Search KLIPY')).toBeDisabled();
    await expect(desktop.dialog('GIF')).toContainText('KLIPY_API_KEY');
    await desktop.page.keyboard.press('Escape');
    await desktop.button('Emoji').click();
    await expectFlash([desktop], /👀.*Admin/, () => desktop.button('eyes').click());
  });
});
