// Nobody can take every terminal, and an administrator can free those of someone who has left.
import type { Person } from '../../support/api.ts';
import { expect, test, type Teammate } from '../../support/team.ts';
import type { TerminalCounts } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';
import { processExists, run } from '../server/shell.ts';
import { withServer } from '../server/starting.ts';

async function countOf(admin: Person, { id }: Teammate): Promise<number> {
  return (await admin.call<TerminalCounts>('users/terminal_counts')).counts[id] ?? 0;
}

test("an administrator ends all of a disabled person's terminals, unseen, and nobody else's", async ({ admin, enrol }) => {
  const [bo, cy] = [await enrol('Bo'), await enrol('Cy')];
  const inner = await bo.restrictedChannel('Inner', [cy]);
  const pids: string[] = [];
  for (const terminal of [await bo.createTerminal(), await bo.teamTerminal(), await bo.teamTerminal(inner)]) {
    const output = await run(await bo.join(terminal), `(trap '' HUP; exec sleep 600) & echo pids $$ $!`);
    pids.push(...(/pids (\d+) (\d+)/.exec(output) ?? []).slice(1));
  }
  await bo.endTerminal((await bo.teamTerminal()).id);
  const spared = await cy.join(await cy.teamTerminal(inner));
  expect([await countOf(admin, admin), await countOf(admin, bo), await countOf(admin, cy)]).toEqual([0, 3, 1]);

  const request = { user_id: bo.id };
  expectError(await admin.callRaw('users/end_terminals', request), 409);
  await admin.call('users/set_disabled', { ...request, disabled: true });
  expectError(await cy.callRaw('users/end_terminals', request), 403);
  expectError(await cy.callRaw('users/terminal_counts'), 403);
  expectError(await admin.callRaw('users/end_terminals', { user_id: 'nobody' }), 404);
  expect(pids.filter(processExists)).toHaveLength(6);

  expect(await admin.call('users/end_terminals', request)).toEqual({ ended: 3 });
  expect(pids.filter(processExists)).toEqual([]);
  expect([await countOf(admin, bo), await countOf(admin, cy)]).toEqual([0, 1]);
  expect(await admin.call('users/end_terminals', request)).toEqual({ ended: 0 });
  expect(JSON.stringify(await admin.terminals())).not.toContain(inner.id);
  expect(await run(spared, 'echo unharmed')).toBe('unharmed');
});

for (const [name, options] of Object.entries({
  '--max-team-terminals': { args: ['--max-team-terminals', '2'] },
  NEURAL_LABS_MAX_TEAM_TERMINALS: { env: { NEURAL_LABS_MAX_TEAM_TERMINALS: '2' } },
})) {
  test(`${name} caps the running Team Terminals of each person`, () =>
    withServer(options, async (server) => {
      const [alice, team] = [server.person('alice'), { scope: 'team' }];
      const first = await alice.createTerminal(team);
      await alice.createTerminal(team);
      expectError(await alice.callRaw('terminals/create', team), 429);
      await alice.createTerminal();
      await server.person('bob').createTerminal(team);
      await alice.endTerminal(first.id);
      await alice.createTerminal(team);
    }));
}

test('People shows an administrator live counts, and ends the terminals after asking', async ({ admin, enrol, visit }) => {
  const bo = await enrol('Bo');
  await bo.createTerminal();
  await bo.teamTerminal();
  const desktop = await visit(admin, await admin.createTerminal());
  await desktop.button('Settings').click();
  await desktop.button('People').click();
  const row = desktop.dialog('People').getByRole('listitem').nth(1);
  const [manage, item] = [row.getByRole('button', { name: 'Manage' }), (name: string) => desktop.page.getByRole('menuitem', { name })];
  await expect(row.locator('small')).toContainText('· 2 terminals');
  await bo.createTerminal();
  await expect(row.locator('small')).toContainText('· 3 terminals');

  await manage.click();
  await expect(item('Disable')).toBeVisible();
  await expect(item('End their terminals')).toBeHidden();
  await item('Disable').click();
  await desktop.button('Disable').click();
  await expect(row).toContainText('Disabled');
  await manage.click();
  await item('End their terminals').click();
  await expect(desktop.button('End terminals')).toBeVisible();
  expect(await countOf(admin, bo)).toBe(3);
  await desktop.button('End terminals').click();
  await expect(row.locator('small')).not.toContainText('terminal');
  expect(await countOf(admin, bo)).toBe(0);
  await manage.click();
  await expect(item('Enable')).toBeVisible();
  await expect(item('End their terminals')).toBeHidden();
});
