//! The one mark that a tab, a list's item or a button of the dock shows for all that it holds.

use protocol::{Attention, AttentionKind, TerminalInfo};

/// From the least pressing to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// With its percentage, if the program gives one.
    Working(Option<u8>),
    Finished,
    Failed,
    Bell,
    NeedsYou,
}

impl From<&Attention> for Mark {
    fn from(attention: &Attention) -> Self {
        match attention.kind {
            AttentionKind::Finished => Self::Finished,
            AttentionKind::Failed => Self::Failed,
            AttentionKind::Bell => Self::Bell,
            AttentionKind::Message
            | AttentionKind::Password
            | AttentionKind::Permission
            | AttentionKind::Mention => Self::NeedsYou,
        }
    }
}

impl Mark {
    /// `ended` is what this page noted of a command that was too short to call anyone.
    pub fn of_terminal(info: &TerminalInfo, ended: Option<Self>) -> Option<Self> {
        let activity = &info.activity;
        let percent = activity.progress.and_then(|progress| progress.percent);
        let working =
            (activity.busy || activity.progress.is_some()).then_some(Self::Working(percent));
        match info.attention.as_ref().map(Self::from) {
            // What runs now is truer than what ended before it.
            None => working.or(ended),
            called => called,
        }
    }
}
