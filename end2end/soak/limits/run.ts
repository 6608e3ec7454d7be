// Past each limit must come a quick, clear refusal.
import { Klipy } from '../../support/klipy.ts';
import { figure, type Finding } from '../report.ts';
import { COUNTS } from './counts.ts';
import { ask, type Probe } from './probe.ts';
import { gifSearches, RATES } from './rates.ts';
import { SIZES } from './sizes.ts';
import { TIMES } from './times.ts';

const QUICK_MS = 500;

export async function limits(): Promise<Finding[]> {
  const klipy = await Klipy.start();
  const findings: Finding[] = [];
  for (const probe of [...Object.values({ ...COUNTS, ...SIZES, ...RATES }), gifSearches(klipy)]) findings.push(await judge(probe));
  await klipy.close();
  // These only wait, so they share the time.
  return [...findings, ...(await Promise.all(Object.values(TIMES).map(judge)))];
}

async function judge(probe: Probe): Promise<Finding> {
  const { limit, expected, dueMs = 0 } = probe;
  const { text, ms } = await ask(probe).catch((error) => ({ text: String(error).slice(0, 200), ms: NaN }));
  const isRight = typeof expected === 'string' ? text === expected : expected.test(text);
  const time = `within ${QUICK_MS} ms${dueMs > 0 ? ` of ${dueMs / 1000} s` : ''}`;
  return {
    label: limit,
    result: `${text}, in ${figure('', ms, 'ms').result}`,
    target: isRight ? time : `${expected}, ${time}`,
    isMissed: !(isRight && Math.abs(ms - dueMs) <= QUICK_MS),
  };
}
