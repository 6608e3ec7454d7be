import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../support/fixtures.ts';
import { until } from '../../support/wait.ts';
import { openShell, PLAIN_BASH, processExists, processRuns, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

test("exit comes after a shell's last output, for late joiners too", async ({ alice }) => {
  const shell = await openShell(alice);
  shell.type('seq 3000; exit 7\r');
  await shell.waitForMessage('exit');
  const late = await watch(alice, shell.terminalId);

  for (const viewer of [shell, late]) {
    expect(await viewer.waitForMessage('exit')).toMatchObject({ exit_code: 7 });
    await viewer.settled();
    expect(viewer.text()).toMatch(/2999\n3000\nexit$/);
  }
  expect(await alice.terminals()).toMatchObject([{ status: 'exited', exit_code: 7, busy: false }]);
  await alice.endTerminal(shell.terminalId);
  expect(await alice.terminals()).toEqual([]);
});

test('exit waits for a viewer that is behind', async ({ alice }) => {
  const shell = await openShell(alice);
  let sequenceAtExit: number | undefined;
  shell.socket.on('message', () => {
    if (shell.messagesOf('exit').length > 0) sequenceAtExit ??= shell.sequence;
  });
  shell.pauseAcks();
  shell.type('seq 200000; exit\r');
  await expect.poll(() => alice.terminal(shell.terminalId)).toMatchObject({ status: 'exited' });

  shell.resumeAcks();

  await shell.waitForText(/200000\nexit$/);
  await shell.waitForMessage('exit');
  expect(sequenceAtExit).toBe(shell.sequence);
});

test('a shell killed by a signal reports 128 plus its number', async ({ alice }) => {
  const shell = await openShell(alice);
  shell.type('kill -KILL $$\r');
  expect(await shell.waitForMessage('exit')).toMatchObject({ exit_code: 137 });
});

test('a shell that exits is reaped and reported, though a background job holds its PTY', async ({ alice }) => {
  const shell = await openShell(alice);
  const [, pid, job] = /pids (\d+) (\d+)/.exec(await run(shell, 'sleep 120 & disown; echo pids $$ $!'))!;
  shell.type('exit 3\r');
  expect(await shell.waitForMessage('exit')).toMatchObject({ exit_code: 3 });
  await expect.poll(() => processExists(pid)).toBe(false);

  await alice.endTerminal(shell.terminalId);
  await expect.poll(() => processRuns(job)).toBe(false);
});

test('ending a terminal tells its viewers, then closes them with 4404', async ({ alice }) => {
  const shell = await openShell(alice);
  const viewers = [shell, await watch(alice, shell.terminalId)];
  await alice.endTerminal(shell.terminalId);
  for (const viewer of viewers) {
    expect(await viewer.closed()).toBe(4404);
    expect(viewer.messagesOf('exit')).toHaveLength(1);
  }
});

test('ending a terminal hangs up first, so programs can save their work', async ({ server, alice }) => {
  const shell = await openShell(alice);
  shell.type(`sh -c 'trap "touch saved; exit" HUP; echo trap" set"; sleep 120 & wait'\r`);
  await shell.waitForText('trap set');
  await alice.endTerminal(shell.terminalId);
  await expect.poll(() => existsSync(join(server.workspace, 'saved'))).toBe(true);
});

test('ending a terminal kills everything in its session, and nothing else', async ({ server, alice }) => {
  const bystander = await openShell(alice);
  const shell = await openShell(alice);
  const shellPid = await run(shell, "trap '' HUP; echo $$");
  const job = (setUp: string) => `sh -c '${setUp}; echo $$ >>jobs; exec sleep 120'`;
  const stubborn = job('trap "" HUP TERM INT');
  const commands = [
    `${job('true')} &`,
    `nohup ${job('true')} &>/dev/null &`,
    `${stubborn} &`,
    `(${stubborn} &)`,
    "sh -c 'echo $$ >>jobs; kill -STOP $$' &",
    stubborn,
  ];
  shell.type(`${commands.join('\r')}\r`);
  const list = join(server.workspace, 'jobs');
  const jobs = () => (existsSync(list) ? readFileSync(list, 'utf8').trim().split('\n') : []);
  await until('every job to start', () => jobs().filter(processRuns).length === commands.length);

  await alice.endTerminal(shell.terminalId);

  await expect.poll(() => jobs().filter(processRuns)).toEqual([]);
  await expect.poll(() => processExists(shellPid)).toBe(false);
  expect(await run(bystander, 'echo unharmed')).toBe('unharmed');
});

test('terminals that come and go leave no descriptor', async ({ server, alice }) => {
  test.skip(process.getuid?.() !== 0, 'The server is not dumpable, so only root can count its descriptors');
  const descriptors = () => server.pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`)).length;
  const comeAndGo = async (exitFirst: boolean) => {
    const shell = await openShell(alice);
    if (exitFirst) {
      shell.type('exit\r');
      await shell.waitForMessage('exit');
    }
    await alice.endTerminal(shell.terminalId);
    await shell.closed();
  };
  // The first terminal opens what the server then keeps for all of them.
  await comeAndGo(false);
  const baseline = descriptors();

  await Promise.all(Array.from({ length: 12 }, (_, index) => comeAndGo(index % 2 === 0)));

  await expect.poll(descriptors).toBeLessThanOrEqual(baseline);
});

test("a shell inherits none of the server's descriptors", async ({ alice }) => {
  await openShell(alice);
  const shell = await openShell(alice);
  // Bash keeps its terminal at 255.
  expect((await run(shell, 'ls /proc/$$/fd')).split(/\s+/).sort()).toEqual(['0', '1', '2', '255']);
});
