// Copying, pasting and composing.
import { expect, onEveryPhone, test } from '../../support/phone.ts';

onEveryPhone(() => {
  test('part of a wrapped line is copied whole, and Paste types it', async ({ phone, page, context }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    const part = Array.from({ length: 60 }, (_, index) => index + 101).join(' ');
    await phone.enter('echo {100..170}');
    await phone.pane.shows(part);
    await phone.pane.prompt();
    expect(part.length).toBeGreaterThan(2 * (await phone.pane.grid()).cols);

    await phone.pane.button('Copy').tap();
    const view = phone.dialog('Select text');
    await phone.button('Copy selection').tap();
    await expect(view.getByText('Select some text first')).toBeVisible();
    // Emulation has no selection handles to drag.
    await view.locator('pre').evaluate((pre) => {
      const text = document.createTreeWalker(pre, NodeFilter.SHOW_TEXT).nextNode() as Text;
      getSelection()?.setBaseAndExtent(text, text.data.indexOf('101 '), text, text.data.indexOf(' 161'));
    });
    await phone.button('Copy selection').tap();
    await expect(view).toBeHidden();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(part);

    await phone.pane.button('Paste').tap();
    await phone.pane.shows(`❯ ${part}`);
    expect(await phone.wantsKeyboard()).toBe(false);
  });

  test('without the clipboard, Paste explains itself and the compose box sends whole lines', async ({ phone, page, context }) => {
    await context.grantPermissions([]);
    await phone.pane.button('Paste').tap();
    await expect(page.getByText("keyboard's Paste action")).toBeVisible();
    await expect(phone.composeBox).toBeFocused();
    await phone.button('Dismiss').tap();

    await phone.composeBox.tap();
    await page.keyboard.insertText('echo $((6*7))');
    await phone.devtools.send('Input.imeSetComposition', { text: 'nihon', selectionStart: 5, selectionEnd: 5 });
    await page.keyboard.insertText('日本');
    await phone.button('Send').tap();
    await phone.pane.shows(/^42日本$/m);
    expect(await phone.pane.text()).not.toContain('nihon');
    await expect(phone.composeBox).toHaveValue('');
    await expect(phone.composeBox).toBeFocused();

    await page.keyboard.type('echo $((7*7))\n');
    await phone.pane.shows(/^49$/m);
    await phone.key('Compose').tap();
    await expect(phone.composeBox).toBeHidden();
  });
});
