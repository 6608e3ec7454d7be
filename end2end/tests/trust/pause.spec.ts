// A pause ends only when a person ends it, knowing what that shares.
import { readdirSync } from 'node:fs';
import { Agent, pause, snapshots } from '../../support/agent.ts';
import type { Person } from '../../support/api.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Connection } from '../../support/connection.ts';
import type { Desktop } from '../../support/desktop.ts';
import { Viewer } from '../../support/socket.ts';
import type { TerminalInfo } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';
import { expect, firstTerminalId, INNER_PROMPT, pauseInPage, test } from './terminal.ts';

const modes = async (person: Person) => (await person.terminals()).map(({ agent_mode }) => agent_mode);

test.describe('resuming', () => {
  test('over tmux warns first, and Cancel keeps its repaint from the agent', async ({ admin, agent, desktop, page, tmux }) => {
    const id = await firstTerminalId(admin);
    await desktop.run(tmux);
    await desktop.pane.shows(INNER_PROMPT);
    await pauseInPage(desktop);
    await desktop.run('echo xyzzy-$((6 * 7))');
    await desktop.pane.shows('xyzzy-42');

    const question = desktop.dialog('Resume over a full-screen program?');
    await desktop.button('Resume Alshival').click();
    await expect(question).toContainText('even from during the pause');
    await question.getByRole('button', { name: 'Cancel' }).click();
    await expect(desktop.pane.input).toBeFocused();
    const before = await desktop.pane.grid();
    await page.setViewportSize({ width: 1100, height: 700 });
    await expect.poll(async () => (await admin.terminal(id))?.cols).toBeLessThan(before.cols);
    await desktop.run('clear');
    await expect.poll(() => desktop.pane.text()).not.toContain('xyzzy');
    expect(await modes(admin)).toEqual(['status_only']);

    await desktop.button('Resume Alshival').click();
    await question.getByRole('button', { name: 'Resume' }).click();
    await expect(desktop.button('Pause Alshival')).toBeVisible();
    await desktop.run('echo shared-$((6 * 7))');
    await agent.screenShowing(id, /shared-42/);
    await agent.read(id, 0);
    expect(agent.heard + JSON.stringify(await snapshots(admin))).not.toContain('xyzzy');
  });

  test('over a half-typed line warns first, and at an empty prompt does not', async ({ admin, agent, desktop, page }) => {
    await pauseInPage(desktop);
    await page.keyboard.type('export KEY=xyzzy');
    await desktop.pane.shows('KEY=xyzzy');
    await desktop.button('Resume Alshival').click();
    await desktop.dialog('Resume in the middle of a line?').getByRole('button', { name: 'Cancel' }).click();
    await expect(desktop.pane.input).toBeFocused();
    expect(await modes(admin)).toEqual(['status_only']);

    await page.keyboard.press('Control+u');
    await desktop.pane.prompt();
    await desktop.button('Resume Alshival').click();
    await expect(desktop.button('Pause Alshival')).toBeVisible();
    await desktop.run('echo shared-$((6 * 7))');
    await agent.screenShowing(await firstTerminalId(admin), /shared-42/);
    expect(agent.heard).not.toContain('xyzzy');
  });
});

test.describe("a tab's pause and name", () => {
  test.use({ expectedErrors: NETWORK_ERRORS });

  test.beforeEach(async ({ desktop, page }) => {
    await desktop.add('New', 'Terminal 2');
    await desktop.pane.choose('Rename');
    await page.getByRole('textbox', { name: 'Name' }).fill('Secrets');
    await page.keyboard.press('Enter');
    await expect(desktop.tab('Secrets')).toBeVisible();
    // The page shows a pause before the store has it. The reply comes after.
    await Promise.all([page.waitForResponse('**/terminals/set_agent_mode'), pauseInPage(desktop)]);
  });

  async function expectKept(desktop: Desktop, person: Person, agent: Agent): Promise<void> {
    await expect(desktop.tabTitles).toHaveText(['Terminal 1', 'Secrets']);
    await desktop.paneNamed('Secrets').prompt();
    await expect(desktop.button('Resume Alshival')).toBeVisible();
    await desktop.run('echo xyzzy-$((6 * 7))');
    await desktop.pane.shows('xyzzy-42');
    const terminals = await person.terminals();
    expect(terminals.map(({ title, agent_mode }) => `${title}: ${agent_mode}`).sort()).toEqual(['Secrets: status_only', 'Terminal 1: shared']);
    for (const { id } of terminals) await Promise.all([agent.read(id, 0), agent.screen(id)]);
    expect(agent.heard + JSON.stringify(await snapshots(person))).not.toContain('xyzzy');
  }

  test('outlast two restarts with the page open', async ({ admin, agent, desktop, server }) => {
    for (const [signal, banner] of [['SIGTERM', 'The server restarted'], ['SIGKILL', 'nothing was rerun']] as const) {
      // As at a reboot. The server's own death would keep the shells.
      if (signal === 'SIGKILL') server.pids.forEach((pid) => process.kill(pid, signal));
      await server.restart(signal);
      await expect.poll(() => admin.terminals()).toHaveLength(2);
      await expect(desktop.pane.banners).toContainText(banner);
      await expectKept(desktop, admin, agent);
    }
  });

  for (const [what, signals] of [
    ['a restart', ['SIGTERM']],
    ['kill -9 and a second restart', ['SIGKILL', 'SIGTERM']],
  ] as const) {
    test(`outlast ${what} with the page closed`, async ({ admin, agent, desktop, page, server }) => {
      await page.goto('about:blank');
      for (const signal of signals) await server.restart(signal);
      await desktop.open(server.origin);
      await expectKept(desktop, admin, agent);
    });
  }

  test('pass to the shell that New shell starts', async ({ admin, agent, desktop }) => {
    await desktop.run('exit');
    await desktop.pane.button('New shell').click();
    await expect(desktop.pane.banners).toBeEmpty();
    await expect.poll(async () => (await admin.terminals()).map(({ status }) => status)).toEqual(['running', 'running']);
    await expectKept(desktop, admin, agent);
  });
});

test('a stand-in takes the latest name and pause of its tab, and only for its owner', async ({ admin, enrol, server }) => {
  const standIn = (person: Person, replaces: string) => person.call<TerminalInfo>('terminals/create', { scope: 'personal', replaces });
  const [bob, first] = [await enrol('Bob'), await admin.createTerminal({ title: 'Before' })];
  await server.restart();
  const second = await standIn(admin, first.id);
  expect(second).toMatchObject({ title: 'Before', agent_mode: 'shared' });
  await admin.call('terminals/rename', { terminal_id: second.id, title: 'After' });
  await pause(admin, second.id);

  // A browser that was closed all along still names the first terminal.
  await server.restart('SIGKILL');
  expect(await standIn(bob, first.id)).toMatchObject({ title: 'Terminal 1', agent_mode: 'shared' });
  const third = await standIn(admin, first.id);
  expect(third).toMatchObject({ title: 'After', agent_mode: 'status_only' });
  expect((await standIn(admin, second.id)).id).toBe(third.id);
});

test.describe('a launch whose token is revoked', () => {
  /** Asks for a launch, with the test as the desktop. `answered` is the call, which the revocation may fail. */
  async function ask(person: Person, agent: Agent): Promise<{ launch_id: string; answered: Promise<unknown> }> {
    const desktop = await Connection.events(person);
    await desktop.waitForMessage('launches');
    const answered = agent.callRaw('open_terminal', { request_id: 'late', command: 'touch ran' });
    const { launch_ids } = await desktop.waitForMessage('launches', (message) => (message.launch_ids as string[]).length);
    return { launch_id: (launch_ids as string[])[0], answered };
  }

  test('before a desktop claims it cannot be claimed', async ({ admin, agent, server }) => {
    const { launch_id, answered } = await ask(admin, agent);
    await admin.call('tokens/revoke', { token_id: agent.tokenId });
    const refusal = await admin.callRaw('launches/claim', { launch_id });
    expectError(refusal, 409);
    expect(refusal.text).toContain('lost its access');
    await answered;
    expect(await admin.terminals()).toEqual([]);
    expect(readdirSync(server.workspace)).toEqual([]);
  });

  test('after the claim never starts', async ({ admin, agent, server }) => {
    const { launch_id, answered } = await ask(admin, agent);
    const { id } = await admin.call<TerminalInfo>('launches/claim', { launch_id });
    await admin.call('tokens/revoke', { token_id: agent.tokenId });
    (await Viewer.upgrade(admin, id)).hello();
    await answered;
    expect(await (await Agent.of(admin)).outcome('late')).toMatchObject({ state: 'failed', message: expect.stringContaining('lost its access') });
    await expect.poll(() => admin.terminals()).toEqual([]);
    expect(readdirSync(server.workspace)).toEqual([]);
  });
});
