// The runner's `test` for several people at once, with a stand-in for KLIPY.
import type { BrowserContextOptions, Locator } from '@playwright/test';
import { Person } from './api.ts';
import { expect, test as base } from './browser-fixtures.ts';
import type { Desktop } from './desktop.ts';
import { drawKlipyMedia, Klipy, KLIPY_KEY } from './klipy.ts';
import { Program } from './program.ts';
import type { Server } from './server.ts';
import { Viewer, type ViewerOptions } from './socket.ts';
import type { Channel, ChannelMessage, GifPage, MessagePage, SignInLink, Team, TerminalInfo, User } from './wire.ts';

export class Teammate extends Person {
  constructor(person: Person, readonly id: string) {
    super(person.server, person.headers);
  }

  overview(): Promise<Team> {
    return this.call('team/overview');
  }

  async channel(name = 'Everyone'): Promise<Channel> {
    const channel = (await this.overview()).channels.find((channel) => channel.name === name);
    if (!channel) throw new Error(`${this.id} sees no channel called ${name}`);
    return channel;
  }

  restrictedChannel(name: string, members: Teammate[]): Promise<Channel> {
    return this.call('channels/create', { name, audience: 'restricted', member_ids: members.map(({ id }) => id) });
  }

  say(channel: Channel, text: string): Promise<ChannelMessage> {
    return this.call('messages/send', { channel_id: channel.id, text });
  }

  async messages(channel: Channel, before?: number): Promise<ChannelMessage[]> {
    return (await this.call<MessagePage>('messages/list', { channel_id: channel.id, before })).messages;
  }

  teamTerminal(channel?: Channel, title?: string): Promise<TerminalInfo> {
    return this.call('terminals/create', { scope: 'team', channel_id: channel?.id, title });
  }

  /** Connects, and waits until the server has seen the handshake through. */
  async join(terminal: { id: string }, options: ViewerOptions = {}): Promise<Viewer> {
    const viewer = await Viewer.connect(this, terminal.id, { emulator: true, ...options });
    await viewer.ping();
    return viewer;
  }

  searchGifs(terminal: { id: string }, query?: string, cursor?: string | null): Promise<GifPage> {
    return this.call('gifs/search', { terminal_id: terminal.id, query, cursor });
  }
}

/** The messages of a type that a connection has had, once all that were on their way have come. */
export async function received(viewer: Viewer, type: string): Promise<object[]> {
  await viewer.ping();
  return viewer.messagesOf(type);
}

/** Runs one of the binary's commands on a server's data, to its end. */
export async function command(server: Server, ...args: string[]): Promise<Program> {
  const program = new Program([...args, '--data-dir', server.dataDir], { HOME: server.home });
  await program.finished();
  return program;
}

/** Checks that an action briefly shows some HTML over each pane. It records, because polling could miss it. */
export async function expectFlash(desktops: Desktop[], html: RegExp, action: () => Promise<unknown>): Promise<void> {
  const record = (pane: Element) => {
    const shown: string[] = [];
    const note = () => shown.push(...[...pane.querySelectorAll('.reaction, .typing')].map((element) => element.innerHTML));
    new MutationObserver(note).observe(pane, { childList: true, subtree: true });
    return shown;
  };
  const records = await Promise.all(desktops.map(({ pane }) => pane.root.evaluateHandle(record)));
  await action();
  for (const shown of records) await expect.poll(() => shown.jsonValue()).toContainEqual(expect.stringMatching(html));
}

export async function openChat(desktop: Desktop): Promise<Locator> {
  await desktop.page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'Team Chat' }).click();
  const chat = desktop.page.locator('.chat-app');
  await expect(chat.getByRole('log')).toBeVisible();
  return chat;
}

/** Team Chat with room for its list of channels, which the panel keeps in a drawer. */
export async function openWideChat(desktop: Desktop): Promise<Locator> {
  const chat = await openChat(desktop);
  await chat.getByRole('button', { name: /^Window:/ }).click();
  await desktop.page.getByRole('menuitem', { name: 'Float' }).click();
  await expect(chat.getByRole('navigation', { name: 'Channels' })).toBeVisible();
  return chat;
}

interface Fixtures {
  /** Options for `test.use`. */
  auth: 'accounts' | 'proxy';
  /** A shell that starts at once, in place of Zsh with its profile. */
  plainShell: boolean;
  hasKlipyKey: boolean;

  klipy: Klipy;
  /** The first administrator, called Admin. */
  admin: Teammate;
  /** Brings someone into the workspace, signed in. */
  enrol: (name: string, role?: User['role']) => Promise<Teammate>;
  /** Someone's own browser, showing a terminal. */
  visit: (person: Person, terminal: { id: string }, options?: BrowserContextOptions) => Promise<Desktop>;
}

export const test = base.extend<Fixtures>({
  auth: ['accounts', { option: true }],
  plainShell: [true, { option: true }],
  hasKlipyKey: [true, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  klipy: async ({}, use) => {
    const klipy = await Klipy.start();
    await use(klipy);
    await klipy.close();
  },
  serverOptions: async ({ auth, plainShell, hasKlipyKey, klipy }, use) => {
    const args = ['--klipy-url', klipy.url, ...(plainShell ? ['--shell', 'bash --norc'] : [])];
    await use({ auth, args, env: { KLIPY_API_KEY: hasKlipyKey ? KLIPY_KEY : undefined } });
  },
  watch: async ({ watch }, use) => {
    await use(async (context) => {
      await watch(context);
      await drawKlipyMedia(context);
    });
  },

  admin: async ({ server, auth }, use) => {
    const person = auth === 'proxy' ? server.person('Admin', { admin: true }) : await server.signIn();
    const { users } = await person.call<Team>('team/overview');
    await use(new Teammate(person, users[0].id));
  },
  enrol: async ({ server, auth, admin }, use) => {
    await use(async (name, role = 'member') => {
      if (auth === 'accounts') {
        const { user_id, link } = await admin.call<SignInLink>('users/invite', { name, role });
        return new Teammate(await server.signIn(link), user_id);
      }
      const teammate = new Teammate(server.person(name, { admin: role === 'admin' }), name);
      await teammate.overview();
      return teammate;
    });
  },
  visit: async ({ server, browserOf }, use) => {
    await use(async (person, terminal, options) => {
      const desktop = await browserOf(person, options);
      await desktop.page.goto(`${server.origin}/t/${terminal.id}`);
      await expect(desktop.connection).toHaveText('Connected');
      await desktop.pane.shows(/\S/);
      return desktop;
    });
  },
});

export { expect };
