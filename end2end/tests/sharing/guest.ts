// Someone who holds a guest link, and nothing else.
import { Person } from '../../support/api.ts';
import { Connection } from '../../support/connection.ts';
import type { Server } from '../../support/server.ts';
import type { GuestLink } from '../../support/wire.ts';

const HEADER_BYTES = 9;

export const invite = (owner: Person, terminal_id: string, options: object = {}) => owner.call<GuestLink>('guests/invite', { terminal_id, ...options });

export class Guest extends Connection {
  /** Every byte of the terminal so far. */
  seen = '';

  static async connect(server: Server, { link }: GuestLink): Promise<Guest> {
    const guest = new Guest(new Person(server, {}), `${new URL(link).pathname}/socket`, [], {});
    await guest.opened;
    await guest.waitForMessage('ready');
    return guest;
  }

  async sees(text: string): Promise<void> {
    await this.changes.until(() => `${text} in ${this.seen}`, () => this.seen.includes(text));
  }

  protected override receiveBinary(data: Buffer): void {
    this.seen += data.subarray(HEADER_BYTES).toString();
  }
}
