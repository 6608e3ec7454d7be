// Zellij's web client as a peer. The requests here are the ones that its page makes.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from '@playwright/test';
import { WebSocket } from 'ws';
import { request, type Reply } from '../support/http.ts';
import { accepts, freePort } from '../support/ports.ts';
import { Program } from '../support/program.ts';
import { until } from '../support/wait.ts';
import type { Peer } from './contender.ts';
import { GRID, Shell, SHELL_COMMAND } from './shell.ts';
import { ZellijWire } from './wires.ts';

export const ZELLIJ_BINARY = process.env.ZELLIJ_BIN || 'zellij';

/** One pane with no frame, bars or tips, so that its grid is the others' and it loads no plugin. */
function configure(home: string): void {
  const folder = join(home, '.config', 'zellij');
  mkdirSync(folder, { recursive: true });
  const shell = join(home, 'shell');
  writeFileSync(shell, `#!/bin/sh\nexec ${SHELL_COMMAND.join(' ')}\n`, { mode: 0o755 });
  const layout = join(folder, 'bare.kdl');
  writeFileSync(layout, 'layout {\n  pane\n}\n');
  const off = ['pane_frames', 'show_startup_tips', 'show_release_notes', 'session_serialization'];
  writeFileSync(join(folder, 'config.kdl'), `default_shell "${shell}"\ndefault_layout "${layout}"\n${off.map((name) => `${name} false\n`).join('')}`);
}

export class Zellij implements Peer {
  private readonly sockets: { close(): void }[] = [];
  private cookie = '';
  private sessions = 0;

  private constructor(
    private readonly program: Program,
    private readonly home: string,
    readonly port: number,
  ) {
    process.on('exit', this.endSessions);
  }

  static async start(folder: string): Promise<Zellij> {
    const home = mkdtempSync(join(folder, 'z'));
    configure(home);
    // A shell that saved its history on leaving would race the removal of its folder.
    const env = { HOME: home, HISTFILE: '', TMPDIR: home, ZELLIJ_SOCKET_DIR: home, LANG: 'C.UTF-8', TERM: 'xterm-256color' };
    const web = (...flags: string[]) => new Program(['web', ...flags], env, home, ZELLIJ_BINARY);
    const minting = web('--create-token');
    await minting.finished();
    const auth_token = /[0-9a-f-]{36}/.exec(minting.stdout)?.[0];
    if (!auth_token) throw new Error(`Zellij gave no token: ${minting.stderr}`);

    const port = await freePort();
    const zellij = new Zellij(web('--ip', '127.0.0.1', '--port', String(port)), home, port);
    try {
      await until(() => `Zellij:\n${zellij.program.stderr}`, () => accepts(port));
      const { headers } = await zellij.post('/command/login', { auth_token, remember_me: false });
      zellij.cookie = headers['set-cookie']![0].split(';')[0];
    } catch (error) {
      await zellij.stop();
      throw error;
    }
    return zellij;
  }

  async openShell(port = this.port): Promise<Shell> {
    const { web_client_id } = (await this.post('/session', {})).body as { web_client_id: string };
    const headers = { Cookie: this.cookie };
    const url = `ws://127.0.0.1:${port}/ws/terminal/${this.newSessionName()}?web_client_id=${web_client_id}`;
    const shell = await Shell.at({ url, protocols: [], headers }, ZellijWire);
    const control = new WebSocket(`ws://127.0.0.1:${port}/ws/control`, { headers }).on('error', () => {});
    this.sockets.push(shell, control);
    await once(control, 'open');
    control.send(JSON.stringify({ web_client_id, payload: { type: 'TerminalResize', ...GRID } }));
    // Nothing on the socket confirms the size. The sign is not `FINISHED`, which a later redraw would repeat.
    await shell.time(`until [ "$(stty size)" = '${GRID.rows} ${GRID.cols}' ]; do sleep 0.05; done; clear; echo SI""ZED\r`, 'SIZED');
    return shell;
  }

  async admit(context: BrowserContext): Promise<string> {
    const url = `http://127.0.0.1:${this.port}`;
    const [name, value] = this.cookie.split('=');
    await context.addCookies([{ name, value, url }]);
    return `${url}/${this.newSessionName()}`;
  }

  async reset(): Promise<void> {
    for (const socket of this.sockets.splice(0)) socket.close();
    this.endSessions();
  }

  async stop(): Promise<void> {
    process.off('exit', this.endSessions);
    await this.program.signal('SIGKILL');
    await this.reset();
  }

  private newSessionName(): string {
    return `bench${++this.sessions}`;
  }

  private async post(path: string, body: object): Promise<Reply> {
    const headers = { 'Content-Type': 'application/json', Cookie: this.cookie };
    const reply = await request(`http://127.0.0.1:${this.port}${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    if (reply.status !== 200) throw new Error(`Zellij's ${path} answered ${reply.status}: ${reply.text}`);
    return reply;
  }

  /** Each is a daemon with its socket under our folder. A request to end would wait behind a flood. */
  private readonly endSessions = () => {
    for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
      try {
        if (readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(`\0--server\0${this.home}/`)) process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
    }
  };
}
