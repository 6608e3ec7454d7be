//! Someone who acts on a turn, which in a channel may be another person's.

use api::Caller;
use protocol::{ApiError, ChatId, ErrorCode, UserId};

use super::Chats;
use crate::access::Right;

#[derive(Clone)]
pub struct Actor {
    user_id: UserId,
    can_manage: bool,
}

impl Actor {
    /// A turn acts with its sender's rights, so only they may start or permit it.
    pub fn require_sender(&self, sender_id: Option<&UserId>) -> Result<(), ApiError> {
        if sender_id.is_some_and(|id| *id != self.user_id) {
            return Err(
                ErrorCode::NotAllowed.with("Only the person who asked Alshival can do that.")
            );
        }
        Ok(())
    }

    pub fn require_sender_or_manager(&self, sender_id: Option<&UserId>) -> Result<(), ApiError> {
        if self.can_manage {
            Ok(())
        } else {
            self.require_sender(sender_id)
        }
    }
}

impl Chats {
    pub(super) fn actor(&self, caller: &Caller, id: &ChatId) -> Actor {
        Actor {
            user_id: caller.user_id.clone(),
            can_manage: self.right(&caller.user_id, id) == Some(Right::Manage),
        }
    }
}
