// Text that a program offers for the clipboard, and text that is dropped on a pane.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import { expect, test } from '../../support/team.ts';

test.use({ plainShell: false, permissions: ['clipboard-read', 'clipboard-write'] });

const clipboard = ({ page }: Desktop) => page.evaluate(() => navigator.clipboard.readText());
const copyButton = ({ pane }: Desktop) => pane.banners.getByRole('button', { name: 'Copy' });
const offer = (command: string) => `printf '\\e]52;c;%s\\a' "$(${command} | base64 -w0)"`;

test('tmux’s copy is offered with a preview, and reaches the clipboard only by the button', async ({ desktop, page, server }) => {
  await page.evaluate(() => navigator.clipboard.writeText('before'));
  await desktop.run(`tmux -S ${server.root}/tmux -f /dev/null`);
  await desktop.pane.shows(/0:zsh/);
  await desktop.run(`tmux set-buffer -w $'from tmux\\e[8m\\nrm é'`);
  await expect(desktop.pane.banners.locator('pre')).toHaveText('from tmux\\u{1b}[8m↵rm é');
  await expect(copyButton(desktop)).toBeEnabled();
  await audit(page, 'copy offer');
  expect(await clipboard(desktop)).toBe('before');
  await copyButton(desktop).click();
  await expect.poll(() => clipboard(desktop)).toBe('from tmux\x1b[8m\nrm é');
  await expect(copyButton(desktop)).toBeHidden();
  await desktop.run('tmux kill-server');
  await desktop.pane.shows(/exited/);
});

test('1 MiB is copied whole, more is refused aloud, and a reload offers nothing again', async ({ desktop, page }) => {
  await desktop.run(offer('yes abc | head -c 1048576'));
  await copyButton(desktop).click();
  await expect.poll(async () => (await clipboard(desktop)) === 'abc\n'.repeat(262144)).toBe(true);
  await desktop.run(offer('yes abc | head -c 1048577'));
  await expect(desktop.pane.banners).toContainText('more than 1 MiB');
  await desktop.run(offer('echo short'));
  await expect(copyButton(desktop)).toBeEnabled();
  await page.reload();
  await desktop.pane.prompt();
  await expect(desktop.pane.banners).toBeEmpty();
});

test('in a Team Terminal, only the person who last typed is offered it', async ({ admin, enrol, visit }) => {
  const terminal = await admin.teamTerminal();
  const [ada, bo] = [await visit(admin, terminal), await visit(await enrol('Bo'), terminal)];
  await ada.run('true');
  await bo.pane.shows('true');
  await bo.run(`${offer('echo for-bo')}; echo done-$((1+1))`);
  await expect(bo.pane.banners).toContainText('for-bo');
  await ada.pane.shows('done-2');
  await expect(copyButton(ada)).toBeHidden();
});

test.describe(() => {
  test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

  test('an offer that was made while the link was down comes with the output', async ({ desktop, link, server }) => {
    await desktop.run(`mkfifo go; echo ready-$((1+1)); read <go; ${offer('echo meanwhile')}; touch offered`);
    await desktop.pane.shows('ready-2');
    link.silence();
    writeFileSync(join(server.workspace, 'go'), '\n');
    await expect.poll(() => existsSync(join(server.workspace, 'offered'))).toBe(true);
    link.cut();
    link.restore();
    await expect(desktop.pane.banners).toContainText('meanwhile');
  });
});

test('dropped text is pasted, and not run', async ({ desktop, page }) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.setData('text/plain', 'echo $((6*7))\necho two');
    return data;
  });
  await desktop.pane.host.dispatchEvent('drop', { dataTransfer });
  await desktop.pane.shows(/❯ echo \$\(\(6\*7\)\)\necho two$/);
  await expect(desktop.pane.input).toBeFocused();
  await page.keyboard.press('Enter');
  await desktop.pane.shows('42\ntwo');
});
