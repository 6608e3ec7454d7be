//! The images that go with chats' messages.

use protocol::{ChatId, ImageId};
use rusqlite::{Connection, OptionalExtension, Result, params};

use super::Timestamp;

pub struct Image {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

pub struct Listed {
    pub id: ImageId,
    pub posted_at: Timestamp,
    pub size: u32,
}

pub fn all(db: &Connection, chat_id: &ChatId) -> Result<Vec<Listed>> {
    db.prepare("SELECT id, posted_at, length(bytes) FROM chat_images WHERE chat_id = ?")?
        .query_map([chat_id], |row| {
            Ok(Listed {
                id: row.get(0)?,
                posted_at: row.get(1)?,
                size: row.get(2)?,
            })
        })?
        .collect()
}

pub fn find(db: &Connection, chat_id: &ChatId, id: &ImageId) -> Result<Option<Image>> {
    db.query_row(
        "SELECT media_type, bytes FROM chat_images WHERE chat_id = ? AND id = ?",
        params![chat_id, id],
        |row| {
            Ok(Image {
                media_type: row.get(0)?,
                bytes: row.get(1)?,
            })
        },
    )
    .optional()
}

pub fn put(
    db: &Connection,
    chat_id: &ChatId,
    id: &ImageId,
    image: &Image,
    now: Timestamp,
) -> Result<()> {
    db.execute(
        "INSERT OR REPLACE INTO chat_images VALUES (?, ?, ?, ?, ?)",
        params![id, chat_id, image.media_type, now, image.bytes],
    )
    .map(drop)
}

pub fn remove(db: &Connection, id: &ImageId) -> Result<()> {
    db.execute("DELETE FROM chat_images WHERE id = ?", [id])
        .map(drop)
}
