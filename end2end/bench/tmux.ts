// ttyd in front of tmux, the usual way to make its shell outlast the page.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DEADLINE_MS } from '../support/wait.ts';
import type { Peer } from './contender.ts';
import { SHELL_COMMAND, type Shell } from './shell.ts';
import { Ttyd } from './ttyd.ts';

export class TtydWithTmux implements Peer {
  readonly port: number;

  private constructor(
    private readonly ttyd: Ttyd,
    private readonly socket: string,
  ) {
    this.port = ttyd.port;
    // tmux is a daemon, so it would outlive an interrupted run. This goes before its socket is removed.
    process.prependListener('exit', this.endTmux);
  }

  static async start(home: string): Promise<TtydWithTmux> {
    const socket = join(home, 'tmux');
    const command = ['tmux', '-S', socket, '-f', '/dev/null', 'new-session', '-A', '-s', 'bench', '-e', 'HISTFILE=', ...SHELL_COMMAND];
    return new TtydWithTmux(await Ttyd.start(home, command), socket);
  }

  openShell(port?: number): Promise<Shell> {
    return this.ttyd.openShell(port);
  }

  admit(): Promise<string> {
    return this.ttyd.admit();
  }

  async reset(): Promise<void> {
    await this.ttyd.reset();
    this.endTmux();
  }

  async stop(): Promise<void> {
    process.off('exit', this.endTmux);
    this.endTmux();
    await this.ttyd.stop();
  }

  private readonly endTmux = () => {
    spawnSync('tmux', ['-S', this.socket, 'kill-server'], { timeout: DEADLINE_MS });
    // Or the next client could reach a server that is still leaving.
    rmSync(this.socket, { force: true });
  };
}
