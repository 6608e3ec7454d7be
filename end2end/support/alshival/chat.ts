// A chat with Alshival, through the server functions.
import { expect } from '@playwright/test';
import type { Person } from '../api.ts';
import { Connection } from '../connection.ts';
import type { Reply } from '../http.ts';
import { until } from '../wait.ts';
import type { Accepted, Change, ChatInfo, ChatList, Row, Timeline } from '../wire.ts';

export type RowOf<Kind extends Row['kind']> = Extract<Row, { kind: Kind }>;
export type ShellRow = RowOf<'shell'>;

const OFTEN = { intervals: [20] };

export function listChats(person: Person): Promise<ChatList> {
  return person.call('chats/list');
}

/** Waits until the server has no agent process. It reads the metrics, so it needs an administrator. */
export async function noAgentRuns({ server, headers }: Person): Promise<void> {
  await expect.poll(async () => (await server.request('/metrics', { headers })).text, OFTEN).toMatch(/^neural_terminal_agents 0$/m);
}

export function changesOn(events: Connection): Change[] {
  return events.messagesOf('chat').flatMap((message) => message.changes as Change[]);
}

export class Chat {
  /** A channel's chat has the channel's id. */
  constructor(readonly person: Person, readonly id: string) {}

  static async create(person: Person): Promise<Chat> {
    return new Chat(person, (await person.call<ChatInfo>('chats/create')).id);
  }

  call<T = Record<string, unknown>>(name: string, body: object = {}): Promise<T> {
    return this.person.call(`chats/${name}`, { chat_id: this.id, ...body });
  }

  callRaw(name: string, body: object = {}): Promise<Reply> {
    return this.person.callRaw(`chats/${name}`, { chat_id: this.id, ...body });
  }

  async send(text: string): Promise<void> {
    await this.call('send', { text });
  }

  /** Starts a command, and gives its row's id. */
  async start(command: string): Promise<string> {
    return (await this.call<Accepted>('run_shell', { command })).row_id;
  }

  /** Runs a command to its end. */
  async run(command: string): Promise<ShellRow> {
    return this.shellRow(await this.start(command), ({ status }) => status !== 'running');
  }

  shellRow(id: string, accept: (row: ShellRow) => unknown): Promise<ShellRow> {
    return this.row('shell', (row) => row.id === id && accept(row));
  }

  timeline(): Promise<Timeline> {
    return this.call('timeline');
  }

  /** Waits for a row, and gives the last that fits. */
  row<Kind extends Row['kind']>(kind: Kind, accept: (row: RowOf<Kind>) => unknown = () => true): Promise<RowOf<Kind>> {
    let rows: RowOf<Kind>[] = [];
    return until(
      () => `a ${kind} row among ${JSON.stringify(rows, null, 1).slice(-2000)}`,
      async () => (rows = (await this.timeline()).rows as RowOf<Kind>[]).findLast((row) => row.kind === kind && accept(row)),
    );
  }

  /** Waits until the chat is in this phase with exactly these rows. Fields that are left out are not compared. */
  async holds(rows: object[], phase = 'idle'): Promise<void> {
    await expect.poll(() => this.timeline(), OFTEN).toMatchObject({ rows, phase });
  }

  async reaches(phase: string): Promise<void> {
    await expect.poll(() => this.timeline(), OFTEN).toMatchObject({ phase });
  }

  async title(): Promise<string | null | undefined> {
    return (await listChats(this.person)).chats.find(({ id }) => id === this.id)?.title;
  }

  /** An event socket that has had the whole chat, and now gets its changes. */
  async follow(): Promise<Connection> {
    const events = await Connection.events(this.person);
    events.send({ type: 'follow_chats', chat_ids: [this.id] });
    await events.waitForMessage('chat');
    return events;
  }
}
