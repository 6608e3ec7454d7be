// Random frames on both kinds of socket.
import type { Socket } from 'node:net';
import type { Connection } from '../../support/connection.ts';
import { Viewer } from '../../support/socket.ts';
import { clientMessages } from '../surface.ts';
import type { Inventor } from './inventor.ts';

const END = 'end of the round';

export class Frames {
  readonly messages = [...clientMessages()];
  readonly problems: string[] = [];
  sent = 0;

  constructor(private readonly inventor: Inventor) {}

  /** Sends messages of any type, among other things, to each of the sockets in turn. */
  async round(connections: Connection[]): Promise<void> {
    for (let count = 0; count < this.messages.length * 4; count++) {
      for (const connection of connections) this.sendOne(connection);
    }
    for (const connection of connections) await this.expectAnswer(connection);
  }

  /** Ends a socket with bytes that are not WebSocket frames, or text that is not UTF-8. */
  wreck({ socket }: Connection): void {
    this.sent++;
    if (this.inventor.oneIn(2)) socket.send(this.inventor.bytes(), { binary: false });
    (socket as unknown as { _socket: Socket })._socket.end(this.inventor.bytes());
  }

  private sendOne({ socket }: Connection): void {
    const { inventor } = this;
    this.sent++;
    if (inventor.oneIn(4)) return socket.send(inventor.oneIn(2) ? inventor.bytes() : Buffer.from(inventor.text()));
    if (inventor.oneIn(30)) return socket.ping(inventor.bytes().subarray(0, 125));
    const [type, fields] = inventor.random.pick(this.messages);
    socket.send(inventor.json({ type, ...inventor.object(fields) }).toString());
  }

  /** However bad a message is, the socket stays open and goes on reading. */
  private async expectAnswer(connection: Connection): Promise<void> {
    try {
      // Random pings are still being answered, so a refusal that quotes this marks the end.
      connection.send(connection instanceof Viewer ? { type: 'ack', frames: END } : { type: 'follow_chats', chat_ids: END });
      await connection.waitForMessage('error', ({ message }) => String(message).includes(END));
    } catch (error) {
      this.problems.push(String(error).slice(0, 300));
    }
  }
}
