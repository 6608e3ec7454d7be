// Shells outlive the server, and come back fresh when their host does not.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pause } from '../../support/agent.ts';
import { Server } from '../../support/server.ts';
import { until } from '../../support/wait.ts';
import { openShell, processRuns, run, watch } from '../server/shell.ts';
import { expect, pidOf, resumed, revived, test } from './fixtures.ts';

const OUTAGES: Record<string, (server: Server) => Promise<unknown>> = {
  restart: (server) => server.restartInPlace(),
  'a stop that keeps shells': async (server) => {
    await server.restartInPlace('--on-stop', 'keep');
    await server.restart();
  },
  SIGKILL: (server) => server.restart('SIGKILL'),
};

for (const [name, interrupt] of Object.entries(OUTAGES)) {
  test(`after ${name}, each terminal has its id, process, screen, name, owner and pause`, async ({ server, admin, enrol, agent }) => {
    const bo = await enrol('Bo');
    const own = await admin.join(await admin.createTerminal({ title: 'Build' }));
    const shared = await bo.join(await bo.teamTerminal(await bo.restrictedChannel('Inner', []), 'Pairing'));
    const ended = await admin.createTerminal({ command: 'echo farewell; exit 3' });
    await run(own, 'seq 1 3000');
    await pause(admin, own.terminalId);
    await run(own, 'echo secret-$((6*7))');
    const pids = [await pidOf(own), await pidOf(shared)];
    await expect.poll(() => admin.terminal(ended.id)).toMatchObject({ exit_code: 3 });
    const facts = async () => {
      const lists = await Promise.all([admin.terminals(), bo.terminals()]);
      return lists.map((list) => list.map((info) => ({ ...info, participant_ids: [], busy: false })));
    };
    const before = await facts();

    await interrupt(server);

    expect(await facts()).toEqual(before);
    const again = await resumed(admin, own);
    expect(again.frames.map(({ kind }) => kind), 'it resumes without a snapshot').not.toContain('snapshot_end');
    expect((await watch(admin, own.terminalId)).text()).toBe(again.text());
    expect([await pidOf(again), await pidOf(await resumed(bo, shared))]).toEqual(pids);
    await (await watch(admin, ended.id)).waitForText('farewell');
    await agent.read(own.terminalId, 0);
    expect(agent.heard).not.toContain('secret-42');
    expect(server.hostPids).toHaveLength(1);
  });
}

test('a program never blocks while the server is away, and what it printed arrives', async ({ server, admin }) => {
  const shell = await openShell(admin);
  shell.type('until [ -e go ]; do sleep 0.02; done; seq 1 900000; touch done\r');
  await shell.ping();
  await server.terminate('SIGKILL');

  writeFileSync(join(server.workspace, 'go'), '');
  await until('the program to finish', () => existsSync(join(server.workspace, 'done')));

  await server.restart();
  await (await resumed(admin, shell)).waitForText('899999\n900000\n');
});

test('a repeated create finds its terminal after a restart, and so does a request for a stand-in', async ({ server, admin }) => {
  const create = (more: object) => admin.call('terminals/create', { scope: 'personal', ...more });
  const { id } = await create({ request_id: 'once' });
  await server.restart('SIGKILL');
  expect([await create({ request_id: 'once' }), await create({ replaces: id })]).toMatchObject([{ id }, { id }]);
  expect(await admin.terminals()).toHaveLength(1);
});

test('the default stop leaves no process and no host folder, even after a crash before it', async ({ server, admin }) => {
  const pid = await pidOf(await openShell(admin));
  await server.restart('SIGKILL');
  await server.terminate();
  expect(processRuns(pid)).toBe(false);
  await expect.poll(() => server.hostPids).toEqual([]);
  expect(readdirSync(join(server.dataDir, 'hosts'))).toEqual([]);
});

test('nothing is left once the grace period is over', async ({ server, admin }) => {
  await server.restartInPlace('--host-grace', '1');
  const shell = await openShell(admin);
  const pids = (await run(shell, 'nohup sleep 600 &>/dev/null & echo pids $$ $!')).split('pids ')[1].split(' ');
  await server.terminate('SIGKILL');
  expect(pids.map(processRuns)).toEqual([true, true]);

  await expect.poll(() => [...pids.filter(processRuns), ...server.hostPids]).toEqual([]);
  await server.restart();
  expect(await admin.terminals()).toEqual([]);
});

const DEATHS: Record<string, (server: Server) => Promise<unknown>> = {
  'its host is killed': async (server) => process.kill(server.hostPids[0], 'SIGKILL'),
  'its host is told to stop': async (server) => process.kill(server.hostPids[0], 'SIGTERM'),
  'the power fails': async (server) => {
    await server.terminate('SIGKILL');
    process.kill(server.hostPids[0], 'SIGKILL');
    await server.restart();
  },
};

for (const [name, happen] of Object.entries(DEATHS)) {
  test(`when ${name}, a terminal comes back fresh with its name, folder and pause, and nothing is rerun`, async ({ server, admin }) => {
    const folder = join(server.workspace, 'deep');
    mkdirSync(folder);
    const shell = await admin.join(await admin.createTerminal({ title: 'Build' }));
    const job = await admin.call<{ id: string }>('terminals/create', { scope: 'team', command: 'echo ran >>runs; echo started; cat' });
    await (await watch(admin, job.id)).waitForText('started');
    const left = (await run(shell, 'cd deep; nohup sleep 600 &>/dev/null & echo pid $!')).split('pid ')[1];
    const pid = await pidOf(shell);
    await run(shell, 'sleep 0.1');
    await pause(admin, shell.terminalId);

    await happen(server);

    const fresh = await revived(admin, shell.terminalId);
    expect(await admin.terminal(shell.terminalId)).toMatchObject({ title: 'Build', status: 'running', agent_mode: 'status_only' });
    expect(await run(fresh, 'pwd')).toBe(folder);
    expect(await pidOf(fresh)).not.toBe(pid);
    expect(await admin.terminal(shell.terminalId), 'typing clears the mark').not.toHaveProperty('revived');
    expect((await resumed(admin, shell)).text(), "an old sequence gets the new shell's screen").not.toContain('nohup');
    expect(await run(await revived(admin, job.id), 'echo alive')).toBe('alive');
    expect(readFileSync(join(server.workspace, 'runs'), 'utf8')).toBe('ran\n');
    await expect.poll(() => processRuns(left)).toBe(false);
  });
}

test('the server starts no program for a person, and its host holds none of its secrets', async ({ server, admin }) => {
  const [host] = server.hostPids;
  expect(Number(await run(await openShell(admin), 'echo $PPID'))).toBe(host);
  const { id: chat_id } = await admin.call('chats/create');
  await admin.call('chats/run_shell', { chat_id, command: 'echo $PPID >parent.tmp; mv parent.tmp parent' });
  const file = join(server.workspace, 'parent');
  expect(Number(await until('the command', () => existsSync(file) && readFileSync(file, 'utf8')))).toBe(host);
  if (process.getuid?.() === 0) expect(readFileSync(`/proc/${host}/environ`, 'utf8')).not.toMatch(/KLIPY|NEURAL_LABS/);
});

test('a data folder with a long path works, and a server on a copy of it takes no shell away', async ({ server, admin }) => {
  const shell = await openShell(admin);
  const copy = join(server.root, 'c'.repeat(200));
  await run(shell, `cp -a ${server.dataDir} ${copy}`);
  const other = await Server.start({ auth: 'accounts', args: ['--data-dir', copy, '--shell', 'bash --norc'] });
  
  await other.stop();
  expect(await run(shell, 'echo unharmed')).toBe('unharmed');
});
