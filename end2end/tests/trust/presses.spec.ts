// One press, one action: the rest of a double click does nothing.
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { Phone, PHONES } from '../../support/phone.ts';
import { openWideChat } from '../../support/team.ts';
import { callsTo, holdCalls } from './calls.ts';
import { doubleClick, doubleTap } from './double-press.ts';

test('a queue entry’s X removes one entry', async ({ desktop, page, agent }) => {
  const window = await ChatWindow.open(desktop);
  const removed = callsTo(page, 'chats/unqueue');
  await window.send('Think');
  const turn = await agent.nextTurn();

  const entries = window.queue.getByRole('listitem');
  for (const text of ['First', 'Second', 'Third']) await window.send(text);
  await expect(entries).toHaveCount(3);
  await doubleClick(window.button('Remove from the queue').nth(1), () => expect(entries).toHaveCount(2));
  await turn.end('Thought.');
  for (const text of ['First', 'Third']) expect((await agent.answer('Noted.')).text).toBe(text);
  expect(removed).toHaveLength(1);
});

test('Cancel does not run the command again, and Run in a terminal runs it once', async ({ desktop, page, admin, agent }) => {
  const [window, created] = [await ChatWindow.open(desktop), callsTo(page, 'terminals/create')];
  await window.send('!sleep 600');
  await doubleClick(window.button('Cancel'), () => expect(window.button('Run in a terminal')).toBeVisible());
  await agent.answer('You cancelled it.');
  await expect(window.rows('agent').last()).toHaveText('You cancelled it.');
  expect(created).toEqual([]);

  await doubleClick(window.button('Run in a terminal'));
  await desktop.paneNamed('sleep').host.waitFor();
  expect(created).toHaveLength(1);
  expect(await admin.terminals()).toHaveLength(2);
});

test('New makes one shell, a tab’s X ends one, and New shell starts one', async ({ desktop, page, admin }) => {
  const tabs = page.getByRole('tab');
  const [created, ended] = [callsTo(page, 'terminals/create'), callsTo(page, 'terminals/end')];
  await doubleClick(desktop.button('New'), () => desktop.paneNamed('Terminal 2').prompt());
  await desktop.add('New', 'Terminal 3');
  expect(created).toHaveLength(2);

  await doubleClick(desktop.button('Close tab Terminal 1'), () => expect(tabs).toHaveCount(2));
  await desktop.run('exit 3');
  await expect(desktop.pane.banners).toContainText('exited with code 3');
  await expect(tabs).toHaveText([/Terminal 2/, /Terminal 3/]);
  expect(ended).toHaveLength(1);

  const release = await holdCalls(page, 'terminals/create');
  await doubleClick(desktop.button('New shell'));
  // An impatient person's separate press.
  await desktop.button('New shell').click();
  release();
  await expect(desktop.button('New shell')).toBeHidden();
  await desktop.pane.prompt();
  await expect.poll(() => admin.terminals()).toMatchObject([{ status: 'running' }, { status: 'running' }]);
  await expect(tabs).toHaveCount(2);
});

test('on a slow link, each form makes one thing, however often its button is pressed', async ({ desktop, page, admin }) => {
  const pressAgainAndAgain = async (button: string, name: string) => {
    const [calls, release] = [callsTo(page, name), await holdCalls(page, name)];
    await doubleClick(desktop.button(button));
    await desktop.button(button).click();
    await desktop.button(button).press('Enter');
    const answered = page.waitForResponse(`**/api/v1/${name}`);
    release();
    await answered;
    expect(calls, name).toMatchObject([{ request_id: expect.stringMatching(/\w/) }]);
  };

  await openWideChat(desktop);
  await desktop.button('New channel').click();
  await desktop.dialog('New channel').getByLabel('Name', { exact: true }).fill('Release');
  await pressAgainAndAgain('Create channel', 'channels/create');
  await expect(page.getByPlaceholder('Message Release')).toBeVisible();

  await desktop.button('Invite people').click();
  await page.getByLabel('Name of the person to invite').fill('Bo');
  await pressAgainAndAgain('Invite', 'users/invite');
  await page.keyboard.press('Escape');

  await pressAgainAndAgain('New channel terminal', 'terminals/create');
  await desktop.paneNamed('Team Terminal 1').prompt();

  await desktop.button('Settings').click();
  await desktop.button('Connect an agent').click();
  await pressAgainAndAgain('Create token', 'tokens/create');
  await expect(desktop.button(/^Revoke/)).toHaveCount(1);

  expect(await admin.overview()).toMatchObject({ channels: [{ name: 'Everyone' }, { name: 'Release' }], users: [{ name: 'Admin' }, { name: 'Bo' }] });
  expect((await admin.terminals()).filter(({ scope }) => scope === 'team')).toHaveLength(1);
});

test('an answer to one permission does not answer the next, which appears in its place', async ({ desktop, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Tidy up');
  const turn = await agent.nextTurn();
  // Enough to fill the log, so that the newest row is always at its foot.
  await turn.say('Looking.\n\n'.repeat(40));
  const second = turn.ask('Read the notes').then(() => turn.ask('Delete the notes'));
  await doubleClick(window.button('Allow once'), () => expect(window.rows('permission')).toHaveText([/Answered/, /Delete the notes/]));
  await window.button('Reject').click();
  expect(await second).toBe('reject');
});

test('a double click still renames a tab, and both halves count on a control that repeats', async ({ desktop, page }) => {
  await desktop.run("printf 'nee%s\\n' dle dle dle");
  await desktop.pane.shows(/(needle\n){3}/);
  await desktop.button('Search').click();
  await page.getByRole('searchbox').fill('needle');
  await expect(page.locator('.search-count')).toHaveText('3 of 3');
  await doubleClick(desktop.button('Previous match'));
  await expect(page.locator('.search-count')).toHaveText('1 of 3');

  await doubleClick(desktop.tab('Terminal 1'));
  await expect(desktop.dialog('Rename terminal')).toBeVisible();
});

test.describe('on a phone', () => {
  test.use(PHONES['390x844']);

  test('a double tap on Compose’s Send, or a held Enter, does not answer the next prompt', async ({ desktop, page }) => {
    const phone = await Phone.of(page);
    await phone.key('Compose').tap();
    const ask = (word: string) => phone.composeBox.fill(`echo ${word}-$((6*7)); read answer; echo "got [$answer]"`);
    const answer = async (text: string) => {
      await phone.composeBox.fill(text);
      await phone.composeBox.press('Enter');
      await desktop.pane.shows(`got [${text}]`);
      await desktop.pane.prompt();
    };

    await ask('tap');
    await doubleTap(phone, phone.button('Send'));
    await desktop.pane.shows('tap-42');
    await answer('one');

    await ask('hold');
    await page.keyboard.down('Enter');
    await desktop.pane.shows('hold-42');
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    await answer('two');
  });
});
