// Limits on how long something lasts.
import { setTimeout as sleep } from 'node:timers/promises';
import { refusal } from '../../support/connection.ts';
import { Viewer } from '../../support/socket.ts';
import { timed, timedReply, type Probe } from './probe.ts';

export const TIMES = {
  spentTicket: {
    limit: 'One use of a ticket',
    expected: '403 not_allowed',
    async run(person) {
      const { id } = await person.createTerminal();
      const ticket = await person.ticket(id);
      await Viewer.connect(person, id, { ticket });
      return timedReply(() => refusal(Viewer.upgrade(person, id, { ticket })));
    },
  },
  oldTicket: {
    limit: '30 s for a ticket',
    expected: '403 not_allowed',
    async run(person) {
      const { id } = await person.createTerminal();
      const [used, kept] = [await person.ticket(id), await person.ticket(id)];
      await sleep(27_000);
      await Viewer.connect(person, id, { ticket: used });
      await sleep(3100);
      return timedReply(() => refusal(Viewer.upgrade(person, id, { ticket: kept })));
    },
  },
  access: {
    limit: 'Access, after a change',
    expected: 'closed with 4403',
    async run(person) {
      const viewer = await Viewer.connect(person, (await person.createTerminal()).id);
      const admin = person.server.person('admin', { admin: true });
      return timed(async () => {
        await admin.call('users/set_disabled', { user_id: 'alice', disabled: true });
        return `closed with ${await viewer.closed()}`;
      });
    },
  },
  handshake: {
    limit: '10 s for a handshake',
    expected: 'closed with 4408',
    dueMs: 10_000,
    async run(person) {
      const { id } = await person.createTerminal();
      return timed(async () => `closed with ${await (await Viewer.upgrade(person, id)).closed()}`);
    },
  },
  silence: {
    limit: '30 s of silence',
    expected: 'closed with 1001',
    dueMs: 30_000,
    async run(person) {
      const viewer = await Viewer.connect(person, (await person.createTerminal()).id);
      await viewer.waitForText('deaf');
      return timed(async () => {
        await viewer.ping();
        viewer.pauseAcks();
        // This is how `ws` answers the server's pings.
        viewer.socket.pong = () => {};
        return `closed with ${await viewer.closed(60_000)}`;
      });
    },
  },
} satisfies Record<string, Probe>;
