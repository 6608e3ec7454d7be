//! A pane's warnings. Each has a topic, so that it can be taken down when its cause ends.

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Keys that never left the page.
    KeysNotSent,
    /// Keys that left, and may have run.
    KeysInDoubt,
    /// Something that the server would not do.
    Refusal,
    Clipboard,
    Microphone,
    Call,
}

/// One warning, in the words that the person sees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// Differs each time that a notice is raised.
    pub serial: u32,
    pub topic: Topic,
    pub text: String,
}

/// At most one for each topic.
#[derive(Default)]
pub struct Notices {
    raised: Vec<Notice>,
    count: u32,
}

impl Notices {
    /// Replaces any notice on the topic, and goes last.
    pub fn raise(&mut self, topic: Topic, text: String) {
        self.count = self.count.wrapping_add(1);
        self.clear(topic);
        self.raised.push(Notice {
            serial: self.count,
            topic,
            text,
        });
    }

    /// The topic's notice, even if [`Self::shown`] leaves it out.
    pub fn get(&self, topic: Topic) -> Option<&Notice> {
        self.raised.iter().find(|notice| notice.topic == topic)
    }

    /// Takes down this topic's notice, and no other.
    pub fn clear(&mut self, topic: Topic) {
        self.raised.retain(|notice| notice.topic != topic);
    }

    /// Leaves it up if it has been raised again since.
    pub fn withdraw(&mut self, serial: u32) {
        self.raised.retain(|notice| notice.serial != serial);
    }

    /// As [`Self::clear`], but `KeysInDoubt` takes the `KeysNotSent` that it hid with it.
    pub fn dismiss(&mut self, topic: Topic) {
        self.clear(topic);
        if topic == Topic::KeysInDoubt {
            self.clear(Topic::KeysNotSent);
        }
    }

    /// While some keys may have run, saying that keys were not sent would mislead.
    pub fn shown(&self) -> impl Iterator<Item = &Notice> {
        let is_in_doubt = self.get(Topic::KeysInDoubt).is_some();
        self.raised
            .iter()
            .filter(move |notice| !(is_in_doubt && notice.topic == Topic::KeysNotSent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_outranks_not_sent_and_a_late_withdrawal_spares_a_newer_notice() {
        let mut notices = Notices::default();
        notices.raise(Topic::KeysInDoubt, "first".into());
        let first = notices.get(Topic::KeysInDoubt).unwrap().serial;
        notices.raise(Topic::KeysNotSent, "not sent".into());
        notices.raise(Topic::KeysInDoubt, "second".into());
        notices.withdraw(first);
        assert!(notices.shown().map(|notice| &notice.text).eq(["second"]));
        notices.dismiss(Topic::KeysInDoubt);
        assert_eq!(notices.shown().count(), 0);
    }
}
