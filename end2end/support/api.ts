// The server functions, called as one person.
import type { Headers, Reply } from './http.ts';
import type { Server } from './server.ts';
import type { TerminalInfo, TerminalList, Ticket } from './wire.ts';

export interface NewTerminal {
  scope?: string;
  title?: string;
  cols?: number;
  rows?: number;
  cwd_of?: string;
  machine_id?: string;
  command?: string;
}

export class Person {
  /** `headers` says who this is, and suits a browser's `extraHTTPHeaders`: it holds no `Origin`. */
  constructor(
    readonly server: Server,
    readonly headers: Record<string, string>,
  ) {}

  /** Gives the reply whatever its status. A string body is sent as it is. */
  callRaw(name: string, body: object | string = {}, headers: Headers = {}): Promise<Reply> {
    return this.server.request(`/api/v1/${name}`, {
      method: 'POST',
      headers: { ...this.headers, Origin: this.server.origin, 'Content-Type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  /** Gives the result, or throws if the call was refused. */
  async call<T = Record<string, unknown>>(name: string, body: object = {}): Promise<T> {
    const reply = await this.callRaw(name, body);
    if (reply.status !== 200) throw new Error(`${name} answered ${reply.status}: ${reply.text}`);
    return reply.body as T;
  }

  createTerminal(options: NewTerminal = {}): Promise<TerminalInfo> {
    return this.call('terminals/create', { scope: 'personal', ...options });
  }

  async terminals(): Promise<TerminalInfo[]> {
    return (await this.call<TerminalList>('terminals/list')).terminals;
  }

  async terminal(id: string): Promise<TerminalInfo | undefined> {
    return (await this.terminals()).find((terminal) => terminal.id === id);
  }

  async ticket(id: string): Promise<string> {
    return (await this.call<Ticket>('terminals/ticket', { terminal_id: id })).ticket;
  }

  async endTerminal(id: string): Promise<void> {
    await this.call('terminals/end', { terminal_id: id });
  }
}
