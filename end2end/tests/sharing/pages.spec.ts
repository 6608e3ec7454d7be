// Sharing, guests and suggestions, as people meet them.
import type { BrowserContextOptions } from '@playwright/test';
import { Person } from '../../support/api.ts';
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Pane } from '../../support/desktop.ts';
import { PHONES } from '../../support/phone.ts';
import { expect, test } from '../../support/team.ts';
import { openShell, run } from '../server/shell.ts';
import { Guest, invite } from './guest.ts';

const SCREENS: Record<string, BrowserContextOptions> = { desktop: { viewport: { width: 1440, height: 900 } }, phone: PHONES['390x844'] };

test.use({ plainShell: false, expectedErrors: NETWORK_ERRORS });

for (const [name, screen] of Object.entries(SCREENS)) {
  test.describe(name, () => {
    test('an owner shares for watching, takes a suggestion, lets others type, and stops', async ({ admin, enrol, visit }) => {
      const shell = await openShell(admin);
      const terminal = { id: shell.terminalId };
      await run(shell, 'echo secret-$((6*7)); seq 200');
      await shell.close();
      const owner = await visit(admin, terminal, screen);
      const openSheet = async () => {
        await (name === 'phone' ? owner.pane.choose('Share') : owner.button('Share').click());
        return owner.dialog('Share');
      };
      let sheet = await openSheet();
      await expect(sheet).toContainText('Typing acts as your account');
      await audit(owner.page, 'private');
      await sheet.getByRole('button', { name: 'Share', exact: true }).dblclick();
      await expect(sheet.getByRole('status').first()).toContainText('can watch');
      await audit(owner.page, 'shared');
      await owner.page.keyboard.press('Escape');
      await owner.pane.shows('secret-42');

      const watcher = await visit(await enrol('Ada'), terminal, screen);
      await watcher.pane.shows('200');
      expect(await watcher.pane.text()).not.toContain('secret-42');
      await audit(watcher.page, 'watching');
      await watcher.button('Suggest a command').click();
      await watcher.page.getByRole('textbox', { name: 'Command', exact: true }).fill('echo hers-$((6*7))');
      await watcher.page.keyboard.press('Enter');
      const card = owner.page.getByRole('group', { name: 'Suggestion' });
      await expect(card).toContainText('Ada suggests');
      await audit(owner.page, 'suggestion');
      await card.getByRole('button', { name: 'Insert' }).click();
      await watcher.pane.shows(/❯ echo hers-\$\(\(6\*7\)\)$/);
      await expect(card).toBeHidden();

      sheet = await openSheet();
      await sheet.getByRole('switch', { name: 'Let them type' }).check();
      await sheet.getByRole('button', { name: 'Apply' }).click();
      await expect(watcher.button('Suggest a command')).toBeHidden();
      await expect(watcher.connection).toHaveText('Connected');
      await watcher.pane.input.press('Enter');
      await owner.pane.shows('hers-42');

      await sheet.getByRole('button', { name: 'Stop sharing' }).click();
      await expect(sheet.getByRole('status').first()).toContainText('Only you');
      await expect(watcher.page.locator('.terminal-host', { hasText: 'hers-42' })).toHaveCount(0);
      await audit(watcher.page, 'unshared');
    });

    test('a guest watches on a light page, through a restart, until the link is revoked', async ({ admin, server, visit, browserOf }) => {
      const terminal = await admin.createTerminal({ title: '<b>Deploy</b>' });
      const owner = await visit(admin, terminal, SCREENS.desktop);
      await owner.button('Share').click();
      await owner.button('New guest link').dblclick();
      const link = await owner.page.getByRole('textbox', { name: 'Guest link' }).inputValue();
      await expect(owner.button('Revoke')).toHaveCount(1);

      const { page } = await browserOf(new Person(server, {}), screen);
      const fetched: string[] = [];
      page.on('request', (request) => fetched.push(request.url()));
      await page.goto(link);
      await expect(page.getByRole('heading')).toContainText('<b>Deploy</b>');
      await expect(owner.dialog('Share')).toContainText('1 watching');
      await audit(owner.page, 'link');
      await owner.page.keyboard.press('Escape');
      await owner.run('ls -l --color /; echo live-$((6*7))');
      const screenOfGuest = new Pane(page.locator('#screen'));
      await screenOfGuest.shows('live-42');
      await audit(page, 'guest');
      await audit(owner.page, 'watched');
      expect(fetched.filter((url) => /\.wasm|\/api\//.test(url))).toEqual([]);

      await server.restart('SIGKILL');
      await expect(owner.connection).toHaveText('Connected');
      await run(await admin.join(terminal), 'echo back-$((6*7))');
      await screenOfGuest.shows('back-42');
      await page.getByRole('textbox', { name: 'Command' }).fill('uptime');
      await page.getByRole('button', { name: 'Suggest' }).click();
      await expect(owner.page.getByRole('group', { name: 'Suggestion' })).toContainText('A guest suggests');

      await owner.button('1 guest watching').click();
      await owner.button('Revoke').click();
      await expect(page.locator('#note')).toContainText('This link has ended');
      await expect(screenOfGuest.host).toHaveCount(0);
      await audit(page, 'ended');
      await page.reload();
      await audit(page, 'refused');
    });
  });
}

test('a suggestion shows its hidden characters, and Insert runs none of it', async ({ admin, server, visit }) => {
  const terminal = await admin.createTerminal();
  const owner = await visit(admin, terminal, SCREENS.desktop);
  await owner.pane.prompt();
  const guest = await Guest.connect(server, await invite(admin, terminal.id));
  guest.send({ type: 'suggest', text: 'echo a-$((6*7))\x1b[201~\r\u202eecho <i>b</i>' });
  const card = owner.page.getByRole('group', { name: 'Suggestion' });
  const shown = (await card.locator('pre').textContent())!;
  expect(shown).toMatch(/^echo a-\$\(\(6\*7\)\)\S+\[201~\S+echo <i>b<\/i>$/);
  expect(shown).not.toMatch(/[\x00-\x1f\u202e]/);
  await card.getByRole('button', { name: 'Insert' }).click();
  await owner.pane.shows(shown);
  await expect(owner.pane.input).toBeFocused();
  await owner.page.keyboard.press('Control+c');
  await owner.pane.prompt();
  expect(await owner.pane.text()).not.toContain('a-42');
});

test('a suggestion is announced from another tab, and waits for a half-typed line', async ({ admin, server, visit }) => {
  const terminal = await admin.createTerminal({ title: 'Build' });
  const owner = await visit(admin, terminal, SCREENS.desktop);
  const guest = await Guest.connect(server, await invite(admin, terminal.id));
  await expect(owner.statusBar).toContainText('Guest link');
  await owner.pane.prompt();
  await owner.page.keyboard.insertText('rm build');
  await owner.pane.shows('rm build');
  await owner.button('New').click();
  await owner.pane.prompt();
  guest.send({ type: 'suggest', text: 'uptime' });
  await expect(owner.toasts).toContainText('A command was suggested in Build.');
  await owner.tab(/Build/).click();
  await owner.button('Insert').click();
  await expect(owner.toasts).toContainText('There is text at the prompt');
  await expect(owner.button('Insert')).toBeVisible();
});
