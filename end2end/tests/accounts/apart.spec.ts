// With `--run-as person`, what a member's shell can and cannot get at.
import { readFileSync } from 'node:fs';
import { Chat } from '../../support/alshival/chat.ts';
import type { Viewer } from '../../support/socket.ts';
import { pidOf } from '../hosts/fixtures.ts';
import { download } from '../out/fixtures.ts';
import { openShell, processRuns, run } from '../server/shell.ts';
import { expect, KLIPY_SECRET, test } from './system.ts';

const REFUSED = /Permission denied|Operation not permitted/;
const WIDE = { cols: 250 };

const status = (pid: number, field: string) => new RegExp(`^${field}:\\s+(\\w+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1];

/** Says how the far end of an abstract socket treats a caller. */
const knock = (shell: Viewer, name: string) =>
  run(shell, `perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0); connect(S, pack_sockaddr_un("\\0$ARGV[0]")) or die $!; print sysread(S, $_, 1) ? "heard" : "hung up"' '${name}'`);

/** The abstract sockets on which a process listens. */
function listenersOf(pid: number, root: (script: string) => string): string[] {
  const held = root(`readlink /proc/${pid}/fd/* || true`);
  const sockets = readFileSync('/proc/net/unix', 'utf8').split('\n').map((line) => line.split(/\s+/));
  return sockets.filter(([, , , flags, , , inode, name]) => Number(flags) > 0 && name?.startsWith('@') && held.includes(`socket:[${inode}]`)).map((socket) => socket[7].slice(1));
}

test('each person, each channel and the workspace have an account, and none is the server\'s', async ({ admin, enrol, server, system }) => {
  const ada = await enrol('Ada Lovelace');
  const ops = await admin.restrictedChannel('Ops', [ada]);
  const shells = [await openShell(admin), await openShell(ada), await ada.join(await ada.teamTerminal(ops)), await ada.join(await ada.teamTerminal())];
  const said = await Promise.all(shells.map((shell) => run(shell, 'echo $(id -un) $USER $HOME $(stat -c %a ~)')));
  expect(said).toEqual(['nt-admin', 'nt-ada-lovelace', 'nt-ch-restricted', 'nt-workspace'].map((name) => `${name} ${name} /home/${name} 700`));
  expect(await run(shells[1], 'pwd; id -Gn; grep CapEff /proc/self/status')).toMatch(new RegExp(`^${server.workspace}\nnt-ada-lovelace nt-server-team\nCapEff:\\s+0+$`));

  expect(status(server.pid, 'Uid')).toBe(system.root('id -u nt-server'));
  expect(server.hostPids.map((pid) => status(pid, 'Uid'))).not.toContain('0');
  expect(readFileSync('/etc/passwd', 'utf8')).not.toContain('nt-ada-lovelace');
});

test('commands, the agent and uploads are the person\'s too', async ({ enrol, system, server }) => {
  const ada = await enrol('Ada');
  const chat = await Chat.create(ada);
  expect((await chat.run('id -un')).stdout.trim()).toBe('nt-ada');
  await chat.send('Hello');
  await expect.poll(() => system.root('cat /home/nt-ada/agent 2>&1 || true')).toMatch(/^\d+ nt-ada Ada$/);

  const { id } = await ada.createTerminal();
  for (const query of [`&terminal_id=${id}`, '']) {
    const headers = { ...ada.headers, Origin: server.origin, 'Content-Type': 'application/octet-stream' };
    const { body } = await server.request(`/api/v1/upload?name=notes.txt${query}`, { method: 'POST', headers, body: 'mine' });
    expect(body!.path).toMatch(/^\/home\/nt-ada\//);
    expect(system.root(`stat -c %U '${body!.path}'; cat '${body!.path}'`)).toBe('nt-ada\nmine');
  }
});

test('a member cannot get at the server', async ({ enrol, server, system }) => {
  const shell = await openShell(await enrol('Mallory'), WIDE);
  for (const command of [`ls ${server.dataDir}`, `cat ${server.dataDir}/neural-terminal.db`, `cat /proc/${server.pid}/environ`, `ls /proc/${server.pid}/fd`, `kill ${server.pid}`, 'ls /home/.neural-terminal']) {
    expect(await run(shell, command), command).toMatch(REFUSED);
  }
  expect(await run(shell, 'env; cat /proc/$PPID/environ')).not.toMatch(new RegExp(`${KLIPY_SECRET}|LAUNCHER`));
  for (const command of ['link', 'invite Eve', 'restart']) {
    const said = await run(shell, `${system.installed} ${command} --data-dir ${server.dataDir}; echo "status $?"`);
    expect(said, command).toMatch(/status [1-9]$/);
    expect(said).not.toContain('token=');
  }
  const launcher = Number(system.root(`pgrep -P ${server.pid} -f ' launcher '`));
  const doors = [launcher, server.pid].flatMap((pid) => listenersOf(pid, (script) => system.root(script)));
  expect(doors.length).toBeGreaterThan(0);
  for (const door of doors) expect(await knock(shell, door), door).toBe('hung up');
  expect(await run(shell, `kill ${launcher}`)).toMatch(REFUSED);
});

test.describe('with the profile', () => {
  test.use({ plainShell: false });

  test('a member cannot get at another', async ({ enrol, system }) => {
    const ada = await enrol('Ada');
    const own = await openShell(ada, WIDE);
    const [pid, host, tty, history] = [await pidOf(own), Number(await run(own, 'echo $PPID')), await run(own, 'tty'), await run(own, 'echo $HISTFILE')];
    await (await Chat.create(ada)).send('Hello');
    await expect.poll(() => system.root('cat /home/nt-ada/agent 2>&1 || true')).toMatch(/^\d/);
    const agent = parseInt(system.root('cat /home/nt-ada/agent'));
    expect(system.root(`cat ${history}`)).toContain('tty');

    const shell = await openShell(await enrol('Mallory'), WIDE);
    const ofProcesses = [pid, host, agent].flatMap((pid) => [`cat /proc/${pid}/environ`, `ls /proc/${pid}/fd`, `kill -KILL ${pid}`]);
    for (const command of ['ls /home/nt-ada', `cat ${history}`, `cat ${tty}`, `tee ${tty} <<<hello`, ...ofProcesses]) {
      expect(await run(shell, command), command).toMatch(new RegExp(REFUSED, 'i'));
    }
    const doors = listenersOf(host, (script) => system.root(script));
    expect(doors).toHaveLength(1);
    expect(await knock(shell, doors[0])).toBe('hung up');
    expect([pid, host, agent].every(processRuns)).toBe(true);
    expect(await pidOf(own)).toBe(pid);
  });
});

test('two people edit and commit in one repository, each under their own name', async ({ enrol }) => {
  const [ada, bob] = [await openShell(await enrol('Ada'), WIDE), await openShell(await enrol('Bob'), WIDE)];
  const introduce = (name: string) => `git config --global user.name ${name}; git config --global user.email ${name}@example.com`;
  expect(await run(ada, `${introduce('Ada')}; git init -qb main app; cd app; mkdir src; echo one >src/a; git add .; git commit -qm One`)).toBe('');
  expect(await run(bob, `${introduce('Bob')}; cd app; echo two >>src/a; echo b >src/b; git add .; git commit -qm Two`)).toBe('');
  expect(await run(ada, 'echo three >>src/b; git commit -qam Three; git gc -q; git --no-pager log --format=%an')).toBe('Ada\nBob\nAda');
});

test('a shared terminal stays its owner\'s, whoever types', async ({ enrol }) => {
  const [ada, bob] = [await enrol('Ada'), await enrol('Bob')];
  const { id } = await ada.createTerminal();
  await ada.call('terminals/share', { terminal_id: id, may_type: true });
  expect(await run(await bob.join({ id }), 'id -un')).toBe('nt-ada');
});

test('a download is made as the terminal\'s account', async ({ enrol, server }) => {
  const [ada, mallory] = [await enrol('Ada'), await enrol('Mallory')];
  const [own, shell] = [await openShell(ada), await openShell(mallory)];
  await run(own, 'echo mine >~/notes; mkdir -p app/closed; chmod 700 app/closed');
  expect((await download(ada, own.terminalId, '~/notes')).text).toBe('mine\n');
  for (const path of ['/home/nt-ada/notes', `${server.dataDir}/neural-terminal.db`, 'app']) {
    expect(await download(mallory, shell.terminalId, path), path).toMatchObject({ status: 403, text: expect.stringContaining('may not read') });
  }
});
