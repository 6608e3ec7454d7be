//! What a browser remembers. Storage can be turned off or full, and the page works without it.

use std::marker::PhantomData;

use leptos::ev;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

/// One stored value, which other tabs may write too.
pub struct Slot<T> {
    key: String,
    is_for_this_tab: bool,
    value: PhantomData<fn() -> T>,
}

impl<T: Serialize + DeserializeOwned> Slot<T> {
    pub fn new(name: &str) -> Self {
        Self {
            key: format!("neural-terminal.{name}"),
            is_for_this_tab: false,
            value: PhantomData,
        }
    }

    /// It lasts through a reload, and no other tab sees it.
    pub fn for_this_tab(name: &str) -> Self {
        Self {
            is_for_this_tab: true,
            ..Self::new(name)
        }
    }

    fn storage(&self) -> Option<Storage> {
        if self.is_for_this_tab {
            window().session_storage()
        } else {
            window().local_storage()
        }
        .ok()?
    }

    pub fn read(&self) -> Option<T> {
        serde_json::from_str(&self.storage()?.get_item(&self.key).ok()??).ok()
    }

    pub fn write(&self, value: &T) {
        if let (Some(storage), Ok(json)) = (self.storage(), serde_json::to_string(value)) {
            let _ = storage.set_item(&self.key, &json);
        }
    }

    pub fn take(&self) -> Option<T> {
        let value = self.read();
        let _ = self.storage()?.remove_item(&self.key);
        value
    }

    /// For as long as the current component lasts.
    pub fn on_write_by_another_tab(&self, written: impl Fn(T) + 'static) {
        let key = self.key.clone();
        let listener = window_event_listener(ev::storage, move |event| {
            let json = event
                .new_value()
                .filter(|_| event.key().as_ref() == Some(&key));
            json.and_then(|json| serde_json::from_str(&json).ok())
                .into_iter()
                .for_each(&written);
        });
        on_cleanup(move || listener.remove());
    }
}

/// A signal that starts from storage and is saved there. Each tab keeps its own view, and the last
/// change is the one remembered.
pub fn stored<T>(name: &str) -> RwSignal<T>
where
    T: Default + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let slot = Slot::<T>::new(name);
    let signal = RwSignal::new(slot.read().unwrap_or_default());
    Effect::new(move |ran_before: Option<()>| {
        let value = signal.read();
        ran_before.iter().for_each(|()| slot.write(&value));
    });
    signal
}

/// Like [`stored`], but all of a browser's tabs see one value, so none writes an old one back.
pub fn shared<T>(name: &str) -> RwSignal<T>
where
    T: Clone + PartialEq + Default + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let slot = Slot::<T>::new(name);
    let in_storage = StoredValue::new(slot.read().unwrap_or_default());
    let signal = RwSignal::new(in_storage.get_value());
    slot.on_write_by_another_tab(move |value| {
        in_storage.set_value(value.clone());
        signal.set(value);
    });
    Effect::new(move || {
        if *signal.read() != *in_storage.read_value() {
            in_storage.set_value(signal.get());
            slot.write(&signal.read());
        }
    });
    signal
}
