// An administrator who makes every kind of stored write, and can read them all back.
import { createHash } from 'node:crypto';
import type { Random } from '../../exactness/random.ts';
import type { Person } from '../../support/api.ts';
import type { Channel, ChannelMessage, ChatInfo, ChatList, MessagePage, NewToken, SignInLink, Team, Timeline, Tokens } from '../../support/wire.ts';
import { ABSENT, Ledger, type Facts } from './ledger.ts';

/** A few writes in a row. It throws at the first that is refused or cut off. */
export type Errand = () => Promise<void>;

export class Office {
  readonly ledger = new Ledger();
  readonly errands: Record<string, Errand> = {
    'Team Chat': () => this.post(),
    'private chat': () => this.chat(),
    'deleted chat': () => this.deleteChat(),
    people: () => this.enrol(),
    channels: () => this.makeChannel(),
    tokens: () => this.replaceToken(),
  };
  private readonly signIns = new Map<string, Person>();
  private names = 0;

  private constructor(
    private readonly admin: Person,
    private readonly random: Random,
    private readonly channelId: string,
    private readonly memberId: string,
  ) {}

  static async open(admin: Person, random: Random): Promise<Office> {
    const { channels } = await admin.call<Team>('team/overview');
    const member = await admin.call<SignInLink>('users/invite', { name: 'Member' });
    await admin.server.signIn(member.link);
    return new Office(admin, random, channels[0].id, member.user_id);
  }

  /** Gives whatever the server has lost or made up. */
  async audit(): Promise<string[]> {
    const facts: Facts = new Map();
    await Promise.all([this.readDirectory(facts), this.readMessages(facts), this.readChats(facts)]);
    return this.ledger.audit(facts);
  }

  private newName(): string {
    return `name-${++this.names}`;
  }

  /** Some are longer than a page of the database. */
  private newText(): string {
    return `${this.newName()} ${'é'.repeat(this.random.pick([1, 10, 100, 5000]))}`;
  }

  private change<T>(fact: string, value: string, name: string, body: object): Promise<T> {
    return this.ledger.change(fact, value, () => this.admin.call<T>(name, body));
  }

  private async post(): Promise<void> {
    const text = this.newText() + this.random.pick(['', '', ' @Alshival']);
    const sent = await this.change<ChannelMessage>(...textFact('message', text), 'messages/send', { channel_id: this.channelId, text });
    this.ledger.expect(`number ${sent.number}`, firstWord(text));
  }

  private async chat(): Promise<void> {
    const { id: chat_id } = await this.admin.call<ChatInfo>('chats/create');
    this.ledger.note(`chat ${chat_id}`, 'listed');
    for (const text of this.random.several(4, () => this.newText())) {
      await this.change(...textFact('user', text), 'chats/send', { chat_id, text });
    }
    const command = `# ${this.newName()}`;
    await this.change(`shell ${command}`, 'stored', 'chats/run_shell', { chat_id, command });
  }

  private async deleteChat(): Promise<void> {
    const { id: chat_id } = await this.admin.call<ChatInfo>('chats/create');
    this.ledger.note(`chat ${chat_id}`, 'listed');
    await this.change(`chat ${chat_id}`, ABSENT, 'chats/delete', { chat_id });
  }

  private async enrol(): Promise<void> {
    const [name, renamed] = [this.newName(), this.newName()];
    const { user_id, link } = await this.admin.call<SignInLink>('users/invite', { name });
    this.ledger.note(`name of ${user_id}`, name);
    const [person, isKept] = [await this.admin.server.signIn(link), this.random.pick([true, false])];
    this.signIns.set(user_id, person);
    this.ledger.note(`cookie of ${user_id}`, '200');
    await this.change(`name of ${user_id}`, renamed, 'users/rename', { user_id, name: renamed });
    if (isKept) await this.change(`administrator ${user_id}`, 'yes', 'users/set_role', { user_id, role: 'admin' });
    else await this.change(`cookie of ${user_id}`, '401', 'users/set_disabled', { user_id, disabled: true });
  }

  private async makeChannel(): Promise<void> {
    const [name, renamed] = [this.newName(), this.newName()];
    const { id: channel_id } = await this.admin.call<Channel>('channels/create', { name, audience: 'restricted' });
    this.ledger.note(`name of ${channel_id}`, name);
    const membership = { channel_id, user_id: this.memberId };
    await this.change(`member of ${channel_id}`, 'yes', 'channels/add_member', membership);
    await this.change(`name of ${channel_id}`, renamed, 'channels/rename', { channel_id, name: renamed });
    await this.change(`member of ${channel_id}`, ABSENT, 'channels/remove_member', membership);
  }

  private async replaceToken(): Promise<void> {
    const { tokens } = await this.admin.call<Tokens>('tokens/list');
    const { id } = await this.admin.call<NewToken>('tokens/create');
    this.ledger.note(`token ${id}`, 'listed');
    for (const old of tokens) await this.change(`token ${old.id}`, ABSENT, 'tokens/revoke', { token_id: old.id });
  }

  private async readDirectory(facts: Facts): Promise<void> {
    const { users, channels } = await this.admin.call<Team>('team/overview');
    for (const { id, name } of [...users, ...channels]) facts.set(`name of ${id}`, name);
    for (const { id, role } of users) if (role === 'admin') facts.set(`administrator ${id}`, 'yes');
    for (const { id, member_ids } of channels) if (member_ids.includes(this.memberId)) facts.set(`member of ${id}`, 'yes');
    for (const [id, person] of this.signIns) facts.set(`cookie of ${id}`, String((await person.callRaw('terminals/list')).status));
    for (const { id } of (await this.admin.call<Tokens>('tokens/list')).tokens) facts.set(`token ${id}`, 'listed');
  }

  private async readMessages(facts: Facts): Promise<void> {
    for (let before: number | undefined; ; ) {
      const { messages } = await this.admin.call<MessagePage>('messages/list', { channel_id: this.channelId, before });
      if (messages.length === 0) return;
      for (const { number, text } of messages) facts.set(...textFact('message', text)).set(`number ${number}`, firstWord(text));
      before = messages[0].number;
    }
  }

  private async readChats(facts: Facts): Promise<void> {
    for (const { id } of (await this.admin.call<ChatList>('chats/list')).chats) {
      facts.set(`chat ${id}`, 'listed');
      for (const row of (await this.admin.call<Timeline>('chats/timeline', { chat_id: id })).rows) {
        if (row.kind === 'user') facts.set(...textFact('user', row.text));
        if (row.kind === 'shell') facts.set(`shell ${row.command}`, 'stored');
      }
    }
  }
}

const firstWord = (text: string) => text.split(' ', 1)[0];

function textFact(kind: string, text: string): [fact: string, value: string] {
  return [`${kind} ${firstWord(text)}`, createHash('sha256').update(text).digest('hex').slice(0, 12)];
}
