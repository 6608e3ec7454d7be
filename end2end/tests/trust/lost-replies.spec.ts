// A request that arrives, and whose reply does not.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { listChats } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { openChat } from '../../support/team.ts';
import { loseReplies } from './calls.ts';

const IN_DOUBT = 'This may have been sent';

test.use({ expectedErrors: NETWORK_ERRORS });

test('one lost reply goes unnoticed, and makes one shell, one chat and one message', async ({ desktop, page, admin, agent }) => {
  for (const name of ['terminals/create', 'chats/create', 'chats/send']) await loseReplies(page, name, 1);
  await desktop.add('New', 'Terminal 2');
  const window = await ChatWindow.open(desktop);
  await window.send('Hello');
  await window.send('Again');
  for (const text of ['Hello', 'Again']) expect((await agent.answer('Yes.')).text).toBe(text);
  await expect(window.log.locator('.chat-row')).toHaveText([/Hello/, /Yes/, /Again/, /Yes/]);
  await expect(window.box).toHaveValue('');
  expect((await listChats(admin)).chats).toHaveLength(1);
  expect(await admin.terminals()).toHaveLength(2);
});

test('a command with no reply comes back as in doubt, and Enter does not run it again', async ({ server, desktop, page, agent }) => {
  const window = await ChatWindow.open(desktop);
  const mend = await loseReplies(page, 'chats/run_shell');
  await window.submit('!echo ran >> log');
  await agent.answer('It ran.');
  await expect(window.root).toContainText(IN_DOUBT);
  await expect(window.box).toHaveValue('!echo ran >> log');

  await mend();
  await window.box.press('Enter');
  await window.send('Thanks');
  expect((await agent.nextTurn()).text).toBe('Thanks');
  await expect(window.rows('shell')).toHaveCount(1);
  await expect(window.root).not.toContainText(IN_DOUBT);
  expect(readFileSync(join(server.workspace, 'log'), 'utf8')).toBe('ran\n');
});

test('a message with no reply is not repeated, even after a reload and with more typed below it', async ({ desktop, page, admin }) => {
  const chat = await openChat(desktop);
  const box = chat.getByRole('textbox', { name: 'Message' });
  const mend = await loseReplies(page, 'messages/send');
  await box.fill('Deploying now');
  await box.press('Enter');
  await expect(chat).toContainText(IN_DOUBT);
  await mend();

  await page.reload();
  await expect(box).toHaveValue('Deploying now');
  await box.fill('Deploying now\nDone');
  await box.press('Enter');
  await expect(chat.locator('.markdown')).toHaveText(['Deploying now', 'Done']);
  await expect(chat).not.toContainText(IN_DOUBT);

  // The same words, typed anew, are a new message.
  await box.fill('Deploying now');
  await box.press('Enter');
  await expect.poll(async () => (await admin.messages(await admin.channel())).map(({ text }) => text)).toEqual(['Deploying now', 'Done', 'Deploying now']);
});

test('a form that got no reply can be sent again, and shows the one token that it made', async ({ desktop, page, admin }) => {
  await desktop.button('Settings').click();
  await desktop.button('Connect an agent').click();
  const mend = await loseReplies(page, 'tokens/create');
  await desktop.button('Create token').click();
  await expect(desktop.toasts).toContainText('server');
  await mend();
  const answered = page.waitForResponse('**/tokens/create');
  await desktop.button('Create token').click();
  await expect(desktop.dialog('Connect an agent')).toContainText((await (await answered).json()).token);
  expect(await admin.call('tokens/list')).toMatchObject({ tokens: [{}] });
});
