//! Team Chat: channels, their members and their messages.

mod mentions;
mod messages;
mod revisions;
mod typed_text;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use api::channels::ChannelService;
use parking_lot::Mutex;
use protocol::{
    ApiError, Audience, Channel, ChannelId, ChannelStanding, ErrorCode, MessagePage, Team, UserId,
};

use crate::access::{self, Right};
use crate::attention::Notices;
use crate::directory::{Directory, Roster};
use crate::news::{News, Topic};
use crate::rate_limit::RateLimit;
use crate::store::channels::{self, ChannelRow};
use crate::store::messages::Positions;
use crate::store::{self, Store};
use crate::{requests, text};

const MAX_CHANNELS: usize = 500;
/// Messages that a person may send at once, and then how often.
const BURST: u32 = 30;
const SEND_INTERVAL: Duration = Duration::from_secs(1);
const LAST_MEMBER: &str = "The last member cannot leave: nobody could see or end the channel's terminals. Archive it instead.";

pub struct Channels {
    roster: Roster,
    store: Store,
    news: News,
    notices: Notices,
    positions: Arc<Mutex<Positions>>,
    sending: Mutex<RateLimit<UserId>>,
}

impl Channels {
    pub async fn load(
        roster: Roster,
        store: Store,
        news: News,
        notices: Notices,
    ) -> Result<Self, ApiError> {
        let positions = store.read(|db| Ok(store::messages::positions(db)?)).await?;
        Ok(Self {
            roster,
            store,
            news,
            notices,
            positions: Arc::new(positions.into()),
            sending: RateLimit::new(BURST, SEND_INTERVAL).into(),
        })
    }

    pub fn last_number(&self, id: &ChannelId) -> u32 {
        self.positions.lock().last.get(id).copied().unwrap_or(0)
    }

    /// A channel as this person sees it, short of its members.
    pub fn outline(&self, user_id: &UserId, id: &ChannelId) -> Option<Channel> {
        let directory = self.roster.directory();
        let right = access::to_channel(&directory, user_id, id)?;
        let row = directory.channel(id)?;
        let mut disabled_member_ids = Vec::new();
        if right == Right::Manage {
            disabled_member_ids.extend(
                row.member_ids
                    .iter()
                    .filter(|id| directory.active(id).is_none())
                    .cloned(),
            );
            disabled_member_ids.sort();
        }
        let positions = self.positions.lock();
        let own = (id.clone(), user_id.clone());
        Some(Channel {
            id: id.clone(),
            name: row.name.clone(),
            audience: row.audience,
            member_ids: Vec::new(),
            can_manage: right == Right::Manage,
            last_number: positions.last.get(id).copied().unwrap_or(0),
            read_number: positions.read.get(&own).copied().unwrap_or(0),
            standing: ChannelStanding {
                archived: row.is_archived,
                has_left: positions.left.contains(&own),
                revision: positions.revisions.get(id).copied().unwrap_or(0),
                disabled_member_ids,
            },
        })
    }

    /// The active people who can see it, oldest first.
    pub fn member_ids(&self, id: &ChannelId) -> Vec<UserId> {
        let directory = self.roster.directory();
        let Some(channel) = directory.channel(id) else {
            return Vec::new();
        };
        let users = directory.people().map(|person| &person.user);
        users
            .filter(|user| !user.disabled && channel.admits(&user.id))
            .map(|user| user.id.clone())
            .collect()
    }

    fn describe(&self, user_id: &UserId, id: &ChannelId) -> Option<Channel> {
        let outline = self.outline(user_id, id)?;
        Some(Channel {
            member_ids: self.member_ids(id),
            ..outline
        })
    }
}

fn check_new(directory: &Directory, channel: &ChannelRow) -> Result<(), ApiError> {
    if let Some(unknown) = channel
        .member_ids
        .iter()
        .find(|id| directory.person(id).is_none())
    {
        let problem = format!("Nobody with the id {unknown:.80} has signed in or been invited.");
        return Err(ErrorCode::BadInput.with(problem));
    }
    if directory.channels().len() >= MAX_CHANNELS {
        let limit = format!("The workspace already has its {MAX_CHANNELS} channels.");
        return Err(ErrorCode::OverLimit.with(limit));
    }
    Ok(())
}

/// The channel, if `by` may put this person in it or take them out.
fn for_membership_change<'a>(
    directory: &'a Directory,
    by: &UserId,
    channel_id: &ChannelId,
    user_id: &UserId,
) -> Result<&'a ChannelRow, ApiError> {
    let channel = access::require_channel(directory, by, channel_id, Right::Manage)?;
    if channel.audience == Audience::Everyone {
        return Err(ErrorCode::WrongState.with("Everyone who is active is in this channel."));
    }
    directory
        .person(user_id)
        .map(|_| channel)
        .ok_or_else(|| access::not_found("person"))
}

fn take_out(
    db: &rusqlite::Connection,
    directory: &Directory,
    channel: &ChannelRow,
    user_id: &UserId,
) -> Result<(), store::Failure> {
    let stays = |id: &UserId| id != user_id && directory.active(id).is_some();
    if !channel.member_ids.iter().any(stays) {
        return Err(ErrorCode::WrongState.with(LAST_MEMBER).into());
    }
    Ok(channels::remove_member(db, &channel.id, user_id)?)
}

#[async_trait::async_trait]
impl ChannelService for Channels {
    fn overview(&self, caller: &Caller) -> Team {
        let directory = self.roster.directory();
        Team {
            users: directory
                .people()
                .map(|person| person.user.clone())
                .collect(),
            channels: directory
                .channels()
                .filter_map(|row| self.describe(&caller.user_id, &row.id))
                .collect(),
            devices: directory.devices_of(caller),
            link_ids: directory.link_ids_for(caller),
        }
    }

    async fn create(
        &self,
        caller: &Caller,
        name: String,
        audience: Audience,
        member_ids: Option<Vec<UserId>>,
        request_id: Option<String>,
    ) -> Result<Channel, ApiError> {
        let id: ChannelId = requests::new_id(caller, "channel", request_id.as_deref())?;
        let member_ids = match audience {
            Audience::Everyone => HashSet::new(),
            Audience::Restricted => member_ids
                .into_iter()
                .flatten()
                .chain([caller.user_id.clone()])
                .collect(),
        };
        let mut row = ChannelRow {
            id: id.clone(),
            name,
            audience,
            creator_id: Some(caller.user_id.clone()),
            is_archived: false,
            member_ids,
        };
        self.roster
            .change(move |db, directory| {
                if directory.channel(&row.id).is_none() {
                    check_new(directory, &row)?;
                    row.name = text::label("channel's name", &row.name)?;
                    channels::add(db, &row)?;
                }
                Ok(())
            })
            .await?;
        self.describe(&caller.user_id, &id)
            .ok_or_else(|| access::not_found("channel"))
    }

    async fn rename(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        name: String,
    ) -> Result<(), ApiError> {
        let by = caller.user_id.clone();
        self.roster
            .change(move |db, directory| {
                access::require_channel(directory, &by, &channel_id, Right::Manage)?;
                Ok(channels::rename(
                    db,
                    &channel_id,
                    &text::label("channel's name", &name)?,
                )?)
            })
            .await
    }

    async fn add_member(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        user_id: UserId,
    ) -> Result<(), ApiError> {
        let by = caller.user_id.clone();
        self.roster
            .change(move |db, directory| {
                for_membership_change(directory, &by, &channel_id, &user_id)?;
                Ok(channels::add_member(db, &channel_id, &user_id)?)
            })
            .await
    }

    async fn remove_member(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        user_id: UserId,
    ) -> Result<(), ApiError> {
        let by = caller.user_id.clone();
        self.roster
            .change(move |db, directory| {
                let channel = for_membership_change(directory, &by, &channel_id, &user_id)?;
                take_out(db, directory, channel, &user_id)
            })
            .await
    }

    async fn set_left(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        has_left: bool,
    ) -> Result<(), ApiError> {
        let user_id = caller.user_id.clone();
        let positions = self.positions.clone();
        let news = self.news.clone();
        self.roster
            .change(move |db, directory| {
                let channel =
                    access::require_channel(directory, &user_id, &channel_id, Right::Join)?;
                if channel.audience == Audience::Restricted {
                    return if has_left {
                        take_out(db, directory, channel, &user_id)
                    } else {
                        Ok(())
                    };
                }
                store::messages::set_left(db, &channel_id, &user_id, has_left)?;
                let own = (channel_id.clone(), user_id.clone());
                match has_left {
                    true => positions.lock().left.insert(own),
                    false => positions.lock().left.remove(&own),
                };
                news.tell(&user_id, Topic::Position(channel_id));
                Ok(())
            })
            .await
    }

    async fn set_archived(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        is_archived: bool,
    ) -> Result<(), ApiError> {
        let by = caller.user_id.clone();
        self.roster
            .change(move |db, directory| {
                access::require_channel(directory, &by, &channel_id, Right::Manage)?;
                Ok(channels::set_archived(db, &channel_id, is_archived)?)
            })
            .await
    }

    async fn mark_read(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        number: u32,
    ) -> Result<(), ApiError> {
        self.read_up_to(caller, channel_id, number).await
    }

    async fn messages(
        &self,
        caller: &Caller,
        channel_id: ChannelId,
        before: Option<u32>,
    ) -> Result<MessagePage, ApiError> {
        self.page(caller, channel_id, before).await
    }
}
