// Neural Terminal as a contender, in its default sign-in mode.
import type { BrowserContext } from '@playwright/test';
import type { Person } from '../support/api.ts';
import { Link } from '../support/link.ts';
import { Server } from '../support/server.ts';
import type { Contender } from './contender.ts';
import { GRID, Shell, SHELL_COMMAND, type Address } from './shell.ts';
import { OurWire } from './wires.ts';

/** Gives us the shell that the peers run, in place of our Zsh profile. */
export const SAME_SHELL = ['--shell', SHELL_COMMAND.join(' ')];

export class Ours implements Contender {
  readonly pids: number[];
  readonly port: number;
  private readonly shells: Shell[] = [];

  private constructor(readonly person: Person) {
    this.pids = person.server.pids;
    this.port = person.server.port;
  }

  static async start(flags = SAME_SHELL): Promise<Ours> {
    const server = await Server.start({ auth: 'accounts', args: [...flags, '--max-personal-terminals', '128'] });
    return new Ours(await server.signIn());
  }

  async createTerminal(machine_id?: string): Promise<string> {
    return (await this.person.createTerminal({ ...GRID, machine_id })).id;
  }

  private async addressOf(terminalId: string, port = this.port): Promise<Address> {
    const { origin } = this.person.server;
    return {
      url: `ws://127.0.0.1:${port}/api/v1/socket`,
      protocols: [OurWire.subprotocol, `ticket.${await this.person.ticket(terminalId)}`],
      headers: { ...this.person.headers, Origin: origin, Host: new URL(origin).host },
    };
  }

  async newShellAddress(): Promise<Address> {
    return this.addressOf(await this.createTerminal());
  }

  /** One more viewer of a terminal that shows a prompt. */
  async attach(terminalId: string, port?: number): Promise<Shell<OurWire>> {
    const shell = await Shell.at(await this.addressOf(terminalId, port), OurWire);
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

/** A server of its own, since a page works only at the origin that its server was told of. The link starts at full speed. */
export async function behindLink<T>(flags: string[], use: (ours: Ours, link: Link) => Promise<T>): Promise<T> {
  const link = await Link.open();
  let ours: Ours | undefined;
  try {
    ours = await Ours.start([...flags, '--public-origin', link.origin]);
    link.forwardTo(ours.port);
    return await use(ours, link);
  } finally {
    await Promise.all([link.close(), ours?.stop()]);
  }
}
