//! What an agent says of its session, outside the conversation.

use std::sync::Arc;

use protocol::chat::Offers;

use super::acp::News;
use super::state::State;
use crate::text;

const TITLE_BYTES: usize = 60;
/// Until they have a better title, agents give the start of the prompt, which is our markup, or a date.
const STOPGAP_TITLES: [&str; 2] = ["<", "New session"];

impl State {
    pub fn hear(&mut self, news: News) {
        match news {
            News::Options(options) => self.offers_mut().options = options,
            News::OptionValue { id, value } => self.set_option(id, value),
            News::Commands(commands) => self.offers_mut().commands = commands,
            News::Usage(usage) => self.reported.usage = Some(usage).filter(|usage| usage.size > 0),
            News::Title(text) => {
                let title = title(&text);
                let is_stopgap = STOPGAP_TITLES.iter().any(|start| title.starts_with(start));
                if !title.is_empty() && !is_stopgap && !self.is_channel() {
                    self.head.title = Some(title);
                }
            }
        }
    }

    pub fn offers_mut(&mut self) -> &mut Offers {
        Arc::make_mut(self.reported.offers.get_or_insert_default())
    }

    pub fn set_option(&mut self, id: &str, value: String) {
        let mut options = self.offers_mut().options.iter_mut();
        if let Some(option) = options.find(|option| option.id == id) {
            option.value = value;
        }
    }
}

/// The start of a text, on one line.
pub fn title(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(TITLE_BYTES).collect();
    text::visible(&text::clipped(&words.join(" "), TITLE_BYTES))
}
