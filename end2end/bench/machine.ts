// The hardware and versions that the figures belong to.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, machine, release, totalmem, type } from 'node:os';
import { chromiumLaunchOptions } from '../support/chromium.ts';
import { TTYD_BINARY } from './ttyd.ts';
import { ZELLIJ_BINARY } from './zellij.ts';

function version(name: string, program = name, flag = '--version'): string {
  try {
    const output = execFileSync(program, [flag], { encoding: 'utf8', stdio: 'pipe' });
    return `${name} ${/\d+(\.\d+)+[a-z]?/.exec(output)?.[0]}`;
  } catch {
    return `no ${name}`;
  }
}

/** The first eight columns of /proc/stat add up to all CPU time, and the last of them is steal. */
function cpuTicks(): { all: number; stolen: number } {
  const ticks = readFileSync('/proc/stat', 'utf8').split(/\s+/, 9).slice(1).map(Number);
  return { all: ticks.reduce((sum, count) => sum + count), stolen: ticks[7] };
}

/** Gives a function that says how much CPU time the host has taken since. That can decide the echo figures. */
export function watchSteal(): () => string {
  const start = cpuTicks();
  return () => {
    const now = cpuTicks();
    return `${((100 * (now.stolen - start.stolen)) / (now.all - start.all)).toFixed(1)}% of the CPU time`;
  };
}

export function describeMachine(): string {
  const hardware = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const software = [
    `${type()} ${release()} on ${machine()}`,
    version('ttyd', TTYD_BINARY),
    version('tmux', 'tmux', '-V'),
    version('Zellij', ZELLIJ_BINARY),
    `${version('Chromium', chromiumLaunchOptions().executablePath)} without a GPU`,
    version('bash'),
    `Node.js ${process.versions.node}`,
  ];
  return `Hardware: ${hardware}. Software: ${software.join(', ')}.`;
}
