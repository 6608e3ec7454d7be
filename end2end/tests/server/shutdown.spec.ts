import { Connection } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, processRuns, run } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

for (const signal of ['SIGTERM', 'SIGINT'] as const) {
  test(`${signal} closes sockets with 1012, ends the shells and exits 0`, async ({ server, alice }) => {
    const shell = await openShell(alice);
    const pids = (await run(shell, 'nohup sleep 600 &>/dev/null & echo pids $$ $!')).split('pids ')[1].split(' ');
    expect(pids.map(processRuns)).toEqual([true, true]);
    const sockets = [shell, await Viewer.upgrade(alice, shell.terminalId), await Connection.events(alice)];

    expect(await server.terminate(signal)).toEqual({ code: 0, signal: null });

    expect(await Promise.all(sockets.map((socket) => socket.closed()))).toEqual([1012, 1012, 1012]);
    await expect.poll(() => pids.filter(processRuns)).toEqual([]);
  });
}

test('a viewer that has gone silent does not hold up shutdown', async ({ server, alice, link }) => {
  const shell = await openShell(alice, { via: link });
  shell.type('yes\r');
  await shell.waitForText('y\ny\n');
  link.silence();
  expect(await server.terminate()).toEqual({ code: 0, signal: null });
});

test('after a stop, a new start has a new boot id and no terminals', async ({ server, alice }) => {
  const { terminalId } = await openShell(alice);
  const before = await alice.call('terminals/list');
  expect((await alice.call('terminals/list')).boot_id).toBe(before.boot_id);

  await server.restart();

  const after = await alice.call('terminals/list');
  expect(after.boot_id).not.toBe(before.boot_id);
  expect(after).toMatchObject({ terminals: [], shells_since: after.boot_id });
  expectError(await alice.callRaw('terminals/ticket', { terminal_id: terminalId }), 404);
  expect(await run(await openShell(alice), 'echo fresh')).toBe('fresh');
});
