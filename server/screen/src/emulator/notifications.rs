//! Messages for the person: iTerm2's OSC 9, kitty's OSC 99 and rxvt's OSC 777.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use protocol::Progress;

use super::Emulator;
use super::osc::number;
use crate::Event;

/// Of a title or a body that comes in parts. Only its start is ever shown.
const PART_BYTES: usize = 1024;

#[derive(Default)]
pub struct Draft {
    id: Vec<u8>,
    title: Vec<u8>,
    body: Vec<u8>,
}

impl Emulator {
    /// ConEmu gives the numbers up to 12 meanings of its own, of which 4 is progress.
    pub(super) fn notify_or_report_progress(&mut self, fields: &[&[u8]]) {
        let argument = |index: usize| fields.get(index).and_then(|field| number::<u32>(field));
        match argument(0) {
            Some(4) => {
                let percent = argument(2).map(|percent| percent.min(100) as u8);
                self.events.push(Event::Progress(match argument(1) {
                    Some(1 | 2 | 4) => Some(Progress { percent }),
                    Some(3) => Some(Progress { percent: None }),
                    _ => None,
                }));
            }
            Some(1..=12) => {}
            _ => self.notify(b"", &fields.join(&b';')),
        }
    }

    pub(super) fn notify_with_title(&mut self, fields: &[&[u8]]) {
        if let [b"notify", title, body @ ..] = fields {
            self.notify(title, &body.join(&b';'));
        }
    }

    pub(super) fn notify_in_parts(&mut self, fields: &[&[u8]], terminator: &str) {
        let [settings, payload @ ..] = fields else {
            return;
        };
        let setting = |key: &[u8]| {
            settings
                .split(|byte| *byte == b':')
                .find_map(|pair| pair.strip_prefix(key))
        };
        let id = setting(b"i=").unwrap_or_default();
        let kind = setting(b"p=").unwrap_or(b"title");
        match kind {
            b"?" => return self.report_notification_support(id, terminator),
            b"close" | b"alive" => return,
            _ => {}
        }
        if self.notification.id != id {
            self.notification = Draft {
                id: id.into(),
                ..Draft::default()
            };
        }
        let mut payload = payload.join(&b';');
        if setting(b"e=") == Some(b"1") {
            payload.retain(|byte| *byte != b'=');
            payload = STANDARD_NO_PAD.decode(payload).unwrap_or_default();
        }
        let part = match kind {
            b"title" => Some(&mut self.notification.title),
            b"body" => Some(&mut self.notification.body),
            _ => None,
        };
        if let Some(part) = part {
            part.extend(payload);
            part.truncate(PART_BYTES);
        }
        if setting(b"d=") != Some(b"0") {
            let Draft { title, body, .. } = std::mem::take(&mut self.notification);
            self.notify(&title, &body);
        }
    }

    /// The reply is typed at the program, so it repeats only what an id may hold.
    fn report_notification_support(&mut self, id: &[u8], terminator: &str) {
        let allowed = id
            .iter()
            .filter(|byte| byte.is_ascii_alphanumeric() || b"_-+.".contains(byte));
        let id: String = allowed.map(|byte| char::from(*byte)).collect();
        let id = if id.is_empty() { "0" } else { &id };
        self.reply(format!(
            "\x1b]99;i={id}:p=?;o=always:p=title,body{terminator}"
        ));
    }

    fn notify(&mut self, title: &[u8], body: &[u8]) {
        let parts: Vec<_> = [title, body]
            .into_iter()
            .map(<[u8]>::trim_ascii)
            .filter(|part| !part.is_empty())
            .collect();
        if !parts.is_empty() {
            let text = parts.join(&b": "[..]);
            self.events
                .push(Event::Notification(String::from_utf8_lossy(&text).into()));
        }
    }
}
