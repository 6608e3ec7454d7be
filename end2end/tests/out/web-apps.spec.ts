// Opening web apps and links from a terminal, in a browser.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { audit } from '../../support/audit.ts';
import type { Desktop } from '../../support/desktop.ts';
import { expect, press, SCREENS, test } from './fixtures.ts';
import { startApp } from './web-app.ts';

const VITE = `${process.execPath} ${fileURLToPath(new URL('../../node_modules/vite/bin/vite.js', import.meta.url))}`;

// A page that tries is refused, which the browser reports.
test.use({ expectedErrors: /^Failed to load resource|^WebSocket connection to|blocked by CORS|^Framing |^Refused to frame/ });

async function opened({ page }: Desktop, action: () => Promise<unknown>): Promise<Page> {
  return (await Promise.all([page.context().waitForEvent('page'), action()]))[0];
}

for (const [where, screen] of [['this machine', 'desktop'], ['another machine', 'phone']]) {
  test(`Vite on ${where} opens from its chip on a ${screen}, and reloads hot`, async ({ admin, box, server, visit }) => {
    const isFar = where === 'another machine';
    const folder = isFar ? box.workspace : server.workspace;
    const say = (words: string) => writeFileSync(join(folder, 'main.js'), `document.querySelector('h1').textContent = '${words}'; import.meta.hot.accept();`);
    writeFileSync(join(folder, 'index.html'), '<link rel="icon" href="data:,"><h1></h1><input><script type="module" src="/main.js"></script>');
    say('First');
    // The audit would fault Vite's own dim text.
    const { id } = await admin.createTerminal({ machine_id: isFar ? box.id : undefined, command: `NO_COLOR=1 ${VITE} --port 0` });
    const desktop = await visit(admin, { id }, SCREENS[screen]);
    const chip = desktop.page.getByRole('link', { name: /^Open port \d+$/ });
    await expect(chip).toBeVisible();
    await audit(desktop.page, `chip-${screen}`);
    const tab = await opened(desktop, () => chip.click());
    const connected = tab.waitForEvent('console', (message) => message.text().includes('[vite] connected'));
    await expect(tab.getByRole('heading')).toHaveText('First');
    expect(new URL(tab.url()).hostname).toMatch(new RegExp(`^\\d+-${id}\\.localhost$`));
    await tab.reload();
    await connected;
    await tab.getByRole('textbox').fill('kept');
    say('Second');
    await expect(tab.getByRole('heading')).toHaveText('Second');
    await expect(tab.getByRole('textbox')).toHaveValue('kept');
  });
}

for (const host of ['127.0.0.1', 'localhost']) {
  test(`a printed link opens a page that cannot get, replace or use our cookie at ${host}`, async ({ admin, shell, server, browserOf }) => {
    const port = await startApp(shell);
    const ours = `http://${host}:${server.port}`;
    const desktop = await browserOf(admin, SCREENS.desktop);
    const context = desktop.page.context();
    const [name, value] = admin.headers.Cookie.split('=');
    await context.addCookies([{ name, value, url: ours, httpOnly: true, sameSite: 'Lax' }]);
    await desktop.page.goto(`${ours}/t/${shell.terminalId}`);
    const tab = await opened(desktop, () => press(desktop, `${port}/page`));
    await expect(tab.getByRole('heading')).toHaveText('The app');

    const tried = await tab.evaluate(async ({ ours, id }) => {
      for (const domain of ['localhost', '.localhost', '127.0.0.1']) document.cookie = `neural_session=forged; Domain=${domain}; Path=/api`;
      const outcome = (attempt: Promise<unknown>) => attempt.then(() => 'worked', () => 'refused');
      const body = JSON.stringify({ terminal_id: id });
      await fetch(`${ours}/api/v1/terminals/end`, { method: 'POST', mode: 'no-cors', credentials: 'include', body }).catch(() => {});
      return {
        seen: `${document.cookie} ${await (await fetch('/')).text()}`,
        opener: window.opener,
        call: await outcome(fetch(`${ours}/api/v1/terminals/list`, { method: 'POST', credentials: 'include' })),
        file: await outcome(fetch(`${ours}/api/v1/download?terminal_id=${id}&path=/etc/passwd`, { credentials: 'include' })),
        socket: await outcome(new Promise((onopen, onerror) => Object.assign(new WebSocket(`${ours.replace('http', 'ws')}/api/v1/events`), { onopen, onerror }))),
      };
    }, { ours, id: shell.terminalId });
    expect(tried).toMatchObject({ opener: null, call: 'refused', file: 'refused', socket: 'refused', seen: expect.not.stringContaining(value) });
    expect(await context.cookies(`${ours}/api/v1/`)).toMatchObject([{ name, value }]);
    expect(await admin.terminal(shell.terminalId)).toMatchObject({ status: 'running' });
  });
}

test('after a restart, a reload lets the same person in again, and nobody else', async ({ admin, shell, server, visit, browser }) => {
  const port = await startApp(shell);
  const desktop = await visit(admin, { id: shell.terminalId }, SCREENS.desktop);
  const tab = await opened(desktop, () => press(desktop, `${port}/page`));
  await expect(tab.getByRole('heading')).toHaveText('The app');
  const url = tab.url();
  await server.restart('SIGKILL');
  await tab.reload();
  await expect(tab.getByRole('heading')).toHaveText('The app');
  expect(tab.url()).toBe(url);

  const stranger = await browser.newPage();
  expect((await stranger.goto(url))?.status()).toBe(401);
  await stranger.context().close();
});

test('$BROWSER offers a link to whoever typed, and opens nothing by itself', async ({ admin, enrol, server, visit }) => {
  const terminal = await admin.teamTerminal();
  const [other, desktop] = [await visit(await enrol('Ada'), terminal, SCREENS.desktop), await visit(admin, terminal, SCREENS.desktop)];
  const url = `${server.origin}/healthz?scope=a;b&next=%2F`;
  await desktop.pane.prompt();
  await desktop.run(`"$BROWSER" '${url}' </dev/null >/dev/null; neural-terminal open javascript:1`);
  await other.pane.shows('javascript:1 is not a file');
  const banner = desktop.page.getByRole('group', { name: 'Link' });
  await expect(banner).toContainText(url);
  await expect(other.page.getByRole('group', { name: 'Link' })).toHaveCount(0);
  expect(desktop.page.context().pages()).toHaveLength(1);
  await audit(desktop.page, 'offer');
  await expect(await opened(desktop, () => banner.getByRole('link', { name: 'Open' }).click())).toHaveURL(url);
  await expect(banner).toBeHidden();
});
