// Dragging a window sends many sizes, of which only the last matters.
import { expect, test } from '../../support/fixtures.ts';
import { openShell, PLAIN_BASH, run, watch } from '../server/shell.ts';

const BURST = 400;

test.use({ serverOptions: PLAIN_BASH });

test('a burst of resizes makes few layouts, and the last size wins', async ({ alice }) => {
  const leader = await openShell(alice);
  const follower = await watch(alice, leader.terminalId);
  await run(leader, 'seq 2000');
  for (let count = 0; count < BURST; count++) leader.send({ type: 'resize', cols: 100 + count, rows: 30 });
  leader.send({ type: 'resize', cols: 91, rows: 27 });

  expect(await run(leader, 'stty size')).toBe('27 91');
  await follower.waitForText('27 91');
  for (const viewer of [leader, follower]) {
    expect(viewer.messagesOf('layout').at(-1)).toMatchObject({ cols: 91, rows: 27 });
    expect(viewer.messagesOf('layout').length).toBeLessThan(BURST / 10);
  }
  expect(await alice.terminals()).toMatchObject([{ cols: 91, rows: 27 }]);
});

test('input that follows a resize at once finds the new size', async ({ alice }) => {
  const shell = await openShell(alice);
  for (let cols = 100; cols < 110; cols++) {
    for (const size of [cols + 50, cols]) shell.send({ type: 'resize', cols: size, rows: 30 });
    expect(await run(shell, 'stty size')).toBe(`30 ${cols}`);
  }
});
