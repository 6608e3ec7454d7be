//! Web apps that run in terminals. Each has an origin of its own, and a cookie there that admits
//! one person for as long as they may type in its terminal.

mod address;
mod grants;

use std::sync::Arc;
use std::time::Duration;

use api::Caller;
use api::files::PreviewService;
use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode, Preview, TerminalId};
use url::Url;

use crate::access::{self, Right};
use crate::directory::Roster;
use crate::terminals::{Entry, Terminals};
pub use address::{Addresses, WebApp};
use grants::Grants;

/// On a preview's own origin.
pub const ENTRY_PATH: &str = "/.neural-terminal/enter";
const TICKET_LIFETIME: Duration = Duration::from_secs(60);
const COOKIE_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct Previews {
    pub addresses: Addresses,
    roster: Roster,
    terminals: Arc<Terminals>,
    tickets: Mutex<Grants>,
    cookies: Mutex<Grants>,
}

/// The service, for a caller who came by this `Host`.
pub struct PreviewsAt {
    pub previews: Arc<Previews>,
    pub host: String,
}

impl Previews {
    pub fn new(addresses: Addresses, roster: Roster, terminals: Arc<Terminals>) -> Self {
        Self {
            addresses,
            roster,
            terminals,
            tickets: Grants::new(TICKET_LIFETIME).into(),
            cookies: Grants::new(COOKIE_LIFETIME).into(),
        }
    }

    /// Spends a ticket, and returns a cookie's value.
    pub fn enter(&self, app: &WebApp, ticket: &str) -> Option<String> {
        let caller = self.tickets.lock().take(ticket, app)?;
        Some(self.cookies.lock().issue(caller, app.clone()))
    }

    /// Whose cookie it is. It may have outlived their right.
    pub fn holder(&self, app: &WebApp, cookie: &str) -> Option<Caller> {
        self.cookies.lock().holder(cookie, app)
    }

    pub fn admit(&self, caller: &Caller, app: &WebApp) -> Result<Arc<Entry>, ApiError> {
        access::require_signed_in(&self.roster.directory(), caller)?;
        self.terminals.find(caller, &app.terminal_id, Right::Join)
    }
}

#[async_trait::async_trait]
impl PreviewService for PreviewsAt {
    async fn open(
        &self,
        caller: &Caller,
        terminal_id: TerminalId,
        port: u16,
        path: &str,
    ) -> Result<Preview, ApiError> {
        let Self { previews, host } = self;
        let app = WebApp { terminal_id, port };
        if !previews
            .admit(caller, &app)?
            .terminal()?
            .listens(port)
            .await?
        {
            return Err(ErrorCode::NotFound.with(format!(
                "No program of this terminal listens on port {port} of loopback."
            )));
        }
        if !path.starts_with('/') {
            return Err(ErrorCode::BadInput.with("path must start with a slash."));
        }
        let mut url: Url = previews.addresses.origin_for(&app, host)?;
        let ticket = previews.tickets.lock().issue(caller.clone(), app);
        url.set_path(ENTRY_PATH);
        url.query_pairs_mut()
            .append_pair("ticket", &ticket)
            .append_pair("path", path);
        Ok(Preview { url: url.into() })
    }
}
