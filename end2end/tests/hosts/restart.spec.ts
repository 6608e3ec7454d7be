// `neural-terminal restart`, and upgrades.
import { chmodSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BINARY, Program } from '../../support/program.ts';
import { until } from '../../support/wait.ts';
import { openShell, processExists, run } from '../server/shell.ts';
import { expect, pidOf, resumed, test as base } from './fixtures.ts';

/** The server is run by a symbolic link, which `install` points at another file. */
const test = base.extend<{ installed: string; install: (content: string | Buffer) => void }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  installed: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'neural-install-'));
    symlinkSync(BINARY, join(folder, 'neural-terminal'));
    await use(join(folder, 'neural-terminal'));
    rmSync(folder, { recursive: true });
  },
  install: async ({ installed }, use) => {
    await use((content) => {
      writeFileSync(`${installed}.new`, content, { mode: 0o755 });
      renameSync(`${installed}.new`, installed);
    });
  },
  serverOptions: async ({ serverOptions, installed }, use) => use({ ...serverOptions, binary: installed }),
});

const starts = (text: string) => text.split('Listening on').length - 1;

test('it keeps the process id and the port, and refuses no connection', async ({ server, admin }) => {
  const shell = await openShell(admin);
  let isDone = false;
  const knock = async () => {
    const statuses = new Set<number>();
    while (!isDone) statuses.add((await admin.callRaw('terminals/list')).status);
    return [...statuses];
  };
  const knocking = Promise.all([knock(), knock(), knock()]);
  const { boot_id, shells_since } = await admin.call('terminals/list');

  for (let count = 0; count < 4; count++) expect((await server.restartInPlace()).exit?.code).toBe(0);

  isDone = true;
  expect(await knocking).toEqual([[200], [200], [200]]);
  expect(await shell.closed()).toBe(1012);
  expect(await admin.call('terminals/list')).toMatchObject({ boot_id: expect.not.stringMatching(String(boot_id)), shells_since });
  await expect.poll(() => starts(server.stdout)).toBe(5);
});

test('SIGUSR2 does the same, and neither a burst of them nor two commands at once do harm', async ({ server, admin }) => {
  const shell = await openShell(admin);
  const pid = await pidOf(shell);
  await until('two restarts', () => server.pids.every((pid) => process.kill(pid, 'SIGUSR2')) && starts(server.stdout) > 2);
  const commands = await Promise.all([server.restartInPlace(), server.restartInPlace()]);
  expect(commands.map(({ exit }) => exit?.code)).toEqual([0, 0]);
  expect(await pidOf(await resumed(admin, shell))).toBe(pid);
});

test('flags are laid over its own, and stay through the next restart', async ({ server, admin }) => {
  await server.restartInPlace('--max-personal-terminals', '1', '--workspace-root', 'home');
  await server.restartInPlace('--log-level=debug');
  expect(await run(await openShell(admin), 'echo $PWD $0')).toMatch(new RegExp(`^${server.home} .*bash$`));
  expect((await admin.callRaw('terminals/create', { scope: 'personal' })).status).toBe(429);
});

test('with bad flags or a bad binary, the old server keeps serving and the command says why', async ({ server, admin, install, installed }) => {
  const shell = await openShell(admin);
  const expectRefusal = async (why: RegExp, ...flags: string[]) => {
    const { exit, stderr } = await server.restartInPlace(...flags);
    expect({ failed: exit?.code !== 0, stderr }).toEqual({ failed: true, stderr: expect.stringMatching(why) });
  };
  await expectRefusal(/still serving.*--shell \/nope/, '--shell', '/nope');
  await expectRefusal(/NEURAL_LABS_PROXY_SECRET/, '--auth', 'proxy');
  await expectRefusal(/--workspace-root/, '--workspace-root', 'missing');
  await expectRefusal(/--listen cannot change/, '--listen', '127.0.0.1:1');
  install('#!/bin/sh\necho a library is missing >&2; exit 1');
  await expectRefusal(/a library is missing/);
  install('#!/bin/sh\nexit 0');
  await expectRefusal(/did not answer as Neural Terminal/);
  install(readFileSync(BINARY).subarray(0, 100_000));
  await expectRefusal(/still serving/);
  chmodSync(installed, 0o644);
  await expectRefusal(/cannot run .*Permission denied/);
  expect(await run(shell, 'echo same socket')).toBe('same socket');

  // It passes its trial, and is gone before it can be run.
  install('#!/bin/sh\nrm "$0"; echo ready to restart 1');
  await expectRefusal(/cannot run .*No such file/);
  expect(await run(await resumed(admin, shell), 'echo still here')).toBe('still here');
});

test('shells outlast it even with no grace at all', async ({ server, admin }) => {
  await server.restartInPlace('--host-grace', '0');
  const shell = await openShell(admin);
  const pid = await pidOf(shell);
  await server.restartInPlace();
  expect(await pidOf(await resumed(admin, shell))).toBe(pid);
});

test('with no server on the folder, the command says so', async ({ server }) => {
  await server.terminate();
  expect((await server.restartInPlace()).stderr).toContain('no server is running on');
});

test('after an upgrade, new terminals run the new code while the old host drains', async ({ server, admin, install }) => {
  const command = new Program(['--version']);
  await command.finished();
  const version = command.stdout.trim().split(' ')[1];
  const next = version.replace(/\d/g, '9');
  const old = await openShell(admin);
  const [oldHost] = server.hostPids;
  // The same build with another version in it, which spares the suite a second compilation.
  const build = readFileSync(BINARY);
  for (let at = build.indexOf(version); at >= 0; at = build.indexOf(version, at)) build.write(next, at);
  install(build);

  expect((await server.restartInPlace()).stderr).toBe('');

  const identity = 'echo $TERM_PROGRAM_VERSION $PPID';
  const fresh = await openShell(admin);
  const newHost = server.hostPids.find((pid) => pid !== oldHost);
  expect(await run(fresh, identity)).toBe(`${next} ${newHost}`);
  const draining = await resumed(admin, old);
  expect(await run(draining, identity)).toBe(`${version} ${oldHost}`);

  await admin.endTerminal(old.terminalId);
  expect(await draining.closed()).toBe(4404);
  await expect.poll(() => processExists(oldHost)).toBe(false);
  expect(await run(fresh, 'echo unharmed')).toBe('unharmed');
});

test('a stop that comes while the new binary loads still ends the shells', async ({ server, admin, install }) => {
  const pid = await pidOf(await openShell(admin));
  // Between two execs, it tells its own process to stop. A shell would unblock the signal.
  install(`#!/usr/bin/perl\nkill 'TERM', $$ unless grep { $_ eq 'check-restart' } @ARGV;\nexec '${BINARY}', @ARGV;\n`);
  await server.restartInPlace();
  expect(await server.terminate()).toMatchObject({ code: 0 });
  expect(processExists(pid)).toBe(false);
});
