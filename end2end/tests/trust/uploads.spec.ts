// An upload's path is typed only where it was asked for, and no upload is lost in silence.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import type { Server } from '../../support/server.ts';
import { Gate } from '../browser/gate.ts';
import { expect, INNER_PROMPT, test, VIM } from './terminal.ts';

/** Drops files, each a name with its text or its size. */
function drop({ pane }: Desktop, files: Record<string, string | number>): Promise<void> {
  return pane.input.evaluate((target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of Object.entries(files)) {
      dataTransfer.items.add(new File([typeof content === 'number' ? new Uint8Array(content) : content], name));
    }
    target.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }));
  }, files);
}

/** Drops `notes.txt`, and holds it on its way until the function that this gives is called. */
async function dropSlowly(desktop: Desktop): Promise<() => void> {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await desktop.page.route('**/api/v1/upload?*', (route) => released.then(() => route.continue()));
  await Promise.all([desktop.page.waitForResponse('**/terminals/inspect'), drop(desktop, { 'notes.txt': 'the notes' })]);
  await expect(desktop.pane.banners).toContainText('Uploading notes.txt');
  return release;
}

const folder = (server: Server) => join(server.workspace, 'uploads');
const uploaded = (server: Server) => (existsSync(folder(server)) ? readdirSync(folder(server)) : []);
/** More than the socket buffers on its way can hold. */
const BIG_BYTES = 16_000_000;
const OFFER = /Uploaded \S+\/uploads\/notes\.txt/;

test.describe('a slow upload', () => {
  test('offers its path over Vim, and types it when asked', async ({ desktop, page, server }) => {
    const finish = await dropSlowly(desktop);
    await desktop.run(`${VIM} draft`);
    await desktop.pane.shows(/^~$/m);
    await page.keyboard.type('imine');
    finish();
    await expect(desktop.pane.banners).toContainText(OFFER);
    await page.keyboard.press('Escape');
    await page.keyboard.type(':wq\n');
    await desktop.pane.prompt();
    expect(readFileSync(join(server.workspace, 'draft'), 'utf8')).toBe('mine\n');

    await page.keyboard.type('cat ');
    await desktop.pane.button('Type path').click();
    await expect(desktop.pane.banners).toBeEmpty();
    await desktop.run('');
    await desktop.pane.shows('the notes');
  });

  test('offers its path over a password prompt that came with no key pressed', async ({ desktop, page, context, server }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    const gate = new Gate(server);
    await desktop.run(`bash -c '${gate.command}; read -sp "Password: " w; echo "got <$w>"'`);
    await expect(desktop.tab('bash')).toBeVisible();
    const finish = await dropSlowly(desktop);
    await gate.open();
    await desktop.pane.shows(/^Password:$/m);
    finish();
    await expect(desktop.pane.banners).toContainText(OFFER);
    await desktop.pane.button('Copy path').click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(join(folder(server), 'notes.txt'));
    await desktop.run('hunter2');
    await desktop.pane.shows('got <hunter2>');
  });

  test('offers its path over Vim inside tmux', async ({ desktop, tmux }) => {
    await desktop.run(tmux);
    await desktop.pane.shows(INNER_PROMPT);
    const finish = await dropSlowly(desktop);
    await desktop.run(VIM);
    await desktop.pane.shows(/^~$/m);
    finish();
    await expect(desktop.pane.banners).toContainText(OFFER);
    expect(await desktop.pane.text()).not.toContain('notes.txt');
  });

  test('types its path into the line that it was dropped on', async ({ desktop, page }) => {
    const finish = await dropSlowly(desktop);
    await page.keyboard.type('cat ');
    finish();
    await desktop.pane.shows('/notes.txt');
    await expect(desktop.pane.banners).toBeEmpty();
    await desktop.run('');
    await desktop.pane.shows('the notes');
  });

  test('outlives the window, and its path is offered when that opens again', async ({ desktop, page, server }) => {
    const finish = await dropSlowly(desktop);
    await desktop.button('Close window').click();
    await expect(desktop.window).toBeHidden();
    finish();
    await expect(desktop.toasts).toContainText(OFFER);
    expect(readFileSync(join(folder(server), 'notes.txt'), 'utf8')).toBe('the notes');
    await page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'Terminal' }).click();
    await expect(desktop.pane.banners).toContainText(OFFER);
  });

  test('makes leaving the page ask first', async ({ desktop, page, server }) => {
    // A browser asks only on a page that has been used.
    await desktop.pane.host.click();
    const finish = await dropSlowly(desktop);
    const [question] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
    expect(question.type()).toBe('beforeunload');
    await question.dismiss();
    finish();
    await expect.poll(() => uploaded(server)).toEqual(['notes.txt']);
  });
});

test.describe('on a bad link', () => {
  test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

  test('each of four failures is shown, beside a file that arrives', async ({ desktop, server }) => {
    await drop(desktop, { 'one\n': '', 'two.bin': 100 * 2 ** 20 + 1, 'good.txt': '', [`three${'e'.repeat(300)}`]: '', 'four\x1b': '' });
    const failures = desktop.pane.banners.getByText('was not uploaded');
    await expect(failures).toHaveText([/^one/, /^two.bin.*100 MiB/, /^three/, /^four/]);
    await desktop.pane.shows('/good.txt');
    expect(uploaded(server)).toEqual(['good.txt']);
    await desktop.pane.button('Dismiss').click();
    await expect(desktop.pane.banners).toBeEmpty();
  });

  test('a failure with the window closed is reported', async ({ desktop, link, server }) => {
    link.shape({ bytesPerSecond: 250_000 });
    await drop(desktop, { 'big.bin': BIG_BYTES });
    await expect.poll(() => uploaded(server)).toHaveLength(1);
    await desktop.button('Close window').click();
    link.refuse();
    link.cut();
    await expect(desktop.toasts).toContainText('big.bin was not uploaded');
  });

  test('Cancel stops a file and those behind it, and leaves nothing', async ({ desktop, page, link, server }) => {
    link.shape({ bytesPerSecond: 250_000 });
    await drop(desktop, { 'big.bin': BIG_BYTES, 'next.txt': '' });
    await expect(desktop.pane.banners).toContainText('Uploading big.bin, and 1 more');
    await expect.poll(() => uploaded(server)).toHaveLength(1);
    await Promise.all([page.waitForEvent('requestfailed', (request) => request.url().endsWith('big.bin')), desktop.pane.button('Cancel').click()]);
    await expect(desktop.pane.banners).toBeEmpty();

    link.shape({});
    await drop(desktop, { 'after.txt': '' });
    await desktop.pane.shows('/after.txt');
    expect(await desktop.pane.text()).not.toMatch(/big\.bin|next\.txt/);
    await expect.poll(() => uploaded(server)).toEqual(['after.txt']);
  });
});
