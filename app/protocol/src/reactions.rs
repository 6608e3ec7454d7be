//! Emoji and GIFs.

use serde::{Deserialize, Serialize};

/// The only places that a GIF is shown from.
pub const GIF_ORIGINS: [&str; 3] = [
    "https://static.klipy.com",
    "https://static1.klipy.com",
    "https://static2.klipy.com",
];

/// A GIF from KLIPY, which browsers load from one of [`GIF_ORIGINS`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gif {
    pub title: String,
    pub url: String,
    /// A small animated form.
    pub preview_url: String,
    pub still_url: Option<String>,
}

/// A search result. Its token lasts 15 minutes, for the person and terminal that searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferedGif {
    /// What a client sends to react with it.
    pub token: String,
    #[serde(flatten)]
    pub gif: Gif,
}

/// Up to 24 search results. `next_cursor` asks for those that follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GifPage {
    pub gifs: Vec<OfferedGif>,
    pub next_cursor: Option<String>,
}

/// What someone shows to the people in a Team Terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Emoji(String),
    Gif(Gif),
}

/// One category of `emoji.json`, which the picker fetches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EmojiGroup {
    pub name: String,
    pub emoji: Vec<Emoji>,
}

/// One entry of the picker, with the names that it is found by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Emoji {
    pub name: String,
    /// The default form, then its five skin tones from light to dark if it has them.
    pub forms: Vec<String>,
    /// Other names, such as `tada`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
}
