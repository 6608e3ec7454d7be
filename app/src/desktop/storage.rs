//! Presentation that a browser remembers.

use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A signal that starts from local storage and is saved there. Other tabs are not followed: each
/// keeps its own view, and the last change is the one remembered.
pub fn stored<T>(name: &str) -> RwSignal<T>
where
    T: Default + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let key = format!("neural-terminal.{name}");
    // Storage can be turned off or full, and the page works without it.
    let storage = window().local_storage().ok().flatten();
    let saved = storage.as_ref().and_then(|storage| storage.get_item(&key).ok()?);
    let signal =
        RwSignal::new(saved.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default());
    Effect::new(move |ran_before: Option<()>| {
        if let (Ok(json), Some(storage), Some(())) =
            (signal.with(serde_json::to_string), &storage, ran_before)
        {
            let _ = storage.set_item(&key, &json);
        }
    });
    signal
}
