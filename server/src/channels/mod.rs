//! Team Chat: channels, their members and their messages.

mod messages;

use std::sync::Arc;
use std::time::Duration;

use app::api::Caller;
use app::api::channels::ChannelService;
use parking_lot::Mutex;
use protocol::{ApiError, Audience, Channel, ChannelMessage, ErrorCode, MessagePage, Team};
use tokio::sync::{broadcast, watch};

use crate::access::{self, Right};
use crate::people::{Directory, People};
use crate::rate_limit::RateLimit;
use crate::store::channels::{self, ChannelRow};
use crate::store::messages::Positions;
use crate::{requests, text};

const MAX_CHANNELS: usize = 500;
/// Messages that a person may send at once, and then how often.
const BURST: u32 = 30;
const SEND_INTERVAL: Duration = Duration::from_secs(1);
/// A page that is further behind than this fetches what it missed.
const UNDELIVERED_MESSAGES: usize = 32;

pub struct Channels {
    people: Arc<People>,
    pub positions: watch::Sender<Positions>,
    pub sent: broadcast::Sender<ChannelMessage>,
    sending: Mutex<RateLimit>,
}

impl Channels {
    pub fn new(people: Arc<People>, positions: Positions) -> Self {
        let sending = RateLimit::new(BURST, SEND_INTERVAL).into();
        Self {
            people,
            positions: watch::Sender::new(positions),
            sent: broadcast::Sender::new(UNDELIVERED_MESSAGES),
            sending,
        }
    }

    pub fn find(&self, caller: &Caller, id: &str, needed: Right) -> Result<Channel, ApiError> {
        let directory = self.people.directory();
        let row = directory.channel(id).ok_or_else(|| access::not_found("channel"))?;
        let right = access::require(
            access::to_channel(&directory, &caller.user_id, row),
            needed,
            "channel",
        )?;
        Ok(self.describe(&directory, caller, row, right))
    }

    fn describe(
        &self,
        directory: &Directory,
        caller: &Caller,
        row: &ChannelRow,
        right: Right,
    ) -> Channel {
        let user_ids = directory.users.iter().map(|row| &row.user.id);
        let positions = self.positions.borrow();
        Channel {
            id: row.id.clone(),
            name: row.name.clone(),
            audience: row.audience,
            member_ids: user_ids
                .filter(|id| access::to_channel(directory, id, row).is_some())
                .cloned()
                .collect(),
            can_manage: right == Right::Manage,
            last_number: positions.last.get(&row.id).copied().unwrap_or(0),
            read_number: positions
                .read
                .get(&(row.id.clone(), caller.user_id.clone()))
                .copied()
                .unwrap_or(0),
        }
    }

    fn check_membership_change(
        &self,
        caller: &Caller,
        channel_id: &str,
        user_id: &str,
    ) -> Result<(), ApiError> {
        if self.find(caller, channel_id, Right::Manage)?.audience == Audience::Everyone {
            return Err(ErrorCode::WrongState.with("Everyone who is active is in this channel."));
        }
        self.people.directory().row(user_id).map(drop).ok_or_else(|| access::not_found("person"))
    }
}

#[async_trait::async_trait]
impl ChannelService for Channels {
    fn overview(&self, caller: &Caller) -> Team {
        let directory = self.people.directory();
        let visible = |row| {
            Some(self.describe(
                &directory,
                caller,
                row,
                access::to_channel(&directory, &caller.user_id, row)?,
            ))
        };
        Team {
            users: directory.users.iter().map(|row| row.user.clone()).collect(),
            channels: directory.channels.iter().filter_map(visible).collect(),
            devices: directory.devices_of(caller),
            link_ids: directory.link_ids_for(caller),
        }
    }

    async fn create(
        &self,
        caller: &Caller,
        name: String,
        audience: Audience,
        member_ids: Option<Vec<String>>,
        request_id: Option<String>,
    ) -> Result<Channel, ApiError> {
        let directory = self.people.directory();
        let id = requests::new_id(caller, "channel", request_id.as_deref())?;
        if directory.channel(&id).is_some() {
            return self.find(caller, &id, Right::Join);
        }
        let member_ids = match audience {
            Audience::Everyone => Vec::new(),
            Audience::Restricted => {
                member_ids.into_iter().flatten().chain([caller.user_id.clone()]).collect()
            }
        };
        if let Some(unknown) = member_ids.iter().find(|id| directory.row(id).is_none()) {
            return Err(ErrorCode::BadInput
                .with(format!("Nobody with the id {unknown:.80} has signed in or been invited.")));
        }
        if directory.channels.len() >= MAX_CHANNELS {
            return Err(ErrorCode::OverLimit
                .with(format!("The workspace already has its {MAX_CHANNELS} channels.")));
        }
        let name = text::label("channel's name", &name)?;
        let row = ChannelRow {
            id: id.clone(),
            name,
            audience,
            creator_id: Some(caller.user_id.clone()),
            member_ids,
        };
        self.people.change(move |db| Ok(channels::add(db, &row)?)).await?;
        self.find(caller, &id, Right::Join)
    }

    async fn rename(
        &self,
        caller: &Caller,
        channel_id: String,
        name: String,
    ) -> Result<(), ApiError> {
        self.find(caller, &channel_id, Right::Manage)?;
        let name = text::label("channel's name", &name)?;
        self.people.change(move |db| Ok(channels::rename(db, &channel_id, &name)?)).await
    }

    async fn add_member(
        &self,
        caller: &Caller,
        channel_id: String,
        user_id: String,
    ) -> Result<(), ApiError> {
        self.check_membership_change(caller, &channel_id, &user_id)?;
        self.people.change(move |db| Ok(channels::add_member(db, &channel_id, &user_id)?)).await
    }

    async fn remove_member(
        &self,
        caller: &Caller,
        channel_id: String,
        user_id: String,
    ) -> Result<(), ApiError> {
        self.check_membership_change(caller, &channel_id, &user_id)?;
        if self.find(caller, &channel_id, Right::Manage)?.member_ids == [&*user_id] {
            return Err(ErrorCode::WrongState.with(
                "The last member cannot leave: nobody could see or end the channel's terminals.",
            ));
        }
        self.people.change(move |db| Ok(channels::remove_member(db, &channel_id, &user_id)?)).await
    }

    async fn mark_read(
        &self,
        caller: &Caller,
        channel_id: String,
        number: u32,
    ) -> Result<(), ApiError> {
        self.read_up_to(caller, channel_id, number).await
    }

    async fn send(
        &self,
        caller: &Caller,
        channel_id: String,
        text: String,
        request_id: Option<String>,
    ) -> Result<ChannelMessage, ApiError> {
        self.send_message(caller, channel_id, &text, request_id.as_deref()).await
    }

    async fn messages(
        &self,
        caller: &Caller,
        channel_id: String,
        before: Option<u32>,
    ) -> Result<MessagePage, ApiError> {
        self.page(caller, channel_id, before).await
    }
}
