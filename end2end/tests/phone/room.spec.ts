// How much of a small screen is terminal, and what stays in view when that changes.
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { audit } from '../../support/audit.ts';
import { boxOf, expect, PHONES, test, type Host, type Phone } from '../../support/phone.ts';
import { openChat } from '../../support/team.ts';

test.use(PHONES['390x844']);

const gridBox = (phone: Phone) => boxOf(phone.pane.host.locator('.xterm-screen'));

/** The line that the first row in view is part of. */
const topLine = (phone: Phone) =>
  phone.pane.host.evaluate(({ xterm }: Host) => {
    const buffer = xterm.buffer.active;
    let row = buffer.viewportY;
    while (buffer.getLine(row)?.isWrapped) row--;
    return /line \d+/.exec(buffer.getLine(row)?.translateToString() ?? '')?.[0];
  });

test('the grid has 80% of an upright phone, and rows to work in on its side under a keyboard', async ({ phone, page }) => {
  await expect.poll(async () => (await gridBox(phone)).height / 844).toBeGreaterThanOrEqual(0.8);
  await page.setViewportSize({ width: 844, height: 170 });
  const rows = async () => (await phone.pane.grid()).rows;
  await expect.poll(rows).toBeLessThan(9);
  const alone = await rows();
  expect(alone).toBeGreaterThanOrEqual(4);
  await phone.key('Compose').tap();
  await expect.poll(rows).toBeLessThan(alone);
  expect(await rows()).toBeGreaterThanOrEqual(3);
  expect((await gridBox(phone)).bottom).toBeLessThanOrEqual((await boxOf(phone.composeBox)).top);
  await audit(page, 'on its side, with Compose');
});

test('the reading place lasts through turning and the keyboard, and Copy opens there', async ({ phone, page }) => {
  await phone.enter("seq -f 'line %g is long enough to wrap on a phone that is upright' 400");
  await phone.pane.shows('line 400');
  await phone.pane.prompt();
  await phone.pane.host.evaluate(({ xterm }: Host) => xterm.scrollLines(-301));
  const place = await topLine(phone);
  const changes = [
    () => page.setViewportSize(PHONES['844x390'].viewport),
    () => page.setViewportSize(PHONES['390x844'].viewport),
    () => phone.key('Keyboard').tap().then(() => phone.coverWithKeyboard()),
  ];
  for (const change of changes) {
    const before = await phone.pane.grid();
    await change();
    await expect.poll(() => phone.pane.grid()).not.toEqual(before);
    await expect(phone.pane.host.locator('.xterm-rows')).toContainText(`${Number(place?.slice(5)) + 1} is`);
    expect(await topLine(phone)).toBe(place);
  }

  await phone.button('Copy').tap();
  const firstInView = (pre: HTMLElement) => {
    const { left, top } = pre.getBoundingClientRect();
    const { offsetNode, offset } = document.caretPositionFromPoint(left + 12, top + 6)!;
    const text = offsetNode.textContent!;
    return /line \d+/.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1))?.[0];
  };
  await expect.poll(() => phone.dialog('Select text').locator('pre').evaluate(firstInView)).toBe(place);
  await page.keyboard.press('Escape');

  const { top } = await gridBox(phone);
  await phone.swipe(phone.viewport, { y: -150 });
  await expect.poll(() => topLine(phone)).not.toBe(place);
  expect((await gridBox(phone)).top, 'a swipe moves the text, and not the grid').toBe(top);
});

test('sheets, menus and Send stay clear of the keyboard and of the channel’s terminals', async ({ phone, page }) => {
  const chat = await openChat(phone);
  await phone.button('Terminals').tap();
  await chat.getByRole('textbox').fill('hello');
  await phone.button('Send message').tap();
  await expect(chat.getByRole('log')).toContainText('hello');

  const alshival = await ChatWindow.open(phone);
  await alshival.box.fill('!git');
  await expect(alshival.box).toHaveAttribute('autocapitalize', 'off');
  await expect(alshival.box).toHaveAttribute('autocorrect', 'off');
  await alshival.box.blur();

  await phone.button('Terminal').tap();
  const bottom = await phone.coverWithKeyboard();
  for (const opener of ['Settings', 'Sessions menu', 'More actions', 'Copy']) {
    await phone.button(opener).tap();
    expect((await boxOf(page.getByRole('dialog'))).bottom, opener).toBeLessThanOrEqual(bottom);
    await page.keyboard.press('Escape');
  }
});

test('a tablet shows four tabs, and Alshival keeps its title and Close', async ({ phone, page, alice }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  for (const title of ['Server', 'Tests', 'Logs']) await alice.createTerminal({ title });
  await expect(page.getByRole('tab')).toHaveCount(4);
  for (const tab of await page.getByRole('tab').all()) await expect(tab).toBeInViewport({ ratio: 1 });

  const alshival = await ChatWindow.open(phone);
  for (const place of ['docked', 'floating']) {
    await expect(alshival.button('Close window')).toBeInViewport({ ratio: 1 });
    const title = alshival.root.locator('.channel-heading span');
    expect(await title.evaluate((span) => span.scrollWidth - span.clientWidth), place).toBe(0);
    await audit(page, `tablet, ${place}`);
    if (place === 'floating') break;
    await alshival.button(/^Window/).tap();
    await page.getByRole('menuitem', { name: 'Float' }).tap();
  }
});
