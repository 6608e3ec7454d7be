//! What is printed once other devices can reach the server.

use std::io::{IsTerminal, Write};

use serde::{Deserialize, Serialize};

use super::Reach;
use crate::qr;

/// The server prints it, and so does the `restart` command that it is sent to.
#[derive(Serialize, Deserialize)]
pub struct Announcement {
    origin: String,
    local: String,
    audience: String,
    /// The link to the steps, and the authority's fingerprint.
    trust: Option<(String, String)>,
    sign_in_link: Option<String>,
}

impl Reach {
    /// `None` if there is nothing to announce.
    pub fn announcement(&self, sign_in_link: Option<String>) -> Option<Announcement> {
        Some(Announcement {
            audience: self.audience.clone().filter(|_| self.problem().is_none())?,
            origin: self.origins.public(),
            local: self.origins.local(),
            trust: self.trust().map(|trust| (trust.link, trust.fingerprint)),
            sign_in_link,
        })
    }
}

impl Announcement {
    pub fn print(&self) {
        let Self {
            origin,
            local,
            audience,
            trust,
            sign_in_link,
        } = self;
        let code = |link| qr::text(link, std::io::stdout().is_terminal());
        let mut text =
            format!("Reachable at {origin}\n{audience}\nOn this machine, {local} still works.\n");
        if let Some((link, fingerprint)) = trust {
            text += &format!(
                "\n{}On a new device, scan this first, and install the certificate: {link}\nIts SHA-256 fingerprint is {fingerprint}\n",
                code(link)
            );
        }
        text += &match sign_in_link {
            // No other device could use its code.
            _ if origin.replacen("https", "http", 1) == *local => String::new(),
            Some(link) => format!(
                "\n{}Scan it within an hour to sign one phone in as the administrator: {link}\n",
                code(link)
            ),
            None => format!(
                "\n{}It opens {origin}\nFor a code that also signs a phone in, use Settings > Your devices > Add a phone.\n",
                code(origin)
            ),
        };
        // Whoever read the first lines may be long gone.
        let _ = std::io::stdout().write_all(text.as_bytes());
    }
}
