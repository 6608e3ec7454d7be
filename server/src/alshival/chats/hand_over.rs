//! Making a row into a prompt, with the images and files that go along.

use protocol::chat::{AnswerStatus, Body, Phase, named_paths, slash_command};
use protocol::{ApiError, ImageId, RowId};
use url::Url;

use super::acp::{Block, Fault};
use super::prompt;
use super::running::Running;
use crate::store::chat_images;

const MOST_FILES: usize = 20;
const NO_IMAGES: &str = "This agent takes no images, so the message went without them.";

pub struct Prompt {
    pub blocks: Vec<Block>,
    /// It is one of the agent's own slash commands.
    pub is_command: bool,
}

impl Running {
    pub async fn hand_over(&mut self, row_id: &RowId) -> Result<Prompt, Fault> {
        let body = self
            .chat
            .read(|state| state.item(row_id).map(|item| item.row.body.clone()));
        let (text, image_ids) = match body {
            Some(Body::User {
                text, image_ids, ..
            }) => (text, image_ids),
            _ => Default::default(),
        };
        let is_command = self.is_command(&text).await?;
        let mut attached = match is_command {
            true => Vec::new(),
            false => self.files(&text).await,
        };
        attached.extend(self.images(image_ids).await?);
        let mut blocks = self.words(row_id, is_command).await?;
        // A command must be the only text, and otherwise the person has the last word.
        let place = if is_command {
            blocks.len()
        } else {
            blocks.len().saturating_sub(1)
        };
        blocks.splice(place..place, attached);
        Ok(Prompt { blocks, is_command })
    }

    /// Never in a channel, where one member's command would change the session of all.
    async fn is_command(&mut self, text: &str) -> Result<bool, Fault> {
        let Some(name) = slash_command(text).filter(|_| self.chat.channel_id.is_none()) else {
            return Ok(false);
        };
        let is_offered = |running: &Self| {
            let offers = running.chat.read(|state| state.reported.offers.clone());
            offers.is_some_and(|offers| {
                offers
                    .commands
                    .iter()
                    .any(|own| own.name.split(' ').next() == Some(name))
            })
        };
        if !is_offered(self) && !self.has_had_turn {
            self.hear_commands().await?;
        }
        Ok(is_offered(self))
    }

    /// A word after an `@` that names nothing stays a word. In a channel it is a person.
    async fn files(&self, text: &str) -> Vec<Block> {
        let names: Vec<_> = named_paths(text)
            .take(MOST_FILES)
            .map(String::from)
            .collect();
        if names.is_empty() || self.chat.channel_id.is_some() {
            return Vec::new();
        }
        let found = async {
            let venue = self.chats.launcher.venue_of(&self.chat).await?;
            venue
                .host
                .find_paths(self.folder.clone(), names.clone())
                .await
        };
        let paths = found.await.unwrap_or_default();
        let file = |(name, path): (String, Option<String>)| {
            let url = Url::from_file_path(path?).ok()?.into();
            Some(Block::File { name, url })
        };
        names.into_iter().zip(paths).filter_map(file).collect()
    }

    async fn images(&self, ids: Vec<ImageId>) -> Result<Vec<Block>, ApiError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        if !self.agent.greeting.takes_images {
            let notice = Body::Notice {
                text: NO_IMAGES.into(),
            };
            self.chat.show(|state, _| state.add(notice, None)).await?;
            return Ok(Vec::new());
        }
        let chat_id = self.chat.id.clone();
        let read = move |db: &rusqlite::Connection| {
            let mut blocks = Vec::new();
            for id in ids {
                blocks.extend(
                    chat_images::find(db, &chat_id, &id)?.map(|image| Block::Image {
                        media_type: image.media_type,
                        bytes: image.bytes,
                    }),
                );
            }
            Ok(blocks)
        };
        self.chats.store.read(read).await
    }

    /// Taken from the chat at the last moment, so that a pause still blanks them.
    async fn words(&self, row_id: &RowId, is_command: bool) -> Result<Vec<Block>, ApiError> {
        let Self { chats, chat, .. } = self;
        let is_new_session = self.agent.is_new_session;
        let speaker = chat
            .channel_id
            .is_some()
            .then(|| chats.roster.directory().name(self.transcriber.sender_id()));
        let unheard = chats.unheard_before(chat, row_id, is_new_session).await;
        let toolbox = chats.toolbox.clone();
        let row_id = row_id.clone();
        let words = chat.record(move |state, _| {
            state.turn.phase = Phase::Working;
            state.set_answer_status(&row_id, AnswerStatus::Answering);
            let mut words = match is_new_session {
                true => prompt::opening(state),
                false => Vec::new(),
            };
            let Some(item) = state.item_mut(&row_id) else {
                return words;
            };
            if is_command
                && let Body::User {
                    text, terminals, ..
                } = &mut item.row.body
            {
                terminals.clear();
                return vec![text.trim().into()];
            }
            if let Some(envelope) = &mut item.envelope {
                if let Some(unheard) = unheard {
                    envelope.earlier = unheard;
                }
                envelope.snapshots.retain(|attached| {
                    !toolbox.is_barred(&envelope.sender_id, &attached.terminal_id)
                });
            }
            item.name_terminals();
            words.extend(prompt::message(item, speaker));
            words
        });
        Ok(words.await?.into_iter().map(Block::Text).collect())
    }
}
