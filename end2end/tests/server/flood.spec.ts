import { expect, test } from '../../support/fixtures.ts';
import type { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { Puppet } from './puppet.ts';
import { digest, numberedLines, printed } from './samples.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

const LAST_LINE = 400_000;
/** More than twice the log, so a viewer that stops cannot catch up from it. */
const FLOOD = printed(numberedLines(1, LAST_LINE));
const SLOW_LINK = { bytesPerSecond: 100_000, roundTripMs: 100 };

const lastLines = (count: number) => numberedLines(LAST_LINE - count + 1, LAST_LINE);

async function expectFinalScreen(viewer: Viewer): Promise<void> {
  await expect.poll(() => viewer.emulator!.screen()).toEqual([...lastLines(23), '']);
}

async function expectFullScrollback(viewer: Viewer): Promise<void> {
  await expect.poll(() => viewer.emulator!.lines()[0]).toBe(lastLines(10_023)[0]);
  await expect.poll(() => viewer.text()).toBe(lastLines(10_023).join('\n'));
}

test('a viewer that stops acknowledging holds up nobody, and catches up exactly', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const stalled = await watch(alice, puppet.terminalId);
  const other = await watch(alice, puppet.terminalId);
  stalled.pauseAcks();

  await puppet.printAndSync(FLOOD);
  await expectFinalScreen(other);
  await expectFullScrollback(other);
  expect(stalled.sequence).toBeLessThan(other.sequence);

  stalled.resumeAcks();
  await expectFinalScreen(stalled);
  await expectFullScrollback(stalled);
  expect(stalled.frames.filter(({ kind }) => kind === 'snapshot_end').length).toBeGreaterThan(1);
});

test('a viewer whose network stalls holds up nobody, and catches up exactly', async ({ alice, link }) => {
  const puppet = await Puppet.start(alice);
  const stalled = await watch(alice, puppet.terminalId, { via: link });
  const other = await watch(alice, puppet.terminalId);
  link.silence();

  await puppet.printAndSync(FLOOD);
  await expectFinalScreen(other);

  link.restore();
  await expectFinalScreen(stalled);
  await expectFullScrollback(stalled);
});

test('a viewer cut off just after being skipped ahead still gets its scrollback', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const skipped = await watch(alice, puppet.terminalId);
  skipped.pauseAcks();
  await puppet.printAndSync(FLOOD);
  skipped.frames.length = 0;
  skipped.resumeAcks();
  await skipped.changes.until('a snapshot', () => skipped.frames.some(({ kind }) => kind === 'snapshot_end'));
  await skipped.close();
  await skipped.settled();

  const after = skipped.frames.at(-1)?.kind === 'snapshot_part' ? undefined : skipped.sequence;
  const returning = await watch(alice, puppet.terminalId, { after, emulator: skipped.emulator });

  await expectFullScrollback(returning);
});

test('a viewer skipped ahead on the alternate screen keeps the text beneath it', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const stalled = await watch(alice, puppet.terminalId);
  const beneath = numberedLines(1, 200);
  stalled.pauseAcks();
  await puppet.printAndSync(`${printed(beneath)}\x1b[?1049h${FLOOD}`);
  stalled.resumeAcks();
  await expectFinalScreen(stalled);

  await puppet.print('\x1b[?1049l');

  await expect.poll(() => stalled.text()).toBe(['puppet ready', ...beneath].join('\n'));
});

test('a flood over a slow link is skipped, and ends with the right screen', async ({ alice, link }) => {
  const puppet = await Puppet.start(alice);
  link.shape(SLOW_LINK);
  const viewer = await watch(alice, puppet.terminalId, { via: link });

  await puppet.printAndSync(FLOOD);

  await expectFinalScreen(viewer);
  expect(viewer.bytes().length).toBeLessThan(FLOOD.length);
  // The link decides how much scrollback comes, but it must lead up to the screen without a gap.
  await expect(() => {
    const lines = viewer.text().split('\n');
    expect(lines.length).toBeGreaterThan(100);
    expect(lines.join('\n')).toBe(lastLines(lines.length).join('\n'));
  }).toPass({ timeout: 15_000 });
});

test('Ctrl+C stops an endless flood over a slow link', async ({ alice, link }) => {
  const shell = await openShell(alice, { via: link });
  link.shape(SLOW_LINK);
  shell.type('yes flooding\r');
  await until('the viewer to be skipped ahead', () => shell.sequence > 3 * 2 ** 20);
  shell.type('\x03');
  await shell.waitForText(/bash-[\d.]+[$#]$/);
  expect(await run(shell, 'echo usable')).toBe('usable');
});

test('a viewer that keeps up gets every byte', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const viewer = await watch(alice, puppet.terminalId, { emulator: false });
  const start = viewer.sequence;
  viewer.frames.length = 0;

  // Waiting for each piece makes "keeps up" true on any machine.
  const piece = 32 * 1024;
  const output = FLOOD.slice(0, 80 * piece);
  for (let end = piece; end <= output.length; end += piece) {
    await puppet.print(output.slice(end - piece, end));
    await viewer.changes.until('the piece', () => viewer.sequence >= start + end);
  }

  expect(new Set(viewer.frames.map(({ kind }) => kind))).toEqual(new Set(['output']));
  expect(digest(viewer.bytes())).toBe(digest(output));
});
