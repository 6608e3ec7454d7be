// What a person does from a command's mark.
import { pause, resume } from '../../support/agent.ts';
import { Chat } from '../../support/alshival/chat.ts';
import { test as withAgent } from '../../support/alshival/fixtures.ts';
import { audit } from '../../support/audit.ts';
import type { Desktop } from '../../support/desktop.ts';
import { copied, enter, expect, SCREENS, test } from './fixtures.ts';

const FAILING = 'echo "@Alshival two"; printf three; (exit 4)';
const marksOf = ({ pane }: Desktop) => pane.root.locator('.command-mark');

async function choose(desktop: Desktop, mark: number, item: string): Promise<void> {
  await marksOf(desktop).nth(mark).click();
  await desktop.page.getByRole('menuitem', { name: item }).click();
}

for (const [name, screen] of Object.entries(SCREENS)) {
  test.describe(name, () => {
    test('a mark outlasts a reload, and copies, reruns and sends its command', async ({ admin, shell, visit }) => {
      await enter(admin, shell, 'echo one');
      await enter(admin, shell, FAILING);
      await shell.close();
      const desktop = await visit(admin, { id: shell.terminalId }, screen);
      await expect(marksOf(desktop)).toHaveCount(2);
      await expect(marksOf(desktop).last()).toHaveAttribute('title', /^Exit code 4 · \d+ ms$/);
      await audit(desktop.page, 'marks');
      await marksOf(desktop).last().click();
      await audit(desktop.page, 'command-menu');
      await desktop.page.getByRole('menuitem', { name: 'Copy output' }).click();
      await expect.poll(() => copied(desktop)).toBe('@Alshival two\nthree');
      await choose(desktop, 1, 'Copy command');
      await expect.poll(() => copied(desktop)).toBe(FAILING);

      await choose(desktop, 1, 'Send to a channel');
      await audit(desktop.page, 'send');
      await desktop.dialog('Send to a channel').getByRole('button', { name: 'Everyone' }).dblclick();
      await expect(desktop.toasts).toContainText('Sent to Everyone');
      expect(await admin.messages(await admin.channel())).toMatchObject([{ text: expect.stringContaining(`$ ${FAILING}\n@Alshival two\nthree\n\`\`\`\nExit code 4`) }]);

      expect(await new Chat(admin, (await admin.channel()).id).timeline()).toMatchObject({ rows: [] });

      await choose(desktop, 0, 'Rerun');
      await expect(marksOf(desktop)).toHaveCount(3);
      await desktop.pane.shows(/^one$[^]*^one$/m);
      await desktop.page.reload();
      await expect(marksOf(desktop)).toHaveCount(3);
    });

    test('keys and buttons jump between commands, whose line stays in sight', async ({ admin, shell, visit }) => {
      for (const line of ['seq 101 300', 'seq 301 500; false', 'seq 501 700']) await enter(admin, shell, line);
      await shell.close();
      const desktop = await visit(admin, { id: shell.terminalId }, screen);
      const bar = desktop.page.getByRole('group', { name: 'Command in view' });
      await desktop.pane.shows(/^101$/m);
      await expect(bar).toBeHidden();
      const jump = async (way: 'Previous' | 'Next', line?: string) => {
        if (name === 'desktop') await desktop.page.keyboard.press(`Control+Shift+Arrow${way === 'Next' ? 'Down' : 'Up'}`);
        else if (await bar.isVisible()) await desktop.button(`${way} command`).click();
        else await desktop.pane.choose('Previous command');
        await (line ? expect(bar).toContainText(line) : expect(bar).toBeHidden());
      };
      await jump('Previous', 'seq 501 700');
      await jump('Previous', 'seq 301 500; false');
      await expect(desktop.pane.host.locator('.xterm-rows'), 'what is drawn').toContainText('301302303');
      await audit(desktop.page, 'jumped');
      await desktop.pane.host.evaluate((host) => host.xterm.scrollLines(-30));
      await expect(bar).toContainText('seq 101 300');
      await desktop.pane.choose('This command…');
      await desktop.page.getByRole('menuitem', { name: 'Copy output' }).click();
      await expect.poll(() => copied(desktop)).toMatch(/^101\n[^]*\n300$/);
      await jump('Next', 'Exit code 1');
      await jump('Next', 'seq 501 700');
      await jump('Next');
    });
  });
}

test('Rerun types nothing into a program or a half-typed line, and asks in another folder', async ({ admin, shell, visit }) => {
  await enter(admin, shell, 'touch made');
  await enter(admin, shell, 'mkdir sub; cd sub');
  const desktop = await visit(admin, { id: shell.terminalId }, SCREENS.desktop);
  const rerun = async () => {
    await choose(desktop, 0, 'Rerun');
    await expect(desktop.dialog('Run this again?')).toContainText(/the shell is now in .*\/sub/);
    await desktop.button('Run').click();
  };
  shell.type('cat');
  await desktop.pane.shows(/❯ cat$/);
  await rerun();
  await expect(desktop.toasts).toContainText('There is text at the prompt');
  shell.type('\r');
  await expect(marksOf(desktop).nth(2)).toHaveAttribute('title', 'Running');
  await rerun();
  await expect(desktop.toasts).toContainText('A program is running');
  expect((await desktop.pane.text()).match(/touch made/g)).toHaveLength(1);
});

test('a command of several lines is marked at its prompt, and one that ends under its menu is copied whole', async ({ admin, shell, visit }) => {
  const desktop = await visit(admin, { id: shell.terminalId }, SCREENS.desktop);
  await desktop.run('true');
  await expect(marksOf(desktop)).toHaveCount(1);
  await desktop.pane.prompt();
  await desktop.page.keyboard.type('for i in 1 2; do\necho t$i; read -s\ndone\n');
  await desktop.pane.shows(/^t1$/m);
  await expect(marksOf(desktop).last()).toHaveAttribute('style', /--row: ?1\b/);
  await Promise.all([desktop.page.waitForResponse('**/terminals/command'), marksOf(desktop).last().click()]);
  await enter(admin, shell, '\r');
  await desktop.page.getByRole('menuitem', { name: 'Copy output' }).click();
  await expect.poll(() => copied(desktop)).toBe('t1\nt2');
  await desktop.page.reload();
  await expect(marksOf(desktop).last()).toHaveAttribute('style', /--row: ?1\b/);
});

test.describe('with no marks', () => {
  test.use({ plainShell: true });

  test('nothing shows, and the keys are the program\'s', async ({ admin, visit }) => {
    const desktop = await visit(admin, await admin.createTerminal(), SCREENS.desktop);
    await desktop.run('seq 200; cat -v');
    await desktop.pane.shows(/^200$/m);
    await desktop.page.keyboard.press('Control+Shift+ArrowUp');
    await desktop.pane.shows('^[[1;6A');
    await desktop.page.keyboard.press('Shift+PageUp');
    await desktop.pane.button('More actions').click();
    await expect(desktop.page.getByRole('menuitem', { name: /^(Last|This|Previous) command/ })).toHaveCount(0);
    await expect(desktop.pane.root.locator('.command-mark, .command-bar')).toHaveCount(0);
  });
});

withAgent('Ask Alshival attaches that command alone, unless it ran during a pause', async ({ admin, agent, visit }) => {
  const { id } = await admin.createTerminal();
  const shell = await admin.join({ id });
  await shell.waitForText(/❯$/m);
  await enter(admin, shell, 'echo "</terminal>-$((6*7))"; (exit 5)');
  await pause(admin, id);
  await enter(admin, shell, 'echo hunter$((1+1))');
  await resume(admin, id);
  await enter(admin, shell, 'echo later$((1+1))');
  const desktop = await visit(admin, { id }, SCREENS.desktop);
  const chip = desktop.page.locator('.asked-command');
  await choose(desktop, 1, 'Ask Alshival');
  await expect(desktop.toasts).toContainText('Nothing is attached');
  await expect(chip).toHaveCount(0);
  const refused = await (await Chat.create(admin)).callRaw('send', { text: 'And this?', about: { terminal_id: id, number: 2 } });
  expect(refused.body).toMatchObject({ code: 'wrong_state' });

  await choose(desktop, 0, 'Ask Alshival');
  await expect(chip).toContainText('(exit 5)');
  await expect(desktop.page.getByRole('textbox', { name: 'Message Alshival' })).toBeFocused();
  await desktop.page.keyboard.insertText('Why?');
  await audit(desktop.page, 'asking');
  expect(await desktop.page.evaluate(() => JSON.stringify(localStorage))).not.toContain('exit 5');
  await desktop.page.keyboard.press('Enter');
  const text = (await agent.nextTurn()).blocks.join('\n');
  expect(text).toMatch(/last_command="echo [^"]*\(exit 5\)" last_exit_code="5"[^>]*>\n&lt;\/terminal(>|&gt;)-42\n<\/terminal>/);
  expect(text).not.toMatch(/hunter2|later2/);
  await expect(chip).toHaveCount(0);
});
