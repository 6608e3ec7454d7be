//! Files on their way to the workspace. They outlive the pane and the window that they were given to.

mod request;

use protocol::TerminalId;
use std::collections::HashMap;
use std::rc::Rc;

use futures::future::{AbortHandle, abortable};
use futures::lock::Mutex;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::arrangement::Arrangement;
use model::uploads::{MOST_UPLOADS, Stage, Upload};
use web_sys::File;

use crate::ui::Toasts;

/// Where a batch of files was given, and so where their paths belong.
pub trait Destination: Clone + 'static {
    fn terminal_id(&self) -> TerminalId;
    /// Types a path if that is still safe, and returns whether it did.
    async fn try_to_type(&self, path: &str) -> bool;
    /// Whether the person can see what its pane says.
    fn is_in_sight(&self) -> bool;
}

#[derive(Clone, Copy)]
pub struct Uploads {
    state: RwSignal<model::uploads::Uploads>,
    /// Of those that are under way.
    aborts: StoredValue<HashMap<u32, AbortHandle>>,
    /// Files go one at a time, so that their paths are typed in order.
    turn: StoredValue<Rc<Mutex<()>>, LocalStorage>,
    toasts: Toasts,
}

impl Uploads {
    pub fn new(toasts: Toasts, arrangement: ReadSignal<Arrangement>) -> Self {
        let state = RwSignal::<model::uploads::Uploads>::default();
        window_event_listener(ev::beforeunload, move |event| {
            if state.read_untracked().all.iter().any(Upload::is_underway) {
                event.prevent_default();
            }
        });
        // No pane is left to show these, and a toast has.
        Effect::new(move || {
            let arrangement = arrangement.read();
            state
                .write()
                .all
                .retain(|upload| upload.is_underway() || arrangement.has(&upload.terminal_id));
        });
        Self {
            state,
            aborts: StoredValue::default(),
            turn: StoredValue::new_local(Rc::default()),
            toasts,
        }
    }

    pub fn of(self, terminal_id: &TerminalId) -> Vec<Upload> {
        self.state
            .read()
            .all
            .iter()
            .filter(|upload| upload.terminal_id == *terminal_id)
            .cloned()
            .collect()
    }

    pub fn start(self, files: Vec<File>, destination: impl Destination) {
        let names = files.iter().map(File::name).collect();
        let Some(keys) = self.state.write().add(&destination.terminal_id(), names) else {
            return self.toasts.warn(format!(
                "At most {MOST_UPLOADS} files can wait at once, so none of these was uploaded."
            ));
        };
        for (key, file) in keys.into_iter().zip(files) {
            let (upload, abort) = abortable(self.upload(key, file, destination.clone()));
            self.aborts.write_value().insert(key, abort);
            spawn_local(async move {
                let _ = upload.await;
                self.aborts.write_value().remove(&key);
            });
        }
    }

    async fn upload(self, key: u32, file: File, destination: impl Destination) {
        let turn = self.turn.get_value();
        let _in_turn = turn.lock().await;
        let on_progress = move |share| self.state.write().set_stage(key, Stage::Sending(share));
        on_progress(0.0);
        match request::send(&file, &destination.terminal_id(), on_progress).await {
            Ok(path) => {
                let is_typed = destination.try_to_type(&path).await;
                if !is_typed && !destination.is_in_sight() {
                    self.toasts.tell(format!("Uploaded {path}"));
                }
                self.state.write().arrive(key, (!is_typed).then_some(path));
            }
            Err(cause) => {
                if !destination.is_in_sight() {
                    self.toasts
                        .warn(format!("{} was not uploaded. {cause}", file.name()));
                }
                self.state.write().set_stage(key, Stage::Failed(cause));
            }
        }
    }

    /// Cancels those that are under way, and forgets what became of the others.
    pub fn remove(self, keys: &[u32]) {
        keys.iter()
            .filter_map(|key| self.aborts.write_value().remove(key))
            .for_each(|abort| abort.abort());
        self.state
            .write()
            .all
            .retain(|upload| !keys.contains(&upload.key));
    }
}
