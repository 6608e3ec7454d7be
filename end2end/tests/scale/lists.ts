// A page's lists: as a client builds them from the event socket's changes, and as the server functions give them.
import { listChats } from '../../support/alshival/chat.ts';
import type { Person } from '../../support/api.ts';
import type { Connection } from '../../support/connection.ts';
import type { PageEvent, Team, TerminalList } from '../../support/wire.ts';

type Lists = Team & Pick<TerminalList, 'terminals' | 'last_used_id'> & { chats: { id: string }[] };

const byId = <T extends { id: string }>(items: T[]) => items.toSorted((a, b) => a.id.localeCompare(b.id));
const without = <T extends { id: string }>(items: T[], id: string) => items.filter((item) => item.id !== id);
const put = <T extends { id: string }>(items: T[], item: T) => [...without(items, item.id), item];
const including = (ids: string[], id: string, isIn: boolean) => [...ids.filter((other) => other !== id), ...(isIn ? [id] : [])];

/** Changes say nothing of order. */
function sorted({ terminals, last_used_id, users, channels, devices, link_ids, chats }: Lists): Lists {
  return {
    terminals: byId(terminals),
    last_used_id,
    users: byId(users),
    channels: byId(channels).map((channel) => ({ ...channel, member_ids: channel.member_ids.toSorted() })),
    devices: byId(devices),
    link_ids: link_ids.toSorted(),
    chats: byId(chats),
  };
}

function changed(lists: Lists, event: PageEvent): Partial<Lists> {
  const amend = (id: string, fields: (channel: Team['channels'][number]) => object) => ({
    channels: lists.channels.map((channel) => (channel.id === id ? { ...channel, ...fields(channel) } : channel)),
  });
  switch (event.type) {
    case 'terminals':
    case 'team':
    case 'chats':
    case 'devices':
      return event;
    case 'terminal':
      return { terminals: put(lists.terminals, event.terminal) };
    case 'terminal_removed':
      return { terminals: without(lists.terminals, event.terminal_id) };
    case 'last_used':
      return { last_used_id: event.terminal_id };
    case 'user':
      return { users: put(lists.users, event.user) };
    case 'channel':
      return { channels: put(lists.channels, event.channel) };
    case 'channel_changed': {
      const { name, can_manage, last_number, read_number, archived, has_left, revision, disabled_member_ids } = event;
      return amend(event.channel_id, () => ({ name, can_manage, last_number, read_number, archived, has_left, revision, disabled_member_ids }));
    }
    case 'member':
      return amend(event.channel_id, ({ member_ids }) => ({ member_ids: including(member_ids, event.user_id, event.is_member) }));
    case 'channel_removed':
      return { channels: without(lists.channels, event.channel_id) };
    case 'link':
      return { link_ids: including(lists.link_ids, event.link_id, event.is_live) };
    case 'chat_listed':
      return { chats: put(lists.chats, event.chat) };
    case 'chat_removed':
      return { chats: without(lists.chats, event.chat_id) };
    default:
      return {};
  }
}

export function listsHeardOn(page: Connection): Lists {
  const events = page.messages as unknown as PageEvent[];
  const lists = events.reduce((lists, event) => ({ ...lists, ...changed(lists, event) }), {} as Lists);
  // An open channel gets no `member` events: it has everyone who is not disabled.
  const member_ids = lists.users.filter(({ disabled }) => !disabled).map(({ id }) => id);
  return sorted({ ...lists, channels: lists.channels.map((channel) => (channel.audience === 'everyone' ? { ...channel, member_ids } : channel)) });
}

export async function listsOf(person: Person): Promise<Lists> {
  const [terminals, team] = [await person.call<TerminalList>('terminals/list'), await person.call<Team>('team/overview')];
  return sorted({ ...terminals, ...team, chats: (await listChats(person)).chats });
}
