import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { Puppet } from './puppet.ts';
import { digest, numberedLines, printed } from './samples.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

const MAX_FRAME = 64 * 1024;

test('a hello is answered with ready, then a snapshot', async ({ alice }) => {
  const { id } = await alice.createTerminal();
  const viewer = await Viewer.upgrade(alice, id, { cols: 90, rows: 30 });
  const firstIsBinary = new Promise((resolve) => viewer.socket.once('message', (_, isBinary) => resolve(isBinary)));
  viewer.hello();

  expect(viewer.socket.protocol).toBe('terminal.v1');
  expect(await firstIsBinary).toBe(false);
  expect(viewer.messages[0]).toMatchObject({ type: 'ready', cols: 90, rows: 30, leader: true });
  expect((await until('a frame', () => viewer.frames[0])).kind).toBe('snapshot_end');
});

test('a long snapshot comes in parts of at most 64 KiB, with one sequence', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const lines = numberedLines(1, 3000).map((line) => line.padEnd(70, '.'));
  await puppet.printAndSync(printed(lines));

  const viewer = await watch(alice, puppet.terminalId);
  await expect.poll(() => viewer.text()).toBe(['puppet ready', ...lines].join('\n'));

  expect(viewer.frames.map((frame) => frame.kind)).toContain('snapshot_part');
  expect(viewer.frames.at(-1)?.kind).toBe('snapshot_end');
  expect(new Set(viewer.frames.map((frame) => frame.sequence)).size).toBe(1);
  expect(Math.max(...viewer.frames.map((frame) => frame.bytes.length))).toBeLessThanOrEqual(MAX_FRAME);
});

test('output is passed on as bytes, valid UTF-8 or not', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const viewer = await Viewer.connect(alice, puppet.terminalId);
  const start = viewer.sequence;
  viewer.frames.length = 0;
  const output = Buffer.from(Array.from({ length: 256 * 32 }, (_, index) => (index * 7) % 256));

  await puppet.print(output);

  await until('the output', () => viewer.sequence >= start + output.length);
  expect(viewer.sequence).toBe(start + output.length);
  expect(digest(viewer.bytes())).toBe(digest(output));
  await viewer.ping();
});

test('characters printed a byte at a time are whole for viewers who join in the middle', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const first = await watch(alice, puppet.terminalId);
  const viewers = [first];
  for (const byte of Buffer.from('é漢😀.')) {
    const before = first.sequence;
    await puppet.print(Buffer.of(byte));
    await until('the byte', () => first.sequence > before);
    viewers.push(await watch(alice, puppet.terminalId));
  }
  for (const viewer of viewers) await expect.poll(() => viewer.text()).toBe('puppet ready\né漢😀.');
});

const MALFORMED: [name: string, frame: string | Buffer][] = [
  ['text that is not JSON', 'touch typed\r'],
  ['JSON with no type', '{"cols":10}'],
  ['a resize with no size', '{"type":"resize"}'],
  ['a resize in words', '{"type":"resize","cols":"wide","rows":"tall"}'],
  ['a negative ack', '{"type":"ack","frames":-1}'],
  ['input over 64 KiB', Buffer.from('touch typed\r'.padEnd(MAX_FRAME + 1))],
];

for (const [name, frame] of MALFORMED) {
  test(`${name} gets an error, and reaches no shell`, async ({ alice }) => {
    const shell = await openShell(alice);
    shell.socket.send(frame);
    expect(await shell.waitForMessage('error')).toMatchObject({ code: expect.any(String), message: expect.any(String) });
    expect(await run(shell, 'ls; stty size')).toBe('24 80');
  });
}

test('unknown types and empty input are ignored', async ({ alice }) => {
  const shell = await openShell(alice);
  shell.send({ type: 'from_the_future', detail: [1, 2] });
  shell.socket.send(Buffer.alloc(0));
  await shell.ping();
  expect(await run(shell, 'echo unharmed')).toBe('unharmed');
  expect(shell.messagesOf('error')).toEqual([]);
});

test('impossible acks and a second hello harm no shell', async ({ alice }) => {
  const shell = await openShell(alice);
  const confused = await watch(alice, shell.terminalId, { cols: 40, rows: 10 });
  confused.send({ type: 'ack', frames: Number.MAX_SAFE_INTEGER });
  confused.send({ type: 'ack', frames: 0 });
  confused.hello();
  await confused.ping();
  expect(await run(shell, 'stty size')).toBe('24 80');
});

for (const binary of [true, false]) {
  test(`a ${binary ? 'binary' : 'text'} frame over 1 MiB closes only its own socket, with 1009`, async ({ alice }) => {
    const shell = await openShell(alice);
    const sender = await watch(alice, shell.terminalId);
    sender.socket.send('touch typed\r'.padEnd(2 ** 20 + 1), { binary });
    expect(await sender.closed()).toBe(1009);
    expect(await run(shell, 'ls; echo unharmed')).toBe('unharmed');
  });
}

test('clear empties the screen and scrollback of present and future viewers', async ({ alice }) => {
  const shell = await openShell(alice);
  const other = await watch(alice, shell.terminalId);
  await run(shell, "seq -f 'old %g' 100");
  await other.waitForText('old 100');

  shell.send({ type: 'clear' });

  for (const viewer of [shell, other]) await expect.poll(() => viewer.text()).not.toMatch(/old \d/);
  const late = await watch(alice, shell.terminalId);
  expect(await run(late, 'echo unharmed')).toBe('unharmed');
  expect(late.text()).not.toMatch(/old \d/);
});
