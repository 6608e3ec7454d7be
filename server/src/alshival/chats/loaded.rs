//! The chats that are in memory.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use protocol::{ApiError, ChatId};

use super::chat::Chat;

/// Locked while its chat is read from the store, which holds up nobody in another chat.
type Slot = Arc<tokio::sync::Mutex<Weak<Chat>>>;

#[derive(Default)]
pub struct Loaded {
    slots: Mutex<HashMap<ChatId, Slot>>,
    /// Spares a program that calls again and again a reading for each call.
    latest: Mutex<Option<Arc<Chat>>>,
}

impl Loaded {
    pub async fn get_or_load(
        &self,
        id: &ChatId,
        load: impl Future<Output = Result<Arc<Chat>, ApiError>>,
    ) -> Result<Arc<Chat>, ApiError> {
        let slot = self.slot(id);
        let mut slot = slot.lock().await;
        let chat = match slot.upgrade().filter(|chat| chat.is_alive()) {
            Some(chat) => chat,
            None => load.await?,
        };
        *slot = Arc::downgrade(&chat);
        *self.latest.lock() = Some(chat.clone());
        Ok(chat)
    }

    fn slot(&self, id: &ChatId) -> Slot {
        let mut slots = self.slots.lock();
        if !slots.contains_key(id) {
            let holds_chat =
                |slot: &Slot| slot.try_lock().is_ok_and(|chat| chat.strong_count() > 0);
            slots.retain(|_, slot| Arc::strong_count(slot) > 1 || holds_chat(slot));
        }
        slots.entry(id.clone()).or_default().clone()
    }

    pub async fn all(&self) -> Vec<Arc<Chat>> {
        let slots: Vec<_> = self.slots.lock().values().cloned().collect();
        let mut chats = Vec::new();
        for slot in slots {
            chats.extend(slot.lock().await.upgrade());
        }
        chats
    }

    /// A repeated request can make a new chat under a deleted one's id.
    pub fn forget(&self, id: &ChatId) {
        self.slots.lock().remove(id);
        self.release_latest();
    }

    pub fn release_latest(&self) {
        self.latest.lock().take();
    }
}
