// Neural Terminal as a contender, in its default sign-in mode.
import type { BrowserContext } from '@playwright/test';
import { WebSocket } from 'ws';
import type { Person } from '../support/api.ts';
import { Server } from '../support/server.ts';
import type { Contender } from './contender.ts';
import { GRID, Shell, SHELL_COMMAND, type Wire } from './shell.ts';

const HEADER_BYTES = 9;
const OUTPUT_KIND = 0;

/** Acknowledges each frame once it has been looked at, as the page does after parsing. */
export class OurWire implements Wire {
  readonly greeting = JSON.stringify({ type: 'hello', ...GRID });
  /** How many bytes the PTY had produced at the last frame. */
  producedBytes = 0;
  /** How many of those came as output, and were not skipped by a snapshot. */
  deliveredBytes = 0;
  private frames = 0;

  constructor(private readonly socket: WebSocket) {}

  encodeInput(bytes: Buffer): Buffer {
    return bytes;
  }

  receive(frame: Buffer): Buffer {
    const ack = `{"type":"ack","frames":${++this.frames}}`;
    setImmediate(() => this.socket.send(ack));
    this.producedBytes = Number(frame.readBigUInt64BE(1));
    if (frame[0] === OUTPUT_KIND) this.deliveredBytes += frame.length - HEADER_BYTES;
    return frame.subarray(HEADER_BYTES);
  }
}

export class Ours implements Contender {
  readonly pid: number;
  readonly port: number;
  private readonly shells: Shell[] = [];

  private constructor(readonly person: Person) {
    this.pid = person.server.pid;
    this.port = person.server.port;
  }

  static async start(): Promise<Ours> {
    const args = ['--shell', SHELL_COMMAND.join(' '), '--max-personal-terminals', '128'];
    const server = await Server.start({ auth: 'accounts', args });
    return new Ours(await server.signIn());
  }

  async createTerminal(): Promise<string> {
    return (await this.person.createTerminal(GRID)).id;
  }

  /** One more viewer of a terminal that shows a prompt. */
  async attach(terminalId: string, port = this.port): Promise<Shell<OurWire>> {
    const { origin } = this.person.server;
    const protocols = ['terminal.v1', `ticket.${await this.person.ticket(terminalId)}`];
    const headers = { ...this.person.headers, Origin: origin, Host: new URL(origin).host };
    const socket = new WebSocket(`ws://127.0.0.1:${port}/api/v1/socket`, protocols, {
      headers,
      perMessageDeflate: false,
    });
    const shell = await Shell.over(socket, new OurWire(socket));
    this.shells.push(shell);
    return shell;
  }

  async openShell(port?: number): Promise<Shell<OurWire>> {
    return this.attach(await this.createTerminal(), port);
  }

  async admit(context: BrowserContext): Promise<string> {
    const url = this.person.server.origin;
    const [name, value] = this.person.headers.Cookie.split(/=(.*)/);
    await context.addCookies([{ name, value, url }]);
    return url;
  }

  async reset(): Promise<void> {
    for (const shell of this.shells.splice(0)) shell.close();
    await Promise.all((await this.person.terminals()).map(({ id }) => this.person.endTerminal(id)));
  }

  async stop(): Promise<void> {
    for (const shell of this.shells.splice(0)) shell.close();
    await this.person.server.stop();
  }
}
