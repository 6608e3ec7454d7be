import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { Puppet } from './puppet.ts';
import { numberedLines, printed } from './samples.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

test('a shell and its screen outlive every viewer', async ({ alice }) => {
  const shell = await openShell(alice);
  const pid = await run(shell, 'echo $$');
  await shell.close();

  const later = await watch(alice, shell.terminalId);
  expect(later.text()).toContain(shell.text());
  expect(await run(later, 'echo $$')).toBe(pid);
});

test('resuming with nothing missed gives one empty output frame', async ({ alice }) => {
  const { terminalId } = await Puppet.start(alice);
  const { sequence } = await Viewer.connect(alice, terminalId);
  const resumed = await Viewer.connect(alice, terminalId, { after: sequence });
  await resumed.ping();
  expect(resumed.frames).toEqual([{ kind: 'output', sequence, bytes: Buffer.alloc(0) }]);
});

test('across repeated cuts, no byte is lost or repeated', async ({ alice, link }) => {
  const puppet = await Puppet.start(alice);
  const output = Buffer.from(printed(numberedLines(1, 600).map((line) => `\x1b[32m${line}\x1b[m é漢😀`)));
  let viewer = await Viewer.connect(alice, puppet.terminalId, { via: link });
  const start = viewer.sequence;
  const resumed: Viewer[] = [];

  // A prime step, so that cuts fall inside characters and escape sequences.
  const step = 1009;
  for (let offset = 0; offset < output.length; offset += step) {
    link.silence();
    await puppet.print(output.subarray(offset, offset + step));
    link.cut();
    link.restore();
    await viewer.closed();
    viewer = await Viewer.connect(alice, puppet.terminalId, { via: link, after: viewer.sequence, clientId: 'tab' });
    resumed.push(viewer);
  }
  await until('the last byte', () => viewer.sequence >= start + output.length);

  let sequence = start;
  for (const frame of resumed.flatMap(({ frames }) => frames)) {
    sequence += frame.bytes.length;
    expect([frame.kind, frame.sequence]).toEqual(['output', sequence]);
  }
  expect(Buffer.concat(resumed.map((each) => each.bytes())).toString()).toBe(output.toString());
});

test('a change of grid since the sequence gives a snapshot, even if it changed back', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const leader = await watch(alice, puppet.terminalId);
  const after = leader.sequence;
  for (const cols of [40, 80]) {
    leader.send({ type: 'resize', cols, rows: 24 });
    await leader.waitForMessage('layout', (layout) => layout.cols === cols);
    await puppet.printAndSync(`at ${cols} columns\r\n`);

    const returning = await watch(alice, puppet.terminalId, { after });
    expect(returning.frames[0].kind).toBe('snapshot_end');
    expect(returning.emulator?.terminal.cols).toBe(cols);
    expect(returning.text()).toContain(`at ${cols} columns`);
  }
});

test('a leader that returns at another size gets a snapshot', async ({ alice }) => {
  const { terminalId } = await Puppet.start(alice);
  const first = await watch(alice, terminalId, { clientId: 'tab' });
  const returning = await watch(alice, terminalId, { clientId: 'tab', after: first.sequence, cols: 60 });
  expect(returning.messages[0]).toMatchObject({ type: 'ready', cols: 60 });
  expect(returning.frames[0].kind).toBe('snapshot_end');
});

test('a sequence that the log no longer holds gives a snapshot that replaces the old text', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const first = await watch(alice, puppet.terminalId);
  await first.close();
  await puppet.printAndSync(`\x1b[2J\x1b[3J\x1b[H${'\rworking'.repeat(300_000)}\rall done`);

  const returning = await watch(alice, puppet.terminalId, { after: first.sequence, emulator: first.emulator });
  expect(returning.frames[0].kind).toBe('snapshot_end');
  expect(returning.text()).toBe('all done');
});

test('a sequence from the future gives a snapshot', async ({ alice }) => {
  const { terminalId } = await Puppet.start(alice);
  const viewer = await watch(alice, terminalId, { after: 2 ** 40 });
  expect(viewer.frames[0].kind).toBe('snapshot_end');
  expect(viewer.text()).toBe('puppet ready');
});

test('a viewer that was away during a clear does not keep the cleared text', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  await puppet.printAndSync(printed(numberedLines(1, 50)));
  const away = await watch(alice, puppet.terminalId);
  await away.close();
  const present = await watch(alice, puppet.terminalId);
  present.send({ type: 'clear' });
  await expect.poll(() => present.text()).not.toContain('line');

  const returning = await watch(alice, puppet.terminalId, { after: away.sequence, emulator: away.emulator });
  expect(returning.text()).not.toContain('line');
});
