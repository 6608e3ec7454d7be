// What people see and do in the page while an agent works.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, expect, snapshots, test } from '../../support/agent.ts';

test.describe(() => {
  // The browser logs the losing claim.
  test.use({ expectedErrors: /status of 409/ });

  test('two desktops race for a launch, and one is restored to run it once', async ({ agent, admin, id, visit, server }) => {
    const desktops = await Promise.all([visit(admin, { id }), visit(admin, { id })]);
    // Holds each claim until both are made.
    const held: (() => void)[] = [];
    const statuses: number[] = [];
    for (const desktop of desktops) {
      await desktop.button('Minimise').click();
      await expect(desktop.window).toBeHidden();
      desktop.page.on('response', (response) => response.url().endsWith('launches/claim') && statuses.push(response.status()));
      await desktop.page.route('**/launches/claim', (route) => {
        if (held.push(() => void route.continue()) === 2) held.forEach((release) => release());
      });
    }
    await Promise.all([1, 2, 3].map(() => agent.open('race', { title: 'Raced', command: 'echo ran | tee -a log; read' })));
    expect((await agent.outcome('race')).state).toBe('started');
    await expect.poll(() => [...statuses].sort()).toEqual([200, 409]);

    const shown = await Promise.all(desktops.map((desktop) => desktop.window.isVisible()));
    expect([...shown].sort()).toEqual([false, true]);
    const pane = desktops[shown.indexOf(true)].paneNamed('Raced');
    await pane.shows('ran');
    await expect(pane.input).toBeFocused();
    await expect.poll(() => readFileSync(join(server.workspace, 'log'), 'utf8')).toBe('ran\n');
    expect(await admin.terminals()).toHaveLength(2);
  });
});

test('a person types a secret into a launched prompt, and the agent learns only the exit code', async ({ agent, admin, desktop }) => {
  await desktop.button('Close window').click();
  await agent.connectMcp();
  const command = `bash -c 'read -sp "Passphrase: " word; echo "accepted $word"; exit \${#word}'`;
  await agent.open('login', { command, title: 'Sign in', credential: true });
  const id = (await agent.outcome('login')).terminal_id!;
  const waiting = agent.wait(id, 0, { pattern: 'Passphrase|accepted' });
  await desktop.pane.shows('Passphrase:');
  await expect(desktop.button('Resume Alshival')).toBeVisible();
  await desktop.run('xyzzy-plugh');
  await desktop.pane.shows('accepted xyzzy-plugh');
  expect(await waiting).toMatchObject({ reason: 'exited', exit_code: 11, output: '', sequence: 0 });

  await admin.call('terminals/set_agent_mode', { terminal_id: id, mode: 'shared' });
  await Promise.all([agent.terminals(), agent.read(id), agent.read(id, 0), agent.screen(id), agent.wait(id, 0)]);
  expect(agent.heard + JSON.stringify(await snapshots(admin))).not.toMatch(/xyzzy|Passphrase|accepted/);
});

test('every viewer sees an agent at work and a pause, which a mere member cannot change', async ({ agent, admin, enrol, visit }) => {
  const terminal = await admin.teamTerminal();
  const both = await Promise.all([visit(admin, terminal), visit(await enrol('Bob'), terminal)]);
  const [creator, member] = both;
  const allSee = (text: string, visible = true) => Promise.all(both.map(({ page }) => expect(page.getByText(text)).toBeVisible({ visible })));
  await allSee('Alshival can read and type');
  await allSee('Alshival is working here', false);
  const waiting = agent.wait(terminal.id, 0, { timeout_ms: 600_000 });
  await allSee('Alshival is working here');

  await creator.button('Pause Alshival').click();
  expect((await waiting).reason).toBe('paused');
  await allSee('Alshival is paused');
  await expect(creator.pane.input).toBeFocused();
  await expect(member.button('Resume Alshival')).toBeDisabled();
  await member.button('Resume Alshival').click({ force: true });
  await expect(member.toasts).toContainText('creator or an administrator');
  for (const { page } of both) await expect(page.locator('.at-work')).toBeHidden();

  await creator.button('Resume Alshival').click();
  await allSee('Alshival can read and type');
});

test('Connect an agent makes a token that works, shows it once and revokes it', async ({ admin, desktop, context, server }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const sheet = desktop.dialog('Connect an agent');
  const channel = await admin.channel();
  await desktop.button('Settings').click();
  await desktop.button('Connect an agent').click();
  await sheet.getByLabel('Name').fill('Reviewer');
  await sheet.getByLabel('Reaches').selectOption('Only #Everyone');
  await sheet.getByLabel('Lasts').selectOption('1 day');
  await desktop.button('Create token').click();
  await expect(sheet.getByRole('listitem')).toContainText(/Reviewer.*#Everyone/);
  const { tokens } = await admin.call<{ tokens: { expires_at: number }[] }>('tokens/list');
  expect(tokens).toMatchObject([{ name: 'Reviewer', channel_id: channel.id }]);
  expect((tokens[0].expires_at - Date.now() / 1000) / 3600).toBeCloseTo(24, 1);

  const settingsFor = async (name: string) => {
    await sheet.getByLabel('Settings for').selectOption(name);
    return sheet.locator('pre').innerText();
  };
  const [url, token] = (await settingsFor('Another agent')).split('\nAuthorization: Bearer ');
  const headers = { Authorization: `Bearer ${token}` };
  expect(url).toBe(`${server.origin}/mcp`);
  expect(await settingsFor('Claude Code')).toBe(`claude mcp add --scope user --transport http neural-terminal ${url} --header "Authorization: Bearer ${token}"`);
  expect(await settingsFor('Codex')).toContain(`url = "${url}"\nhttp_headers = { Authorization = "Bearer ${token}" }`);
  expect(JSON.parse(await settingsFor('opencode'))).toMatchObject({ mcp: { 'neural-terminal': { type: 'remote', url, headers } } });
  await settingsFor('Gemini CLI');
  await desktop.button('Copy settings').click();
  const copied = await desktop.page.evaluate(() => navigator.clipboard.readText());
  expect(JSON.parse(copied)).toEqual({ mcpServers: { 'neural-terminal': { httpUrl: url, headers } } });

  const agent = new Agent(server, token);
  expect(await agent.terminals()).toEqual([]);
  await desktop.page.keyboard.press('Escape');
  await desktop.button('Connect an agent').click();
  await expect(sheet).not.toContainText(token);
  await desktop.button('Revoke Reviewer').click();
  await expect(sheet.getByRole('listitem')).toHaveCount(0);
  expect((await agent.callRaw('list_terminals')).status).toBe(401);
});
