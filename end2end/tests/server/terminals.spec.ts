import { rmSync } from 'node:fs';
import { expect, test } from '../../support/fixtures.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

const UNKNOWN_ID = '0'.repeat(32);

test('a new terminal is described, listed and running in the workspace', async ({ server, alice }) => {
  const terminal = await alice.createTerminal({ title: 'Büild 🚀', cols: 100, rows: 30 });
  expect(terminal).toMatchObject({
    id: expect.stringMatching(/^[0-9a-f]{32}$/),
    title: 'Büild 🚀',
    scope: 'personal',
    status: expect.stringMatching(/^(starting|running)$/),
    exit_code: null,
    cols: 100,
    rows: 30,
    agent_mode: 'shared',
  });
  const shell = await watch(alice, terminal.id, { cols: 100, rows: 30 });
  expect(await run(shell, 'pwd; stty size')).toBe(`${server.workspace}\n30 100`);
  expect(await alice.terminals()).toMatchObject([{ id: terminal.id, status: 'running' }]);
});

test('terminals are listed oldest first, and each has a title', async ({ alice }) => {
  const ids = [];
  for (let count = 0; count < 5; count++) ids.push((await alice.createTerminal()).id);
  expect(await alice.terminals()).toMatchObject(ids.map((id) => ({ id, title: expect.stringMatching(/\S/) })));
});

test('a terminal can be renamed, focused and ended', async ({ alice }) => {
  const { id } = await alice.createTerminal();
  await alice.call('terminals/rename', { terminal_id: id, title: 'Logs' });
  expect(await alice.call('terminals/focus', { terminal_id: id })).toBeInstanceOf(Object);
  expect(await alice.terminals()).toMatchObject([{ id, title: 'Logs' }]);
  expect(await alice.call('terminals/end', { terminal_id: id })).toBeInstanceOf(Object);
  expect(await alice.terminals()).toEqual([]);
  expectError(await alice.callRaw('terminals/end', { terminal_id: id }), 404);
});

test('a terminal is busy while a command runs, and counts bells', async ({ alice }) => {
  const shell = await openShell(alice);
  const state = () => alice.terminal(shell.terminalId);
  await expect.poll(state).toMatchObject({ busy: false, bells: 0 });
  shell.type("printf '\\a'; cat\r");
  await expect.poll(state).toMatchObject({ busy: true, bells: 1 });
  shell.type('\x04');
  await expect.poll(state).toMatchObject({ busy: false });
});

test('unknown fields are ignored', async ({ alice }) => {
  expect(await alice.call('terminals/create', { scope: 'personal', colour: 'red' })).toMatchObject({ scope: 'personal' });
});

test('bad input is 400 and creates nothing', async ({ alice }) => {
  const bodies = [
    '',
    '{"scope":',
    'null',
    '['.repeat(10_000),
    {},
    { scope: 'galactic' },
    { scope: 'personal', cols: 'wide' },
    { scope: 'personal', title: 7 },
  ];
  for (const body of bodies) {
    const name = JSON.stringify(body).slice(0, 50);
    await test.step(name, async () => expectError(await alice.callRaw('terminals/create', body), 400));
  }
  expectError(await alice.callRaw('terminals/ticket', {}), 400);
  expect(await alice.terminals()).toEqual([]);
});

test('an unknown terminal or function is 404', async ({ alice }) => {
  for (const name of ['ticket', 'focus', 'end', 'rename']) {
    expectError(await alice.callRaw(`terminals/${name}`, { terminal_id: UNKNOWN_ID, title: 'Logs' }), 404);
  }
  expectError(await alice.callRaw('terminals/ticket', { terminal_id: 'not an id' }), 404);
  expectError(await alice.callRaw('terminals/juggle'), 404);
});

test('a caller that accepts HTML still gets JSON and a true status', async ({ server, alice }) => {
  const headers = { Accept: 'text/html', Referer: `${server.origin}/` };
  expectError(await alice.callRaw('terminals/end', { terminal_id: UNKNOWN_ID }, headers), 404);
  expect(await alice.callRaw('terminals/list', {}, headers)).toMatchObject({ status: 200, body: { terminals: [] } });
});

test('a workspace removed while serving gives a clear error, and harms no shell', async ({ server, alice }) => {
  const shell = await openShell(alice);
  rmSync(server.workspace, { recursive: true });
  const reply = await alice.callRaw('terminals/create', { scope: 'personal' });
  expect(reply.status).toBeGreaterThanOrEqual(400);
  expect(reply.body?.message).toMatch(/workspace|folder/i);
  expect(await alice.terminals()).toHaveLength(1);
  expect(await run(shell, 'echo unharmed')).toBe('unharmed');
});
