import { expect, test } from './puppet-page.ts';

test("a program gets the keys that are its own, and none of the page's", async ({ stage }) => {
  const { keyboard } = stage.desktop.page;
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  for (const letter of letters) await keyboard.press(`Control+${letter}`);
  await stage.expectInput(String.fromCharCode(...letters.map((_, index) => index + 1)));

  const keys = {
    Enter: '\r',
    'Shift+Enter': '\r',
    // The same bytes as a cursor report.
    'Shift+F3': '\x1b[1;2R',
    Tab: '\t',
    'Shift+Tab': '\x1b[Z',
    Escape: '\x1b',
    'Alt+b': '\x1bb',
    'Control+Shift+_': '\x1f',
    'Control+ArrowLeft': '\x1b[1;5D',
    Insert: '\x1b[2~',
  };
  for (const key of Object.keys(keys)) await keyboard.press(key);
  await stage.expectInput(Object.values(keys).join(''));

  for (const letter of 'HLOC') await keyboard.press(`Control+Shift+${letter}`);
  await stage.expectInput('');
});

test('a program that asks for kitty’s protocol gets it, through a reload, until it leaves or is reset', async ({ stage }) => {
  const { page, pane } = stage.desktop;
  const press = async () => {
    for (const key of ['Shift+PageUp', 'Shift+Enter', 'Escape', 'Control+i', 'a']) await page.keyboard.press(key);
  };
  const [plain, kitty] = ['\r\x1b\ta', '\x1b[13;2u\x1b[27u\x1b[105;5ua'];
  await stage.print('\x1b[>1u');
  page.once('dialog', (warning) => warning.accept());
  await page.reload();
  await pane.shows('¶');
  await expect(pane.input).toBeFocused();
  await press();
  await stage.expectInput(kitty);
  await stage.print('\x1b[<u');
  await press();
  await stage.expectInput(plain);

  await stage.puppet.print('\x1b[?1049;1003;1006h\x1b[>1ufull screen');
  await pane.shows('full screen');
  await pane.choose('Reset terminal');
  await pane.shows('puppet ready');
  await expect(pane.input).toBeFocused();
  await pane.host.hover();
  await press();
  await stage.expectInput(plain);
});

test('on a Mac, Option is Meta once that is chosen', async ({ unopenedStage: stage, server }) => {
  const { page } = stage.desktop;
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }));
  await stage.open(server.origin);
  const browser = await page.context().newCDPSession(page);
  const pressOptionB = async () => {
    const event = { key: '∫', code: 'KeyB', windowsVirtualKeyCode: 66, modifiers: 1 };
    await browser.send('Input.dispatchKeyEvent', { ...event, type: 'keyDown', text: '∫' });
    await browser.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' });
  };
  await pressOptionB();
  await stage.expectInput('∫');
  await stage.desktop.button('Settings').click();
  await page.getByRole('switch', { name: 'Option as Meta' }).check();
  await page.keyboard.press('Escape');
  await expect(stage.desktop.pane.input).toBeFocused();
  await pressOptionB();
  await stage.expectInput('\x1bb');
});

test('AltGr, dead keys and an IME each type their character once', async ({ unopenedStage: stage, server }) => {
  const { page } = stage.desktop;
  // Windows reports AltGr as Ctrl and Alt.
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'Win32' }));
  await stage.open(server.origin);
  const browser = await page.context().newCDPSession(page);
  const [ALT_GR, SHIFT] = [3, 8];
  const press = async (key: string, code: string, windowsVirtualKeyCode: number, modifiers = 0) => {
    const event = { key, code, windowsVirtualKeyCode, modifiers };
    await browser.send('Input.dispatchKeyEvent', { ...event, type: 'keyDown', text: key.length === 1 ? key : undefined });
    await browser.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' });
  };

  await press('@', 'KeyQ', 81, ALT_GR);
  await press('Ą', 'KeyA', 65, ALT_GR | SHIFT);
  await press('Ć', 'KeyC', 67, ALT_GR | SHIFT);
  await stage.expectInput('@ĄĆ');
  await expect(page.getByRole('tab')).toHaveCount(1);

  await press('Dead', 'Equal', 221);
  await press('é', 'KeyE', 69);
  await press('ж', 'Semicolon', 186);
  await stage.expectInput('éж');

  for (const text of ['n', 'に', 'にほん', '日本']) {
    await press('Process', 'KeyN', 229);
    await browser.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await expect(page.locator('.composition-view')).toContainText('日本');
  await press('Process', 'Enter', 229, SHIFT);
  await browser.send('Input.insertText', { text: '日本' });
  await stage.expectInput('日本');
});

test('mouse reports survive a reload, and focus reports reach a program that asks', async ({ stage }) => {
  const { page, pane } = stage.desktop;
  await stage.print('\x1b[?1000;1006h\x1b[5;9Htarget');
  page.once('dialog', (warning) => warning.accept());
  await page.reload();
  const { x, y } = await pane.pointAt('target');
  await page.mouse.click(x, y);
  await stage.expectInput('\x1b[<0;9;5M\x1b[<0;9;5m');

  await stage.print('\x1b[?1004h');
  await pane.input.blur();
  await pane.input.focus();
  await stage.expectInput('\x1b[O\x1b[I');
});
