// Keys, pauses and new terminals travel apart, and none may do harm by overtaking another.
import { readdirSync } from 'node:fs';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Desktop } from '../../support/desktop.ts';
import { openChat } from '../../support/team.ts';
import { Gate } from '../browser/gate.ts';
import { expectError } from '../server/refusals.ts';
import { callsTo, holdCalls } from './calls.ts';
import { expect, firstTerminalId, inspect, pauseInPage, roundTrip, test } from './terminal.ts';

test.use({ expectedErrors: NETWORK_ERRORS });

test('a line entered while a pause is on its way waits for it', async ({ admin, agent, desktop, page }) => {
  const id = await firstTerminalId(admin);
  const release = await holdCalls(page, 'terminals/set_agent_mode');
  await Promise.all([page.waitForRequest('**/set_agent_mode'), desktop.button('Pause Alshival').click()]);
  await desktop.run('echo xyzzy-$((6 * 7))');
  await agent.read(id, 0);
  release();
  await desktop.pane.shows('xyzzy-42');
  await desktop.pane.prompt();
  await desktop.button('Resume Alshival').click();
  await expect(desktop.button('Pause Alshival')).toBeVisible();
  await agent.read(id, 0);
  expect(agent.heard).not.toContain('xyzzy');
});

test('a line entered behind a pause that fails goes nowhere, and the pane says so', async ({ desktop, page }) => {
  let fail!: () => void;
  const failing = new Promise<void>((resolve) => (fail = resolve));
  await page.route('**/set_agent_mode', (route) => failing.then(() => route.abort('connectionreset')));
  await Promise.all([page.waitForRequest('**/set_agent_mode'), desktop.button('Pause Alshival').click()]);
  await desktop.run('echo xyzzy');
  fail();
  await expect(desktop.pane.banners).toContainText('was not sent');
  await roundTrip(desktop);
  expect(await desktop.pane.text()).not.toContain('xyzzy');
});

test('a resume carries a deadline, and is refused after it', async ({ admin, desktop, page }) => {
  const terminal_id = await firstTerminalId(admin);
  const calls = callsTo(page, 'terminals/set_agent_mode');
  await pauseInPage(desktop);
  const { inspected_at } = await inspect(admin, terminal_id);
  const late = { terminal_id, mode: 'shared', expires_at: inspected_at - 1 };
  expectError(await admin.callRaw('terminals/set_agent_mode', late), 408);
  await desktop.button('Resume Alshival').click();
  await expect(desktop.button('Pause Alshival')).toBeVisible();
  expect(calls[1].expires_at).toBeLessThan(Date.now() / 1000 + 10);
});

for (const [what, question] of [
  ['a line typed ahead', 'Resume with typing still waiting?'],
  ['a pager on the main screen', 'Resume while programs are open?'],
  ['a background job', 'Resume while programs are open?'],
]) {
  test(`resuming over ${what} warns first`, async ({ admin, desktop, server }) => {
    const id = await firstTerminalId(admin);
    const sees = (expected: object) => expect.poll(() => inspect(admin, id)).toMatchObject(expected);
    await pauseInPage(desktop);
    if (what === 'a line typed ahead') {
      await desktop.run(new Gate(server).command);
      await sees({ busy: true, is_interactive: false });
      await desktop.run('export KEY=xyzzy');
      await sees({ has_unread_input: true });
    } else if (what === 'a background job') {
      await desktop.run('TOKEN=xyzzy sleep 600 &');
      await sees({ programs: [{ name: 'sleep' }], busy: false });
    } else {
      await desktop.run('seq 500 | less -X');
      await desktop.pane.shows(/^:$/m);
    }
    await desktop.button('Resume Alshival').click();
    await expect(desktop.dialog(question)).toBeVisible();
  });
}

test('an agent does not add to a paste that ends in a line break', async ({ admin, agent, desktop, server }) => {
  const terminal_id = await firstTerminalId(admin);
  await desktop.pane.host.evaluate((host) => (host as unknown as { xterm: { paste(text: string): void } }).xterm.paste('touch not-yet\n'));
  await desktop.pane.shows('touch not-yet');
  expectError(await agent.callRaw('send_terminal_input', { terminal_id, text: 'ls', keys: ['Enter'] }), 409);
  expect(readdirSync(server.workspace)).toEqual([]);
});

test('neither a slow new terminal nor a launch takes the keyboard from Team Chat', async ({ agent, desktop, page }) => {
  const release = await holdCalls(page, 'terminals/create');
  await page.keyboard.press('Control+Shift+A');
  const box = (await openChat(desktop)).getByPlaceholder('Message Everyone');
  await box.pressSequentially('please do not ');
  release();
  await expect(desktop.tab('Terminal 2')).toBeVisible();
  await page.keyboard.type('reboot');
  await expect(box).toHaveValue('please do not reboot');

  await page.keyboard.press('Enter');
  await agent.open('launch', { title: 'Launched' });
  await desktop.paneNamed('Launched').prompt();
  await page.keyboard.type('next');
  await expect(box).toHaveValue('next');
});

test('the rest of a line does not go to the neighbour of a terminal that was ended elsewhere', async ({ admin, desktop, page }) => {
  await desktop.add('New', 'Terminal 2');
  await page.keyboard.type('export KEY=');
  await admin.call('terminals/end', { terminal_id: (await admin.terminals())[1].id });
  await expect(desktop.tab('Terminal 2')).toBeHidden();
  await page.keyboard.type('xyzzy\n');
  await expect(desktop.toasts).toContainText('went nowhere');
  await desktop.pane.host.click();
  await roundTrip(desktop);
  expect(await desktop.pane.text()).not.toContain('xyzzy');
});

test('tabs outlast a link that fails just after a restart', async ({ admin, desktop, page, server }) => {
  await desktop.add('Split beside', 'Terminal 2');
  await pauseInPage(desktop);
  await page.route('**/terminals/create', (route) => route.abort('connectionreset'), { times: 7 });
  await server.restart();
  const standIns = async () => (await admin.terminals()).map(({ title, agent_mode }) => `${title} ${agent_mode}`).sort();
  await expect.poll(standIns, { timeout: 30_000 }).toEqual(['Terminal 1 shared', 'Terminal 2 status_only']);
  await expect(page.getByRole('separator')).toHaveCount(1);
});

test('a question that is slow to come does not eat what is being typed by then', async ({ desktop, page }) => {
  await desktop.add('New', 'Terminal 2');
  await desktop.run('sleep 600');
  await expect(desktop.tab('Terminal 2')).toContainText('sleep');
  const release = await holdCalls(page, 'terminals/inspect');
  await desktop.pane.choose('Close pane');
  await desktop.tab('Terminal 1').click();
  await expect(desktop.paneNamed('Terminal 1').input).toBeFocused();
  await page.keyboard.type('echo hel');
  release();
  await expect(desktop.toasts).toContainText('was not closed');
  await page.keyboard.type('lo world\n');
  await desktop.pane.shows(/^hello world$/m);
});

test('the rest of a password does not run in the shell that stands in after a restart', async ({ desktop, page, server }) => {
  await desktop.run('read -s "word?Password: "');
  await desktop.pane.shows(/^Password:/m);
  await page.keyboard.type('hun');
  await server.restart();
  await expect(desktop.pane.banners).toContainText('This is a fresh one');
  await desktop.pane.prompt();
  await page.keyboard.type('xyzzy\n');
  await expect(desktop.toasts).toContainText('went nowhere');
  await desktop.pane.host.click();
  await roundTrip(desktop);
  expect(await desktop.pane.text()).not.toContain('xyzzy');
});

test('opening a link again finishes a sign-in whose reply was lost, in that browser alone', async ({ page, server }) => {
  const link = await server.signInLink();
  let lost!: () => void;
  const isLost = new Promise<void>((resolve) => (lost = resolve));
  await page.route('**/sign-in', async (route) => {
    const request = route.request();
    // Sent apart from the browser, whose cookies would take the reply's.
    const headers = { Origin: server.origin, 'Content-Type': 'application/x-www-form-urlencoded' };
    const reply = await fetch(request.url(), { method: 'POST', headers, body: request.postData(), redirect: 'manual' });
    expect(reply.status).toBe(303);
    await route.fulfill({ status: 204 });
    lost();
  }, { times: 1 });
  await page.goto(link, { waitUntil: 'commit' });
  await isLost;
  expect((await server.redeem(link)).status).toBe(401);
  await page.goto(link, { waitUntil: 'commit' });
  await new Desktop(page).pane.prompt();
});
