//! The stretch of a channel's messages that a page has loaded. It never has a gap.

use protocol::ChannelMessage;
use protocol::limits::MESSAGES_IN_PAGE;

/// Past this, new messages push the oldest out, unless someone is reading back.
const KEPT: usize = 500;
/// Even for a reader. What is left out is loaded when they come to it.
const MOST: usize = 3000;
/// Messages that have been read, shown above the first that has not.
const CONTEXT: u32 = 5;

/// What is loaded, and how current it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    /// Oldest first.
    messages: Vec<ChannelMessage>,
    /// It lacks no edit or deletion up to this revision of the channel.
    revision: u32,
}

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
        &self.messages
    }

    /// 0 while it is empty.
    pub fn last_number(&self) -> u32 {
        self.messages.last().map_or(0, |last| last.number)
    }

    /// Whether that message is loaded.
    pub fn has(&self, number: u32) -> bool {
        self.messages
            .first()
            .is_some_and(|first| (first.number..=self.last_number()).contains(&number))
    }

    /// The `before` of the page above, if there is one.
    pub fn older_than(&self) -> Option<u32> {
        self.messages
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
        if message.number != self.last_number() + 1
            || is_being_read_back && self.messages.len() >= MOST
        {
            return;
        }
        self.messages.push(message);
        if !is_being_read_back {
            self.messages
                .drain(..self.messages.len().saturating_sub(KEPT));
        }
    }

    /// Adds a page at either end. One that does not meet the stretch has been overtaken by a jump.
    pub fn extend(&mut self, page: Vec<ChannelMessage>) {
        if !self.messages.is_empty() && !self.meets(&page) {
            return;
        }
        let is_older = page
            .first()
            .is_some_and(|first| !self.has(first.number) && first.number < self.last_number());
        self.messages.extend(page);
        self.messages.sort_by_key(|message| message.number);
        self.messages.dedup_by_key(|message| message.number);
        // The reader is where the page came, so the other end gives way.
        if is_older {
            self.messages.truncate(MOST);
        } else {
            self.messages
                .drain(..self.messages.len().saturating_sub(MOST));
        }
    }

    /// Adds a page from anywhere, in place of the stretch if the two do not meet.
    pub fn jump_to(&mut self, page: Vec<ChannelMessage>) {
        if self.meets(&page) {
            self.extend(page);
        } else {
            self.messages = page;
        }
    }

    /// The revision after which edits are to be asked for, if the channel has had more.
    pub fn lacks_edits_after(&self, latest: u32) -> Option<u32> {
        (!self.messages.is_empty() && self.revision < latest).then_some(self.revision)
    }

    /// Call it before adding a page, with the channel's revision when that was asked for. An edit
    /// may have overtaken the page.
    pub fn expect_page(&mut self, revision: u32) {
        self.revision = if self.messages.is_empty() {
            revision
        } else {
            self.revision.min(revision)
        };
    }

    /// Takes the edits that followed a revision, in their order.
    pub fn take_edits(&mut self, after: u32, edits: Vec<ChannelMessage>) {
        if let Some(last) = edits.last().filter(|_| self.revision == after) {
            self.revision = last.revision;
        }
        edits.into_iter().for_each(|edit| self.revise(edit));
    }

    /// Unless it is not loaded, or has been edited again since.
    pub fn revise(&mut self, edit: ChannelMessage) {
        let is_earlier_form = |known: &&mut ChannelMessage| {
            known.number == edit.number && known.revision < edit.revision
        };
        if let Some(known) = self.messages.iter_mut().find(is_earlier_form) {
            *known = edit;
        }
    }

    fn meets(&self, page: &[ChannelMessage]) -> bool {
        let (Some(own_first), Some(first), Some(last)) =
            (self.messages.first(), page.first(), page.last())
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
            revision: 0,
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
    fn an_edit_that_overtakes_a_page_is_asked_for_again() {
        let edit = |number, revision| ChannelMessage {
            revision,
            ..message(number)
        };
        let mut timeline = Timeline::default();
        timeline.expect_page(0);
        timeline.jump_to(page(3..=4));
        assert_eq!(timeline.lacks_edits_after(2), Some(0));
        timeline.take_edits(0, vec![edit(1, 1), edit(4, 2)]);
        timeline.revise(edit(4, 1));
        assert_eq!(timeline.messages(), [message(3), edit(4, 2)]);
        assert_eq!(timeline.lacks_edits_after(2), None);

        timeline.expect_page(0);
        timeline.extend(page(1..=2));
        assert_eq!(timeline.lacks_edits_after(2), Some(0));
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
