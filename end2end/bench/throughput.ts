// How long a large file takes to print, and what a stalled viewer adds to that.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withPages } from './chromium.ts';
import type { Peer } from './contender.ts';
import { inTurn, median, medians, repeat, type Bench, type Measure } from './measure.ts';
import { eachPeer, withPeers } from './peers.ts';
import { quantity, type Figure, type Row } from './report.ts';
import type { Kind } from './samples.ts';
import { CutOff, FINISHED, SAY_FINISHED } from './shell.ts';
import { OurWire } from './wires.ts';

export const catAtSocket: Measure = async (bench) => {
  const { path, megabytes } = bench.samples.flood(bench.quick);
  const shares: number[] = [];
  const runs = await inTurn(bench, 5, async (contender) => {
    const shell = await contender.openShell();
    const elapsed = await shell.run(`cat ${path}`);
    if (shell.wire instanceof OurWire) shares.push((100 * shell.wire.deliveredBytes) / shell.wire.producedBytes);
    return elapsed;
  });
  return [
    {
      label: `\`cat\` of ${megabytes} MB, at the socket`,
      unit: 'ms',
      ...medians(runs),
      target: { timesTtyd: 1.25 },
      note: `${quantity(median(shares), '%')} of the bytes reached our viewer as output; ttyd never skips any`,
    },
  ];
};

function asFigure(error: unknown): Figure {
  if (error instanceof CutOff) return { over: error.afterMs };
  throw error;
}

export function catWithPeers(kind: Kind, description: string): Measure {
  return async (bench) => {
    const { path, megabytes } = bench.samples.flood(bench.quick, kind);
    const cat = async (peer: Peer) => (await peer.openShell()).run(`cat ${path}`);
    // Only the `cat` may be cut off: a shell that never opens is a failure, not a slow peer.
    const catOrCutOff = async (peer: Peer) => (await peer.openShell()).run(`cat ${path}`).catch(asFigure);
    return [
      {
        label: `\`cat\` of ${megabytes} MB of ${description}, at the socket`,
        unit: 'ms',
        ...medians(await inTurn(bench, 5, cat)),
        ...(await withPeers(bench, (peers) => eachPeer(peers, catOrCutOff))),
        target: { timesTtyd: 1.25, timesFasterThanTmux: 3 },
        note: 'tmux and Zellij ran once',
      },
    ];
  };
}

export const catInChromium: Measure = (bench) =>
  withPages(bench, async (pages) => {
    const { path, megabytes } = bench.samples.flood(bench.quick);
    const runs = await inTurn(bench, 3, (contender) =>
      pages.visit(contender, async (page) => {
        await page.keyboard.type(`cat ${path}; ${SAY_FINISHED}`);
        return page.time('Enter', FINISHED);
      }),
    );
    const label = `\`cat\` of ${megabytes} MB in Chromium, until the end is in xterm's buffer`;
    return [{ label, unit: 'ms', ...medians(runs), target: { timesTtyd: 0.2 }, note: pages.oddGrids() }];
  });

interface CatTimes {
  /** By the shell's own clock. */
  program: number;
  viewer: number;
}

async function timeCat({ ours, samples, quick }: Bench, withStalledViewer: boolean): Promise<CatTimes> {
  const id = await ours.createTerminal();
  const live = await ours.attach(id);
  if (withStalledViewer) (await ours.attach(id)).stall();
  const timing = join(samples.folder, 'seconds');
  const viewer = await live.run(`TIMEFORMAT=%R; { time cat ${samples.flood(quick).path}; } 2>${timing}`);
  await ours.reset();
  return { program: Number(readFileSync(timing, 'utf8')) * 1000, viewer };
}

/** With nine, chance alone moves the cost by more than its target. */
const PAIRS_TO_COMPARE = 31;

export const stalledViewer: Measure = async (bench) => {
  const runs = await repeat(bench, PAIRS_TO_COMPARE, async () => ({
    without: await timeCat(bench, false),
    stalled: await timeCat(bench, true),
  }));
  const cost = (whom: string, figure: keyof CatTimes): Row => {
    const without = median(runs.map((run) => run.without[figure]));
    const stalled = median(runs.map((run) => run.stalled[figure]));
    return {
      label: `A stalled viewer's cost to ${whom}`,
      unit: '%',
      ours: 100 * (stalled / without - 1),
      target: { under: 10 },
      note: `the \`cat\` took ${quantity(stalled, 'ms')} with it and ${quantity(without, 'ms')} without`,
    };
  };
  return [cost('the program', 'program'), cost('another viewer', 'viewer')];
};
