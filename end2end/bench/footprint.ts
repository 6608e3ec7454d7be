// The memory and idle processor time of the server and its host, without their shells.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuMs } from '../soak/scale/cpu.ts';
import type { Contender } from './contender.ts';
import type { Bench, Measure } from './measure.ts';
import type { Row } from './report.ts';
import type { Shell } from './shell.ts';

/** More than the output log and the scrollback each hold. */
const FILLING_MEGABYTES = 4;
/** Lets work that trails an action finish before a reading. */
const SETTLE_MS = 500;


const idleTerminals = ({ quick }: Bench) => (quick ? 10 : 100);

async function openShells(contender: Contender, count: number): Promise<Shell[]> {
  const shells: Shell[] = [];
  while (shells.length < count) shells.push(await contender.openShell());
  return shells;
}

async function settledPssKiB({ pids }: Contender): Promise<number> {
  await sleep(SETTLE_MS);
  const pssKiB = (pid: number) => Number(/^Pss:\s+(\d+) kB/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]);
  return pids.reduce((sum, pid) => sum + pssKiB(pid), 0);
}

async function memoryOf(bench: Bench, contender: Contender) {
  const idle = await settledPssKiB(contender);
  const shells = await openShells(contender, idleTerminals(bench));
  const opened = await settledPssKiB(contender);
  const filling = shells.slice(0, shells.length / 10);
  for (const shell of filling) await shell.run(`cat ${bench.samples.log(FILLING_MEGABYTES)}`);
  const filled = await settledPssKiB(contender);
  await contender.reset();
  const idleTerminalKiB = (opened - idle) / shells.length;
  const fullTerminalKiB = idleTerminalKiB + (filled - opened) / filling.length;
  return { idleMiB: idle / 1024, idleTerminalKiB, fullTerminalMiB: fullTerminalKiB / 1024 };
}

export const memory: Measure = async (bench) => {
  const idle: Row = { label: 'Memory (PSS) of the server and its host, idle', unit: 'MiB', target: { atMost: 24 } };
  const eachIdle: Row = { label: 'Memory for each idle terminal', unit: 'KiB', target: { atMost: 512 } };
  const eachFull: Row = { label: 'Memory for each full terminal', unit: 'MiB', target: { atMost: 6 } };
  try {
    await settledPssKiB(bench.ours);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
    return [{ ...idle, note: 'our server is non-dumpable, so reading its memory needs root' }, eachIdle, eachFull];
  }
  const ours = await memoryOf(bench, bench.ours);
  const ttyd = await memoryOf(bench, bench.ttyd);
  return [
    { ...idle, ours: ours.idleMiB, ttyd: ttyd.idleMiB },
    { ...eachIdle, ours: ours.idleTerminalKiB, ttyd: ttyd.idleTerminalKiB },
    { ...eachFull, ours: ours.fullTerminalMiB, ttyd: 'keeps nothing' },
  ];
};

const processorMs = ({ pids }: Contender) => cpuMs(pids);

export const idleCpu: Measure = async (bench) => {
  // Long enough to take in both servers' heartbeats. Idle servers do not compete, so they share the wait.
  const windowMs = bench.quick ? 1000 : 10_000;
  const contenders = [bench.ours, bench.ttyd];
  for (const contender of contenders) await openShells(contender, idleTerminals(bench));
  await sleep(SETTLE_MS);
  const before = contenders.map(processorMs);
  await sleep(windowMs);
  const [ours, ttyd] = contenders.map((contender, index) => (100 * (processorMs(contender) - before[index])) / windowMs);
  const label = `Idle CPU with ${idleTerminals(bench)} attached terminals, of one core`;
  return [{ label, unit: '%', ours, ttyd, target: { under: 1 } }];
};
