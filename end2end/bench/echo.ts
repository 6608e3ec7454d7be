// How long a key takes to come back: on a quiet server, beside floods, and in a crowd.
import { setTimeout as sleep } from 'node:timers/promises';
import { duringFloods } from './flood.ts';
import { watchSteal } from './machine.ts';
import { inTurn, median, medians, percentile, repeat, type Bench, type Measure } from './measure.ts';
import { withPeers } from './peers.ts';
import { FINISHED, SAY_FINISHED, type Shell } from './shell.ts';

/** Long enough for both ends to go back to sleep, as they do between a person's keys. */
const KEY_GAP_MS = 3;
/** A fast typist's, and longer than the pause over which a multiplexer gathers output. */
const TYPING_GAP_MS = 40;
/** Short of the margin, where readline would redraw. */
const KEYS_PER_LINE = 100;
/** With fewer, a ratio of two p99s rests on three keys each. */
const KEYS_TO_COMPARE = 1000;
const ERASE_LINE = '\x15';
const CROWD = 50;
/** How much later than ttyd's an echo may come: far less than anyone can feel. */
const MARGIN_MS = 0.5;

/** The milliseconds until the last viewer has seen a key that the first one types. */
async function echoTime(viewers: Shell[], keysBefore: number, gapMs: number): Promise<number> {
  const [typist] = viewers;
  if (keysBefore % KEYS_PER_LINE === 0) typist.type(ERASE_LINE);
  await sleep(gapMs);
  // A letter that no prompt or erase sequence holds.
  const seen = viewers.map((viewer) => viewer.sees('x'));
  const sentAt = performance.now();
  typist.type('x');
  return Math.max(...(await Promise.all(seen))) - sentAt;
}

/** Each terminal's times. They take a key each in turn, because a host's speed changes from second to second. */
async function echoTimes({ quick }: Bench, terminals: Shell[][], keys = 300, gapMs = KEY_GAP_MS): Promise<number[][]> {
  const times = terminals.map((): number[] => []);
  for (let key = 0; key < (quick ? 50 : keys); key++) {
    for (const [index, viewers] of terminals.entries()) times[index].push(await echoTime(viewers, key, gapMs));
  }
  return times;
}

const p99 = (times: number[]) => percentile(times, 99);

export const echo: Measure = async (bench) => {
  const stolen = watchSteal();
  const pairs = await repeat(bench, 5, async () =>
    echoTimes(bench, [[await bench.ours.openShell()], [await bench.ttyd.openShell()]], KEYS_TO_COMPARE),
  );
  const runs = { ours: pairs.map(([ours]) => ours), ttyd: pairs.map(([, ttyd]) => ttyd) };
  const note = `the host took ${stolen()} meanwhile`;
  return [
    { label: 'Key echo at the socket, p50', unit: 'ms', ...medians(runs, median), target: { overTtyd: MARGIN_MS }, note },
    { label: 'Key echo at the socket, p99', unit: 'ms', ...medians(runs, p99), target: { overTtyd: MARGIN_MS } },
  ];
};

export const echoWithPeers: Measure = (bench) =>
  withPeers(bench, async (peers) => {
    const terminals: Shell[][] = [];
    for (const peer of [bench.ours, bench.ttyd, peers.tmux, peers.zellij]) terminals.push([await peer.openShell()]);
    const [ours, ttyd, tmux, zellij] = (await echoTimes(bench, terminals, 200, TYPING_GAP_MS)).map(median);
    const label = `Key echo at the socket with keys ${TYPING_GAP_MS} ms apart, p50`;
    return [{ label, unit: 'ms', ours, ttyd, tmux, zellij, target: { overTtyd: MARGIN_MS } }];
  });

export const echoBesideFloods: Measure = async (bench) => {
  const { path } = bench.samples.flood(bench.quick);
  const runs = await inTurn(bench, 3, async (contender) => {
    const quiet = await contender.openShell();
    return duringFloods(contender, 2, path, () => echoTimes(bench, [[quiet]]));
  });
  const rates = medians(runs, (run) => Math.round(run.megabytesPerSecond));
  return [
    {
      label: 'Echo in one terminal while two others flood, p99',
      unit: 'ms',
      ...medians(runs, (run) => p99(run.result.flat())),
      target: { atMost: 20 },
      note: `the floods' viewers got ${rates.ours} MB/s from us and ${rates.ttyd} MB/s from ttyd`,
    },
  ];
};

export const echoInCrowd: Measure = async (bench) => {
  const runs = await repeat(bench, 3, async () => {
    const id = await bench.ours.createTerminal();
    const [stalled, ...live] = await Promise.all(Array.from({ length: CROWD }, () => bench.ours.attach(id)));
    stalled.stall();
    // Enough output to use up the stalled viewer's window.
    const caughtUp = live.map((viewer) => viewer.sees(FINISHED));
    live[0].type(`cat ${bench.samples.log(2)}; ${SAY_FINISHED}\r`);
    await Promise.all(caughtUp);
    // The snapshots that follow a flood are not what this measures.
    await sleep(500);
    return (await echoTimes(bench, [live])).flat();
  });
  const label = `Echo at the last of ${CROWD} viewers, one of them stalled, p99`;
  return [{ label, unit: 'ms', ours: median(runs.map(p99)), ttyd: 'cannot', target: { atMost: 10 } }];
};
