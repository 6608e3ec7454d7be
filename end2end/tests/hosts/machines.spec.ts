// Terminals on other machines.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pause, resume, snapshots } from '../../support/agent.ts';
import { Connection } from '../../support/connection.ts';
import { Server } from '../../support/server.ts';
import { until } from '../../support/wait.ts';
import { expectError } from '../server/refusals.ts';
import { processRuns, run, watch } from '../server/shell.ts';
import { expect, pidOf, resumed, revived, test } from './fixtures.ts';

test('a terminal runs there, a split stays there, and an upload lands there', async ({ server, admin, box }) => {
  mkdirSync(join(box.workspace, 'deep'));
  const info = await admin.createTerminal({ machine_id: box.id });
  expect(info.machine).toEqual({ id: box.id, name: 'box', online: true });
  const shell = await admin.join(info);
  expect(await run(shell, 'cd deep; echo $PPID ${NEURAL_LABS_HOST_TOKEN-unset}')).toBe(`${box.program.pid} unset`);

  const split = await admin.createTerminal({ cwd_of: info.id });
  expect(await run(await admin.join(split), 'pwd')).toBe(join(box.workspace, 'deep'));

  const text = 'line\n'.repeat(200_000);
  const { body } = await admin.callRaw(`upload?name=a.txt&terminal_id=${info.id}`, text);
  expect(body).toEqual({ path: join(box.workspace, 'uploads/a.txt') });
  expect(readFileSync(join(box.workspace, 'uploads/a.txt'), 'utf8') === text).toBe(true);
  expect(existsSync(join(server.workspace, 'uploads'))).toBe(false);
});

test.describe('with the usual shell', () => {
  test.use({ plainShell: false });

  test('the agent tools and the pause work there', async ({ admin, agent, box }) => {
    const shell = await admin.join(await admin.createTerminal({ machine_id: box.id }));
    const id = shell.terminalId;
    await shell.waitForText(/❯$/m);
    expect(await agent.run(id, 'echo out-$((6*7)); false')).toMatchObject({ exit_code: 1, output: expect.stringContaining('out-42') });
    await pause(admin, id);
    await run(shell, 'echo secret-$((6*7))');
    await resume(admin, id);
    await Promise.all([agent.read(id, 0), agent.screen(id)]);
    expect(agent.heard).not.toContain('secret-42');

    const page = await Connection.events(admin);
    const opening = agent.call('open_terminal', { request_id: 'there', command: 'pwd; cat', machine_id: box.id });
    const { launch_ids } = await page.waitForMessage('launches', ({ launch_ids }) => (launch_ids as string[]).length);
    const launched = await admin.call<{ id: string }>('launches/claim', { launch_id: (launch_ids as string[])[0] });
    await (await admin.join(launched)).waitForText(box.workspace);
    await opening;
  });
});

test('it belongs to whoever added it', async ({ server, admin, enrol, box }) => {
  const other = await enrol('Cy', 'admin');
  expect(await other.call('machines/list')).toEqual({ machines: [] });
  expectError(await other.callRaw('terminals/create', { scope: 'personal', machine_id: box.id }), 404);
  expectError(await other.callRaw('machines/remove', { machine_id: box.id }), 404);
  const own = await admin.createTerminal({ machine_id: box.id });
  expectError(await other.callRaw(`upload?name=a&terminal_id=${own.id}`, 'x'), 404);

  const shared = await admin.createTerminal({ scope: 'team', machine_id: box.id });
  expect(await run(await other.join(shared), 'pwd')).toBe(box.workspace);
  expect(await run(await other.join(await other.createTerminal({ cwd_of: shared.id })), 'pwd')).toBe(server.workspace);

  await other.call('users/set_disabled', { user_id: admin.id, disabled: true });
  await expect.poll(() => other.terminal(shared.id)).toMatchObject({ machine: { online: false } });
  await other.call('users/set_disabled', { user_id: admin.id, disabled: false });
  await expect.poll(() => other.terminal(shared.id)).toMatchObject({ machine: { online: true } });
});

test('offline, its terminals say so, and they resume exactly when it returns', async ({ server, admin, agent, box, uplink }) => {
  const shell = await admin.join(await admin.createTerminal({ machine_id: box.id }));
  const closed = await admin.join(await admin.createTerminal({ machine_id: box.id }));
  const id = shell.terminalId;
  const [pid, closedPid] = [await pidOf(shell), await pidOf(closed)];
  shell.type('sleep 0.3; seq 1 500; touch printed\r');
  await shell.ping();

  uplink.refuse();
  uplink.cut();

  expect(await shell.closed()).toBe(4503);
  await server.restart();
  expect(await admin.terminal(id)).toMatchObject({ status: 'running', machine: { online: false } });
  for (const reply of [
    await admin.callRaw('terminals/ticket', { terminal_id: id }),
    await admin.callRaw('terminals/create', { scope: 'personal', machine_id: box.id }),
    await admin.callRaw('terminals/set_agent_mode', { terminal_id: id, mode: 'status_only' }),
    await agent.callRaw('read_terminal', { terminal_id: id }),
  ]) {
    expect(reply).toMatchObject({ status: 409, body: { message: 'The machine box is offline.' } });
  }
  await admin.call('terminals/focus', { terminal_id: id });
  expect(await snapshots(admin)).toEqual([]);
  await admin.endTerminal(closed.terminalId);
  await until('the output', () => existsSync(join(box.workspace, 'printed')));

  uplink.restore();
  await box.becomes('online');

  const again = await resumed(admin, shell);
  await again.waitForText('499\n500\n');
  expect(await pidOf(again)).toBe(pid);
  await expect.poll(async () => (await watch(admin, id)).text()).toBe(again.text());
  await expect.poll(() => processRuns(closedPid), 'what was closed meanwhile').toBe(false);
});

test('a link that goes silent is noticed, and the keys that it held never arrive', async ({ admin, box, uplink }) => {
  const shell = await admin.join(await admin.createTerminal({ machine_id: box.id }));
  uplink.silence();
  shell.type('touch stale\r');
  expect(await shell.closed()).toBe(4503);
  await box.program.changes.until('the host to notice', () => box.program.stderr.includes('not connected'));
  uplink.restore();
  await box.becomes('online');
  expect(await run(await resumed(admin, shell), 'ls')).toBe('');
});

for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
  test(`after ${signal} its host needs no token, and its terminals come back fresh`, async ({ admin, box }) => {
    const shell = await admin.join(await admin.createTerminal({ machine_id: box.id, title: 'Training' }));
    const left = (await run(shell, 'cd /usr; nohup sleep 600 &>/dev/null & echo pid $!')).split('pid ')[1];
    await run(shell, 'sleep 0.1');
    await box.program.signal(signal);
    await box.becomes('offline');
    box.start();
    expect(await run(await revived(admin, shell.terminalId), 'pwd')).toBe('/usr');
    expect(await admin.terminals()).toMatchObject([{ title: 'Training' }]);
    expect(processRuns(left)).toBe(false);
  });
}

test('a server that does not know it, as on the wrong data folder, costs it no shell', async ({ server, admin, box, uplink }) => {
  const shell = await admin.join(await admin.createTerminal({ machine_id: box.id }));
  const pid = await pidOf(shell);
  const stranger = await Server.start();
  uplink.forwardTo(stranger.port);
  uplink.cut();
  await until('the refusal', () => box.program.stderr.includes('does not know this machine'));
  uplink.forwardTo(server.port);
  await stranger.stop();
  await box.becomes('online');
  expect(await pidOf(await resumed(admin, shell))).toBe(pid);
});

test('removing it cuts it off at once, and its host ends its shells and says why', async ({ server, admin, box }) => {
  const shell = await admin.join(await admin.createTerminal({ machine_id: box.id }));
  const pid = await pidOf(shell);

  await admin.call('machines/remove', { machine_id: box.id });

  expect([await admin.terminals(), await admin.call('machines/list')]).toEqual([[], { machines: [] }]);
  expect(await shell.closed()).toBe(4404);
  expect(await box.program.finished()).toMatchObject({ code: 1 });
  expect(box.program.stderr).toContain('This machine was removed');
  expect(processRuns(pid)).toBe(false);
  await server.restart();
  expect(await admin.terminals()).toEqual([]);
});

test('keys do not wait for an upload on a slow link', async ({ admin, box, uplink }) => {
  const shell = await admin.join(await admin.createTerminal({ machine_id: box.id }));
  uplink.shape({ bytesPerSecond: 8_000, roundTripMs: 100 });
  let isUploaded = false;
  const upload = admin.callRaw(`upload?name=a&terminal_id=${shell.terminalId}`, 'x'.repeat(50_000)).finally(() => (isUploaded = true));
  for (const word of ['one', 'two', 'three']) expect(await run(shell, `echo ${word}`)).toBe(word);
  expect(isUploaded).toBe(false);
  uplink.shape({});
  expect((await upload).status).toBe(200);
});

test("it takes a terminal just after the server's restart, and outlasts a signal meant for that", async ({ server, admin, box }) => {
  process.kill(box.program.pid, 'SIGUSR2');
  await server.restartInPlace();
  expect(await run(await admin.join(await admin.createTerminal({ machine_id: box.id })), 'pwd')).toBe(box.workspace);
});
