// A WebSocket to the server that records its JSON messages and how it closed.
import { WebSocket } from 'ws';
import type { Person } from './api.ts';
import { presentHeaders, readReply, type Headers, type Reply } from './http.ts';
import { Changes } from './wait.ts';

export interface Message {
  type: string;
  [field: string]: unknown;
}

export interface Route {
  /** A relay to connect through, instead of straight to the server. */
  via?: { origin: string };
  /** Replaces or removes the person's headers and `Origin`. */
  headers?: Headers;
}

export class RefusedUpgrade extends Error {
  constructor(readonly reply: Reply) {
    super(`The upgrade was refused with ${reply.status}: ${reply.text}`);
  }
}

/** The HTTP error that an attempt to connect met. Throws if it was let in. */
export async function refusal(attempt: Promise<Connection>): Promise<Reply> {
  try {
    (await attempt).drop();
  } catch (error) {
    if (error instanceof RefusedUpgrade) return error.reply;
    throw error;
  }
  throw new Error('The upgrade was accepted');
}

export class Connection {
  readonly messages: Message[] = [];
  readonly changes = new Changes();
  readonly socket: WebSocket;
  closeCode?: number;
  /** Of every frame so far. */
  receivedBytes = 0;
  protected readonly opened: Promise<void>;

  protected constructor(person: Person, path: string, protocols: string[], route: Route) {
    const url = (route.via?.origin ?? person.server.address).replace('http', 'ws') + path;
    const { host, origin } = new URL(person.server.origin);
    // Host names the server, so that a relay works whether or not it is the public origin.
    const headers = presentHeaders({ ...person.headers, Host: host, Origin: origin, ...route.headers });
    this.socket = new WebSocket(url, protocols, { headers, perMessageDeflate: false });
    this.opened = new Promise((resolve, reject) => {
      this.socket.on('open', resolve).on('error', reject);
      this.socket.on('unexpected-response', (_, response) => {
        readReply(response)
          .then((reply) => reject(new RefusedUpgrade(reply)), reject)
          .finally(() => this.socket.terminate());
      });
    });
    this.socket.on('message', (data: Buffer, isBinary) => {
      this.receivedBytes += data.length;
      if (isBinary) this.receiveBinary?.(data);
      else this.receiveMessage(JSON.parse(data.toString()));
      this.changes.notify();
    });
    this.socket.on('close', (code) => {
      this.closeCode = code;
      this.changes.notify();
    });
  }

  /** The socket that carries a page's list changes. */
  static async events(person: Person, route: Route = {}): Promise<Connection> {
    const connection = new Connection(person, '/api/v1/events', [], route);
    await connection.opened;
    return connection;
  }

  /** The same socket as the page opens it: whole lists once, which this waits for, and then only what changes. */
  static async listChanges(person: Person): Promise<Connection> {
    const connection = new Connection(person, '/api/v1/events?changes=1', [], {});
    await connection.opened;
    for (const list of ['terminals', 'team', 'launches', 'chats', 'reach']) await connection.waitForMessage(list);
    return connection;
  }

  send(message: object): void {
    this.socket.send(JSON.stringify(message));
  }

  messagesOf(type: string): Message[] {
    return this.messages.filter((message) => message.type === type);
  }

  /** The first message, past or future, of this type that `accept` likes. */
  waitForMessage(type: string, accept: (message: Message) => unknown = () => true): Promise<Message> {
    return this.changes.until(
      () => `a ${type} message (close code ${this.closeCode}) among ${JSON.stringify(this.messages.slice(-10))}`,
      () => this.messagesOf(type).find(accept),
    );
  }

  /** Resolves once the server has read everything sent before. */
  async ping(): Promise<void> {
    const earlier = this.messagesOf('pong').length;
    this.send({ type: 'ping' });
    await this.changes.until(
      () => `a pong (close code ${this.closeCode})`,
      () => this.messagesOf('pong').length > earlier,
    );
  }

  /** Waits for the socket to close, and gives the code. */
  closed(timeoutMs?: number): Promise<number> {
    return this.changes.until('the socket to close', () => this.closeCode, timeoutMs);
  }

  async close(): Promise<void> {
    this.socket.close(1000);
    await this.closed();
  }

  /** Vanishes without a closing handshake. */
  drop(): void {
    this.socket.terminate();
  }

  protected receiveBinary?(data: Buffer): void;

  protected receiveMessage(message: Message): void {
    this.messages.push(message);
  }
}
