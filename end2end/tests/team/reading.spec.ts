// A reader of Team Chat keeps their place.
import type { Locator } from '@playwright/test';
import { expect, openChat, openWideChat, test, type Teammate } from '../../support/team.ts';
import { until } from '../../support/wait.ts';
import type { Channel } from '../../support/wire.ts';

/** What one person may send at once. */
const BURST = 30;

test.use({ auth: 'proxy' });

/** Posts "Number 1" and so on, of which `reader` has read the first few. */
async function fill(reader: Teammate, enrol: (name: string) => Promise<Teammate>, count: number, read: number): Promise<Channel> {
  const channel = await reader.channel();
  const authors = await Promise.all(Array.from({ length: Math.ceil(count / BURST) }, (_, index) => enrol(`Author ${index}`)));
  for (let number = 1; number <= count; number++) await authors[number % authors.length].say(channel, `Number ${number}`);
  await reader.call('channels/mark_read', { channel_id: channel.id, number: read });
  return channel;
}

const message = (chat: Locator, number: number) => chat.getByText(`Number ${number}`, { exact: true });

/** The numbers of the messages that are at least partly in view. */
function onScreen(chat: Locator): Promise<number[]> {
  return chat.getByRole('log').evaluate((log) => {
    const view = log.getBoundingClientRect();
    const isShown = ({ top, bottom }: DOMRect) => bottom > view.top && top < view.bottom;
    const shown = [...log.querySelectorAll('article')].filter((article) => isShown(article.getBoundingClientRect()));
    return shown.map((article) => Number(/Number (\d+)/.exec(article.textContent)?.[1]));
  });
}

test('with over 500 messages loaded, a new one leaves what is being read in place', async ({ admin, enrol, visit }) => {
  test.slow();
  const channel = await fill(admin, enrol, 540, 540);
  const desktop = await visit(admin, await admin.createTerminal());
  const chat = await openChat(desktop);
  await expect(message(chat, 540)).toBeInViewport();
  await expect(desktop.button('Jump to latest')).toBeHidden();
  for (let oldest = 491; oldest > 1; oldest -= 50) {
    await chat.getByText('Load earlier messages').click();
    await expect(message(chat, Math.max(oldest - 50, 1))).toBeAttached();
  }
  const reading = await message(chat, 10).elementHandle();
  await reading!.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  await expect(desktop.button('Jump to latest')).toBeVisible();
  const place = await reading!.boundingBox();

  await (await enrol('Bo')).say(channel, 'Number 541');
  await expect(desktop.page.getByRole('navigation', { name: 'Dock' }).locator('.unread')).toHaveText('1');
  await expect(message(chat, 10)).toBeInViewport();
  expect(Math.abs((await reading!.boundingBox())!.y - place!.y)).toBeLessThan(2);
  expect((await admin.channel()).read_number).toBe(540);

  await desktop.button('Jump to latest').click();
  await expect(message(chat, 541)).toBeInViewport();
  await expect(desktop.button('Jump to latest')).toBeHidden();
  await expect.poll(() => admin.channel()).toMatchObject({ read_number: 541 });
});

test('79 unread open at the first, and are marked read as they come into view', async ({ admin, enrol, visit }) => {
  await fill(admin, enrol, 99, 20);
  const desktop = await visit(admin, await admin.createTerminal());
  const chat = await openChat(desktop);
  await expect(chat.locator('.new-line')).toBeInViewport();
  await expect(message(chat, 21)).toBeInViewport();
  await expect(desktop.button('Jump to latest')).toBeVisible();
  await expect.poll(async () => (await admin.channel()).read_number).toBeGreaterThan(20);

  const seen = new Set<number>();
  await until('the last message to be marked read', async () => {
    const { read_number } = await admin.channel();
    for (const number of await onScreen(chat)) seen.add(number);
    expect(read_number).toBeLessThanOrEqual(Math.max(...seen));
    await chat.getByRole('log').evaluate((log) => log.scrollBy(0, log.clientHeight / 2));
    return read_number === 99;
  });
  expect([...seen].filter((number) => number > 20)).toEqual(Array.from({ length: 79 }, (_, index) => 21 + index));
  await expect(desktop.button('Jump to latest')).toBeHidden();
});

test('sending a message goes to the end', async ({ admin, enrol, visit }) => {
  await fill(admin, enrol, 99, 20);
  const desktop = await visit(admin, await admin.createTerminal());
  const chat = await openChat(desktop);
  await expect(message(chat, 21)).toBeInViewport();
  await chat.getByRole('textbox', { name: 'Message' }).fill('Number 100');
  await desktop.button('Send message').click();
  await expect(chat.getByRole('article').last()).toContainText('Number 100');
  for (const number of [99, 100]) await expect(message(chat.getByRole('article'), number)).toBeInViewport();
  await expect(desktop.button('Jump to latest')).toBeHidden();
});

test('someone at the end follows live messages, however tall, without fetching them', async ({ admin, enrol, visit }) => {
  const channel = await fill(admin, enrol, 5, 5);
  const desktop = await visit(admin, await admin.createTerminal());
  const chat = await openChat(desktop);
  await expect(message(chat, 5)).toBeInViewport();
  let fetches = 0;
  desktop.page.on('request', (request) => (fetches += Number(request.url().endsWith('/messages/list'))));

  const bo = await enrol('Bo');
  for (let number = 6; number <= 15; number++) {
    await bo.say(channel, 'line\n'.repeat(60));
    await bo.say(channel, `Number ${number}`);
    await expect(message(chat, number)).toBeInViewport();
  }
  expect(fetches).toBe(0);
  await expect(chat.locator('.new-line')).toBeHidden();
});

test('a minimised window keeps the place of its reader', async ({ admin, enrol, visit }) => {
  const channel = await fill(admin, enrol, 50, 50);
  const desktop = await visit(admin, await admin.createTerminal());
  const chat = await openWideChat(desktop);
  await message(chat, 15).evaluate((element) => element.scrollIntoView({ block: 'center' }));
  await expect(desktop.button('Jump to latest')).toBeVisible();
  const before = await onScreen(chat);

  await chat.getByRole('button', { name: 'Minimise' }).click();
  const bo = await enrol('Bo');
  for (let number = 51; number <= 70; number++) await bo.say(channel, `Number ${number}`);
  await expect(desktop.page.locator('.dock .unread')).toHaveText('20');
  await desktop.page.locator('.dock').getByRole('button', { name: /Team Chat/ }).click();
  await expect.poll(() => onScreen(chat)).toEqual(before);
  expect((await admin.channel()).read_number).toBe(50);
});
