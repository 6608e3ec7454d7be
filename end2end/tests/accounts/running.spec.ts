// Starting, restarting and checking a server with `--run-as person`.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Program } from '../../support/program.ts';
import { until } from '../../support/wait.ts';
import { pidOf, resumed, revived } from '../hosts/fixtures.ts';
import { openShell, processRuns, run } from '../server/shell.ts';
import { AS_PERSON, expect, test } from './system.ts';

test('shells outlast a restart and a crash, and a stop leaves nothing', async ({ admin, enrol, server, system }) => {
  const ada = await enrol('Ada');
  let shell = await openShell(ada);
  const pid = await pidOf(shell);

  expect((await system.command(['restart', '--data-dir', server.dataDir])).exit?.code).toBe(0);
  shell = await resumed(ada, shell);
  expect(await pidOf(shell)).toBe(pid);
  expect(await run(await openShell(admin), 'id -un')).toBe('nt-admin');

  await server.restart('SIGKILL');
  shell = await resumed(ada, shell);
  expect(await pidOf(shell)).toBe(pid);
  expect(await run(await openShell(await enrol('Bob')), 'id -un')).toBe('nt-bob');

  const launcher = system.root(`pgrep -P ${server.pid} -f ' launcher '`);
  await server.terminate();
  await until('everything to end', () => !processRuns(pid) && !processRuns(launcher) && server.hostPids.length === 0);
});

test('one person\'s host dies, and only their terminals start afresh', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  const [own, other] = [await openShell(ada), await openShell(admin)];
  const [pid, otherPid] = [await pidOf(own), await pidOf(other)];
  own.type('kill -KILL $PPID\r');
  const fresh = await revived(ada, own.terminalId);
  expect(await run(fresh, 'id -un')).toBe('nt-ada');
  expect(await pidOf(fresh)).not.toBe(pid);
  expect(await pidOf(other)).toBe(otherPid);
});

test('a restart cannot change what root acted on', async ({ server, system, admin }) => {
  const shell = await openShell(admin);
  for (const flags of [['--run-as', 'server'], ['--map-account', `${admin.id}=daemon`]]) {
    const restart = await system.command(['restart', '--data-dir', server.dataDir, ...flags]);
    expect(restart.stderr).toContain('only root can change');
  }
  expect(await run(shell, 'id -un')).toBe('nt-admin');
});

test('root maps a person to an account that exists, by the id that doctor gives', async ({ server, system, flags, enrol }) => {
  const ada = await enrol('Ada');
  const doctor = () => system.command(['doctor', ...flags, '--data-dir', server.dataDir, '--workspace-root', server.workspace]);
  const before = await doctor();
  expect(before.stdout).toMatch(/^ok +accounts: one for each person/m);
  expect(before.stdout).toContain(`Ada (${ada.id}): no account yet`);
  expect(before.exit?.code).toBe(0);

  system.root('useradd --create-home lovelace; chmod 755 /home/lovelace');
  flags.push('--map-account', `${ada.id}=lovelace`);
  await server.restart();
  expect(await run(await openShell(ada), 'echo $(id -un) $HOME')).toBe('lovelace /home/lovelace');
  expect((await doctor()).stdout).toContain('every member can enter /home/lovelace');
  system.root('chmod o= /home/lovelace');
expect((await doctor()).stdout).toContain(`Ada (${ada.id}): lovelace`);
});

test('a machine that has lost its accounts but kept /home makes them again', async ({ server, system, admin }) => {
  const uid = await run(await openShell(admin), 'echo kept >~/file; id -u');
  await server.terminate();
  await until('the hosts to end', () => server.hostPids.length === 0);
  system.root('userdel --force nt-admin 2>/dev/null');
  await server.restart();
  expect(await run(await openShell(admin), 'id -u; cat ~/file')).toBe(`${uid}\nkept`);
});

test.describe('a data folder from one account', () => {
  test.use({ startsAsPerson: false, plainShell: false });

  test('moves over whole', async ({ server, system, flags, admin, enrol }) => {
    const ada = await enrol('Ada');
    await ada.say(await ada.channel(), 'From before');
    await run(await openShell(ada), 'echo earlier >notes.txt');
    await run(await openShell(admin), 'echo not hers');
    flags.push(...AS_PERSON);
    await server.restart();

    expect(await admin.messages(await admin.channel())).toMatchObject([{ text: 'From before' }]);
    const shell = await openShell(ada, { cols: 200 });
    const history = await run(shell, 'fc -l 1');
    expect(history).toContain('echo earlier >notes.txt');
    expect(history).not.toContain('not hers');
    expect(await run(shell, 'echo later >>notes.txt; cat notes.txt')).toBe('earlier\nlater');
    expect(readdirSync(join(server.dataDir, 'history'))).toHaveLength(1);
    expect(system.root(`find ${server.dataDir} -type f ! -user nt-server`)).toBe('');
  });
});

test('without root, or with a layout that would give the machine away, it says why not', async ({ system, server }) => {
  const folders = (data: string, workspace: string) => [...AS_PERSON, '--listen', '127.0.0.1:0', '--data-dir', data, '--workspace-root', workspace];
  const fresh = join(server.root, 'fresh');
  const plain = new Program(['--reuid=65534', '--regid=65534', '--clear-groups', system.installed, ...folders(fresh, server.workspace)], {}, '/', 'setpriv');
  expect((await plain.finished()).code).toBe(1);
  expect(plain.stderr).toContain('--run-as person needs root');

  mkdirSync(join(server.home, '.ssh'));
  system.root('install -d -o nobody /home/ann; ln -s /var/log /home/ann/project');
  for (const [args, reason] of [
    [folders(fresh, '/home'), '/home is, or holds'],
    [folders(fresh, server.home), 'looks like someone\'s home'],
    [folders(join(server.workspace, 'data'), server.workspace), 'others than root can change'],
    [folders(fresh, '/home/ann/project'), 'others than root can change /home/ann'],
[folders(server.home, server.workspace), 'holds other things'],
    [folders(server.dataDir, server.workspace), 'another server is using'],
    [[...folders(fresh, server.workspace), '--map-account', 'ada=root'], 'the account root is root'],
    [[...folders(fresh, server.workspace), '--map-account', 'ada=nt-server'], 'is the server\'s account'],
  ] as const) {
    const refused = await system.command([...args]);
    expect(refused.stderr).toContain(reason);
    expect(refused.exit?.code).toBe(1);
  }
});
