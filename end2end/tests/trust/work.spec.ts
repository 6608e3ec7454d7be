// A paste, a job, a scrollback or a layout is not lost without a word.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Desktop } from '../../support/desktop.ts';
import { boxOf } from '../browser/pointer.ts';
import { processRuns, run } from '../server/shell.ts';
import { expect, roundTrip, test, VIM } from './terminal.ts';

function paste({ pane }: Desktop, text: string): Promise<void> {
  return pane.input.evaluate((target, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    target.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, cancelable: true, clipboardData }));
  }, text);
}

test.describe('a 10,000-character paste', () => {
  test('at `head -n 1` is refused whole with the reason, and the longest line that fits arrives', async ({ desktop, server }) => {
    await desktop.run('echo reading-$((6 * 7)); head -n 1 >line');
    await desktop.pane.shows('reading-42');
    await paste(desktop, 'x'.repeat(10_000));
    await expect(desktop.pane.banners).toContainText(/at most 4095 bytes.*nothing was sent/);
    await paste(desktop, 'y'.repeat(4095));
    await desktop.run('');
    await desktop.pane.prompt();
    expect(readFileSync(join(server.workspace, 'line'), 'utf8')).toBe(`${'y'.repeat(4095)}\n`);
  });

  test("arrives whole in short lines, and at the shell's own prompt", async ({ shell, server }) => {
    const lines = `${'x'.repeat(99)}\n`.repeat(100);
    shell.type('echo reading-$((6 * 7)); head -n 100 >lines; echo read-$((6 * 7))\r');
    await shell.waitForText('reading-42');
    shell.type(lines.replaceAll('\n', '\r'));
    await shell.waitForText(/read-42[^]*❯$/);
    expect(readFileSync(join(server.workspace, 'lines'), 'utf8')).toBe(lines);

    shell.type(`\x1b[200~printf ${'y'.repeat(10_000)} | wc -c\x1b[201~\r`);
    await shell.waitForText(/^10000$/m);
    expect(shell.messagesOf('error')).toEqual([]);
  });
});

test.describe('closing', () => {
  test('a pane asks about a suspended Vim, which Cancel keeps', async ({ admin, desktop, page }) => {
    await desktop.run(VIM);
    await desktop.pane.shows(/^~$/m);
    await page.keyboard.type('iunsaved');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+z');
    await desktop.pane.prompt();
    await desktop.pane.choose('Close pane');
    const question = desktop.dialog('Close Terminal 1?');
    await expect(question).toContainText('vim (suspended)');
    await question.getByRole('button', { name: 'Cancel' }).click();
    await desktop.run('fg');
    await desktop.pane.shows(/^unsaved\n~$/m);

    // With nothing left to lose, it does not ask.
    await page.keyboard.type(':q!\n');
    await desktop.pane.prompt();
    await desktop.pane.choose('Close pane');
    await expect.poll(() => admin.terminals()).toEqual([]);
  });

  test('a tab asks about a background job in a pane that is not the active one', async ({ admin, desktop, page }) => {
    await desktop.run('sleep 600 & echo job-$!');
    await desktop.pane.shows(/job-\d+/);
    const [, pid] = /job-(\d+)/.exec(await desktop.pane.text())!;
    await desktop.add('Split beside', 'Terminal 2');
    await desktop.button('Close tab Terminal 1').click();
    const question = desktop.dialog('Close 2 terminals?');
    await expect(question.locator('pre')).toHaveText('sleep (in the background)');
    await page.keyboard.press('Escape');
    await roundTrip(desktop);
    expect(processRuns(pid)).toBe(true);

    await desktop.button('Close tab Terminal 1').click();
    await question.getByRole('button', { name: 'Close' }).click();
    await expect.poll(() => admin.terminals()).toEqual([]);
    await expect.poll(() => processRuns(pid)).toBe(false);
  });
});

test('Clear asks before it erases a Team Terminal for everyone', async ({ admin, enrol, visit }) => {
  const terminal = await admin.teamTerminal(undefined, 'Pairing');
  const worker = await admin.join(terminal);
  await run(worker, "seq -f 'kept %g' 100");
  const desktop = await visit(await enrol('Bo'), terminal);
  const question = desktop.dialog('Clear Pairing?');
  await desktop.pane.button('Clear').click();
  await expect(question).toContainText('for everyone in it');
  // Enter, as from someone who is typing and has not looked up, declines.
  await desktop.page.keyboard.press('Enter');
  await expect(question).toBeHidden();
  await roundTrip(desktop);
  await worker.waitForText(/^kept 1$[^]*^trip-\d+$/m);

  await desktop.pane.button('Clear').click();
  await question.getByRole('button', { name: 'Clear' }).click();
  await expect.poll(() => worker.text()).not.toContain('kept');
  await expect.poll(() => desktop.pane.text()).not.toContain('kept');
});

test('a second browser tab does not overwrite the splits that the first one saved', async ({ desktop, context, page, server }) => {
  const other = new Desktop(await context.newPage());
  await other.open(server.origin);
  await desktop.add('Split beside', 'Terminal 2');
  await desktop.add('Split below', 'Terminal 3');
  const boxes = (of: Desktop) => Promise.all([1, 2, 3].map((number) => boxOf(of.paneNamed(`Terminal ${number}`).root)));
  const before = await boxes(desktop);

  // The other has the new shells as tabs of its own, and goes on to save changes.
  await other.tab('Terminal 3').click();
  await other.pane.prompt();
  await other.add('New', 'Terminal 4');
  await other.add('Split below', 'Terminal 5');
  await expect(desktop.tab('Terminal 5')).toBeVisible();

  for (const each of [desktop, other]) {
    await each.page.reload();
    await expect(each.tabTitles).toHaveText(['Terminal 1', 'Terminal 4']);
  }
  await expect(desktop.paneNamed('Terminal 3').input).toBeFocused();
  await expect(other.paneNamed('Terminal 5').input).toBeFocused();
  await expect(other.paneNamed('Terminal 4').root).toBeVisible();
  await expect.poll(() => boxes(desktop)).toEqual(before);
  await expect(page.getByRole('separator')).toHaveCount(2);
});
