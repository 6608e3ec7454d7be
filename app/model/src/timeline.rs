//! The stretch of a channel's messages that a page has loaded. It never has a gap.

use protocol::ChannelMessage;
use protocol::limits::MESSAGES_IN_PAGE;

/// Past this, new messages push the oldest out, unless someone is reading back.
const KEPT: usize = 500;
/// Even for a reader. What is left out is loaded when they come to it.
const MOST: usize = 3000;
/// Messages that have been read, shown above the first that has not.
const CONTEXT: u32 = 5;

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline(Vec<ChannelMessage>);

/// The `before` of the page that starts a little above this message.
pub fn page_around(number: u32) -> u32 {
    number
        .saturating_sub(CONTEXT)
        .max(1)
        .saturating_add(MESSAGES_IN_PAGE)
}

impl Timeline {
    /// Oldest first.
    pub fn messages(&self) -> &[ChannelMessage] {
        &self.0
    }

    /// 0 while it is empty.
    pub fn last_number(&self) -> u32 {
        self.0.last().map_or(0, |last| last.number)
    }

    /// Whether that message is loaded.
    pub fn has(&self, number: u32) -> bool {
        self.0
            .first()
            .is_some_and(|first| (first.number..=self.last_number()).contains(&number))
    }

    /// The `before` of the page above, if there is one.
    pub fn older_than(&self) -> Option<u32> {
        self.0
            .first()
            .map(|first| first.number)
            .filter(|number| *number > 1)
    }

    /// The `before` of the page below.
    pub fn next_page(&self) -> u32 {
        self.last_number().saturating_add(MESSAGES_IN_PAGE + 1)
    }

    /// A message that does not come next is left for a page load to bring.
    pub fn append(&mut self, message: ChannelMessage, is_being_read_back: bool) {
        if message.number != self.last_number() + 1 || is_being_read_back && self.0.len() >= MOST {
            return;
        }
        self.0.push(message);
        if !is_being_read_back {
            self.0.drain(..self.0.len().saturating_sub(KEPT));
        }
    }

    /// Adds a page at either end. One that does not meet the stretch has been overtaken by a jump.
    pub fn extend(&mut self, page: Vec<ChannelMessage>) {
        if !self.0.is_empty() && !self.meets(&page) {
            return;
        }
        let is_older = page
            .first()
            .is_some_and(|first| !self.has(first.number) && first.number < self.last_number());
        self.0.extend(page);
        self.0.sort_by_key(|message| message.number);
        self.0.dedup_by_key(|message| message.number);
        // The reader is where the page came, so the other end gives way.
        if is_older {
            self.0.truncate(MOST);
        } else {
            self.0.drain(..self.0.len().saturating_sub(MOST));
        }
    }

    /// Adds a page from anywhere, in place of the stretch if the two do not meet.
    pub fn jump_to(&mut self, page: Vec<ChannelMessage>) {
        if self.meets(&page) {
            self.extend(page);
        } else {
            self.0 = page;
        }
    }

    fn meets(&self, page: &[ChannelMessage]) -> bool {
        let (Some(own_first), Some(first), Some(last)) =
            (self.0.first(), page.first(), page.last())
        else {
            return false;
        };
        first.number <= self.last_number() + 1 && own_first.number <= last.number + 1
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use super::*;

    fn message(number: u32) -> ChannelMessage {
        ChannelMessage {
            channel_id: "c".into(),
            number,
            author_id: "ada".into(),
            text: String::new(),
            html: String::new(),
            sent_at: 0,
            from_agent: false,
        }
    }

    fn page(numbers: RangeInclusive<u32>) -> Vec<ChannelMessage> {
        numbers.map(message).collect()
    }

    #[test]
    fn it_stays_in_order_without_repeats_or_gaps() {
        let mut timeline = Timeline::default();
        timeline.jump_to(page(3..=4));
        for number in [4, 5, 7] {
            timeline.append(message(number), false);
        }
        timeline.extend(page(1..=3));
        assert_eq!(timeline.messages(), page(1..=5));

        timeline.jump_to(page(8..=9));
        timeline.extend(page(1..=2));
        assert_eq!(timeline.messages(), page(8..=9));
    }

    #[test]
    fn a_new_message_pushes_out_the_oldest_only_when_nobody_reads_back() {
        let mut timeline = Timeline::default();
        timeline.jump_to(page(1..=600));
        timeline.append(message(601), true);
        assert!(timeline.has(1) && timeline.has(601));
        timeline.append(message(602), false);
        assert_eq!(timeline.messages(), page(103..=602));
    }

    #[test]
    fn a_full_stretch_gives_way_at_the_end_that_is_not_being_read() {
        let mut timeline = Timeline::default();
        timeline.jump_to(page(51..=3050));
        timeline.append(message(3051), true);
        timeline.extend(page(1..=50));
        assert_eq!(timeline.messages(), page(1..=3000));
        timeline.extend(page(3001..=3050));
        assert_eq!(timeline.messages(), page(51..=3050));
    }
}
