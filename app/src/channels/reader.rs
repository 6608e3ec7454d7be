//! A reader's place in a channel: what is loaded around it, and what counts as read.

use std::pin::pin;
use std::time::Duration;

use api::channels;
use futures::future::select;
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use model::timeline::{Timeline, page_around};
use protocol::{ChannelId, ChannelMessage, ErrorCode};

use super::Channels;
use super::scroller::{Place, Scroller};
use crate::context::{App, PageContext};
use crate::net::State;
use crate::ui::task::{Tasks, next_frame, sleep, spawn_owned};

/// Someone who scrolls passes many messages a second, and only where they stop is reported.
const SCROLL_PAUSE: Duration = Duration::from_millis(150);
/// Word of a new message can come just before the message.
const MESSAGE_GRACE: Duration = Duration::from_millis(250);
const LINK_RECHECK: Duration = Duration::from_secs(2);
const AFTER_FAILURE: Duration = Duration::from_secs(3);

/// Where the list has yet to be taken.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    FirstUnread,
    Latest,
    Message(u32),
}

/// The numbers of a channel's newest message, and of the newest that this person has read.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Numbers {
    pub last: u32,
    read: u32,
}

#[derive(Clone, Copy)]
pub struct Reader {
    page: PageContext,
    tasks: Tasks,
    id: StoredValue<ChannelId>,
    pub scroller: Scroller,
    pub timeline: Memo<Timeline>,
    pub numbers: Memo<Numbers>,
    /// The message that the New line stands above.
    pub first_unread: RwSignal<Option<u32>>,
    /// The message that a search led to.
    pub found: RwSignal<Option<u32>>,
    goal: RwSignal<Option<Goal>>,
    /// At the end of what is loaded. `None` while the list cannot be measured.
    is_at_end: RwSignal<Option<bool>>,
    /// At the end of the channel, so that new messages scroll into view.
    is_following: RwSignal<bool>,
    /// As of the last measurement.
    size: StoredValue<(i32, i32)>,
    place: StoredValue<Option<Place>>,
    last_in_view: RwSignal<u32>,
}

impl Reader {
    pub fn open(id: ChannelId) -> Self {
        let page = expect_context::<PageContext>();
        let feed = page.feed;
        feed.timelines.write().entry(id.clone()).or_default();
        let id = StoredValue::new(id);
        let reader = Self {
            page,
            tasks: Tasks::new(),
            id,
            scroller: Scroller::default(),
            timeline: Memo::new(move |_| {
                feed.timelines
                    .read()
                    .get(&id.read_value())
                    .cloned()
                    .unwrap_or_default()
            }),
            numbers: Memo::new(move |_| {
                let channel = feed.channel(&id.read_value());
                channel
                    .map(|channel| Numbers {
                        last: channel.last_number,
                        read: channel.read_number,
                    })
                    .unwrap_or_default()
            }),
            first_unread: RwSignal::new(None),
            found: RwSignal::new(None),
            goal: RwSignal::new(Some(Goal::FirstUnread)),
            is_at_end: RwSignal::new(None),
            is_following: RwSignal::new(false),
            size: StoredValue::default(),
            place: StoredValue::default(),
            last_in_view: RwSignal::new(0),
        };
        reader.follow_searches();
        reader.keep_loaded();
        reader.keep_place();
        reader.mark_what_is_seen();
        reader
    }

    /// There are messages below what is in view.
    pub fn is_away_from_end(self) -> bool {
        self.goal.get().is_none() && self.is_at_end.get().is_some() && !self.is_following.get()
    }

    pub fn jump_to_latest(self) {
        // At once, since the rest may have to wait for the connection.
        if self.goal.try_set(Some(Goal::Latest)).is_none() {
            self.scroller.go_to_end();
        }
    }

    pub fn load_older(self, before: u32) {
        self.tasks
            .spawn(async move { _ = self.load(Some(before), Timeline::extend).await });
    }

    /// Call it whenever the list has scrolled.
    pub fn measure(self) {
        let size = self.scroller.size();
        if std::mem::replace(&mut *self.size.write_value(), size) != size {
            self.return_to_place();
        }
        // A hidden list is remembered as away from its end, or as unknown.
        let was_away = self
            .is_at_end
            .get_untracked()
            .filter(|is_at_end| !is_at_end);
        let is_at_end = self.scroller.is_at_end().or(was_away);
        let has_caught_up = self.is_following.get_untracked() || !untrack(|| self.is_behind());
        self.is_at_end.set(is_at_end);
        self.is_following
            .set(is_at_end != Some(false) && has_caught_up);
        if let Some(last) = self.scroller.last_in_view() {
            self.place.set_value(self.scroller.place());
            self.last_in_view.set(last);
        }
    }

    fn return_to_place(self) {
        if let Some(place) = self
            .place
            .get_value()
            .filter(|_| untrack(|| self.is_away_from_end()))
        {
            self.scroller.go_to(place);
        }
    }

    fn is_behind(self) -> bool {
        self.numbers.get().last > self.timeline.read().last_number()
    }

    async fn load(
        self,
        before: Option<u32>,
        add: fn(&mut Timeline, Vec<ChannelMessage>),
    ) -> Option<()> {
        // A page can be large, so it has no time limit while the link is alive.
        let state = self.page.feed.connection.state;
        let link_lost = async {
            sleep(LINK_RECHECK).await;
            while state.get_untracked() == State::Connected {
                sleep(LINK_RECHECK).await;
            }
            Err(ErrorCode::Unreachable
                .with("The messages could not be loaded, because the connection is lost.")
                .into())
        };
        let revision = untrack(|| self.page.feed.channel(&self.id.read_value()))
            .map_or(0, |channel| channel.standing.revision);
        let call = channels::messages(self.id.get_value(), before);
        let loaded = select(pin!(call), pin!(link_lost)).await.factor_first().0;
        let messages = self.page.toasts.report(loaded)?.messages;
        let mut timelines = self.page.feed.timelines.write();
        let timeline = timelines.entry(self.id.get_value()).or_default();
        timeline.expect_page(revision);
        add(timeline, messages);
        Some(())
    }

    fn follow_searches(self) {
        let sought = expect_context::<Channels>().sought;
        Effect::new(move || {
            if let Some((_, number)) = sought.get().filter(|(id, _)| *id == *self.id.read_value()) {
                sought.set(None);
                self.found.set(Some(number));
                self.goal.set(Some(Goal::Message(number)));
            }
        });
    }

    /// One load at a time: for a goal, or for what lies below a reader who has come to the end.
    fn keep_loaded(self) {
        let is_busy = RwSignal::new(false);
        Effect::new(move || {
            let goal = self.goal.get();
            let wants_more =
                self.is_behind() && (self.is_following.get() || self.is_at_end.get() == Some(true));
            let is_connected = self.page.feed.connection.state.get() == State::Connected;
            let can_do = is_connected || goal == Some(Goal::Latest) && !self.is_behind();
            if is_busy.get() || !can_do || goal.is_none() && !wants_more {
                return;
            }
            is_busy.set(true);
            self.tasks.spawn(async move {
                let done = match goal {
                    Some(Goal::FirstUnread) => self.go_to_first_unread().await,
                    Some(Goal::Latest) => self.go_to_latest().await,
                    Some(Goal::Message(number)) => self.go_to(number).await,
                    None if self.is_following.get_untracked() => self.catch_up().await,
                    None => self.read_on().await,
                };
                match done {
                    Some(()) => self
                        .goal
                        .maybe_update(|now| now.take_if(|now| Some(*now) == goal).is_some()),
                    None => sleep(AFTER_FAILURE).await,
                }
                is_busy.set(false);
            });
        });
    }

    async fn go_to_first_unread(self) -> Option<()> {
        let Numbers { last, read } = self.numbers.get_untracked();
        if last <= read {
            return self.go_to_latest().await;
        }
        self.first_unread.set(Some(read + 1));
        self.go_to(read + 1).await
    }

    async fn go_to(self, number: u32) -> Option<()> {
        self.is_following.set(false);
        if !self.timeline.read_untracked().has(number) {
            self.load(Some(page_around(number)), Timeline::jump_to)
                .await?;
        }
        self.settle_at(Some(Place::at_top(number))).await;
        Some(())
    }

    async fn go_to_latest(self) -> Option<()> {
        if untrack(|| self.is_behind()) {
            self.load(None, Timeline::jump_to).await?;
        }
        self.settle_at(None).await;
        Some(())
    }

    /// Someone who was following may have missed messages, and is then shown them from the first.
    async fn catch_up(self) -> Option<()> {
        let first_missed = self.timeline.read_untracked().last_number() + 1;
        sleep(MESSAGE_GRACE).await;
        if self.timeline.read_untracked().last_number() >= first_missed {
            return Some(());
        }
        self.load_next_page().await?;
        let mut place = self.place.get_value();
        if self.is_following.get_untracked() {
            self.first_unread.set(Some(first_missed));
            place = Some(Place::at_top(first_missed));
        }
        self.settle_at(place).await;
        Some(())
    }

    async fn read_on(self) -> Option<()> {
        self.load_next_page().await?;
        self.settle_at(self.place.get_value()).await;
        Some(())
    }

    async fn load_next_page(self) -> Option<()> {
        let next_page = self.timeline.read_untracked().next_page();
        self.load(Some(next_page), Timeline::extend).await
    }

    /// With no place, at the end.
    async fn settle_at(self, place: Option<Place>) {
        self.place.set_value(place);
        self.is_following.set(false);
        next_frame().await;
        match place {
            Some(place) => self.scroller.go_to(place),
            None => self.scroller.go_to_end(),
        }
        self.measure();
    }

    /// A reversed list moves when its size changes, and when it grows at its end while it is
    /// hidden, or in a browser that does not anchor it.
    fn keep_place(self) {
        Effect::new(move || {
            self.timeline.read();
            spawn_owned(async move {
                next_frame().await;
                self.return_to_place();
            });
        });
        use_resize_observer(self.scroller.0, move |_, _| self.measure());
        let read_back = self.page.feed.read_back;
        Effect::new(move || {
            read_back.set_value((!self.is_following.get()).then(|| self.id.get_value()))
        });
        on_cleanup(move || read_back.set_value(None));
    }

    fn mark_what_is_seen(self) {
        let PageContext {
            device, windows, ..
        } = self.page;
        let is_looking =
            Memo::new(move |_| !device.is_hidden.get() && windows.front() == Some(App::TeamChat));
        let seen = Memo::new(move |_| match (self.goal.get(), self.is_following.get()) {
            (Some(_), _) => 0,
            (None, true) => self.timeline.read().last_number(),
            (None, false) => self.last_in_view.get(),
        });
        Effect::new(move |was_looking: Option<bool>| {
            let Numbers { last, read } = self.numbers.get();
            let seen = seen.get();
            let has_come_back = is_looking.get() && was_looking == Some(false);
            if has_come_back && last > read && self.is_at_end.get_untracked() != Some(false) {
                // What came meanwhile has scrolled past unread.
                self.goal
                    .update(|goal| _ = goal.get_or_insert(Goal::FirstUnread));
            } else if is_looking.get() && seen > read {
                spawn_owned(self.mark_read(seen));
            }
            is_looking.get()
        });
    }

    async fn mark_read(self, number: u32) {
        if !self.is_following.get_untracked() {
            sleep(SCROLL_PAUSE).await;
        }
        let _ = channels::mark_read(self.id.get_value(), number).await;
    }
}
