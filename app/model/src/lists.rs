//! Keeping a page's lists current from the changes that its event socket brings.

use std::cmp::Reverse;
use std::collections::HashSet;

use protocol::chat::ChatInfo;
use protocol::{Audience, Channel, ChannelId, PageEvent, Team, TerminalList, User, UserId};

/// Ignores an event that is not about terminals.
pub fn change_terminals(list: &mut TerminalList, event: PageEvent) {
    match event {
        PageEvent::Terminal { terminal } => put(&mut list.terminals, terminal, |info| &info.id),
        PageEvent::TerminalRemoved { terminal_id } => {
            list.terminals.retain(|info| info.id != terminal_id)
        }
        PageEvent::LastUsed { terminal_id } => list.last_used_id = terminal_id,
        _ => {}
    }
}

/// Ignores an event that is not about people, channels or sign-ins.
pub fn change_team(team: &mut Team, event: PageEvent) {
    match event {
        PageEvent::User { user } => {
            put(&mut team.users, user, |user| &user.id);
            fill_open_channels(team);
        }
        PageEvent::Channel { channel } => {
            put(&mut team.channels, channel, |channel| &channel.id);
            fill_open_channels(team);
        }
        PageEvent::ChannelChanged {
            channel_id,
            name,
            can_manage,
            last_number,
            read_number,
            standing,
        } => {
            if let Some(channel) = find(&mut team.channels, &channel_id) {
                channel.name = name;
                channel.can_manage = can_manage;
                channel.last_number = last_number;
                channel.read_number = read_number;
                channel.standing = standing;
            }
        }
        PageEvent::Member {
            channel_id,
            user_id,
            is_member,
        } => {
            if let Some(channel) = find(&mut team.channels, &channel_id) {
                set_member(channel, &team.users, user_id, is_member);
            }
        }
        PageEvent::ChannelRemoved { channel_id } => {
            team.channels.retain(|channel| channel.id != channel_id)
        }
        PageEvent::Devices { devices } => team.devices = devices,
        PageEvent::Link { link_id, is_live } => {
            team.link_ids.retain(|id| *id != link_id);
            team.link_ids.extend(is_live.then_some(link_id));
        }
        _ => {}
    }
}

/// Ignores an event that is not about the list of chats, which is most recently used first.
pub fn change_chats(chats: &mut Vec<ChatInfo>, event: PageEvent) {
    match event {
        PageEvent::ChatListed { chat } => {
            match chats.iter_mut().find(|known| known.id == chat.id) {
                Some(known) => *known = chat,
                None => chats.insert(0, chat),
            }
            chats.sort_by_key(|chat| Reverse(chat.updated_at));
        }
        PageEvent::ChatRemoved { chat_id } => chats.retain(|chat| chat.id != chat_id),
        _ => {}
    }
}

fn put<Item, Id: PartialEq>(items: &mut Vec<Item>, item: Item, id: impl Fn(&Item) -> &Id) {
    match items.iter_mut().find(|known| id(known) == id(&item)) {
        Some(known) => *known = item,
        None => items.push(item),
    }
}

fn find<'a>(channels: &'a mut [Channel], id: &ChannelId) -> Option<&'a mut Channel> {
    channels.iter_mut().find(|channel| channel.id == *id)
}

/// The server does not list the members of a channel that is for everyone.
fn fill_open_channels(team: &mut Team) {
    let active = team.users.iter().filter(|user| !user.disabled);
    let active: Vec<_> = active.map(|user| user.id.clone()).collect();
    for channel in team
        .channels
        .iter_mut()
        .filter(|channel| channel.audience == Audience::Everyone)
    {
        channel.member_ids.clone_from(&active);
    }
}

/// Members keep the order of the team's people.
fn set_member(channel: &mut Channel, users: &[User], user_id: UserId, is_member: bool) {
    let mut members: HashSet<_> = channel
        .member_ids
        .drain(..)
        .filter(|id| *id != user_id)
        .collect();
    members.extend(is_member.then_some(user_id));
    channel.member_ids = users
        .iter()
        .filter_map(|user| members.take(&user.id))
        .collect();
    // Word of a new person can come just after word of their joining.
    channel.member_ids.extend(members);
}

#[cfg(test)]
mod tests {
    use protocol::Role;

    use super::*;

    fn user(id: &str, disabled: bool) -> PageEvent {
        PageEvent::User {
            user: User {
                id: id.into(),
                name: id.into(),
                role: Role::Member,
                disabled,
                invited: false,
            },
        }
    }

    fn channel(id: &str, audience: Audience) -> PageEvent {
        let channel = Channel {
            id: id.into(),
            name: id.into(),
            audience,
            member_ids: Vec::new(),
            standing: Default::default(),
            can_manage: false,
            last_number: 0,
            read_number: 0,
        };
        PageEvent::Channel { channel }
    }

    fn member(id: &str, is_member: bool) -> PageEvent {
        PageEvent::Member {
            channel_id: "closed".into(),
            user_id: id.into(),
            is_member,
        }
    }

    #[test]
    fn members_follow_people_in_an_open_channel_and_events_in_a_restricted_one() {
        let mut team = Team::default();
        for event in [
            user("ada", false),
            user("bo", false),
            channel("open", Audience::Everyone),
            channel("closed", Audience::Restricted),
            member("cy", true),
            user("cy", false),
            member("bo", true),
            member("ada", true),
            user("bo", true),
            member("bo", false),
        ] {
            change_team(&mut team, event);
        }
        for channel in &team.channels {
            assert_eq!(channel.member_ids, ["ada".into(), "cy".into()]);
        }
        assert_eq!(team.users.len(), 3);
    }
}
