//! The images that go with the next message.

use std::rc::Rc;

use futures::lock::Mutex;
use icondata_lu::LuX;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::chat::{IMAGE_PATH, MOST_IMAGES};
use protocol::{ChatId, ErrorCode, ImageId};
use web_sys::{File, FileList};

use super::Alshival;
use crate::context::{PageContext, shared};
use crate::ui::{IconButton, Toasts, js, keep_focus};
use api::CallError;

/// In all chats together. Past this, the oldest is forgotten.
const MOST_UNSENT: usize = 40;
const NOT_ADDED: &str = "An image could not be added, so the message was not sent.";

#[derive(Clone, Copy)]
pub struct Images {
    app: Alshival,
    toasts: Toasts,
    /// Those that the server has, and no message carries yet.
    unsent: RwSignal<Vec<(ChatId, ImageId)>>,
    on_their_way: RwSignal<usize>,
    /// Held while one is on its way.
    turn: StoredValue<Rc<Mutex<()>>, LocalStorage>,
    failures: StoredValue<usize>,
}

pub fn picture(chat_id: &ChatId, id: &ImageId) -> impl IntoView + use<> {
    let url = format!("{IMAGE_PATH}?chat_id={chat_id}&image_id={id}");
    let source = url.clone();
    view! { <a href=url target="_blank"><img src=source alt="An attached image" loading="lazy" /></a> }
}

impl Images {
    pub fn new(app: Alshival, page: PageContext) -> Self {
        Self {
            app,
            toasts: page.toasts,
            unsent: shared(&format!("images.{}", page.signed_in.read_value().user.id)),
            on_their_way: RwSignal::new(0),
            turn: StoredValue::new_local(Rc::default()),
            failures: StoredValue::new(0),
        }
    }

    fn of(self, chat_id: &ChatId) -> Vec<ImageId> {
        let unsent = self.unsent.try_get().unwrap_or_default();
        let own = unsent.into_iter().filter(|(own, _)| own == chat_id);
        own.map(|(_, id)| id).collect()
    }

    pub fn are_there(self) -> bool {
        self.on_their_way.get() > 0 || self.app.id().is_some_and(|id| !self.of(&id).is_empty())
    }

    /// Waits for those that are on their way.
    pub async fn for_message(self, chat_id: &ChatId) -> Result<Vec<ImageId>, CallError> {
        let failures = self.failures.try_get_value();
        drop(self.turn.try_get_value().unwrap_or_default().lock().await);
        match self.failures.try_get_value() == failures {
            true => Ok(untrack(|| self.of(chat_id))),
            false => Err(ErrorCode::BadInput.with(NOT_ADDED).into()),
        }
    }

    pub fn forget(self, ids: &[ImageId]) {
        self.unsent
            .try_update(|unsent| unsent.retain(|(_, id)| !ids.contains(id)));
    }

    pub fn add(self, files: &FileList) {
        let files: Vec<_> = (0..files.length())
            .filter_map(|index| files.get(index))
            .collect();
        let chat_id = self.app.have_chat();
        let turn = self.turn.get_value();
        *self.on_their_way.write() += 1;
        spawn_local(async move {
            let _turn = turn.lock().await;
            let post = async {
                let chat_id = chat_id.await.map_err(|error| error.0.message)?;
                for file in files {
                    self.post(&chat_id, &file).await?;
                }
                Ok::<_, String>(())
            };
            if let Err(problem) = post.await {
                self.toasts.warn(problem);
                self.failures.try_update_value(|count| *count += 1);
            }
            self.on_their_way.try_update(|count| *count -= 1);
        });
    }

    async fn post(self, chat_id: &ChatId, file: &File) -> Result<(), String> {
        if untrack(|| self.of(chat_id)).len() >= MOST_IMAGES {
            return Err(format!("A message can have {MOST_IMAGES} images."));
        }
        let module = js::load_module("./pictures.mjs").await;
        let module = module.map_err(|_| "The image could not be added: the connection failed.")?;
        let url = format!("{IMAGE_PATH}?chat_id={chat_id}").into();
        let posted = js::call(&module, "post", &[file, &url]).await;
        let posted = posted.map_err(|error| {
            js::get(&error, &["message"])
                .as_string()
                .unwrap_or_default()
        })?;
        let new = (
            chat_id.clone(),
            posted.as_string().unwrap_or_default().into(),
        );
        self.unsent.try_update(|unsent| {
            unsent.retain(|other| *other != new);
            unsent.push(new);
            unsent.drain(..unsent.len().saturating_sub(MOST_UNSENT));
        });
        Ok(())
    }

    pub fn view(self) -> impl IntoView {
        let shown = move || self.app.id().map(|id| self.of(&id)).unwrap_or_default();
        let item = move |id: ImageId| {
            let picture = picture(&untrack(|| self.app.id()).unwrap_or_default(), &id);
            let remove = move |_| self.forget(std::slice::from_ref(&id));
            view! { <div>{picture}<IconButton icon=LuX label="Remove the image" on:mousedown=keep_focus on:click=remove /></div> }
        };
        view! {
            <Show when=move || self.are_there()>
                <div class="pictures">
                    <For each=shown key=Clone::clone children=item />
                    <Show when=move || { self.on_their_way.get() > 0 }><p class="chip" role="status"><span class="spinner"></span>"Adding an image…"</p></Show>
                </div>
            </Show>
        }
    }
}
