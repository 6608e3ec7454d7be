import { expect, NETWORK_ERRORS, test } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import { Gate } from './gate.ts';

test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

/** From then on the page's timers move only when the test moves them, so no backoff ends by itself. */
async function openAndStopTime(desktop: Desktop, url: string): Promise<void> {
  await desktop.page.clock.install();
  await desktop.open(url);
  await expect(desktop.pane.input).toBeFocused();
  // Far enough ahead not to have passed, and too near for a ping to time out.
  await desktop.page.clock.pauseAt((await desktop.page.evaluate(() => Date.now())) + 3_000);
}

test('output resumes after a lost network with no byte lost or repeated, and keys are not replayed', async ({ desktop, page, link, server, alice }) => {
  const hellos: { after?: number }[] = [];
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => payload.includes('"hello"') && hellos.push(JSON.parse(String(payload)))),
  );
  const gate = new Gate(server);
  await desktop.run(`seq -f 'línea %g' 1 500; ${gate.command}; seq -f 'línea %g' 501 1500`);
  await desktop.pane.shows('línea 500');

  // What the program prints next is lost on the wire.
  link.silence();
  await gate.open();
  await expect.poll(async () => (await alice.terminals())[0].busy).toBe(false);
  link.refuse();
  link.cut();
  await expect(desktop.connection).toHaveText('Reconnecting');
  await page.keyboard.type('unheard');
  await expect(desktop.pane.banners).toContainText('was not sent');

  link.restore();
  await expect(desktop.connection).toHaveText('Connected');
  await desktop.run('echo back-$((1 + 1))');
  await desktop.pane.shows(/^back-2$/m);
  const text = await desktop.pane.text();
  expect(text.match(/^línea.*/gm)).toEqual(Array.from({ length: 1500 }, (_, index) => `línea ${index + 1}`));
  expect(text).not.toContain('unheard');
  expect(hellos.at(-1)?.after).toBeGreaterThan(0);
});

test('Reconnect, a returning network and a waking page each retry at once', async ({ alice, browserOf, link, server }) => {
  const desktop = await browserOf(alice);
  const { page } = desktop;
  await openAndStopTime(desktop, server.origin);
  const prompts = [
    () => desktop.button('Reconnect').dispatchEvent('click'),
    () => page.evaluate(() => dispatchEvent(new Event('online'))),
    () => desktop.setHidden(false),
  ];
  for (const prompt of prompts) {
    link.refuse();
    link.cut();
    await expect(desktop.connection).toHaveText('Reconnecting');
    link.restore();
    await prompt();
    await expect(desktop.connection).toHaveText('Connected');
    await expect(desktop.button('Reconnect')).toHaveCount(0);
  }
});

test('a socket that dies silently shows within 10 s, and the keys that it ate are reported', async ({ alice, browserOf, link, server }) => {
  const desktop = await browserOf(alice);
  const { page } = desktop;
  await openAndStopTime(desktop, server.origin);
  link.silence();
  await page.keyboard.type('eaten');
  await page.clock.runFor(10_000);
  await expect(desktop.connection).toHaveText('Reconnecting');
  await expect(desktop.pane.banners).toContainText('may not have arrived');

  link.cut();
  link.restore();
  await page.clock.resume();
  await expect(desktop.connection).toHaveText('Connected');
  await desktop.pane.button('Dismiss').click();
  await expect(desktop.pane.banners).toBeEmpty();
  await desktop.run('echo back-$((1 + 1))');
  await desktop.pane.shows(/^back-2$/m);
  expect(await desktop.pane.text()).not.toContain('eaten');
});

test('a handshake that never completes is given up and tried again', async ({ alice, browserOf, server }) => {
  const desktop = await browserOf(alice);
  let attempts = 0;
  await desktop.page.clock.install();
  await desktop.page.routeWebSocket('**/api/v1/socket', (socket) => {
    // It answers pings, so only the handshake's own limit can end it.
    if (++attempts === 1) socket.onMessage(() => socket.send('{"type":"pong"}'));
    else socket.connectToServer();
  });
  await desktop.page.goto(server.origin);
  await expect.poll(() => attempts).toBe(1);
  await expect(desktop.connection).toHaveText('Connecting');
  await desktop.page.clock.fastForward(10_000);
  await desktop.pane.prompt();
  await expect(desktop.connection).toHaveText('Connected');
});

test('after a server restart, every pane of every page gets one fresh shell and says why', async ({ desktop, context, server, alice }) => {
  await desktop.add('Split beside', 'Terminal 2');
  await desktop.run('echo before-$((1 + 1))');
  await desktop.pane.shows('before-2');
  const other = await context.newPage();
  await other.goto(server.origin);
  await expect(other.locator('.connection')).toHaveText('Connected');

  await server.restart();
  for (const page of [desktop.page, other]) {
    await expect(page.getByText('The server restarted')).toHaveCount(2);
    await expect(desktop.tabTitles).toHaveText(['Terminal 1']);
  }
  await desktop.paneNamed('Terminal 2').prompt();
  await desktop.run('echo after-$((1 + 1))');
  await desktop.paneNamed('Terminal 2').shows('after-2');
  expect(await desktop.pane.text()).not.toContain('before-2');
  expect(await alice.terminals()).toHaveLength(2);
});

test('a page that was closed during a restart also gets a fresh shell and the reason', async ({ desktop, page, server }) => {
  await page.goto('about:blank');
  await server.restart();
  await desktop.open(server.origin);
  await expect(desktop.pane.banners).toContainText('The server restarted');
  await desktop.run('echo after-$((1 + 1))');
  await desktop.pane.shows('after-2');
});

test('keys typed while a new tab is on its way never reach the old one', async ({ desktop, page, link }) => {
  link.silence();
  await page.keyboard.press('Control+Shift+A');
  await page.keyboard.type('echo early-$((1 + 1))\n');
  link.restore();
  await expect(desktop.paneNamed('Terminal 2').input).toBeFocused();

  await desktop.tab('Terminal 1').click();
  await desktop.run('echo later-$((1 + 1))');
  await desktop.pane.shows('later-2');
  expect(await desktop.pane.text()).not.toContain('early');
});
