//! The stretch of a channel's messages that a page has loaded. It never has a gap.

use protocol::ChannelMessage;

/// Past this, new messages push the oldest out. They can be loaded again.
const KEPT: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline(Vec<ChannelMessage>);

impl Timeline {
    pub fn messages(&self) -> &[ChannelMessage] {
        &self.0
    }

    pub fn last_number(&self) -> u32 {
        self.0.last().map_or(0, |last| last.number)
    }

    /// The number to load from to see further back, if there is more.
    pub fn older_than(&self) -> Option<u32> {
        self.0.first().map(|first| first.number).filter(|number| *number > 1)
    }

    /// A message that does not come next is left for a page load to bring.
    pub fn append(&mut self, message: ChannelMessage) {
        if message.number == self.last_number() + 1 {
            self.0.push(message);
            self.0.drain(..self.0.len().saturating_sub(KEPT));
        }
    }

    /// Adds a page. Of two stretches that do not meet, the newer is kept.
    pub fn merge(&mut self, page: Vec<ChannelMessage>) {
        self.0.extend(page);
        self.0.sort_by_key(|message| message.number);
        self.0.dedup_by_key(|message| message.number);
        let gap = self.0.windows(2).rposition(|pair| pair[1].number != pair[0].number + 1);
        self.0.drain(..gap.map_or(0, |before| before + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(number: u32) -> ChannelMessage {
        let [channel_id, author_id, text, html] = Default::default();
        ChannelMessage { channel_id, number, author_id, text, html, sent_at: 0, from_agent: false }
    }

    #[test]
    fn it_stays_in_order_without_repeats_or_gaps() {
        let mut timeline = Timeline::default();
        timeline.merge([3, 4].map(message).into());
        [4, 5, 7].map(message).into_iter().for_each(|message| timeline.append(message));
        timeline.merge([1, 2, 3].map(message).into());
        assert_eq!(timeline.messages(), [1, 2, 3, 4, 5].map(message));

        timeline.merge([8, 9].map(message).into());
        assert_eq!((timeline.older_than(), timeline.last_number()), (Some(8), 9));
    }
}
