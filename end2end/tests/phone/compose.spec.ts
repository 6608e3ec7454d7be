// The Compose box, and touch keys among words that an input method has not finished.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { expect, PHONES, Recorder, test } from '../../support/phone.ts';

test.use(PHONES['390x844']);

test('a file is saved in Vim and in nano', async ({ phone, server, page }) => {
  const saved = (name: string) => readFileSync(join(server.workspace, name), 'utf8');
  await phone.key('Compose').tap();
  await phone.compose('vim -u NONE -N a.txt');
  await phone.pane.shows(/^~$/m);
  await phone.compose('ifrom Vim', 'Send without Enter');
  await phone.key('Esc').tap();
  await phone.compose(':wq');
  await phone.pane.prompt();
  expect(saved('a.txt')).toBe('from Vim\n');

  await phone.compose('nano b.txt');
  await phone.pane.shows('Exit');
  await phone.compose('from nano', 'Send without Enter');
  await phone.key('Ctrl').tap();
  await page.keyboard.insertText('x');
  await phone.pane.shows('Save modified buffer');
  await phone.compose('y');
  await phone.pane.prompt();
  expect(saved('b.txt')).toBe('from nano\n');
});

test('a line is typed, not pasted, and keys keep their order around it', async ({ phone, server, page }) => {
  const program = await Recorder.start(phone, server.workspace);
  await program.setModes('\x1b[?2004h');
  await phone.key('Compose').tap();
  await phone.compose('one');
  await phone.compose('two\nlines');
  expect(await program.take()).toBe('one\r\x1b[200~two\rlines\x1b[201~\r');

  await phone.composeBox.fill('d');
  await phone.key('Ctrl').tap();
  await phone.button('Send').tap();
  await phone.key('Alt').tap();
  await phone.beginWord('b');
  await expect(phone.composeBox).toHaveValue('');
  expect(await program.take(), 'a modified letter takes no Enter').toBe('\x04\x1bb');

  await phone.beginWord('ac');
  for (const key of ['Left', '|', 'Right', '~', 'Backspace', 'Ctrl+C']) await phone.key(key).tap();
  await expect(phone.composeBox).toHaveValue('a|c');
  await phone.key('Enter').tap();
  await expect(phone.composeBox).toHaveValue('');
  expect(await program.take(), 'keys edit the line, and Ctrl+C does not type it').toBe('\x03a|c\r');

  await phone.composeBox.fill('half');
  await phone.composeBox.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await expect(phone.composeBox, "Safari's Enter that confirms a word").toHaveValue('half');
  await phone.composeBox.clear();

  await phone.viewport.tap();
  await phone.beginWord('doc');
  await phone.key('/').tap();
  await phone.beginWord('s');
  await page.keyboard.insertText('s');
  await phone.key('Ctrl').tap();
  await phone.beginWord('x');
  expect(await program.take(), 'in the terminal itself').toBe('doc/s\x18');

  await phone.beginWord('ls');
  await phone.key('Ctrl').tap();
  await phone.beginWord('c');
  expect(await program.take(), 'a modifier is not for a word begun before it').toBe('ls\x03');
});

test('each terminal has its own line, and a password is masked and never outlives its prompt', async ({ phone, page, alice }) => {
  await phone.key('Compose').tap();
  await phone.composeBox.fill('rm -r build');
  await phone.chooseInDrawer('New terminal');
  await phone.paneNamed('Terminal 2').prompt();
  await expect(phone.composeBox).toHaveValue('');

  const ask = async () => {
    await phone.compose('read -s "word?Password: "; echo "got ${#word}"');
    await expect(phone.composeBox).toHaveAttribute('type', 'password');
    await expect(phone.composeBox, 'the keyboard stays up').toBeFocused();
    await page.keyboard.type('hunter2');
  };
  await ask();
  await page.keyboard.press('Enter');
  await phone.pane.shows('got 7');
  await expect(phone.composeBox).not.toHaveAttribute('type');

  await ask();
  await phone.key('Ctrl+C').tap();
  await expect(phone.toasts).toContainText('The password prompt has gone');
  await expect(phone.composeBox).toHaveValue('');
  expect(await phone.pane.text()).not.toContain('hunter2');
  expect((await alice.terminals()).map(({ asks_secret }) => asks_secret)).toEqual([undefined, undefined]);

  await phone.chooseInDrawer('Terminal 1');
  await expect(phone.composeBox).toHaveValue('rm -r build');
});

test('the key row is arranged, and stays so', async ({ phone, page }) => {
  const firstKeys = () => page.locator('.key-row .key').evaluateAll((keys) => keys.slice(0, 3).map((key) => key.ariaLabel));
  const press = async (...names: string[]) => {
    await phone.key('Arrange keys').tap();
    for (const name of names) await phone.dialog('Arrange keys').getByRole('button', { name, exact: true }).tap();
  };
  await press('Shift+Tab', 'Esc', '$', 'Ctrl');
  await page.reload();
  await expect.poll(firstKeys).toEqual(['Shift+Tab', 'Esc', '$']);
  await press('Reset');
  await expect.poll(firstKeys).toEqual(['Esc', 'Ctrl', 'Tab']);
});

test.describe(() => {
  test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

  test('a line that may not have arrived comes back to the box', async ({ phone, link }) => {
    await phone.key('Compose').tap();
    link.silence();
    await phone.compose('make');
    await phone.compose('make deploy');
    await phone.composeBox.fill('git pu');
    link.cut();
    await expect(phone.pane.banners).toContainText('may not have arrived');
    await expect(phone.composeBox).toHaveValue('make\nmake deploy\ngit pu');
  });

  test('what is written while a terminal opens is for that terminal, and a modifier is not', async ({ phone, link, page }) => {
    await phone.key('Compose').tap();
    await phone.composeBox.fill('for the first');
    await phone.key('Ctrl').tap();
    link.silence();
    await phone.chooseInDrawer('New terminal');
    await phone.composeBox.tap();
    await page.keyboard.type('echo $((6*7))\nls');
    link.restore();
    await phone.paneNamed('Terminal 2').shows(/^42$/m);
    await expect(phone.composeBox).toHaveValue('ls');
    await phone.chooseInDrawer('Terminal 1');
    await expect(phone.composeBox).toHaveValue('for the first');
    expect(await phone.pane.text()).not.toContain('echo');
  });
});
