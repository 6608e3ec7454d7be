// Terminals that an agent opens, with the test as the desktop.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, expect, test } from '../../support/agent.ts';
import { Connection, type Message } from '../../support/connection.ts';
import { Viewer } from '../../support/socket.ts';
import type { Teammate } from '../../support/team.ts';
import type { TerminalInfo } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';
import { run } from '../server/shell.ts';

async function connectDesktop(person: Teammate): Promise<Connection> {
  const desktop = await Connection.events(person);
  await desktop.waitForMessage('launches');
  return desktop;
}

async function offers(desktop: Connection, count = 1): Promise<string[]> {
  const ids = (message: Message) => message.launch_ids as string[];
  return ids(await desktop.waitForMessage('launches', (message) => ids(message).length === count));
}

/** Asks, claims and completes the handshake. */
async function launch(person: Teammate, agent: Agent, options: Parameters<Agent['open']>[1]): Promise<Viewer> {
  const desktop = await connectDesktop(person);
  const opening = agent.open('launch', options);
  const viewer = await person.join(await person.call('launches/claim', { launch_id: (await offers(desktop))[0] }));
  await opening;
  expect(await agent.outcome('launch')).toMatchObject({ state: 'started', terminal_id: viewer.terminalId });
  return viewer;
}

test('a launch that is not claimed, or not shown, stays pending and does not run', async ({ agent, admin, server }) => {
  const desktop = await connectDesktop(admin);
  const pending = await Promise.all(['first', 'second'].map((request) => agent.open(request, { command: 'touch ran' })));
  expect(pending).toMatchObject([{ state: 'pending', terminal_id: null }, { state: 'pending', terminal_id: null }]);
  await admin.call('launches/claim', { launch_id: (await offers(desktop, 2))[0] });
  expect(await admin.terminals()).toMatchObject([{ status: 'starting' }]);
  expect(readdirSync(server.workspace)).toEqual([]);
});

test('concurrent repeats and claims run it once, and only after the handshake', async ({ agent, admin, enrol, server }) => {
  const [bob, desktop, log] = [await enrol('Bob'), await connectDesktop(admin), join(server.workspace, 'log')];
  const repeats = Promise.all(Array.from({ length: 8 }, () => agent.open('once', { command: 'stty size >>log; exit 9' })));
  const [launch_id] = await offers(desktop);
  expectError(await bob.callRaw('launches/claim', { launch_id }), 404);
  const claims = await Promise.all(Array.from({ length: 4 }, () => admin.callRaw('launches/claim', { launch_id })));
  expect(claims.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);

  const [{ id }] = await admin.terminals();
  const viewer = await Viewer.upgrade(admin, id, { cols: 101, rows: 33 });
  viewer.pauseAcks();
  viewer.hello();
  await viewer.changes.until('the first frame', () => viewer.frames.length);
  await repeats;
  expect(await agent.read(id)).toMatchObject({ status: 'starting', output: '' });
  expectError(await agent.callRaw('send_terminal_input', { terminal_id: id, text: 'x' }), 409);
  expect(existsSync(log)).toBe(false);

  viewer.resumeAcks();
  expect(await agent.wait(id, 0)).toMatchObject({ reason: 'exited', exit_code: 9 });
  await desktop.close();
  const otherToken = await Agent.of(admin);
  expect(await otherToken.open('once', { command: 'echo again >>log' })).toMatchObject({ state: 'started', terminal_id: id });
  expect([readFileSync(log, 'utf8'), (await admin.terminals()).length]).toEqual(['33 101\n', 1]);
  // Bob has no desktop, and the request id is not his.
  expectError(await (await Agent.of(bob)).callRaw('open_terminal', { request_id: 'once' }), 409);
});

test('closing the terminal before it starts fails the launch', async ({ agent, admin }) => {
  const desktop = await connectDesktop(admin);
  const opening = agent.open('closed');
  const { id } = await admin.call<TerminalInfo>('launches/claim', { launch_id: (await offers(desktop))[0] });
  await admin.endTerminal(id);
  await opening;
  expect(await agent.outcome('closed')).toMatchObject({ state: 'failed', message: expect.stringMatching(/closed/) });
});

test('cwd must be a folder in the workspace, and a channel’s token opens it there', async ({ admin, server }) => {
  const channel = await admin.channel();
  const agent = await Agent.of(admin, { channel_id: channel.id });
  const noDesktop = await agent.callRaw('open_terminal', { request_id: 'launch' });
  expectError(noDesktop, 409);
  expect(noDesktop.text).toMatch(/Ask the person to open/);

  for (const folder of [join(server.workspace, 'a b'), `${server.workspace}-beside`]) mkdirSync(folder);
  writeFileSync(join(server.workspace, 'file'), '');
  symlinkSync(server.home, join(server.workspace, 'link'));
  const cwds = ['..', server.home, `${server.workspace}-beside`, 'link', 'file', 'missing', 'a\0'].map((cwd) => ({ cwd }));
  for (const input of [...cwds, { request_id: '' }, { command: 'a\0' }, { title: 'x'.repeat(81) }]) {
    expectError(await agent.callRaw('open_terminal', { request_id: 'launch', ...input }), 400);
  }
  const { terminalId } = await launch(admin, agent, { cwd: 'a b', title: 'Where', command: `pwd # ${'x'.repeat(10_000)}` });
  expect(await agent.wait(terminalId, 0)).toMatchObject({ reason: 'exited', exit_code: 0, output: `${server.workspace}/a b\n` });
  expect(await agent.terminals()).toMatchObject([{ scope: 'team', channel_id: channel.id, title: 'Where' }]);
});

for (const shell of ['zsh', 'bash', 'bash --norc']) {
  test.describe(shell, () => {
    test.use({ serverOptions: { auth: 'accounts', args: ['--shell', shell] } });

    test('a credential terminal keeps no history file', async ({ agent, admin, server }) => {
      const viewer = await launch(admin, agent, { credential: true });
      await run(viewer, 'export KEY=xyzzy');
      viewer.type('exit 0\r');
      expect(await agent.wait(viewer.terminalId, 0)).toMatchObject({ reason: 'exited', exit_code: 0, output: '' });
      const files = readdirSync(server.root, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
      const paths = files.map((file) => join(file.parentPath, file.name));
      expect(paths.filter((path) => readFileSync(path).includes('xyzzy'))).toEqual([]);
    });
  });
}
