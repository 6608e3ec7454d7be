// Limits on how many there can be.
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { exhaust, timed, timedError, timedReply, type Probe } from './probe.ts';

export const COUNTS = {
  personalTerminals: {
    limit: '32 personal terminals',
    expected: '429 over_limit after 32',
    run: (person) => exhaust(40, () => timedReply(() => person.callRaw('terminals/create', { scope: 'personal' }))),
  },
  teamTerminals: {
    limit: '256 Team Terminals of one person',
    expected: '429 over_limit after 256',
    run: (person) => exhaust(260, () => timedReply(() => person.callRaw('terminals/create', { scope: 'team' }))),
  },
  terminals: {
    limit: '512 terminals',
    expected: '429 over_limit after 512',
    // Three people share them, so that none meets their own limit first.
    run: ({ server }) =>
      exhaust(520, (count) => timedReply(() => server.person(`person-${count % 3}`).callRaw('terminals/create', { scope: 'team' }))),
  },
  endedTerminals: {
    limit: '64 ended terminals',
    expected: 'the last 64 are listed',
    async run(person) {
      const ended: string[] = [];
      while (ended.length < 66) {
        ended.push((await person.createTerminal({ scope: 'team' })).id);
        await person.endTerminal(ended.at(-1)!);
      }
      return timed(async () => {
        await until('the oldest to leave the list', async () => (await person.terminals()).length <= 64);
        const listed = (await person.terminals()).map(({ id }) => id);
        return `${String(listed) === String(ended.slice(-listed.length)) ? 'the last' : 'some'} ${listed.length} are listed`;
      });
    },
  },
  viewers: {
    limit: '64 viewers',
    expected: 'over_limit',
    async run(person) {
      const { id } = await person.createTerminal();
      for (let count = 0; count < 64; count++) await Viewer.connect(person, id);
      const viewer = await Viewer.upgrade(person, id);
      return timedError(viewer, () => viewer.hello());
    },
  },
  voiceDevices: {
    limit: '8 voice devices',
    expected: 'over_limit after 8',
    async run(person) {
      const { id } = await person.createTerminal({ scope: 'team' });
      const join = async () => {
        const viewer = await Viewer.connect(person, id);
        return timed(async () => {
          viewer.send({ type: 'voice_join' });
          await viewer.ping();
          return String(viewer.messagesOf('error')[0]?.code ?? 'joined');
        });
      };
      return exhaust(10, join, 'joined');
    },
  },
  unusedTickets: {
    limit: '512 unused tickets',
    expected: '429 over_limit after 512',
    async run(person) {
      const { id } = await person.createTerminal();
      return exhaust(520, () => timedReply(() => person.callRaw('terminals/ticket', { terminal_id: id })));
    },
  },
  queuedMessages: {
    limit: '32 queued messages in a chat',
    // The first may have left the queue.
    expected: /^429 over_limit after 3[23]$/,
    options: { env: { NEURAL_LABS_AGENT_COMMAND: 'sleep 600' } },
    async run(person) {
      const { id } = await person.call('chats/create');
      return exhaust(40, () => timedReply(() => person.callRaw('chats/send', { chat_id: id, text: 'Hello' })));
    },
  },
} satisfies Record<string, Probe>;
