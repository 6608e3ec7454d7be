// What has been written in a chat and not sent.
import type { Page } from '@playwright/test';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Desktop } from '../../support/desktop.ts';
import { openChat, openWideChat } from '../../support/team.ts';
import { callsTo } from './calls.ts';

const channelBox = (page: Page, name = 'Everyone') => page.getByPlaceholder(`Message ${name}`);
const alshivalBox = (page: Page) => page.getByRole('textbox', { name: 'Message Alshival' });

test.use({ expectedErrors: NETWORK_ERRORS });

test('drafts in both chats last through closing their windows, a reload, and closing the page', async ({ server, desktop, page, context, admin }) => {
  await admin.restrictedChannel('Inner', []);
  await openWideChat(desktop);
  await channelBox(page).fill('For everyone\n  in two lines 🎉');
  await desktop.button('Inner').click();
  await channelBox(page, 'Inner').fill('For a few');
  await page.locator('.chat-app').getByRole('button', { name: 'Close window' }).click();
  const window = await ChatWindow.open(desktop);
  await window.box.fill('!make all');
  await window.button('Close window').click();
  await expect(window.root).toBeHidden();

  await openChat(desktop);
  await ChatWindow.open(desktop);
  const expectDrafts = async (page: Page) => {
    await expect(alshivalBox(page)).toHaveValue('!make all');
    await expect(channelBox(page, 'Inner')).toHaveValue('For a few');
  };
  await expectDrafts(page);
  await page.reload();
  await expectDrafts(page);

  await page.close();
  const later = new Desktop(await context.newPage());
  await later.open(server.origin);
  await expectDrafts(later.page);
  await openChat(later);
  await later.button('Everyone').click();
  await expect(channelBox(later.page)).toHaveValue('For everyone\n  in two lines 🎉');
});

test('a second tab wipes no draft, and one that was sent does not come back', async ({ server, desktop, page, context }) => {
  const other = new Desktop(await context.newPage());
  await other.open(server.origin);
  await openChat(desktop);
  await channelBox(page).fill('From the first tab');
  await (await ChatWindow.open(other)).box.fill('From the second tab');
  await openWideChat(other);
  await expect(channelBox(other.page)).toHaveValue('From the first tab');
  await expect(channelBox(page)).toHaveValue('From the first tab');

  await channelBox(page).press('Enter');
  await expect(other.page.getByRole('article')).toContainText('From the first tab');
  await expect(channelBox(other.page)).toHaveValue('');
  await expect(page.getByText('Sending…')).toHaveCount(0);
  await other.page.reload();
  await expect(channelBox(other.page)).toHaveValue('');
  await ChatWindow.open(other);
  await expect(alshivalBox(other.page)).toHaveValue('From the second tab');
});

test('a message that was still on its way at a reload comes back to the box', async ({ desktop, page, admin }) => {
  await openChat(desktop);
  const calls = callsTo(page, 'messages/send');
  await page.route('**/messages/send', () => {}, { times: 1 });
  await channelBox(page).fill('Stuck');
  await channelBox(page).press('Enter');
  await expect(page.getByText('Sending…')).toBeVisible();
  await page.reload();
  await expect(channelBox(page)).toHaveValue('Stuck');
  await channelBox(page).press('Enter');
  await expect.poll(async () => admin.messages(await admin.channel())).toMatchObject([{ text: 'Stuck' }]);
  expect(calls[1]).toEqual(calls[0]);
});

test('a draft is not shown to the next person in that browser, and signing out erases it', async ({ server, desktop, page, admin }) => {
  await openChat(desktop);
  await channelBox(page).fill('Private to Admin');
  await page.goto(String((await admin.call('users/invite', { name: 'Bo' })).link));
  await desktop.button('Sign in as Bo').click();
  await expect(channelBox(page)).toHaveValue('');

  await channelBox(page).fill('Private to Bo');
  await desktop.button('Settings').click();
  await desktop.button('Sign out').click();
  await expect(page.getByRole('heading')).toHaveText('Sign in to Neural Terminal');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('Private to Bo');
  await page.goto(await server.signInLink());
  await expect(channelBox(page)).toHaveValue('Private to Admin');
});
