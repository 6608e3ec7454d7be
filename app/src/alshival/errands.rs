//! What must reach the server before the next message does: an image, or a change of mode.

use std::rc::Rc;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ErrorCode;

use api::CallError;

const FAILED: &str = "What you added or chose did not go through, so the message was not sent.";

#[derive(Clone, Copy)]
pub struct Errands {
    turn: StoredValue<Rc<Mutex<()>>, LocalStorage>,
    failures: StoredValue<usize>,
}

impl Errands {
    pub fn new() -> Self {
        Self {
            turn: StoredValue::new_local(Rc::default()),
            failures: StoredValue::new(0),
        }
    }

    /// One at a time. Each gives whether it succeeded.
    pub fn run(self, errand: impl Future<Output = bool> + 'static) {
        let turn = self.turn.get_value();
        spawn_local(async move {
            let _turn = turn.lock().await;
            if !errand.await {
                self.failures.try_update_value(|count| *count += 1);
            }
        });
    }

    /// Fails if one does meanwhile.
    pub async fn finished(self) -> Result<(), CallError> {
        let failures = self.failures.try_get_value();
        drop(self.turn.try_get_value().unwrap_or_default().lock().await);
        match self.failures.try_get_value() == failures {
            true => Ok(()),
            false => Err(ErrorCode::BadInput.with(FAILED).into()),
        }
    }
}
