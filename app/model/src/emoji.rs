//! Choosing what the emoji picker shows.

use protocol::{Emoji, EmojiGroup};

/// The reactions that are offered without a search, each with its name.
pub const QUICK: [(&str, &str); 8] = [
    ("👍", "thumbs up"),
    ("🎉", "party popper"),
    ("🚀", "rocket"),
    ("🔥", "fire"),
    ("❤️", "red heart"),
    ("👏", "clapping hands"),
    ("😂", "face with tears of joy"),
    ("👀", "eyes"),
];
const MOST_RESULTS: usize = 160;

/// A group's emoji, or with a query, those of any group whose names hold all of its words.
pub fn shown<'a>(groups: &'a [EmojiGroup], group: usize, query: &str) -> Vec<&'a Emoji> {
    let query = query.to_lowercase().replace([':', '_'], " ");
    if query.trim().is_empty() {
        return groups
            .get(group)
            .iter()
            .flat_map(|group| &group.emoji)
            .collect();
    }
    let is_match = |emoji: &&Emoji| {
        let names = format!(
            "{} {} {}",
            emoji.name,
            emoji.aliases.join(" "),
            emoji.forms.concat()
        )
        .to_lowercase();
        query.split_whitespace().all(|word| names.contains(word))
    };
    let mut found: Vec<_> = groups
        .iter()
        .flat_map(|group| &group.emoji)
        .filter(is_match)
        .collect();
    found.sort_by_key(|emoji| {
        emoji.name != query.trim() && !emoji.aliases.iter().any(|alias| alias == query.trim())
    });
    found.truncate(MOST_RESULTS);
    found
}

/// The form in a skin tone, or the plain one for an emoji that has no tones.
pub fn in_tone(emoji: &Emoji, tone: usize) -> String {
    emoji
        .forms
        .get(tone)
        .or(emoji.forms.first())
        .cloned()
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_name_or_shortcode_comes_first_however_it_is_typed() {
        let emoji = |name: &str, alias: &str| Emoji {
            name: name.into(),
            forms: Vec::new(),
            aliases: vec![alias.into()],
        };
        let groups = [EmojiGroup {
            name: String::new(),
            emoji: vec![
                emoji("heart on fire", ""),
                emoji("flame", "fire"),
                emoji("ice", ""),
            ],
        }];
        let names: Vec<_> = shown(&groups, 0, " :Fire: ")
            .iter()
            .map(|emoji| &emoji.name)
            .collect();
        assert_eq!(names, ["flame", "heart on fire"]);
    }
}
