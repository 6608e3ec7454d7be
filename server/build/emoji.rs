//! The picker's list. As wasm the emojis crate would be ten times the size of this file gzipped.

use emojis::{EmojiVersion, Group, SkinTone};
use protocol::{Emoji, EmojiGroup};

/// Newer emoji are empty boxes on many devices.
const NEWEST: EmojiVersion = EmojiVersion::new(15, 0);
const TONES: [SkinTone; 5] = [
    SkinTone::Light,
    SkinTone::MediumLight,
    SkinTone::Medium,
    SkinTone::MediumDark,
    SkinTone::Dark,
];
const GROUPS: [(Group, &str); 9] = [
    (Group::SmileysAndEmotion, "Smileys"),
    (Group::PeopleAndBody, "People"),
    (Group::AnimalsAndNature, "Nature"),
    (Group::FoodAndDrink, "Food"),
    (Group::TravelAndPlaces, "Travel"),
    (Group::Activities, "Activities"),
    (Group::Objects, "Objects"),
    (Group::Symbols, "Symbols"),
    (Group::Flags, "Flags"),
];

pub fn list() -> serde_json::Result<Vec<u8>> {
    let is_known = |emoji: &&emojis::Emoji| emoji.emoji_version() <= NEWEST;
    let entry = |emoji: &emojis::Emoji| {
        let tones = TONES
            .iter()
            .filter_map(|tone| emoji.with_skin_tone(*tone))
            .filter(is_known);
        Emoji {
            name: emoji.name().into(),
            forms: [emoji]
                .into_iter()
                .chain(tones)
                .map(|form| form.as_str().into())
                .collect(),
            aliases: emoji
                .shortcodes()
                .map(|code| code.replace('_', " "))
                .filter(|alias| alias != emoji.name())
                .collect(),
        }
    };
    serde_json::to_vec(&GROUPS.map(|(group, name)| EmojiGroup {
        name: name.into(),
        emoji: group.emojis().filter(is_known).map(entry).collect(),
    }))
}
