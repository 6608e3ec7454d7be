// The everyday flows in the engines other than Chromium's.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Origin } from 'selenium-webdriver';
import { expect, test as base } from '../../support/team.ts';
import { ENGINE_NAMES, OtherBrowser } from '../../support/webdriver.ts';

const SHELL = '.pane.is-active textarea';

const test = base.extend<{ other: OtherBrowser }>({
  plainShell: false,
  other: async ({ server }, use) => {
    const other = new OtherBrowser();
    await use(other);
    await other.stop();
    expect(server.stderr).not.toContain('panicked at');
  },
});

for (const engine of ENGINE_NAMES) {
  test(`${engine} signs in, types, copies, pastes, reloads, shares a terminal and chats`, async ({ other, server, admin, enrol }) => {
    test.slow();
    await other.start(engine);
    const { driver } = other;

    await test.step('signing in and typing', async () => {
      await driver.get(await server.signInLink());
      await other.shows('❯');
      await other.expectFocus(SHELL);
      await other.type('clear; echo word$((6*7))\n');
      await other.shows(/^word42/);
    });

    await test.step('copying and pasting', async () => {
      const { x, y } = await (await other.find('.xterm-screen')).getRect();
      await driver.actions().move({ origin: Origin.VIEWPORT, x: Math.round(x) + 20, y: Math.round(y) + 8 }).doubleClick().perform();
      await other.pressWithCtrlShift('c');
      await other.expectText('.toasts', 'Copied');
      await other.type('echo got-');
      await other.pressWithCtrlShift('v');
      await other.shows('echo got-word42');
      await other.type('\n');
      await other.shows(/^got-word42/m);
    });

    await test.step('a reload', async () => {
      await driver.navigate().refresh();
      await other.shows(/^got-word42/m);
      await other.expectFocus(SHELL);
    });

    const teammate = await enrol('Bo');
    await test.step('a Team Terminal', async () => {
      const terminal = await admin.teamTerminal(undefined, 'Pairing');
      await driver.get(`${server.origin}/t/${terminal.id}`);
      await other.expectFocus(`.pane[aria-label="Pairing"] textarea`);
      await other.shows('❯');
      const viewer = await teammate.join(terminal);
      viewer.type('echo from-$((1+1))');
      await other.shows('echo from-');
      await other.type('\n');
      await other.shows(/^from-2/m);
      await expect.poll(() => viewer.text()).toContain('from-2');
      await other.find('.rail [aria-label="Bo"]');
    });

    await test.step('a chat', async () => {
      const channel = await admin.channel();
      await other.click('.dock [title="Team Chat"]');
      await other.expectFocus('.chat-app textarea');
      await other.type('hello there\n');
      await expect.poll(() => teammate.messages(channel)).toMatchObject([{ text: 'hello there' }]);
      await teammate.say(channel, 'and **back**');
      await other.expectText('[role="log"]', /hello there[^]*and back/);
    });
    if (process.env.SCREENSHOTS) writeFileSync(join(process.env.SCREENSHOTS, `${engine}.png`), await driver.takeScreenshot(), 'base64');
  });
}
