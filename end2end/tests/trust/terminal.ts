// The runner's `test` for a person and an agent at one terminal, with a tmux of its own.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as base } from '../../support/agent.ts';
import type { Person } from '../../support/api.ts';
import type { Desktop } from '../../support/desktop.ts';
import { until } from '../../support/wait.ts';
import { processRuns } from '../server/shell.ts';

export const VIM = 'vim -u NONE -N -n -i NONE';
/** The prompt of the shell that `tmux` starts. */
export const INNER_PROMPT = 'inner$';

export interface Inspection {
  programs: { name: string; foreground: boolean; suspended: boolean }[];
  foreground_id: number | null;
  busy: boolean;
  full_screen: boolean;
  asks_secret: boolean;
  has_unfinished_line: boolean;
  is_interactive: boolean;
  has_unread_input: boolean;
  inspected_at: number;
}

export function inspect(person: Person, terminal_id: string): Promise<Inspection> {
  return person.call('terminals/inspect', { terminal_id });
}

export async function firstTerminalId(person: Person): Promise<string> {
  return (await person.terminals())[0].id;
}

export async function pauseInPage(desktop: Desktop): Promise<void> {
  await desktop.button('Pause Alshival').click();
  await expect(desktop.button('Resume Alshival')).toBeVisible();
}

let roundTrips = 0;

/** Runs a command in the active pane to its end. Input keeps its order, so earlier keys have had their effect. */
export async function roundTrip(desktop: Desktop): Promise<void> {
  const number = ++roundTrips;
  await desktop.run(`printf 'trip-%s\\n' ${number}`);
  await desktop.pane.shows(new RegExp(`trip-${number}$`, 'm'));
}

export const test = base.extend<{ tmux: string }>({
  /** The command for a new session. Its server would outlive the terminals. */
  tmux: async ({ server }, use) => {
    const socket = join(server.root, 'tmux');
    writeFileSync(join(server.home, '.tmux.conf'), `set -g default-command "PS1='${INNER_PROMPT} ' exec bash --norc"\n`);
    await use(`tmux -S ${socket} new-session`);
    const { stdout } = spawnSync('tmux', ['-S', socket, 'list-panes', '-a', '-F', '#{pid} #{pane_pid}', ';', 'kill-server'], { encoding: 'utf8' });
    await until('tmux and its shells to end', () => !stdout.match(/\d+/g)?.some(processRuns));
  },
});

export { expect };
