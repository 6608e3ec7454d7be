//! Describing a person's signed-in browsers and unspent links to them.

use app::api::Caller;
use protocol::{Role, SignedInDevice};

use super::Directory;
use crate::store::now;

/// The first that a User-Agent holds names it: each also claims to be those after it.
const BROWSERS: [(&str, &str); 6] = [
    ("Edg", "Edge"),
    ("Firefox", "Firefox"),
    ("FxiOS", "Firefox"),
    ("Chrom", "Chrome"),
    ("CriOS", "Chrome"),
    ("Safari", "Safari"),
];
const SYSTEMS: [(&str, &str); 7] = [
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Android", "Android"),
    ("Windows", "Windows"),
    ("CrOS", "ChromeOS"),
    ("Mac", "macOS"),
    ("Linux", "Linux"),
];

impl Directory {
    pub fn devices_of(&self, caller: &Caller) -> Vec<SignedInDevice> {
        let own = self
            .devices
            .iter()
            .filter(|device| device.user_id == caller.user_id && device.is_live(now()));
        own.map(|device| SignedInDevice {
            id: device.id.clone(),
            name: device.name.clone().unwrap_or_else(|| describe(&device.user_agent)),
            last_seen_at: device.last_seen_at,
            is_current: caller.device_id.as_ref() == Some(&device.id),
        })
        .collect()
    }

    pub fn link_ids_for(&self, caller: &Caller) -> Vec<String> {
        let is_admin = self.active(&caller.user_id).is_some_and(|user| user.role == Role::Admin);
        let live = self.links.iter().filter(|link| now() < link.expires_at);
        live.filter(|link| is_admin || link.user_id == caller.user_id)
            .map(|link| link.id.clone())
            .collect()
    }
}

fn describe(user_agent: &str) -> String {
    let find = |names: &[(&str, &'static str)]| {
        names.iter().find(|(sign, _)| user_agent.contains(sign)).map(|(_, name)| *name)
    };
    let browser = find(&BROWSERS).unwrap_or("A browser");
    find(&SYSTEMS).map_or(browser.into(), |system| format!("{browser} on {system}"))
}
