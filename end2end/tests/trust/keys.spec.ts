// A key goes to the terminal that the person chose, at once, or nowhere.
import { readdirSync } from 'node:fs';
import type { Agent } from '../../support/agent.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { Puppet } from '../server/puppet.ts';
import { run } from '../server/shell.ts';
import { expect, firstTerminalId, roundTrip, test } from './terminal.ts';

const INPUT_AGE_MS = 10_000;

/** The server's own clock dates input, so only real time can age it. */
function ageInput(): Promise<unknown> {
  const sentAt = performance.now();
  return until('the input to be too old', () => performance.now() - sentAt > INPUT_AGE_MS + 200);
}

test.describe("an agent's launch", () => {
  async function launch(agent: Agent): Promise<string> {
    await agent.open('launch', { title: 'Launched' });
    const { state, terminal_id } = await agent.outcome('launch');
    expect(state).toBe('started');
    await agent.screenShowing(terminal_id!, /❯/);
    return terminal_id!;
  }

  test('takes no key of a password', async ({ agent, desktop, page }) => {
    await desktop.run(`bash -c 'read -sp "Password: " w; echo "got <$w>"'`);
    await desktop.pane.shows(/^Password:$/m);
    await page.keyboard.type('hunter');
    const id = await launch(agent);
    await page.keyboard.type('xyzzy\n');
    await desktop.paneNamed('Terminal 1').shows('got <hunterxyzzy>');
    await expect(desktop.toasts).toContainText('Alshival opened Launched in another tab');

    await desktop.tab('Launched').click();
    await roundTrip(desktop);
    expect((await agent.read(id, 0)).output).toMatch(/^(?![^]*xyzzy)[^]*trip-/);
  });

  // Another device types these, so that the page has seen no recent key to go by.
  for (const [what, keys, shown] of [
    ['a password prompt', 'read -s "w?Password: "; echo "got <$w>"\r', /^Password:$/m],
    ['a half-typed line', 'printf "got <%s>\\n" ', /got <%s>/],
  ] as const) {
    test(`leaves the keyboard at ${what} where the person has stopped to think`, async ({ admin, agent, desktop, page }) => {
      (await admin.join({ id: await firstTerminalId(admin) })).type(keys);
      await desktop.pane.shows(shown);
      await launch(agent);
      await page.keyboard.type('xyzzy\n');
      await desktop.paneNamed('Terminal 1').shows('got <xyzzy>');
    });
  }

  test('leaves the keyboard in a dialog', async ({ agent, desktop, page }) => {
    await desktop.pane.choose('Rename');
    await expect(page.getByRole('textbox', { name: 'Name' })).toBeFocused();
    await page.keyboard.type('bui');
    await launch(agent);
    await page.keyboard.type('ld\n');
    await expect(desktop.tabTitles).toHaveText(['build', 'Launched']);
    await expect(desktop.paneNamed('build').input).toBeFocused();
  });
});

test.describe('on a bad link', () => {
  test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

  test('keys for a new tab that stalls go nowhere, and the page says so', async ({ desktop, page, link, server }) => {
    link.silence();
    await page.keyboard.press('Control+Shift+A');
    await expect(desktop.connection).toHaveText('Connecting');
    await page.keyboard.type('touch early\n');
    await expect(desktop.toasts).toContainText('What you typed for the new terminal was not sent');
    await page.keyboard.type('touch later\n');
    link.restore();

    await desktop.paneNamed('Terminal 2').prompt();
    for (const title of ['Terminal 2', 'Terminal 1']) {
      await desktop.tab(title).click();
      await expect(desktop.paneNamed(title).input).toBeFocused();
      await roundTrip(desktop);
      expect(await desktop.pane.text()).not.toContain('touch');
    }
    expect(readdirSync(server.workspace)).toEqual([]);
  });

  test('keys for a new tab that is only slow reach it whole', async ({ desktop, page, link }) => {
    link.shape({ roundTripMs: 150 });
    await page.keyboard.press('Control+Shift+A');
    await page.keyboard.type('echo ahead-$((6 * 7))\n');
    await desktop.paneNamed('Terminal 2').shows(/ahead-42$/m);
    expect(await desktop.paneNamed('Terminal 1').text()).not.toContain('ahead');
  });

  test('a new tab that comes late does not take the keyboard from a terminal chosen since', async ({ desktop, page, link }) => {
    link.silence();
    await page.keyboard.press('Control+Shift+A');
    await expect(desktop.connection).toHaveText('Connecting');
    await desktop.pane.host.click();
    await page.keyboard.type('echo old-');
    link.restore();
    await expect(desktop.tab('Terminal 2')).toBeVisible();
    await page.keyboard.type('$((6 * 7))\n');
    await desktop.paneNamed('Terminal 1').shows(/^old-42$/m);
  });

  test('a command that a stalled connection held for over 10 s never runs', async ({ desktop, page, link, server }) => {
    await expect(desktop.pane.input).toBeFocused();
    link.silence();
    await page.keyboard.type('touch late\n');
    await ageInput();
    await expect(desktop.connection).toHaveText('Reconnecting');
    await page.keyboard.type('touch unsent\n');
    await expect(desktop.pane.banners).toContainText('may not have arrived');
    await expect(desktop.pane.banners).not.toContainText('was not sent');

    link.restore();
    await expect(desktop.connection).toHaveText('Connected');
    await roundTrip(desktop);
    expect(await desktop.pane.text()).not.toContain('touch');
    expect(readdirSync(server.workspace)).toEqual([]);
  });
});

test('the socket drops and reports late input for a client that asks, and for no other', async ({ admin, link }) => {
  const puppet = await Puppet.start(admin);
  const asking = async (via?: typeof link) => {
    const viewer = await Viewer.upgrade(admin, puppet.terminalId, { via });
    viewer.send({ type: 'hello', cols: 80, rows: 24, drop_late_input: true });
    await viewer.waitForText('puppet ready');
    await viewer.ping();
    return viewer;
  };
  const [stalled, idle, plain] = [await asking(link), await asking(), await admin.join({ id: puppet.terminalId }, { via: link })];
  link.silence();
  stalled.type('too late');
  stalled.send({ type: 'clear' });
  plain.type('as ever');
  await ageInput();
  link.restore();

  await Promise.all([stalled.ping(), plain.ping()]);
  expect(stalled.messagesOf('error')).toMatchObject(Array(2).fill({ code: 'too_late', message: expect.stringContaining('dropped') }));
  // Neither a long silence nor a stall that is over makes fresh input late.
  expect(await puppet.takeInput(idle)).toBe('as ever');
  expect(await puppet.takeInput(stalled)).toBe('');
  expect([...idle.messagesOf('error'), ...plain.messagesOf('error')]).toEqual([]);
  expect(await admin.call('terminals/text', { terminal_id: puppet.terminalId })).toEqual({ text: 'puppet ready\n' });
});

test.describe('in a Team Terminal', () => {
  test.use({ expectedErrors: NETWORK_ERRORS });

  test('typing that a restart interrupts does not run in a private terminal', async ({ admin, desktop, page, server }) => {
    const { id } = await admin.teamTerminal(undefined, 'Pairing');
    await desktop.open(`${server.origin}/t/${id}`);
    await expect(desktop.paneNamed('Pairing').input).toBeFocused();
    await server.restart();
    await expect(desktop.toasts).toContainText('The server restarted, which ended its Team Terminals');
    await expect(desktop.pane.banners).toContainText('The server restarted');
    await desktop.paneNamed('Terminal 1').prompt();
    await page.keyboard.type('touch stray\n');
    await expect(desktop.toasts).toContainText('What you typed went nowhere');

    await desktop.pane.host.click();
    await expect(desktop.toasts).not.toContainText('went nowhere');
    await roundTrip(desktop);
    expect(await desktop.pane.text()).not.toContain('stray');
    expect(readdirSync(server.workspace)).toEqual([]);
  });

  test('typing that removal from the channel interrupts does not either', async ({ admin, enrol, desktop, page, server }) => {
    const bo = await enrol('Bo');
    const channel = await bo.restrictedChannel('Inner', [admin]);
    const { id } = await bo.teamTerminal(channel, 'Pairing');
    await desktop.open(`${server.origin}/t/${id}`);
    await expect(desktop.paneNamed('Pairing').input).toBeFocused();
    await bo.call('channels/remove_member', { channel_id: channel.id, user_id: admin.id });
    await expect(desktop.tabTitles).toHaveText(['Terminal 1']);
    await desktop.pane.prompt();
    await page.keyboard.type('touch stray\n');
    await expect(desktop.toasts).toContainText('What you typed went nowhere');

    await desktop.pane.host.click();
    await roundTrip(desktop);
    expect(readdirSync(server.workspace)).toEqual([]);
  });

  test('Watch stays on through a reload, and stays off once it is turned off', async ({ admin, enrol, visit }) => {
    const terminal = await admin.teamTerminal();
    const worker = await admin.join(terminal);
    const desktop = await visit(await enrol('Bo'), terminal);
    const watch = desktop.page.getByRole('switch', { name: 'Watch only' });
    const reload = async () => {
      await desktop.page.reload();
      await desktop.pane.prompt();
    };
    const otherTab = await desktop.page.context().newPage();
    await otherTab.goto(desktop.page.url());
    await expect(otherTab.getByRole('switch', { name: 'Watch only' })).not.toBeChecked();
    await watch.click();
    await expect(watch).toBeChecked();
    await expect(otherTab.getByRole('switch', { name: 'Watch only' })).toBeChecked();
    await otherTab.close();
    await reload();
    await expect(watch).toBeChecked();
    await expect(desktop.pane.root.getByLabel('Bo (watching)')).toBeVisible();
    await desktop.run('touch stray');
    await expect(desktop.toasts).toContainText('only watching');

    await watch.click();
    await expect(watch).not.toBeChecked();
    await reload();
    await roundTrip(desktop);
    expect(await run(worker, 'ls')).toBe('');
  });
});
