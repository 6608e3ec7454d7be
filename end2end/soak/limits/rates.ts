// Limits on how often something can be done. A little of each allowance comes back while it is being used up.
import type { Person } from '../../support/api.ts';
import type { Reply } from '../../support/http.ts';
import { KLIPY_KEY, type Klipy } from '../../support/klipy.ts';
import type { Server } from '../../support/server.ts';
import { Viewer } from '../../support/socket.ts';
import type { Team } from '../../support/wire.ts';
import { exhaust, timedError, timedReply, type Answer, type Probe } from './probe.ts';

/** Posts a sign-in token, as if through a proxy if `from` is given. */
export function tryToken(server: Server, token: string, from?: string): Promise<Reply> {
  const headers = { Origin: server.origin, 'Content-Type': 'application/x-www-form-urlencoded', 'X-Forwarded-For': from };
  return server.request('/sign-in', { method: 'POST', headers, body: `token=${token}` });
}

/** Asks for tickets until the rate refuses. `person` must be the proxy's `alice`. */
export function exhaustTickets(person: Person, terminal_id: string): Promise<Answer> {
  const admin = person.server.person('admin', { admin: true });
  return exhaust(5000, async (count) => {
    // This voids the unused ones, whose own limit would come first, far faster than sockets could spend them.
    if (count % 500 === 0) for (const disabled of [true, false]) await admin.call('users/set_disabled', { user_id: 'alice', disabled });
    return timedReply(() => person.callRaw('terminals/ticket', { terminal_id }));
  });
}

export const RATES = {
  signIn: {
    limit: '20 failed sign-ins at once',
    expected: /^429( over_limit)? after 2\d$/,
    options: { auth: 'accounts' },
    run: ({ server }) => exhaust(40, (count) => timedReply(() => tryToken(server, `wrong-${count}`)), '401'),
  },
  tickets: {
    limit: '1,000 tickets at once',
    expected: /^429 over_limit after \d{4}$/,
    run: async (person) => exhaustTickets(person, (await person.createTerminal()).id),
  },
  messages: {
    limit: '30 Team Chat messages at once',
    expected: /^429 over_limit after 3\d$/,
    async run(person) {
      const { channels } = await person.call<Team>('team/overview');
      return exhaust(50, () => timedReply(() => person.callRaw('messages/send', { channel_id: channels[0].id, text: 'Hello' })));
    },
  },
  reactions: {
    limit: 'An emoji every 0.4 s',
    expected: 'cooldown',
    async run(person) {
      const viewer = await Viewer.connect(person, (await person.createTerminal({ scope: 'team' })).id);
      return timedError(viewer, () => ['🚀', '🚀'].forEach((emoji) => viewer.send({ type: 'reaction', emoji })));
    },
  },
} satisfies Record<string, Probe>;

export function gifSearches(klipy: Klipy): Probe {
  return {
    limit: '30 GIF searches at once',
    expected: /^429 over_limit after 3\d$/,
    options: { env: { KLIPY_API_KEY: KLIPY_KEY, NEURAL_LABS_KLIPY_URL: klipy.url } },
    async run(person) {
      const { id } = await person.createTerminal({ scope: 'team' });
      return exhaust(50, (count) => timedReply(() => person.callRaw('gifs/search', { terminal_id: id, query: `cat ${count}` })));
    },
  };
}
