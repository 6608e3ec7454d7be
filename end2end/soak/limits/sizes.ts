// Limits on how large something can be.
import type { Person } from '../../support/api.ts';
import { Viewer } from '../../support/socket.ts';
import type { Team } from '../../support/wire.ts';
import { timed, timedError, timedReply, type Answer, type Probe } from './probe.ts';

const [KIB, MIB] = [2 ** 10, 2 ** 20];
const LINES = 400_000;

/** Shows that the largest is taken, and times the refusal of one more. */
async function justOver(person: Person, name: string, largest: number, body: (size: number) => object | string): Promise<Answer> {
  const { status } = await person.callRaw(name, body(largest));
  if (status !== 200) return { text: `${status} at the limit itself`, ms: 0 };
  return timedReply(() => person.callRaw(name, body(largest + 1)));
}

async function deafTerminal(person: Person): Promise<Viewer> {
  const viewer = await Viewer.connect(person, (await person.createTerminal()).id);
  await viewer.waitForText('deaf');
  return viewer;
}

export const SIZES = {
  grid: {
    limit: '500 columns, 200 rows',
    expected: 'clamped to 500×200',
    run: (person) =>
      timed(async () => {
        const { cols, rows } = await person.createTerminal({ cols: 501, rows: 201 });
        return `clamped to ${cols}×${rows}`;
      }),
  },
  history: {
    limit: '2 MiB of log, 10,000 lines of scrollback',
    expected: 'a snapshot with 10000 lines above the screen',
    options: { args: ['--shell', `sh -c 'seq ${LINES}; exec sleep 600'`] },
    async run(person) {
      const { id } = await person.createTerminal();
      await (await Viewer.connect(person, id, { emulator: true })).waitForText(new RegExp(`${LINES}$`));
      return timed(async () => {
        const { frames, emulator } = await Viewer.connect(person, id, { after: 1, emulator: true });
        // The emulator drops what is past its own 10,000, so the first line sent is what tells.
        const first = Number(/(\d{6})\r?\n/.exec(frames[0].bytes.toString())?.[1]);
        const above = LINES - first + 1 - (emulator!.terminal.rows - 1);
        return `${frames[0].kind === 'output' ? 'output' : 'a snapshot'} with ${above} lines above the screen`;
      });
    },
  },
  inputFrame: {
    limit: '64 KiB of input in a frame',
    expected: 'too_large',
    async run(person) {
      const viewer = await deafTerminal(person);
      return timedError(viewer, () => viewer.socket.send(Buffer.alloc(64 * KIB + 1, 'a')));
    },
  },
  queuedInput: {
    limit: '8 MiB of queued input',
    expected: 'over_limit',
    async run(person) {
      const viewer = await deafTerminal(person);
      viewer.type(Buffer.alloc(8 * MIB, 'a'));
      await viewer.ping();
      if (viewer.messagesOf('error').length > 0) return { text: 'refused at the limit itself', ms: 0 };
      // The PTY has taken a little.
      return timedError(viewer, () => viewer.type(Buffer.alloc(128 * KIB, 'a')));
    },
  },
  title: {
    limit: '80 characters in a title',
    expected: '400 bad_input',
    run: (person) => justOver(person, 'terminals/create', 80, (size) => ({ scope: 'personal', title: 'é'.repeat(size) })),
  },
  teamMessage: {
    limit: '64 KiB in a Team Chat message',
    expected: '413 too_large',
    async run(person) {
      const { channels } = await person.call<Team>('team/overview');
      return justOver(person, 'messages/send', 64 * KIB, (size) => ({ channel_id: channels[0].id, text: 'a'.repeat(size) }));
    },
  },
  chatMessage: {
    limit: '64 KiB in a message to Alshival',
    expected: '413 too_large',
    async run(person) {
      const { id } = await person.call('chats/create');
      return justOver(person, 'chats/send', 64 * KIB, (size) => ({ chat_id: id, text: 'a'.repeat(size) }));
    },
  },
  body: {
    limit: '1 MiB in a request body',
    expected: '413 too_large',
    run: (person) => justOver(person, 'terminals/list', MIB, (size) => '{}'.padStart(size)),
  },
  upload: {
    limit: '100 MiB in an upload',
    expected: '413 too_large',
    run: (person) => timedReply(() => person.callRaw('upload?name=large', 'a', { 'Content-Length': String(100 * MIB + 1) })),
  },
} satisfies Record<string, Probe>;
