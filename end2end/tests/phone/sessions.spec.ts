// The drawer, and splits as tabs.
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { boxOf, expect, onEveryPhone, PHONES, test } from '../../support/phone.ts';

onEveryPhone(() => {
  test('the drawer makes, finds and selects sessions, and ends none', async ({ phone, alice, page, viewport }) => {
    expect((await boxOf(phone.button('Sessions menu'))).top).toBeLessThan(10);
    await phone.chooseInDrawer('New terminal');
    await phone.paneNamed('Terminal 2').prompt();
    await alice.call('terminals/create', { scope: 'personal', title: 'Release build' });

    const drawer = await phone.openDrawer();
    const sessions = drawer.getByRole('button', { name: /Terminal \d|Release build/ });
    await expect(sessions).toHaveCount(3);
    expect(await phone.wantsKeyboard()).toBe(false);
    await drawer.getByRole('searchbox').fill('no such name');
    await expect(drawer.getByText('No sessions match')).toBeVisible();
    await drawer.getByRole('searchbox').fill('RELEASE');
    await expect(sessions).toHaveText([/Release build/]);
    await sessions.tap();
    await expect(drawer).toBeHidden();
    await expect(phone.pane.root).toHaveAccessibleName('Release build');
    await phone.pane.prompt();
    expect(await phone.wantsKeyboard()).toBe(false);

    await phone.openDrawer();
    await expect(sessions).toHaveCount(3);
    await page.touchscreen.tap((viewport?.width ?? 0) - 20, 200);
    await expect(drawer).toBeHidden();
    expect(await phone.wantsKeyboard()).toBe(false);
    expect((await alice.terminals()).map(({ status }) => status)).toEqual(['running', 'running', 'running']);
  });

  test('split panes are named tabs that stay connected, and a split again when wide', async ({ phone, page, viewport }) => {
    const [first, second] = [phone.paneNamed('Terminal 1'), phone.paneNamed('Terminal 2')];
    await phone.enter('until [[ -e go ]]; do sleep 0.05; done; echo $((6*7))');
    await phone.chooseInDrawer('Add split pane');
    await second.prompt();
    let newSockets = 0;
    page.on('websocket', () => newSockets++);
    await expect(phone.tabTitles).toHaveText([/Terminal 1/, /Terminal 2/]);
    await expect(first.root).toBeHidden();
    await phone.enter('touch go');
    await first.shows(/^42$/m);

    await phone.key('Keyboard').tap();
    await phone.tab('Terminal 1').tap();
    await expect(first.root).toBeVisible();
    await expect(second.root).toBeHidden();
    expect(await phone.wantsKeyboard()).toBe(false);

    await page.setViewportSize({ width: 1024, height: 768 });
    await expect(page.getByRole('separator')).toHaveAttribute('aria-orientation', 'vertical');
    await expect(second.root).toBeVisible();
    await page.setViewportSize(viewport ?? PHONES['390x844'].viewport);
    await expect(second.root).toBeHidden();
    expect(newSockets).toBe(0);
  });
});

test.describe('390x844', () => {
  test.use({ ...PHONES['390x844'], behindLink: true, expectedErrors: NETWORK_ERRORS });

  test('a split below is remembered through a reload on a narrow window', async ({ phone, page }) => {
    await page.setViewportSize({ width: 1024, height: 768 });
    await phone.button('Split below').tap();
    await phone.paneNamed('Terminal 2').prompt();
    await page.setViewportSize(PHONES['390x844'].viewport);
    await page.reload();
    await expect(phone.tabTitles).toHaveText(['Terminal 1', 'Terminal 2']);
    await page.setViewportSize({ width: 1024, height: 768 });
    await expect(page.getByRole('separator')).toHaveAttribute('aria-orientation', 'horizontal');
  });

  test('reconnecting neither raises the keyboard nor takes it away', async ({ phone, link }) => {
    for (const isRaised of [false, true]) {
      if (isRaised) await phone.viewport.tap();
      link.refuse();
      link.cut();
      await expect(phone.connection).toHaveText('Reconnecting');
      link.restore();
      await expect(phone.connection).toHaveText('Connected');
      expect(await phone.wantsKeyboard()).toBe(isRaised);
    }
  });
});
