//! Images that a person adds to a private chat.

use std::collections::HashSet;

use api::Caller;
use imagesize::ImageType;
use protocol::chat::{Body, MOST_IMAGES};
use protocol::{ApiError, ChatId, ErrorCode, ImageId};
use sha2::{Digest, Sha256};

use super::Chats;
use crate::access;
use crate::store::chat_images::{self, Image};
use crate::store::{Timestamp, now};

/// In Base64, this is just under the 5 MB that the strictest models take.
pub const IMAGE_BYTES: usize = 3584 * 1024;
const CHAT_IMAGE_BYTES: usize = 32 * 1024 * 1024;
/// One that no message carries is kept this long.
const UNSENT_LIFETIME: Timestamp = 24 * 60 * 60;

impl Chats {
    /// Its id follows from its bytes, so a repeat makes nothing new.
    pub async fn post_image(
        &self,
        caller: &Caller,
        chat_id: ChatId,
        bytes: Vec<u8>,
    ) -> Result<ImageId, ApiError> {
        let chat = self.find_private(caller, &chat_id).await?;
        let media_type = match imagesize::image_type(&bytes) {
            Ok(ImageType::Png) => "image/png",
            Ok(ImageType::Jpeg) => "image/jpeg",
            Ok(ImageType::Gif) => "image/gif",
            Ok(ImageType::Webp) => "image/webp",
            _ => return Err(ErrorCode::BadInput.with("An image must be a PNG, JPEG, GIF or WebP.")),
        };
        let sent: HashSet<_> = chat.read(|state| {
            let carried = state.rows().flat_map(|row| match &row.body {
                Body::User { image_ids, .. } => &image_ids[..],
                _ => &[],
            });
            carried.cloned().collect()
        });
        let post = move |db: &mut rusqlite::Connection| {
            let digest = Sha256::new_with_prefix(chat_id.as_str()).chain_update(&bytes);
            let id = ImageId::from(hex::encode(digest.finalize()));
            let mut total = bytes.len();
            for other in chat_images::all(db, &chat_id)? {
                if !sent.contains(&other.id) && now() - other.posted_at > UNSENT_LIFETIME {
                    chat_images::remove(db, &other.id)?;
                } else if other.id != id {
                    total += other.size as usize;
                }
            }
            if total > CHAT_IMAGE_BYTES {
                let refusal = "A chat can hold 32 MiB of images. Start a new one.";
                return Err(ErrorCode::OverLimit.with(refusal).into());
            }
            let image = Image {
                media_type: media_type.into(),
                bytes,
            };
            chat_images::put(db, &chat_id, &id, &image, now())?;
            Ok(id)
        };
        self.store.write(post).await
    }

    pub async fn image(
        &self,
        caller: &Caller,
        chat_id: ChatId,
        id: ImageId,
    ) -> Result<Image, ApiError> {
        self.require_own(caller, &chat_id)?;
        let found = self
            .store
            .read(move |db| Ok(chat_images::find(db, &chat_id, &id)?));
        found.await?.ok_or_else(|| access::not_found("image"))
    }

    /// For a message that is about to carry them.
    pub(super) async fn check_images(
        &self,
        chat_id: &ChatId,
        ids: &[ImageId],
    ) -> Result<(), ApiError> {
        if ids.is_empty() {
            return Ok(());
        }
        if ids.len() > MOST_IMAGES {
            return Err(
                ErrorCode::TooLarge.with(format!("A message can have {MOST_IMAGES} images."))
            );
        }
        let chat_id = chat_id.clone();
        let posted = self
            .store
            .read(move |db| Ok(chat_images::all(db, &chat_id)?))
            .await?;
        match ids
            .iter()
            .all(|id| posted.iter().any(|image| image.id == *id))
        {
            true => Ok(()),
            false => Err(ErrorCode::BadInput
                .with("One of the images is no longer in this chat. Remove it, and add it again.")),
        }
    }
}
