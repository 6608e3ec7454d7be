// Runs the parts and prints their tables. `scripts/soak` builds and installs what this needs.
import { availableParallelism, cpus, release, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { crowd } from './crowd/run.ts';
import { limits } from './limits/run.ts';
import { noise } from './noise/run.ts';
import { outages } from './outages/run.ts';
import { markdown, misses, none, type Finding } from './report.ts';
import { scale } from './scale/run.ts';
import { fullDisk } from './writes/full-disk.ts';
import { kills } from './writes/kills.ts';

const FULL = { terminals: 200, sockets: 500, seconds: 600, kills: 50, rounds: 400, people: 500, rows: 2000 };
const QUICK: typeof FULL = { terminals: 20, sockets: 50, seconds: 15, kills: 5, rounds: 20, people: 50, rows: 200 };
/** The time that a part may take, on top of the crowd's `--seconds`. */
const ALLOWANCE_SECONDS = 600;

export type Plan = typeof FULL & { seed: string };

const PARTS: Record<string, (plan: Plan) => Promise<Finding[]>> = { crowd, outages, kills, disk: fullDisk, limits, noise, scale };

const USAGE = `Usage: scripts/soak [OPTION...] [PART...]
Parts (all by default): ${Object.keys(PARTS).join(' ')}
  --terminals N, --sockets N, --seconds N   the crowd (${FULL.terminals}, ${FULL.sockets}, ${FULL.seconds})
  --kills N     kills of the server; in outages, also restarts and cuts of a link (${FULL.kills})
  --rounds N    rounds of noise, each to every route and socket message (${FULL.rounds})
  --people N    the large team, which scale compares with a tenth of it (${FULL.people})
  --rows N      rows of the chat that scale streams an answer into (${FULL.rows})
  --seed TEXT   decides the random choices (1)
  --quick       small numbers, to see that it works
Exits 1 if a target is missed or a part fails.`;

function parseArguments(): { plan: Plan; names: string[] } {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const options = { terminals: text, sockets: text, seconds: text, kills: text, rounds: text, people: text, rows: text, seed: text, quick: flag, help: flag };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const plan = { ...(values.quick ? QUICK : FULL), seed: values.seed ?? '1' };
  for (const name of Object.keys(FULL) as (keyof typeof FULL)[]) {
    plan[name] = Number(values[name] ?? plan[name]);
    if (!Number.isInteger(plan[name]) || plan[name] < 1) throw new Error(`--${name} needs a whole number from 1.`);
  }
  if (plan.sockets < plan.terminals) throw new Error('Each terminal needs a socket: raise --sockets.');
  const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined) throw new Error(`There is no part named ${unknown}.`);
  return { plan, names: positionals.length > 0 ? positionals : Object.keys(PARTS) };
}

async function runPart(name: string, plan: Plan): Promise<Finding[]> {
  const seconds = ALLOWANCE_SECONDS + ({ crowd: plan.seconds, outages: 20 * plan.kills }[name] ?? 0);
  const overrun = setTimeout(() => {
    console.error(`FAILED: ${name} was still running after ${seconds} s.`);
    process.exit(1);
  }, seconds * 1000);
  try {
    return await PARTS[name](plan);
  } catch (error) {
    console.error(error);
    return [none('Failures that stopped the part', [String(error).slice(0, 300)])];
  } finally {
    clearTimeout(overrun);
  }
}

let chosen: ReturnType<typeof parseArguments>;
try {
  chosen = parseArguments();
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exit(2);
}
// Leaving through `exit` also ends the servers.
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

const missed: string[] = [];
// Progress goes to standard error, so that standard output is the Markdown alone.
for (const name of chosen.names) {
  console.error(`Running ${name}`);
  const startedAt = performance.now();
  const findings = await runPart(name, chosen.plan);
  console.log(`${markdown(`${name}, ${Math.round((performance.now() - startedAt) / 1000)} s`, findings)}\n`);
  if (misses(findings).length > 0) missed.push(name);
}
const hardware = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`Seed ${chosen.plan.seed}, on ${hardware}, Linux ${release()} and Node.js ${process.versions.node}.`);
if (missed.length > 0) console.log(`\nMISSED in: ${missed.join(', ')}.`);
process.exit(missed.length > 0 ? 1 : 0);
