//! On what terms one connection sees its terminal, and following those as they change.

use std::sync::Arc;

use api::Caller;
use host::Vantage;
use parking_lot::Mutex;
use protocol::{ApiError, close_code};

use crate::access::{self, Ownership, Right};
use crate::rooms::Visit;
use crate::terminals::Entry;
use crate::web::App;
use crate::web::socket::{Close, Connection};

pub const TERMS_CHANGED: Close = Close::new(
    close_code::RESTARTING,
    "The terminal is now shared on other terms. Connect again.",
);

/// What the host is told of a viewer when it attaches, so a change takes a new connection.
#[derive(Clone, Copy, PartialEq)]
pub struct Terms {
    pub vantage: Vantage,
    pub is_view_only: bool,
}

pub struct Admission {
    app: Arc<App>,
    caller: Caller,
    entry: Arc<Entry>,
    pub terms: Terms,
    /// As it was when the connection was let in.
    ownership: Arc<Ownership>,
    visit: Mutex<Option<Arc<Visit>>>,
}

fn terms_now(app: &App, caller: &Caller, entry: &Entry) -> Option<Terms> {
    let ownership = entry.ownership();
    let right = access::to_terminal(&app.roster.directory(), &caller.user_id, &ownership)?;
    let vantage = if ownership.hides_past_from(right) {
        Vantage::Outsider
    } else {
        Vantage::Whole
    };
    Some(Terms {
        vantage,
        is_view_only: right == Right::Watch,
    })
}

impl Admission {
    pub fn new(app: Arc<App>, caller: Caller, entry: Arc<Entry>) -> Result<Self, ApiError> {
        let terms =
            terms_now(&app, &caller, &entry).ok_or_else(|| access::not_found("terminal"))?;
        Ok(Self {
            app,
            caller,
            ownership: entry.ownership(),
            entry,
            terms,
            visit: Mutex::default(),
        })
    }

    /// `None` while the terminal has no room.
    pub fn visit(&self) -> Option<Arc<Visit>> {
        self.visit.lock().clone()
    }

    /// Whether it was an outsider to an audience that the terminal has since left.
    pub fn is_outdated(&self) -> bool {
        !self.terms.vantage.is_whole()
            && self.ownership.channel_id != self.entry.ownership().channel_id
    }

    /// Asks afresh, since input can be handled just after the owner has changed their mind.
    pub fn check_may_type(&self) -> Result<(), ApiError> {
        match terms_now(&self.app, &self.caller, &self.entry) {
            Some(terms) if !terms.is_view_only => Ok(()),
            _ => Err(access::view_only()),
        }
    }

    /// Returns when the connection must close. It calls `enter` when the terminal gets a room.
    pub async fn follow(&self, connection: &Arc<Connection>, enter: impl Fn()) -> Close {
        let Self {
            app, caller, entry, ..
        } = self;
        let may_watch = |directory: &_| {
            access::to_terminal(directory, &caller.user_id, &entry.ownership()).is_some()
        };
        let follow_audience = async {
            let mut changes = entry.audience_changes();
            loop {
                match terms_now(app, caller, entry) {
                    None => return Close::ACCESS_REVOKED,
                    Some(terms) if terms != self.terms => return TERMS_CHANGED,
                    Some(_) => {}
                }
                app.rooms.keep_visit(
                    &mut self.visit.lock(),
                    entry,
                    &caller.user_id,
                    connection.clone(),
                );
                enter();
                let stay_current = async {
                    match self.visit() {
                        Some(visit) => visit.stay_current().await,
                        None => std::future::pending().await,
                    }
                };
                tokio::select! {
                    _ = changes.changed() => {}
                    never = stay_current => match never {},
                }
            }
        };
        tokio::select! {
            biased;
            () = app.roster.access_lost(caller, may_watch) => Close::ACCESS_REVOKED,
            close = follow_audience => close,
        }
    }
}
