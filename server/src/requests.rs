//! `request_id`: a person who repeats a call gets its first result, and nothing new is made.
//!
//! What is stored takes its id from the request, which holds across restarts. A result that is not
//! stored, such as a terminal or a secret, is remembered by [`Repeats`].

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use api::Caller;
use parking_lot::Mutex;
use protocol::{ApiError, ErrorCode};
use tokio::sync::OnceCell;

use crate::secret;

const REQUEST_ID_BYTES: usize = 200;
/// For each person and kind of call.
const MOST_REMEMBERED: usize = 1000;
pub const A_DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub fn check(request_id: &str) -> Result<(), ApiError> {
    match (1..=REQUEST_ID_BYTES).contains(&request_id.len()) {
        true => Ok(()),
        false => {
            Err(ErrorCode::BadInput
                .with(format!("A request_id has 1 to {REQUEST_ID_BYTES} bytes.")))
        }
    }
}

/// The id of what a call makes: the same for each repeat, and random without a `request_id`.
/// `place` tells one kind of call from another.
pub fn new_id<Id: From<String>>(
    caller: &Caller,
    place: &str,
    request_id: Option<&str>,
) -> Result<Id, ApiError> {
    let Some(request_id) = request_id else {
        return Ok(secret::random().into());
    };
    check(request_id)?;
    Ok(secret::derived(&[caller.user_id.as_str(), place, request_id]).into())
}

struct Remembered<T> {
    request_id: String,
    at: Instant,
    result: Arc<OnceCell<T>>,
}

pub struct Repeats<T> {
    lifetime: Duration,
    /// By person, oldest first.
    requests: Mutex<HashMap<String, VecDeque<Remembered<T>>>>,
}

impl<T: Clone> Repeats<T> {
    pub fn new(lifetime: Duration) -> Self {
        Self {
            lifetime,
            requests: Mutex::default(),
        }
    }

    /// A repeat waits for a first call that is under way. One that failed is tried afresh.
    pub async fn once(
        &self,
        person: &str,
        request_id: Option<&str>,
        make: impl Future<Output = Result<T, ApiError>>,
    ) -> Result<T, ApiError> {
        let Some(request_id) = request_id else {
            return make.await;
        };
        check(request_id)?;
        self.slot(person, request_id)
            .get_or_try_init(|| make)
            .await
            .cloned()
    }

    fn slot(&self, person: &str, request_id: &str) -> Arc<OnceCell<T>> {
        let mut requests = self.requests.lock();
        let own = requests.entry(person.into()).or_default();
        let has_failed =
            |result: &Arc<OnceCell<T>>| !result.initialized() && Arc::strong_count(result) == 1;
        own.retain(|old| old.at.elapsed() < self.lifetime && !has_failed(&old.result));
        if let Some(first) = own.iter().find(|old| old.request_id == request_id) {
            return first.result.clone();
        }
        own.drain(..own.len().saturating_sub(MOST_REMEMBERED - 1));
        let result = Arc::<OnceCell<T>>::default();
        own.push_back(Remembered {
            request_id: request_id.into(),
            at: Instant::now(),
            result: result.clone(),
        });
        result
    }
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;

    use super::*;

    #[test]
    fn only_the_same_persons_repeat_of_a_call_that_worked_gets_the_first_result() {
        let repeats = Repeats::new(A_DAY);
        let call = |person, id, result| block_on(repeats.once(person, id, async { result })).ok();
        assert_eq!(
            call("ada", Some("a"), Err(ErrorCode::OverLimit.with(""))),
            None
        );
        assert_eq!(call("ada", Some("a"), Ok(1)), Some(1));
        assert_eq!(call("ada", Some("a"), Ok(2)), Some(1));
        assert_eq!(call("bo", Some("a"), Ok(3)), Some(3));
        assert_eq!(
            [4, 5].map(|number| call("ada", None, Ok(number))),
            [Some(4), Some(5)]
        );
        assert_eq!(call("ada", Some(""), Ok(6)), None);
    }
}
