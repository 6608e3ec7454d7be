// ttyd as a contender. It starts a shell for each connection, and ends it when that closes.
import { Program } from '../support/program.ts';
import type { Contender } from './contender.ts';
import { Shell, SHELL_COMMAND, type Address } from './shell.ts';
import { TtydWire } from './wires.ts';

export const TTYD_BINARY = process.env.TTYD_BIN || 'ttyd';

export class Ttyd implements Contender {
  readonly pids: number[];
  private readonly shells: Shell[] = [];

  private constructor(
    private readonly program: Program,
    readonly port: number,
  ) {
    this.pids = [program.pid];
  }

  static async start(home: string, command = SHELL_COMMAND): Promise<Ttyd> {
    // It has no sign-in, so it gets loopback only and refuses other sites' pages.
    const listen = ['--interface', '127.0.0.1', '--port', '0', '--check-origin'];
    // Without a GPU, its default WebGL renderer would run in software.
    const args = [...listen, '--writable', '--client-option', 'rendererType=dom', ...command];
    const program = new Program(args, { HOME: home, LANG: 'C.UTF-8' }, home, TTYD_BINARY);
    const port = () => /Listening on port: (\d+)\n/.exec(program.stderr)?.[1];
    await program.changes.until(() => `ttyd:\n${program.stderr}`, () => port() ?? program.exit);
    if (!port()) throw new Error(`ttyd ended at start: ${program.stderr}`);
    return new Ttyd(program, Number(port()));
  }

  async newShellAddress(port = this.port): Promise<Address> {
    const host = `127.0.0.1:${port}`;
    return { url: `ws://${host}/ws`, protocols: [TtydWire.subprotocol], headers: { Origin: `http://${host}` } };
  }

  async openShell(port?: number): Promise<Shell> {
    const shell = await Shell.at(await this.newShellAddress(port), TtydWire);
    this.shells.push(shell);
    return shell;
  }

  async admit(): Promise<string> {
    return `http://127.0.0.1:${this.port}`;
  }

  async reset(): Promise<void> {
    for (const shell of this.shells.splice(0)) shell.close();
  }

  async stop(): Promise<void> {
    await this.reset();
    await this.program.signal('SIGTERM');
  }
}
