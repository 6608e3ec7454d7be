// The command palette and the right click.
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { expect, test } from '../../support/team.ts';

test.use({ plainShell: false, permissions: ['clipboard-read', 'clipboard-write'] });

test('the palette finds actions, terminals, channels and chats, and gives the keys to what it opens', async ({ desktop, page, admin }) => {
  const chosen = page.getByRole('option', { selected: true });
  const find = async (query: string, chord = 'Control+Shift+G') => {
    await page.keyboard.press(chord);
    await page.keyboard.type(query);
  };
  await admin.restrictedChannel('release', []);
  await admin.teamTerminal(undefined, 'Pairing');
  const { id } = await admin.call<{ id: string }>('chats/create');
  await admin.call('chats/send', { chat_id: id, text: 'Why is the cache cold?' }).catch(() => {});

  await find('SPLIT', 'Control+Shift+P');
  await page.keyboard.press('ArrowDown');
  await expect(chosen).toHaveText('Split belowCtrl+Shift+B');
  await page.keyboard.press('Enter');
  await expect(desktop.paneNamed('Terminal 2').input).toBeFocused();

  await find('no such thing\n', 'Meta+k');
  await expect(desktop.dialog('Command palette')).toContainText('Nothing matches');
  await page.keyboard.press('Escape');
  await expect(desktop.paneNamed('Terminal 2').input).toBeFocused();

  await find('release\n');
  await expect(page.getByPlaceholder('Message release')).toBeFocused();
  await find('pair\n');
  await expect(desktop.paneNamed('Pairing').input).toBeFocused();
  await find('chat with\n');
  await expect(page.getByRole('textbox', { name: 'Message Alshival' })).toBeFocused();
  await find('terminal 1\n');
  await desktop.run('echo here-$((6*7))');
  await desktop.paneNamed('Terminal 1').shows('here-42');

  await ChatWindow.open(desktop);
  await find('pause\n');
  await expect(desktop.button('Resume Alshival')).toBeVisible();
  await find('new channel\n');
  await expect(desktop.dialog('New channel')).toBeVisible();
});

test('a right click gives a menu for that pane, unless its program wants the mouse', async ({ desktop, page }) => {
  const first = desktop.paneNamed('Terminal 1');
  const choose = (name: string) => page.getByRole('menuitem', { name, exact: true }).click();
  await desktop.run('echo word$((6*7))');
  const second = await desktop.add('Split beside', 'Terminal 2');
  const { x, y } = await first.pointAt('word42');
  await page.mouse.dblclick(x, y);
  await page.mouse.click(x, y, { button: 'right' });
  await choose('Copy');
  await second.host.click({ button: 'right' });
  await choose('Paste');
  await second.shows('❯ word42');
  await page.keyboard.press('Control+u');

  await desktop.run("printf '\\e[?1000;1006h%s\\n' on$((1+1)); cat -v");
  await second.shows('on2');
  await second.host.click({ button: 'right' });
  await second.shows('[<2;');
  await expect(page.getByRole('menu')).toBeHidden();
  await second.host.click({ button: 'right', modifiers: ['Shift'] });
  await expect(page.getByRole('menu')).toBeVisible();
});

test('an action on a terminal that has gone meanwhile says so', async ({ desktop, page, admin }) => {
  const { id } = await admin.createTerminal({ title: 'Doomed' });
  await desktop.tab('Doomed').click();
  await desktop.paneNamed('Doomed').prompt();
  await page.keyboard.press('Control+Shift+G');
  await page.keyboard.type('clear');
  await admin.endTerminal(id);
  await expect(desktop.tab('Doomed')).toBeHidden();
  await page.keyboard.press('Enter');
  await expect(desktop.toasts).toContainText('That terminal has gone.');
});
