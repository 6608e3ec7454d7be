import { expect, test } from '../../support/fixtures.ts';
import type { Viewer } from '../../support/socket.ts';
import { Puppet } from './puppet.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

function leads(viewer: Viewer): unknown {
  return viewer.messages.findLast(({ type }) => type === 'ready' || type === 'leader')?.leader;
}

async function expectGrid(viewer: Viewer, cols: number, rows: number): Promise<void> {
  const { terminal } = viewer.emulator!;
  await expect.poll(() => [terminal.cols, terminal.rows]).toEqual([cols, rows]);
  expect(await run(viewer, 'stty size')).toBe(`${rows} ${cols}`);
}

test("the leader's resize reaches the program, every viewer and the list", async ({ alice }) => {
  const leader = await openShell(alice);
  const follower = await watch(alice, leader.terminalId);
  leader.send({ type: 'resize', cols: 132, rows: 43 });
  await expectGrid(leader, 132, 43);
  await expectGrid(follower, 132, 43);
  expect(await alice.terminals()).toMatchObject([{ cols: 132, rows: 43 }]);
});

test('a follower resizes nothing by joining, resizing or typing', async ({ alice }) => {
  const leader = await openShell(alice, { cols: 120, rows: 40 });
  const follower = await watch(alice, leader.terminalId, { cols: 45, rows: 20 });
  follower.send({ type: 'resize', cols: 50, rows: 22 });
  await follower.ping();
  await expectGrid(follower, 120, 40);
  expect([leads(leader), leads(follower)]).toEqual([true, false]);
  expect(leader.messagesOf('layout')).toEqual([]);
});

test('lead takes over at the size last sent', async ({ alice }) => {
  const first = await openShell(alice);
  const second = await watch(alice, first.terminalId, { cols: 60, rows: 20 });
  second.send({ type: 'resize', cols: 100, rows: 30 });
  second.send({ type: 'lead' });
  await expect.poll(() => [leads(first), leads(second)]).toEqual([false, true]);

  first.send({ type: 'resize', cols: 70, rows: 21 });
  await first.ping();
  await expectGrid(first, 100, 30);
});

test('when the leader leaves, the oldest remaining viewer leads at its own size', async ({ alice }) => {
  const first = await openShell(alice);
  const second = await watch(alice, first.terminalId, { cols: 100, rows: 30 });
  const third = await watch(alice, first.terminalId, { cols: 120, rows: 40 });
  first.drop();
  await expectGrid(third, 100, 30);
  await expect.poll(() => [leads(second), leads(third)]).toEqual([true, false]);
});

test('a client id replaces its earlier connection and keeps the lead', async ({ alice }) => {
  const stale = await openShell(alice, { clientId: 'laptop' });
  const phone = await watch(alice, stale.terminalId, { clientId: 'phone', cols: 45, rows: 20 });
  const fresh = await watch(alice, stale.terminalId, { clientId: 'laptop', cols: 100, rows: 30 });

  expect(await stale.closed()).toBe(4409);
  await expectGrid(phone, 100, 30);
  expect([leads(fresh), leads(phone)]).toEqual([true, false]);
  expect(phone.messagesOf('layout')).toMatchObject([{ cols: 100, rows: 30 }]);
});

test('a follower that reconnects by client id stays a follower', async ({ alice }) => {
  const leader = await openShell(alice);
  const phone = { clientId: 'phone', cols: 45, rows: 20 };
  const stale = await watch(alice, leader.terminalId, phone);
  const fresh = await watch(alice, leader.terminalId, phone);
  expect(await stale.closed()).toBe(4409);
  await expectGrid(fresh, 80, 24);
});

test('one client id can watch two terminals', async ({ alice }) => {
  const first = await openShell(alice, { clientId: 'laptop' });
  await openShell(alice, { clientId: 'laptop' });
  expect(await run(first, 'echo still open')).toBe('still open');
});

test('a viewer that is behind draws each output on the grid it was meant for', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const leader = await watch(alice, puppet.terminalId);
  const behind = await watch(alice, puppet.terminalId);
  behind.pauseAcks();
  const markRightEdge = (mark: string) => puppet.printAndSync(`\x1b[999C${mark}\r\n`);

  await puppet.printAndSync('\r'.repeat(200_000));
  await markRightEdge('a');
  leader.send({ type: 'resize', cols: 100, rows: 24 });
  await leader.waitForMessage('layout');
  await markRightEdge('b');
  behind.resumeAcks();

  const expected = ['puppet ready', 'a'.padStart(80), 'b'.padStart(100)].join('\n');
  for (const viewer of [leader, behind]) await expect.poll(() => viewer.text()).toBe(expected);
});

test("only the leader's focus reports reach the program", async ({ alice }) => {
  const [focusIn, focusOut] = ['\x1b[I', '\x1b[O'];
  const puppet = await Puppet.start(alice);
  await puppet.printAndSync('\x1b[?1004h');
  const leader = await watch(alice, puppet.terminalId, { clientId: 'laptop' });
  const follower = await watch(alice, puppet.terminalId);
  await expect.poll(() => leads(leader)).toBe(true);

  for (const [viewer, expected] of [[leader, `${focusIn}x${focusOut}`], [follower, 'x']] as const) {
    for (const input of [focusIn, 'x', focusOut]) viewer.type(input);
    expect(await puppet.takeInput(viewer)).toBe(expected);
  }
});
