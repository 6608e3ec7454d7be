//! What has been written in chats and not yet accepted by the server. A browser stores this.

use serde::{Deserialize, Serialize};

/// Past this, the conversation that was written in longest ago loses its draft.
const MOST_DRAFTS: usize = 50;

/// A message with the request id that makes it safe to send again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outgoing {
    pub request_id: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Draft {
    conversation: String,
    /// In the box.
    text: String,
    sending: Vec<Outgoing>,
    /// Came back with no answer, and so may have arrived. They are the first lines of `text`, and
    /// keep their request ids for as long as they are left as they are.
    doubtful: Vec<Outgoing>,
}

/// How sending ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Accepted,
    Refused,
    Unanswered,
}

/// The unsent text of the 50 conversations that were last written in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drafts(Vec<Draft>);

impl Draft {
    /// The doubtful messages that the box still starts with, and the rest of the box.
    fn parts(&self) -> (&[Outgoing], &str) {
        let mut rest = &*self.text;
        let is_next = |message: &&Outgoing| {
            let after = rest.strip_prefix(&message.text);
            let after =
                after.and_then(|after| after.strip_prefix('\n').or(after.is_empty().then_some("")));
            after.map(|after| rest = after).is_some()
        };
        let count = self.doubtful.iter().take_while(is_next).count();
        (&self.doubtful[..count], rest)
    }

    fn settle(&mut self, request_id: &str, fate: Fate) {
        let (doubtful, rest) = self.parts();
        let mut doubtful = doubtful.to_vec();
        let rest = rest.to_owned();
        let mut refused = String::new();
        for message in self
            .sending
            .extract_if(.., |message| message.request_id == request_id)
        {
            match fate {
                Fate::Accepted => {}
                Fate::Refused => refused = message.text,
                Fate::Unanswered => doubtful.push(message),
            }
        }
        // A tab that opened meanwhile has put it back in the box.
        doubtful.retain(|message| fate != Fate::Accepted || message.request_id != request_id);
        let lines = doubtful
            .iter()
            .map(|message| &*message.text)
            .chain([&*refused, &*rest]);
        self.text = lines
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n");
        self.doubtful = doubtful;
    }
}

impl Drafts {
    fn find(&self, conversation: &str) -> Option<&Draft> {
        self.0
            .iter()
            .find(|draft| draft.conversation == conversation)
    }

    fn change<T>(&mut self, conversation: &str, change: impl FnOnce(&mut Draft) -> T) -> T {
        let old = self
            .0
            .extract_if(.., |draft| draft.conversation == conversation)
            .next();
        let mut draft = old.unwrap_or_else(|| Draft {
            conversation: conversation.into(),
            ..Draft::default()
        });
        let result = change(&mut draft);
        if !draft.text.is_empty() || !draft.sending.is_empty() {
            self.0.insert(0, draft);
        }
        self.0.truncate(MOST_DRAFTS);
        result
    }

    /// What is in the conversation's box. Empty if it has no draft.
    pub fn text(&self, conversation: &str) -> &str {
        self.find(conversation).map_or("", |draft| &draft.text)
    }

    /// Whether a submitted message has yet to be settled.
    pub fn is_sending(&self, conversation: &str) -> bool {
        self.find(conversation)
            .is_some_and(|draft| !draft.sending.is_empty())
    }

    /// Whether the box starts with a message that got no answer, and so may have arrived.
    pub fn is_doubtful(&self, conversation: &str) -> bool {
        self.find(conversation)
            .is_some_and(|draft| !draft.parts().0.is_empty())
    }

    /// A doubtful message keeps its request id only while the text still starts with it.
    pub fn set_text(&mut self, conversation: &str, text: String) {
        self.change(conversation, |draft| draft.text = text);
    }

    /// Empties the box, and returns what to send, in order. `request_id` is for what is new.
    pub fn submit(&mut self, conversation: &str, request_id: String) -> Vec<Outgoing> {
        self.change(conversation, |draft| {
            let (doubtful, rest) = draft.parts();
            let new = (!rest.trim().is_empty()).then(|| Outgoing {
                request_id,
                text: rest.into(),
            });
            let messages: Vec<_> = doubtful.iter().cloned().chain(new).collect();
            draft.text = Default::default();
            draft.doubtful = Default::default();
            draft.sending.extend(messages.clone());
            messages
        })
    }

    /// A message that was not accepted goes back to its box.
    pub fn settle(&mut self, request_id: &str, fate: Fate) {
        let holds_it = |draft: &&Draft| {
            draft
                .sending
                .iter()
                .chain(&draft.doubtful)
                .any(|message| message.request_id == request_id)
        };
        if let Some(conversation) = self
            .0
            .iter()
            .find(holds_it)
            .map(|draft| draft.conversation.clone())
        {
            self.change(&conversation, |draft| draft.settle(request_id, fate));
        }
    }

    /// For a page that has just loaded: the one that was sending may be gone.
    pub fn recover(&mut self) {
        let sending: Vec<_> = self
            .0
            .iter()
            .flat_map(|draft| draft.sending.clone())
            .collect();
        sending
            .iter()
            .for_each(|message| self.settle(&message.request_id, Fate::Unanswered));
    }

    /// A new chat has been given its id.
    pub fn rename(&mut self, old: &str, new: &str) {
        let moved = self.change(old, std::mem::take);
        self.change(new, |draft| {
            *draft = Draft {
                conversation: new.into(),
                ..moved
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(drafts: &mut Drafts, text: &str, request_id: &str) -> Vec<String> {
        drafts.set_text("c", text.into());
        drafts
            .submit("c", request_id.into())
            .into_iter()
            .map(|message| message.request_id)
            .collect()
    }

    #[test]
    fn an_unanswered_message_keeps_its_request_id_unless_it_is_changed() {
        let mut drafts = Drafts::default();
        send(&mut drafts, "!make", "1");
        drafts.set_text("c", "and then".into());
        drafts.settle("1", Fate::Unanswered);
        assert_eq!(
            (drafts.text("c"), drafts.is_doubtful("c")),
            ("!make\nand then", true)
        );
        assert_eq!(send(&mut drafts, "!make\nand then", "2"), ["1", "2"]);

        drafts.settle("1", Fate::Unanswered);
        drafts.settle("2", Fate::Accepted);
        assert_eq!(send(&mut drafts, "!make all", "3"), ["3"]);
        drafts.settle("3", Fate::Accepted);
        assert_eq!(drafts, Drafts::default());
    }

    #[test]
    fn a_refused_message_comes_back_before_what_was_typed_since() {
        let mut drafts = Drafts::default();
        send(&mut drafts, "first", "1");
        drafts.set_text("c", "second".into());
        drafts.rename("c", "d");
        drafts.settle("1", Fate::Refused);
        assert_eq!(
            (drafts.text("d"), drafts.is_doubtful("d")),
            ("first\nsecond", false)
        );
    }

    #[test]
    fn a_reload_puts_back_what_was_on_its_way_until_it_is_known_to_have_arrived() {
        let mut drafts = Drafts::default();
        send(&mut drafts, "hello", "1");
        let mut drafts: Drafts =
            serde_json::from_str(&serde_json::to_string(&drafts).unwrap()).unwrap();
        drafts.recover();
        assert_eq!((drafts.text("c"), drafts.is_sending("c")), ("hello", false));
        drafts.settle("1", Fate::Accepted);
        assert_eq!(drafts.text("c"), "");
    }
}
