// The hardware and versions that the figures belong to.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus, machine, release, totalmem, type } from 'node:os';
import { chromiumLaunchOptions } from '../support/chromium.ts';
import { TTYD_BINARY } from './ttyd.ts';

function version(name: string, program = name): string {
  try {
    const output = execFileSync(program, ['--version'], { encoding: 'utf8', stdio: 'pipe' });
    return `${name} ${/\d+(\.\d+)+/.exec(output)?.[0]}`;
  } catch {
    return `no ${name}`;
  }
}

export function describeMachine(): string {
  const hardware = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const software = [
    `${type()} ${release()} on ${machine()}`,
    version('ttyd', TTYD_BINARY),
    `${version('Chromium', chromiumLaunchOptions().executablePath)} without a GPU`,
    version('bash'),
    `Node.js ${process.versions.node}`,
  ];
  return `Hardware: ${hardware}. Software: ${software.join(', ')}.`;
}
