//! The images that go with the next message.

use icondata_lu::LuX;
use leptos::prelude::*;
use protocol::chat::{IMAGE_PATH, MOST_IMAGES};
use protocol::{ChatId, ImageId};
use web_sys::{File, FileList};

use super::Alshival;
use crate::context::{PageContext, shared};
use crate::ui::{IconButton, Toasts, js, keep_focus};

/// In all chats together. Past this, the oldest is forgotten.
const MOST_UNSENT: usize = 40;

#[derive(Clone, Copy)]
pub struct Images {
    app: Alshival,
    toasts: Toasts,
    /// Those that the server has, and no message carries yet, each with when it was added.
    unsent: RwSignal<Vec<(ChatId, ImageId, f64)>>,
    on_their_way: RwSignal<usize>,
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
        }
    }

    /// One that was added after Send was pressed is for the next message.
    pub fn added_before(self, chat_id: &ChatId, time: f64) -> Vec<ImageId> {
        let unsent = self.unsent.try_get().unwrap_or_default();
        let own = unsent
            .into_iter()
            .filter(|(own, _, added)| own == chat_id && *added <= time);
        own.map(|(_, id, _)| id).collect()
    }

    fn of(self, chat_id: &ChatId) -> Vec<ImageId> {
        self.added_before(chat_id, f64::MAX)
    }

    pub fn are_there(self) -> bool {
        self.on_their_way.get() > 0 || self.app.id().is_some_and(|id| !self.of(&id).is_empty())
    }

    pub fn forget(self, ids: &[ImageId]) {
        self.unsent
            .try_update(|unsent| unsent.retain(|(_, id, _)| !ids.contains(id)));
    }

    pub fn add(self, files: &FileList) {
        let files: Vec<_> = (0..files.length())
            .filter_map(|index| files.get(index))
            .collect();
        let chat_id = self.app.have_chat();
        let added = js_sys::Date::now();
        *self.on_their_way.write() += 1;
        self.app.errands.run(async move {
            let post = async {
                let chat_id = chat_id.await.map_err(|error| error.0.message)?;
                for file in files {
                    self.post(&chat_id, &file, added).await?;
                }
                Ok::<_, String>(())
            };
            let posted = post.await;
            self.on_their_way.try_update(|count| *count -= 1);
            posted.map_err(|problem| self.toasts.warn(problem)).is_ok()
        });
    }

    async fn post(self, chat_id: &ChatId, file: &File, added: f64) -> Result<(), String> {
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
        let id = ImageId::from(posted.as_string().unwrap_or_default());
        self.unsent.try_update(|unsent| {
            unsent.retain(|(_, other, _)| *other != id);
            unsent.push((chat_id.clone(), id, added));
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
