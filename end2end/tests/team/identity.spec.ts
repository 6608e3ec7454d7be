// What keeps people apart when they share one account.
import { existsSync } from 'node:fs';
import { Chat } from '../../support/alshival/chat.ts';
import { audit } from '../../support/audit.ts';
import { expect, test } from '../../support/team.ts';
import { until } from '../../support/wait.ts';
import { openShell, run } from '../server/shell.ts';

const COMMIT = 'git init -qb main . && git commit -qm One --allow-empty && git --no-pager log -1 --format="%an <%ae>, %cn <%ce>"';
const ADA = 'Ada $(id) L <ada@example.com>';

test('each person\'s shells and commands carry their name and Git identity', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  await ada.call('users/set_git_identity', { name: ' Ada $(id) L ', email: 'ada@example.com ' });
  expect(await run(await openShell(ada, { cols: 200 }), `echo $NEURAL_TERMINAL_USER; ${COMMIT} 2>&1`)).toBe(`Ada\n${ADA}, ${ADA}`);
  expect((await (await Chat.create(ada)).run('echo $NEURAL_TERMINAL_USER $GIT_AUTHOR_EMAIL')).stdout.trim()).toBe('Ada ada@example.com');
  expect(await run(await openShell(admin), 'echo $NEURAL_TERMINAL_USER; env | grep ^GIT_')).toBe('Admin');
  expect((await ada.callRaw('users/set_git_identity', { email: 'a>b\nc' })).body).toMatchObject({ code: 'bad_input' });
});

test('Settings takes a Git identity, and an invitation says what it gives', async ({ admin, visit }) => {
  const desktop = await visit(admin, await admin.createTerminal());
  const { page } = desktop;
  await desktop.button('Settings').click();
  await desktop.button(/Git identity/).click();
  const sheet = desktop.dialog('Git identity');
  await sheet.getByLabel('Email').fill('admin@example.com');
  await audit(page, 'git');
  await sheet.getByRole('button', { name: 'Save' }).click();
  await expect(sheet).toBeHidden();
  expect(await admin.call('users/git_identity')).toEqual({ name: null, email: 'admin@example.com' });

  await page.reload();
  await desktop.button('Settings').click();
  await desktop.button(/People/).click();
  await expect(desktop.dialog('People')).toContainText('this server\'s one Unix account');
  await audit(page, 'invitation');
});

test.describe('with the profile', () => {
  test.use({ plainShell: false });

  test('a Team Terminal\'s history goes with it, and a shared terminal\'s stays its owner\'s', async ({ admin }) => {
    const shells = [await admin.join(await admin.teamTerminal(), { cols: 200 }), await openShell(admin, { cols: 200 })];
    await admin.call('terminals/share', { terminal_id: shells[1].terminalId });
    const [team, own] = [await run(shells[0], 'echo $HISTFILE'), await run(shells[1], 'echo $HISTFILE')];
    expect([team, own].map(existsSync)).toEqual([true, true]);
    for (const { terminalId } of shells.reverse()) await admin.endTerminal(terminalId);
    await until('the file to go', () => !existsSync(team));
    expect(existsSync(own)).toBe(true);
  });
});
