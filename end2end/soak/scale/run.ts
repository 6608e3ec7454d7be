// Costs must not grow with the team, nor faster than the work.
import type { Plan } from '../main.ts';
import { atMost, figure, type Finding } from '../report.ts';
import { answerCpuMs, pageBusyShare } from './answers.ts';
import { resizeLongLine } from './resize.ts';
import { commandCpuMs, stopCpuMs } from './team.ts';

const ANSWER_BYTES = 64_000;
/** What a short measurement can be off by, so that a ratio of two tiny figures decides nothing. */
const NOISE = { commandMs: 2, totalMs: 200 };

export async function scale({ people, rows }: Pick<Plan, 'people' | 'rows'>): Promise<Finding[]> {
  const few = Math.ceil(people / 10);
  const findings: Finding[] = [];
  /** Measures a tenth of the size and then all of it, which is held to a limit that follows from the first. */
  const compare = async (label: (size: number) => string, size: number, measure: (size: number) => Promise<number>, limit: (tenth: number) => number) => {
    const small = Math.ceil(size / 10);
    const tenth = await measure(small);
    findings.push(figure(label(small), tenth, 'ms'), atMost(label(size), await measure(size), limit(tenth), 'ms'));
  };
  const constant = (tenth: number) => 1.5 * tenth + NOISE.commandMs;
  const linear = (tenth: number) => 10 * tenth + NOISE.totalMs;

  await compare((size) => `CPU for a private command, with ${few} pages open and ${size} people`, people, (size) => commandCpuMs(size, few), constant);
  await compare((size) => `CPU for an answer of ${size / 1000} KB in 4-byte chunks`, ANSWER_BYTES, answerCpuMs, linear);
  await compare((size) => `CPU to stop with ${size} terminals`, people, stopCpuMs, linear);
  for (const cols of [2, 499]) {
    const { grownMiB, worstEchoMs } = await resizeLongLine(cols);
    const label = `A line of 5 MB, from 500 columns to ${cols}`;
    findings.push(atMost(`${label}: growth of peak memory`, grownMiB, 64, 'MiB'), atMost(`${label}: another person's worst echo`, worstEchoMs, 100, 'ms'));
  }
  findings.push(atMost(`The page's main thread at work, while an answer streams below ${rows} rows`, await pageBusyShare(rows), 30, '%'));
  return findings;
}
