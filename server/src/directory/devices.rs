//! Describing a person's signed-in browsers and unspent links to them.

use api::Caller;
use protocol::{LinkId, SignedInDevice};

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
            .person(&caller.user_id)
            .into_iter()
            .flat_map(|person| &person.devices);
        let own = own.filter(|device| device.is_live(now()));
        own.map(|device| SignedInDevice {
            id: device.id.clone(),
            name: device
                .name
                .clone()
                .unwrap_or_else(|| describe(&device.user_agent)),
            last_seen_at: device.last_seen_at,
            is_current: caller.device_id.as_ref() == Some(&device.id),
        })
        .collect()
    }

    /// The caller's own, and for an administrator everyone's.
    pub fn link_ids_for(&self, caller: &Caller) -> Vec<LinkId> {
        let people = if self.is_admin(&caller.user_id) {
            self.people().collect()
        } else {
            Vec::from_iter(self.person(&caller.user_id))
        };
        let links = people.into_iter().flat_map(|person| &person.links);
        links
            .filter(|link| now() < link.expires_at)
            .map(|link| link.id.clone())
            .collect()
    }
}

fn describe(user_agent: &str) -> String {
    let find = |names: &[(&str, &'static str)]| {
        names
            .iter()
            .find(|(sign, _)| user_agent.contains(sign))
            .map(|(_, name)| *name)
    };
    let browser = find(&BROWSERS).unwrap_or("A browser");
    find(&SYSTEMS).map_or(browser.into(), |system| format!("{browser} on {system}"))
}
