// How long a new viewer waits for the screen of a terminal whose scrollback is full.
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { Emulator } from '../support/emulator.ts';
import { Viewer } from '../support/socket.ts';
import { median, repeat, type Measure } from './measure.ts';
import { FINISHED, GRID, PROMPT } from './shell.ts';

export const join: Measure = async (bench) => {
  const { ours } = bench;
  // About twice what the scrollback holds.
  const path = bench.samples.log(2);
  const printed = stripVTControlCharacters(readFileSync(path, 'utf8')) + FINISHED;
  const expected = `${printed.split('\n').slice(1 - GRID.rows).join('\n')}\n${PROMPT}`;

  const runs = await repeat(bench, 5, async () => {
    const id = await ours.createTerminal();
    await (await ours.attach(id)).run(`cat ${path}`);
    const emulator = new Emulator(GRID.cols, GRID.rows);
    const ticket = await ours.person.ticket(id);

    const openedAt = performance.now();
    const viewer = await Viewer.connect(ours.person, id, { ...GRID, emulator, ticket, record: false });
    const screen = () => emulator.screen().join('\n');
    await viewer.changes.until(() => `the right screen, not:\n${screen()}`, () => screen().startsWith(expected));
    const elapsed = performance.now() - openedAt;
    viewer.drop();
    return { elapsed, scrollback: emulator.terminal.buffer.active.baseY };
  });

  const scrollback = median(runs.map((run) => run.scrollback)).toLocaleString('en');
  return [
    {
      label: 'Joining a terminal with full scrollback, until the screen is right',
      unit: 'ms',
      ours: median(runs.map((run) => run.elapsed)),
      ttyd: 'cannot',
      target: { atMost: 150 },
      note: `by then \`@xterm/headless\` had also parsed ${scrollback} lines of scrollback`,
    },
  ];
};
