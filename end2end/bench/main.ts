// Runs the measures and prints their table. `scripts/bench` builds and installs what this needs.
import { download } from './download.ts';
import { echo, echoBesideFloods, echoInCrowd, echoWithPeers } from './echo.ts';
import { idleCpu, memory } from './footprint.ts';
import { remoteFlood, restart } from './hosts.ts';
import { interruptInChromium, interruptOnSlowLink } from './interrupt.ts';
import { join } from './join.ts';
import { describeMachine, watchSteal } from './machine.ts';
import type { Measure } from './measure.ts';
import { Ours } from './ours.ts';
import { pageLoad, returningVisit } from './page-load.ts';
import { prediction } from './prediction.ts';
import { markdown, verdict, type Row } from './report.ts';
import { Samples } from './samples.ts';
import { scrollback } from './scrollback.ts';
import { catAtSocket, catInChromium, catWithPeers, stalledViewer } from './throughput.ts';
import { Ttyd } from './ttyd.ts';

const MEASURES: Record<string, Measure> = {
  echo,
  'echo-peers': echoWithPeers,
  prediction,
  cat: catAtSocket,
  'cat-cjk': catWithPeers('cjk', 'CJK text'),
  'cat-truecolour': catWithPeers('truecolour', 'truecolour text'),
  'cat-redraws': catWithPeers('redraws', 'full-screen redraws'),
  'cat-browser': catInChromium,
  'interrupt-browser': interruptInChromium,
  'interrupt-slow-link': interruptOnSlowLink,
  'remote-flood': remoteFlood,
  restart,
  'echo-flood': echoBesideFloods,
  'echo-crowd': echoInCrowd,
  join,
  scrollback,
  stalled: stalledViewer,
  download,
  memory,
  'idle-cpu': idleCpu,
  'page-load': pageLoad,
  'returning-visit': returningVisit,
};

const USAGE = `Usage: scripts/bench [--quick] [MEASURE...]
Measures (all by default): ${Object.keys(MEASURES).join(' ')}
--quick makes one short run of each, to see that it works.
Exits 1 if a target is missed or a measure fails.`;

function parseArguments(args: string[]): { quick: boolean; names: string[] } {
  if (args.includes('--help')) {
    console.log(USAGE);
    process.exit(0);
  }
  const names = args.filter((arg) => arg !== '--quick');
  const unknown = names.find((name) => !Object.hasOwn(MEASURES, name));
  if (unknown !== undefined) {
    console.error(`There is no measure named ${unknown}.\n${USAGE}`);
    process.exit(2);
  }
  return { quick: args.includes('--quick'), names: names.length > 0 ? names : Object.keys(MEASURES) };
}

async function onNewServers(measure: Measure, samples: Samples, quick: boolean): Promise<Row[]> {
  const ours = await Ours.start();
  let ttyd: Ttyd | undefined;
  try {
    ttyd = await Ttyd.start(samples.folder);
    return await measure({ ours, ttyd, samples, quick });
  } finally {
    await Promise.all([ours.stop(), ttyd?.stop()]);
  }
}

const secondsSince = (start: number) => Math.round((performance.now() - start) / 1000);

const { quick, names } = parseArguments(process.argv.slice(2));
const samples = new Samples();
// Leaving through `exit` also ends the servers.
process.on('exit', () => samples.remove());
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

const stolen = watchSteal();
const rows: Row[] = [];
const failed: string[] = [];
// Progress goes to standard error, so that standard output is the Markdown alone.
for (const name of names) {
  const startedAt = performance.now();
  try {
    rows.push(...(await onNewServers(MEASURES[name], samples, quick)));
    console.error(`Measured ${name} in ${secondsSince(startedAt)} s`);
  } catch (error) {
    failed.push(name);
    console.error(`Could not measure ${name}:`, error);
  }
}
console.error(`Finished in ${secondsSince(0)} s\n`);

console.log(`${markdown(rows)}\n\n${describeMachine()}\nThe host took ${stolen()} during the run.`);
if (quick) console.log('\nThis was a quick run: its figures are not fit to publish.');
if (failed.length > 0) console.log(`\nFAILED to measure: ${failed.join(', ')}.`);
process.exit(failed.length > 0 || rows.some((row) => verdict(row) === 'MISSED') ? 1 : 0);
