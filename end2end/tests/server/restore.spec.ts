import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../support/fixtures.ts';
import type { Viewer } from '../../support/socket.ts';
import { Puppet } from './puppet.ts';
import { numberedLines, printed } from './samples.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

function appearance({ emulator }: Viewer) {
  const { buffer, modes } = emulator!.terminal;
  const { type, cursorX, cursorY } = buffer.active;
  return { type, cursorX, cursorY, modes, lines: emulator!.lines() };
}

/** Polls both, since either may still be parsing. */
async function expectSameAppearance(viewer: Viewer, reference: Viewer): Promise<void> {
  await expect(() => expect(appearance(viewer)).toEqual(appearance(reference))).toPass({ timeout: 15_000 });
}

test("a late joiner can edit in vim, and leaving it shows the shell's text", async ({ server, alice }) => {
  const file = join(server.workspace, 'notes.txt');
  writeFileSync(file, `${numberedLines(1, 100).join('\n')}\n`);
  const first = await openShell(alice);
  await run(first, "seq -f 'before vim %g' 60");
  first.type("vim -u NONE -N -n -i NONE -c 'set number mouse=a' notes.txt\r");
  await first.waitForText(/1 line 1$/m);
  first.type('50GA é漢');
  await first.waitForText('line 50 é漢');

  const late = await watch(alice, first.terminalId);
  await expectSameAppearance(late, first);
  expect(appearance(late)).toMatchObject({ type: 'alternate', modes: { applicationCursorKeysMode: true } });

  late.type(' edited\x1b:wq\r');
  await late.waitForText('before vim 1\nbefore vim 2\n');
  await run(late, 'true');
  await expectSameAppearance(late, first);
  expect(appearance(late)).toMatchObject({ type: 'normal', modes: { mouseTrackingMode: 'none' } });
  expect(readFileSync(file, 'utf8')).toContain('line 50 é漢 edited\n');
});

test('a late joiner gets the last 10,000 lines of scrollback', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  await puppet.printAndSync(printed(numberedLines(1, 12_000)));
  const late = await watch(alice, puppet.terminalId);
  // The screen holds 23 more, above the cursor's empty row.
  await expect.poll(() => late.text()).toBe(numberedLines(12_000 - 10_022, 12_000).join('\n'));
});

test('restored scrollback reflows when the grid changes', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const lines = numberedLines(1, 100).map((line) => line.padEnd(130, '.'));
  await puppet.printAndSync(printed(lines));
  const viewer = await watch(alice, puppet.terminalId);
  const buffer = viewer.emulator!.terminal.buffer.normal;

  viewer.send({ type: 'resize', cols: 140, rows: 24 });

  await expect.poll(() => buffer.getLine(1)?.translateToString(true)).toBe(lines[0]);
  const late = await watch(alice, puppet.terminalId);
  for (const each of [viewer, late]) await expect.poll(() => each.text()).toBe(['puppet ready', ...lines].join('\n'));
});
