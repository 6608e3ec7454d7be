// A page that is open during an upgrade takes the new build by itself.
import type { Page } from '@playwright/test';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import { Phone, PHONES } from '../../support/phone.ts';
import type { Server } from '../../support/server.ts';
import { expect, openWideChat, test, type Teammate } from '../../support/team.ts';

const BUILD_IN_HTML = /(&quot;build&quot;:&quot;)\w+/;

/** Makes the server seem to be an older build, in its HTML and on its event socket, until `install`. */
class Upgrade {
  loads = 0;
  /** Keeps the old HTML coming afterwards, as a cache in between might. */
  isHtmlStuck = false;
  private isInstalled = false;

  private constructor(private readonly server: Server) {}

  static async awaitedBy(page: Page, server: Server): Promise<Upgrade> {
    const upgrade = new Upgrade(server);
    // Chromium takes a page that was served from here for a public one, which must ask to reach loopback.
    await page.context().grantPermissions(['local-network-access'], { origin: server.origin });
    await page.route(({ origin, pathname }) => origin === server.origin && /^\/(t\/\w+)?$/.test(pathname), async (route) => {
      upgrade.loads++;
      if (upgrade.isInstalled && !upgrade.isHtmlStuck) return route.continue();
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).replace(BUILD_IN_HTML, '$1old') });
    });
    await page.routeWebSocket(/\/api\/v1\/events/, (socket) => {
      socket.connectToServer().onMessage((text) => {
        const isOld = !upgrade.isInstalled && JSON.parse(String(text)).type === 'build';
        socket.send(isOld ? JSON.stringify({ type: 'build', build: 'old' }) : text);
      });
    });
    await page.goto(server.origin);
    return upgrade;
  }

  async install(): Promise<void> {
    await this.server.terminate();
    this.isInstalled = true;
    await this.server.restart();
  }
}

/** Waits until the page has had the server's greeting and gone on listening, which an unread message shows. */
async function expectUnread({ page }: Desktop, sender: Teammate, count: number): Promise<void> {
  await sender.say(await sender.channel(), 'Still there?');
  await expect(page.locator('.dock .unread')).toHaveText(String(count));
}

// Playwright's relay can pass a ping on to a socket that the stopping server has closed.
test.use({ plainShell: false, expectedErrors: new RegExp(`${NETWORK_ERRORS.source}|already in CLOSING or CLOSED`) });

test('it reloads after an upgrade, keeping drafts, and not after a mere restart', async ({ server, admin, browserOf }) => {
  const desktop = await browserOf(admin);
  const upgrade = await Upgrade.awaitedBy(desktop.page, server);
  await desktop.pane.prompt();
  const chat = await openWideChat(desktop);
  const channelBox = chat.getByPlaceholder('Message Everyone');
  await channelBox.fill('Half a thought');
  const window = await ChatWindow.open(desktop);
  await window.box.fill('Half a question');

  await server.restart();
  await admin.restrictedChannel('Inner', []);
  await expect(chat.getByText('Inner')).toBeAttached();
  expect(upgrade.loads).toBe(1);

  await Promise.all([desktop.page.waitForEvent('load'), upgrade.install()]);
  await expect(channelBox).toHaveValue('Half a thought');
  await expect(window.box).toHaveValue('Half a question');
  await desktop.pane.prompt();
  expect(upgrade.loads).toBe(2);
});

test('it waits for a dialog to close, and tries only once for a build', async ({ server, admin, enrol, browserOf }) => {
  const [bo, desktop] = [await enrol('Bo'), await browserOf(admin)];
  const upgrade = await Upgrade.awaitedBy(desktop.page, server);
  upgrade.isHtmlStuck = true;
  await desktop.pane.prompt();
  await desktop.button('Settings').click();
  await upgrade.install();
  await expectUnread(desktop, bo, 1);
  await expect(desktop.dialog('Settings')).toBeVisible();
  expect(upgrade.loads).toBe(1);

  await Promise.all([desktop.page.waitForEvent('load'), desktop.page.keyboard.press('Escape')]);
  await desktop.pane.prompt();
  await expectUnread(desktop, bo, 2);
  expect(upgrade.loads).toBe(2);
});

test('it does not wait for a dialog whose code went with the old build', async ({ server, admin, browserOf }) => {
  const desktop = await browserOf(admin);
  await desktop.page.route(/split_later/, (route) => route.fulfill({ status: 404 }));
  const upgrade = await Upgrade.awaitedBy(desktop.page, server);
  await desktop.pane.prompt();
  await desktop.button('Settings').click();
  await expect(desktop.dialog('Settings')).toContainText('Loading…');
  await upgrade.install();
  await expect.poll(() => upgrade.loads).toBe(2);
});

test('a phone keeps its Compose line', async ({ server, admin, browserOf }) => {
  const { page } = await browserOf(admin, PHONES['390x844']);
  const [upgrade, phone] = [await Upgrade.awaitedBy(page, server), await Phone.of(page)];
  await phone.pane.prompt();
  await phone.key('Compose').tap();
  await phone.composeBox.fill('echo half a line');

  await Promise.all([page.waitForEvent('load'), upgrade.install()]);
  await phone.pane.prompt();
  await expect(phone.composeBox).toHaveValue('echo half a line');
  expect(await phone.pane.text()).not.toContain('half a line');
});
