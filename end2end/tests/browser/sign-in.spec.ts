import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Route } from '@playwright/test';
import { expect, NETWORK_ERRORS, test } from '../../support/browser-fixtures.ts';
import { Desktop } from '../../support/desktop.ts';
import { until } from '../../support/wait.ts';
import { boxOf } from './pointer.ts';

test('the printed link leads to a maximised shell, where vim saves a file', async ({ page, server }) => {
  const desktop = new Desktop(page);
  await desktop.open(await until('a sign-in link', () => /^Sign in: (\S+)\n/m.exec(server.stdout)?.[1]));
  await expect(page).toHaveURL(`${server.origin}/`);
  await expect(desktop.connection).toHaveText('Connected');
  expect(await boxOf(desktop.window)).toEqual(await boxOf(page.locator('.surface')));

  await desktop.run('vim -u NONE -N notes.txt');
  await desktop.pane.shows(/^~$/m);
  await page.keyboard.type('ifirst\nsecnd');
  for (const key of ['ArrowLeft', 'ArrowLeft', 'o', 'Escape']) await page.keyboard.press(key);
  await page.keyboard.type(':wq\n');
  await desktop.pane.prompt();
  expect(readFileSync(join(server.workspace, 'notes.txt'), 'utf8')).toBe('first\nsecond\n');
});

test.describe('when requests fail', () => {
  test.use({ expectedErrors: NETWORK_ERRORS });

  test('signing out ends every page of that browser, and its link is spent', async ({ page, context, server }) => {
    const link = await server.signInLink();
    const [desktop, other] = [new Desktop(page), new Desktop(await context.newPage())];
    await desktop.open(link);
    await other.open(server.origin);

    await desktop.button('Settings').click();
    await desktop.button('Sign out').click();
    await expect(page.getByRole('heading')).toHaveText('Sign in to Neural Terminal');
    await expect(other.page.getByRole('heading')).toHaveText('You no longer have access');
    await expect(other.pane.host).toHaveCount(0);

    await page.goto(link);
    await expect(page.getByRole('heading')).toHaveText('This link no longer works');
  });

  test.describe('behind a proxy', () => {
    test.use({ serverOptions: { auth: 'proxy' } });

    test("a second user can neither list nor attach to the first one's terminal", async ({ desktop, alice, server, browserOf }) => {
      await desktop.run('echo private-$((6 * 7))');
      await desktop.pane.shows('private-42');
      const [{ id }] = await alice.terminals();

      const bob = await browserOf(server.person('bob'));
      await bob.page.goto(`${server.origin}/t/${id}`);
      await expect(bob.toasts).toContainText('not yours to see');
      await bob.pane.prompt();
      await expect(bob.page.getByRole('tab')).toHaveCount(1);
      expect(await bob.pane.text()).not.toContain('private');

      const call = (name: string) =>
        bob.page.evaluate(async ([name, terminal_id]) => {
          const body = JSON.stringify(name === 'list' ? {} : { terminal_id });
          const reply = await fetch(`/api/v1/terminals/${name}`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body });
          return { status: reply.status, text: await reply.text() };
        }, [name, id]);
      expect(await call('list')).toEqual({ status: 200, text: expect.not.stringContaining(id) });
      expect((await call('ticket')).status).toBe(404);
    });
  });

  test('a page says that it is loading, and that its code did not arrive', async ({ alice, browserOf, server }) => {
    const { page } = await browserOf(alice);
    const request = new Promise<Route>((resolve) => void page.route('**/frontend.wasm', resolve));
    await page.addInitScript(() => addEventListener('unhandledrejection', (event) => event.preventDefault()));
    await page.goto(server.origin, { waitUntil: 'commit' });
    await expect(page.getByRole('status')).toContainText('Starting');
    await page.route('**/frontend.wasm', (retry) => retry.abort());
    await (await request).abort();
    await expect(page.getByRole('alert')).toContainText('The page did not load');
  });

  test('a browser with WebAssembly turned off is told that the page did not load', async ({ alice, browserOf, server }) => {
    const { page } = await browserOf(alice);
    await page.addInitScript(() => {
      addEventListener('unhandledrejection', (event) => event.preventDefault());
      Reflect.deleteProperty(window, 'WebAssembly');
    });
    await page.goto(server.origin);
    await expect(page.getByRole('alert')).toContainText('The page did not load');
  });
});
