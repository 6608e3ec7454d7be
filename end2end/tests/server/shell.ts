// Running commands in a terminal through its socket.
import { readFileSync } from 'node:fs';
import type { Person } from '../../support/api.ts';
import type { ServerOptions } from '../../support/server.ts';
import { Viewer, type ViewerOptions } from '../../support/socket.ts';

/** Starts at once and prints nothing unasked. */
export const PLAIN_BASH: ServerOptions = { args: ['--shell', 'bash --norc'] };

let commandsRun = 0;

/** Types a command, waits for it to finish, and gives what it printed. */
export async function run(viewer: Viewer, command: string): Promise<string> {
  // printf builds the markers, so the echo of this line cannot be taken for them.
  const number = ++commandsRun;
  viewer.type(`printf '<%s>\\n' ${number}; ${command}; printf '</%s>\\n' ${number}\r`);
  const [, output] = await viewer.waitForText(new RegExp(`<${number}>([^]*)</${number}>`));
  return output.trim();
}

/** A viewer with an emulator. */
export function watch(person: Person, terminalId: string, options: ViewerOptions = {}): Promise<Viewer> {
  return Viewer.connect(person, terminalId, { emulator: true, ...options });
}

/** A new terminal whose shell has run a command. */
export async function openShell(person: Person, options: ViewerOptions = {}): Promise<Viewer> {
  const { id } = await person.createTerminal({ cols: options.cols ?? 80, rows: options.rows ?? 24 });
  const viewer = await watch(person, id, options);
  await run(viewer, 'true');
  return viewer;
}

/** True of zombies too, since they keep their entry in /proc. */
export function processExists(pid: string | number): boolean {
  return processState(pid) !== undefined;
}

/** For orphans, which stay zombies on a machine whose first process reaps nothing. */
export function processRuns(pid: string | number): boolean {
  return ![undefined, 'Z', 'X'].includes(processState(pid));
}

function processState(pid: string | number): string | undefined {
  try {
    return /^State:\s+(\w)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}
