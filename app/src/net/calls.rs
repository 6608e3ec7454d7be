//! Calling the server over a link that may stall, or lose the reply.

use std::time::Duration;

use futures::future::{Either, select};
use leptos::prelude::*;
use protocol::ErrorCode;

use crate::ui::task::sleep;
use api::CallError;

const PATIENCE: Duration = Duration::from_secs(10);
const WAITS_BETWEEN_TRIES: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(1)];

pub fn new_request_id() -> String {
    format!(
        "{:x}{:x}",
        js_sys::Math::random().to_bits(),
        js_sys::Math::random().to_bits()
    )
}

fn is_unanswered<T>(result: &Result<T, CallError>) -> bool {
    result
        .as_ref()
        .is_err_and(|error| error.0.code == ErrorCode::Unreachable)
}

/// Gives up on a call that has stalled.
pub async fn promptly<T>(call: impl Future<Output = Result<T, CallError>>) -> Result<T, CallError> {
    match select(Box::pin(call), Box::pin(sleep(PATIENCE))).await {
        Either::Left((result, _)) => result,
        Either::Right(_) => Err(ErrorCode::Unreachable
            .with("The server did not answer.")
            .into()),
    }
}

/// Repeats a creating call that gets no answer. Its `request_id` makes that safe.
pub async fn insist<T, Call>(
    request_id: &str,
    call: impl Fn(Option<String>) -> Call,
) -> Result<T, CallError>
where
    Call: Future<Output = Result<T, CallError>>,
{
    let mut waits = WAITS_BETWEEN_TRIES.into_iter();
    loop {
        let result = promptly(call(Some(request_id.into()))).await;
        match waits.next().filter(|_| is_unanswered(&result)) {
            Some(wait) => sleep(wait).await,
            None => return result,
        }
    }
}

/// A form's one thing to create, however often its button is pressed.
#[derive(Clone, Copy)]
pub struct Creation {
    pub is_underway: RwSignal<bool>,
    /// What was last asked for with no answer, and the request id that it had.
    unanswered: StoredValue<Option<(String, String)>>,
}

impl Creation {
    pub fn new() -> Self {
        Self {
            is_underway: RwSignal::new(false),
            unanswered: StoredValue::new(None),
        }
    }

    /// `wish` tells one thing to create from another. `None` while an earlier press is under way.
    pub async fn run<T, Call>(
        self,
        wish: String,
        call: impl Fn(Option<String>) -> Call,
    ) -> Option<Result<T, CallError>>
    where
        Call: Future<Output = Result<T, CallError>>,
    {
        if self
            .is_underway
            .try_update(|is_underway| std::mem::replace(is_underway, true))?
        {
            return None;
        }
        let earlier = self
            .unanswered
            .get_value()
            .filter(|(earlier, _)| *earlier == wish);
        let request_id = earlier.map_or_else(new_request_id, |(_, request_id)| request_id);
        let result = insist(&request_id, call).await;
        self.unanswered
            .try_set_value(is_unanswered(&result).then_some((wish, request_id)));
        self.is_underway.try_set(false);
        Some(result)
    }
}
