//! Showing needs outside the page: in its title, on the app's icon, and as notifications.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::text::duration;
use protocol::Subject;
use wasm_bindgen::JsCast;
use web_sys::Notification;

use super::{Need, Needs, push};
use crate::ui::js::{call, listener, object};

const NAME: &str = "Neural Terminal";

impl Needs {
    pub(super) fn announce(self) {
        let count = Memo::new(move |_| self.all.read().len());
        Effect::new(move || {
            let count = count.get();
            document().set_title(&if count == 0 {
                NAME.into()
            } else {
                format!("({count}) {NAME}")
            });
            if self.page.feed.is_current.get() {
                spawn_local(async move {
                    _ = call(
                        &window().navigator(),
                        "setAppBadge",
                        &[&(count as u32).into()],
                    )
                    .await
                });
            }
        });
        Effect::new(move |before: Option<Option<Vec<Need>>>| {
            let before = before.flatten();
            let now = self.all.get();
            if !self.page.feed.is_current.get() {
                return before;
            }
            untrack(|| {
                let is_wanted = self.page.preferences.read().notifications;
                if is_wanted && self.page.device.is_hidden.get() && !self.push.is_subscribed() {
                    let is_new = |need: &&Need| {
                        before.as_ref().is_some_and(|before| {
                            !before.iter().any(|old| {
                                old.subject == need.subject && old.attention == need.attention
                            })
                        })
                    };
                    now.iter().filter(is_new).for_each(|need| self.notify(need));
                }
                if is_wanted {
                    spawn_local(push::close_all_but(
                        now.iter().map(|need| need.subject.path()).collect(),
                    ));
                }
            });
            Some(now)
        });
    }

    /// For a browser that has no push service.
    fn notify(self, need: &Need) {
        let Need {
            subject,
            title,
            attention,
        } = need.clone();
        let command = match &subject {
            Subject::Terminal(id) if attention.kind.is_done() && !attention.text.is_empty() => self
                .terminals
                .info(id)
                .and_then(|info| info.activity.last_command),
            _ => None,
        };
        let (title, body) = match command {
            Some(command) => (
                attention.text,
                format!("In {title}, after {}.", duration(command.duration_ms)),
            ),
            None => (title, attention.reason().into()),
        };
        // With the tag, several open pages show one notification between them.
        let options = object(serde_json::json!({ "body": body, "tag": subject.path() }));
        match Notification::new_with_options(&title, options.unchecked_ref()) {
            Ok(notification) => notification.set_onclick(Some(&listener(move |_| {
                let _ = window().focus();
                self.open(subject.clone());
            }))),
            // Android has them only through a service worker.
            Err(_) => spawn_local(push::show(title, options)),
        }
    }
}
