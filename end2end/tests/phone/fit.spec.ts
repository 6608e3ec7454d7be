// The grid and the room that it has.
import type { Person } from '../../support/api.ts';
import { audit } from '../../support/audit.ts';
import { boxOf, expect, onEveryPhone, Phone, test, type Host } from '../../support/phone.ts';
import { Viewer } from '../../support/socket.ts';

const LAPTOP_GRID = { cols: 200, rows: 50 };

async function ptyGrid(person: Person): Promise<{ cols: number; rows: number }> {
  const [{ cols, rows }] = await person.terminals();
  return { cols, rows };
}

const fontSize = (phone: Phone) => phone.pane.host.evaluate(({ xterm }: Host) => xterm.options.fontSize ?? 0);

/** The grid fills its pane, the PTY agrees, and the keys and the dock lie clear of it, above `bottom`. */
async function expectFitted(phone: Phone, person: Person, bottom: number): Promise<void> {
  await expect(async () => {
    const grid = await phone.pane.grid();
    const [screen, room] = [await boxOf(phone.pane.host.locator('.xterm-screen')), await boxOf(phone.viewport)];
    expect(await ptyGrid(person)).toEqual(grid);
    expect(screen.right).toBeLessThanOrEqual(room.right);
    expect(screen.bottom).toBeLessThanOrEqual(room.bottom + 1);
    expect(room.height - screen.height).toBeLessThanOrEqual(screen.height / grid.rows + 1);
    const keys = await boxOf(phone.key('Keyboard'));
    expect(keys.top).toBeGreaterThanOrEqual(room.bottom);
    expect(keys.bottom).toBeLessThanOrEqual(bottom);
    expect((await boxOf(phone.page.locator('.dock'))).bottom).toBeLessThanOrEqual(bottom);
  }).toPass({ timeout: 15_000 });
}

onEveryPhone(() => {
  test('the grid refits to the keyboard, safe areas, rotation and text size', async ({ phone, alice, page, viewport }) => {
    const { width = 0, height = 0 } = viewport ?? {};
    await expectFitted(phone, alice, height);
    const whole = await phone.pane.grid();

    await phone.key('Keyboard').tap();
    await expectFitted(phone, alice, await phone.coverWithKeyboard());
    const { rows } = await phone.pane.grid();
    expect(rows).toBeLessThan(whole.rows);
    expect(rows).toBeGreaterThanOrEqual(4);
    await expect(phone.pane.input).toBeFocused();
    for (const name of ['More actions', 'Copy', 'Paste']) await phone.button(name).tap({ trial: true });
    await expectFitted(phone, alice, await phone.coverWithKeyboard(0));
    expect(await phone.pane.grid()).toEqual(whole);
    await page.evaluate(() => Reflect.deleteProperty(visualViewport ?? {}, 'height'));

    const insets = width > height ? { left: 47, right: 47, top: 0, bottom: 21 } : { left: 0, right: 0, top: 47, bottom: 34 };
    await phone.devtools.send('Emulation.setSafeAreaInsetsOverride', { insets });
    await expectFitted(phone, alice, height - insets.bottom);
    expect((await boxOf(phone.button('Sessions menu'))).top).toBeGreaterThanOrEqual(insets.top);
    expect((await boxOf(phone.button('Settings'))).left).toBeGreaterThanOrEqual(insets.left);
    expect((await boxOf(phone.key('Compose'))).right).toBeLessThanOrEqual(width - insets.right);
    await phone.devtools.send('Emulation.setSafeAreaInsetsOverride', { insets: {} });

    await page.setViewportSize({ width: height, height: width });
    await expectFitted(phone, alice, width);
    const [turned, font] = [await phone.pane.grid(), await fontSize(phone)];
    expect(turned.cols).not.toBe(whole.cols);

    await phone.button('Settings').tap();
    await phone.dialog('Settings').getByRole('button', { name: 'Increase text size' }).tap();
    await expect.poll(() => fontSize(phone)).toBeGreaterThan(font);
    await page.keyboard.press('Escape');
    await expectFitted(phone, alice, width);
  });

  test("in a Team Terminal, a phone draws a laptop's grid until it asks for its own", async ({ alice, server, browserOf, viewport }) => {
    const { id } = await alice.call<{ id: string }>('terminals/create', { scope: 'team', ...LAPTOP_GRID });
    const laptop = await Viewer.connect(alice, id, LAPTOP_GRID);
    const phone = await Phone.of((await browserOf(alice, { viewport, hasTouch: true, isMobile: true })).page);
    await phone.open(`${server.origin}/t/${id}`);
    await phone.enter('stty size');
    await phone.pane.shows(/^50 200$/m);
    expect(await phone.pane.grid()).toEqual(LAPTOP_GRID);
    const scaledFont = await fontSize(phone);
    await audit(phone.page, 'following');

    await phone.button('Zoom in').tap();
    await expect.poll(() => fontSize(phone)).toBeGreaterThan(14);

await phone.swipe(phone.viewport, { x: -150 });
    await expect.poll(() => phone.viewport.evaluate((room) => room.scrollLeft)).toBeGreaterThan(50);
    expect(await phone.wantsKeyboard()).toBe(false);
    await phone.coverWithKeyboard();
    await phone.enter('seq 60; stty size');
    await phone.pane.shows(/^60\n50 200$/m);
    await phone.pane.prompt();
    // The cursor has moved to the last row, far below the part that was in view.
    const hiddenBelow = () => phone.viewport.evaluate((room) => room.scrollHeight - room.scrollTop - room.clientHeight);
    await expect.configure({ soft: true }).poll(hiddenBelow, 'pixels below the view').toBeLessThan(12);
    const bottom = await phone.coverWithKeyboard(0);

    await phone.button('Zoom out').tap();
    await expect.poll(() => fontSize(phone)).toBe(scaledFont);
await phone.button('Fit to my screen').tap();
    await expect(phone.button('Fit to my screen')).toBeHidden();
    await expectFitted(phone, alice, bottom);
    expect((await ptyGrid(alice)).cols).toBeLessThan(LAPTOP_GRID.cols);
    expect(await fontSize(phone)).toBeGreaterThan(scaledFont);
    await laptop.close();
  });
});
