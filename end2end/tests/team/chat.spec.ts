// Team Chat and the directory of people, in the page.
import { Person } from '../../support/api.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { PHONES } from '../../support/phone.ts';
import { expect, openChat, openWideChat, test } from '../../support/team.ts';

test.use({ plainShell: false, expectedErrors: NETWORK_ERRORS });

test('messages are live, counted until read, paged, and caught up after a restart', async ({ server, desktop, admin, enrol }) => {
  const [bo, cy, everyone] = [await enrol('Bo'), await enrol('Cy'), await admin.channel()];
  for (let count = 1; count <= 55; count++) await (count % 2 ? bo : cy).say(everyone, `Number ${count}`);
  const unread = desktop.page.getByRole('navigation', { name: 'Dock' }).locator('.unread');
  await expect(unread).toHaveText('55');

  const chat = await openChat(desktop);
  const messages = chat.getByRole('article');
  await expect(messages).toHaveCount(50);
  await expect(messages.first()).toContainText('Number 1');
  await expect(messages.first()).toBeInViewport();
  await desktop.button('Jump to latest').click();
  await expect(messages).toHaveCount(55);
  await expect(messages.last()).toBeInViewport();
  await expect(unread).toBeHidden();

  await bo.say(await bo.restrictedChannel('Inner', [admin]), 'Elsewhere');
  await expect(chat.locator('.channels-menu').getByLabel('1 unread')).toBeVisible();
  await desktop.button('Channels menu').click();
  await expect(desktop.button(/^Inner/).getByLabel('1 unread')).toBeVisible();
  await desktop.page.keyboard.press('Escape');
  await server.restart();
  await bo.say(everyone, 'While you were away');
  await expect(messages.last()).toContainText('While you were away');
});

test('Enter sends, Shift+Enter breaks the line, and a refused message comes back', async ({ desktop }) => {
  const { keyboard } = desktop.page;
  const chat = await openChat(desktop);
  const box = chat.getByRole('textbox', { name: 'Message' });
  await expect(box).toBeFocused();
  for (const key of ['a', 'Shift+Enter', 'b', 'Enter']) await keyboard.press(key);
  await expect.poll(() => chat.locator('.markdown').allInnerTexts()).toEqual(['a\nb']);
  await expect(box).toHaveValue('');

  await box.fill('\x1b[31mred');
  await keyboard.press('Enter');
  await expect(desktop.toasts).toContainText('control characters');
  await expect(box).toHaveValue('\x1b[31mred');
});

test('HTML in a name, a title or a message stays text, and Markdown makes only safe links', async ({ desktop, admin, enrol }) => {
  const markup = '<img src=x onerror=alert(1)>';
  const author = await enrol(markup);
  const channel = await author.restrictedChannel(markup, [admin]);
  await author.join(await author.teamTerminal(channel, markup));
  const texts = [
    markup,
    '<script>alert(1)</script>',
    `\`\`\`">${markup}\n${markup}\n\`\`\``,
    '[script](javascript:alert(1)) <javascript:alert(1)> [data](data:text/html,x) [own](/sign-out)',
    '![image](https://example.invalid/a "\\" onclick=\\"alert(1)") and https://example.invalid/b',
  ];
  for (const text of texts) await author.say(channel, text);

  const chat = await openWideChat(desktop);
  await chat.getByRole('button', { name: markup }).click();
  await desktop.button('Terminals').click();
  await expect(chat.getByRole('article')).toHaveCount(texts.length);
  for (const place of ['.channel-heading', '.message-heading', '.markdown', '.terminal-rail-panel .list-item', '.terminal-rail-panel .row']) {
    await expect(chat.locator(place, { hasText: markup }).first()).toBeVisible();
  }
  await expect(chat.locator('img, script, [onerror], [onclick]')).toHaveCount(0);
  expect(await chat.locator('a').evaluateAll((links: HTMLAnchorElement[]) => links.map(({ href, rel }) => [href, rel]))).toEqual([
    ['https://example.invalid/a', 'noopener noreferrer'],
    ['https://example.invalid/b', 'noopener noreferrer'],
  ]);
});

test('the rail shows active and ended terminals, who is connected and who can join', async ({ desktop, admin, enrol }) => {
  const [bo, channel] = [await enrol('Bo'), await admin.channel()];
  await bo.teamTerminal(undefined, 'Not of this channel');
  const [build, old] = [await bo.teamTerminal(channel, 'Build'), await bo.teamTerminal(channel, 'Old')];
  const rail = (await openChat(desktop)).getByRole('complementary', { name: 'Channel terminals' });
  await desktop.button('Terminals').click();
  await bo.join(build);
  await bo.endTerminal(old.id);
  await expect(rail.locator('h3, .list-text')).toHaveText(['Active', /^Build.*1 connected$/, 'Ended', /^Old/, 'Who can join', 'Admin', 'Bo']);
  await expect(rail.getByRole('button', { name: 'Build' }).getByLabel('Bo')).toBeVisible();

  await rail.getByRole('button', { name: 'Old' }).click();
  await expect(desktop.pane.banners).toContainText('This Team Terminal has ended.');
});

test('an administrator renames, promotes, disables and enables someone', async ({ desktop, enrol }) => {
  const { page } = desktop;
  await enrol('Bo');
  await desktop.button('Settings').click();
  await desktop.button('People').click();
  const [own, row] = [0, 1].map((index) => desktop.dialog('People').getByRole('listitem').nth(index));
  const choose = async (name: string, person = row) => {
    await person.getByRole('button', { name: 'Manage' }).click();
    await page.getByRole('menuitem', { name }).click();
  };
  await choose('Make member', own);
  await expect(desktop.toasts).toContainText('The last administrator');

  await choose('Rename');
  await desktop.dialog('Rename Bo').getByLabel('Name').fill('Bodil');
  await page.keyboard.press('Enter');
  await choose('Make administrator');
  await choose('Disable');
  await desktop.button('Disable').click();
  await expect(row).toContainText('BodilAdministrator · Disabled');
  await choose('Enable');
  await expect(row).not.toContainText('Disabled');
});

test('a person adds a phone, sees it listed, and signs it out', async ({ server, desktop, browserOf }) => {
  await desktop.button('Settings').click();
  await desktop.button('Your devices').click();
  await desktop.button('Add a phone').click();
  const code = desktop.page.getByLabel('Sign-in link');

  const phone = await browserOf(new Person(server, {}), { ...PHONES['390x844'], userAgent: 'Mozilla/5.0 (Android 15) Firefox/140.0' });
  await phone.page.goto(await desktop.page.getByLabel('Sign-in link').inputValue());
  await phone.pane.shows(/\S/);
  await expect(code).toBeHidden();
  await desktop.button('Sign out Firefox on Android').click();
  await expect(phone.page.getByRole('alert')).toContainText('You no longer have access');
});

test('Send works after a change of channel, and a reload leaves that channel in front', async ({ desktop, admin }) => {
  const channel = await admin.restrictedChannel('Inner', []);
  const chat = await openChat(desktop);
  await desktop.button('Channels menu').click();
  await desktop.button('Inner').click();
  await chat.getByPlaceholder('Message Inner').fill('Hello');
  await desktop.button('Send message').click();
  await expect.poll(() => admin.messages(channel)).toMatchObject([{ text: 'Hello' }]);

  await desktop.page.reload();
  await desktop.pane.prompt();
  await expect(chat.getByPlaceholder('Message Inner')).toBeFocused();
});
