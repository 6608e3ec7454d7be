// What the first prompt waits for, and what a returning visit fetches.
import type { Page } from '@playwright/test';
import { expect, NETWORK_ERRORS, test } from '../../support/browser-fixtures.ts';

const LATER_CODE = /split_later\.wasm/;

test.use({ expectedErrors: NETWORK_ERRORS });

/** Holds requests back until the function that it gives is called. */
async function hold(page: Page, url: RegExp): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

test('the shell starts and its socket opens while the code downloads, and the page takes both', async ({ alice, browserOf, server }) => {
  const desktop = await browserOf(alice);
  const { page } = desktop;
  const sockets: string[] = [];
  page.on('websocket', (socket) => socket.url().endsWith('/socket') && sockets.push(socket.url()));
  for (const visit of [1, 2]) {
    const release = await hold(page, /\.wasm/);
    await page.goto(server.origin, { waitUntil: 'commit' });
    await expect.poll(() => sockets.length).toBe(visit);
    release();
    await desktop.pane.prompt();
    expect(sockets).toHaveLength(visit);
    expect(await alice.terminals()).toHaveLength(1);
  }
});

test('the prompt works without the other apps, which come once their code does', async ({ alice, browserOf, server }) => {
  const desktop = await browserOf(alice);
  await desktop.page.route(LATER_CODE, (route) => route.abort());
  await desktop.open(server.origin);
  await desktop.run('echo $((6 * 7))');
  await desktop.pane.shows(/^42$/m);
  await desktop.button('Settings').click();
  await expect(desktop.dialog('Settings')).toContainText('Loading…');
  await desktop.page.unroute(LATER_CODE);
  await expect(desktop.page.getByLabel('Predict typing')).toBeVisible();
});

test("a Team Terminal's rail comes late and resizes nothing, and its switch for watching works meanwhile", async ({ alice, browserOf, server }) => {
  const { id } = await alice.createTerminal({ scope: 'team' });
  const desktop = await browserOf(alice);
  const release = await hold(desktop.page, LATER_CODE);
  await desktop.open(`${server.origin}/t/${id}`);
  const rail = desktop.page.locator('.rail');
  await expect(rail).toHaveText('Watch');
  const watch = rail.getByRole('switch', { name: 'Watch only' });
  const places = () => Promise.all([rail.boundingBox(), watch.boundingBox()]);
  const before = await places();
  await watch.click();
  release();
  await expect(desktop.button('Join voice')).toBeVisible();
  await expect(watch).toBeChecked();
  expect(await places()).toEqual(before);
});

test("the service worker keeps this build's files alone, and never the page", async ({ desktop, page }) => {
  const kept = () =>
    page.evaluate(async () => {
      const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
      return requests.flat().map(({ url }) => new URL(url).pathname);
    });
  await page.evaluate(async () => {
    await navigator.serviceWorker.ready;
    await (await caches.open('0123')).put('/assets/0123/old.js', new Response(''));
  });
  await page.reload();
  await expect.poll(kept).toContainEqual(expect.stringMatching(/\.wasm$/));
  expect(new Set((await kept()).map((path) => /^\/assets\/\w+\//.exec(path)?.[0])).size).toBe(1);
  expect(await kept()).not.toContain('/assets/0123/old.js');

  const [wasm, html] = await Promise.all([page.waitForResponse(/\.wasm/), page.reload()]);
  expect([wasm.fromServiceWorker(), html?.fromServiceWorker()]).toEqual([true, false]);
  await desktop.pane.prompt();
});
