//! Completing a person's name, a file's path or an agent's command as it is typed.

use protocol::after_mentions;
use protocol::chat::SlashCommand;

const MOST_PEOPLE: usize = 6;

/// What could stand for the text just before the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub kind: Kind,
    /// The best first.
    pub offers: Vec<Offer>,
    /// In bytes: what has been typed after the `@` or the `/`.
    typed: std::ops::Range<usize>,
}

/// What is being completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    People,
    Files,
    Commands,
}

/// One way to go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub name: String,
    pub description: Option<String>,
}

/// `cursor` counts UTF-16 units, as a text box does.
pub fn before_cursor(text: &str, cursor: usize) -> &str {
    let mut units = 0;
    let end = text.char_indices().find_map(|(index, letter)| {
        units += letter.len_utf16();
        (units > cursor).then_some(index)
    });
    &text[..end.unwrap_or(text.len())]
}

/// The start of a path, if the text ends with one after an `@`.
pub fn file_query(before: &str) -> Option<&str> {
    before
        .rsplit([' ', '\n', '\t', '('])
        .next()?
        .strip_prefix('@')
}

/// The start of a command's name, if that is all of the text.
pub fn command_query(before: &str) -> Option<&str> {
    before
        .strip_prefix('/')
        .filter(|typed| !typed.contains(['/', ' ', '\n']))
}

impl Completion {
    /// Those that start with what was typed come first, then those with a later word that does.
    pub fn of_people(before: &str, names: &[String]) -> Option<Self> {
        let typed = after_mentions(before).last()?;
        let offers = names.iter().map(|name| Offer {
            name: name.clone(),
            description: None,
        });
        let is_near =
            |name: &str, wanted: &str| name.split(' ').any(|word| word.starts_with(wanted));
        let mut offers = ranked(offers, typed, is_near)?;
        offers.truncate(MOST_PEOPLE);
        Self::new(Kind::People, before, typed, offers)
    }

    /// Those that start with what was typed come first, then those that hold it.
    pub fn of_commands(before: &str, commands: &[SlashCommand]) -> Option<Self> {
        let typed = command_query(before)?;
        let offers = commands.iter().map(|command| Offer {
            name: command.name.clone(),
            description: Some(command.description.clone()),
        });
        let offers = ranked(offers, typed, |name, wanted| name.contains(wanted))?;
        Self::new(Kind::Commands, before, typed, offers)
    }

    /// `paths` were found for `query`, which on a slow link is some keys behind.
    pub fn of_files(before: &str, query: &str, paths: &[String]) -> Option<Self> {
        let typed = file_query(before).filter(|typed| paths.iter().all(|path| path != typed))?;
        let wanted = typed.to_lowercase();
        let fitting = paths
            .iter()
            .filter(|path| typed == query || path.to_lowercase().contains(&wanted));
        let offers = fitting.map(|path| Offer {
            name: path.clone(),
            description: None,
        });
        Self::new(Kind::Files, before, typed, offers.collect())
    }

    fn new(kind: Kind, before: &str, typed: &str, offers: Vec<Offer>) -> Option<Self> {
        let typed = before.len() - typed.len()..before.len();
        (!offers.is_empty()).then_some(Self {
            kind,
            offers,
            typed,
        })
    }

    /// The text with this offer in place, and where the cursor then is. A folder can be gone on with.
    pub fn apply(&self, text: &str, index: usize) -> Option<(String, usize)> {
        let name = &self.offers.get(index)?.name;
        let word = match self.kind {
            Kind::Files if name.contains([' ', '(', ')']) => format!("\"{name}\" "),
            Kind::Files if name.ends_with('/') => name.clone(),
            _ => format!("{name} "),
        };
        let before = format!("{}{word}", text.get(..self.typed.start)?);
        let after = text.get(self.typed.end..)?;
        let after = after
            .strip_prefix(' ')
            .filter(|_| word.ends_with(' '))
            .unwrap_or(after);
        let cursor = before.encode_utf16().count();
        Some((before + after, cursor))
    }
}

/// `None` if a name is whole, and so needs no completing.
fn ranked(
    offers: impl Iterator<Item = Offer>,
    typed: &str,
    is_near: fn(&str, &str) -> bool,
) -> Option<Vec<Offer>> {
    let wanted = typed.to_lowercase();
    let mut best = Vec::new();
    let mut near = Vec::new();
    for offer in offers {
        let name = offer.name.to_lowercase();
        if name == wanted {
            return None;
        } else if name.starts_with(&wanted) {
            best.push(offer);
        } else if is_near(&name, &wanted) {
            near.push(offer);
        }
    }
    best.append(&mut near);
    Some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn people(before: &str) -> Option<Completion> {
        Completion::of_people(
            before,
            &["Ada Lovelace", "Alshival", "Linus"].map(String::from),
        )
    }

    fn names(completion: Option<Completion>) -> Option<String> {
        let names: Vec<_> = completion?
            .offers
            .into_iter()
            .map(|offer| offer.name)
            .collect();
        Some(names.join(","))
    }

    #[test]
    fn names_are_offered_by_any_word_and_only_where_a_mention_counts() {
        assert_eq!(
            names(people("hi @")).unwrap(),
            "Ada Lovelace,Alshival,Linus"
        );
        assert_eq!(names(people("@L")).unwrap(), "Linus,Ada Lovelace");
        assert_eq!(names(people("@ada lo")).unwrap(), "Ada Lovelace");
        for text in [
            "me@l",
            "x.com/@l",
            "@linus",
            "@Linus ",
            "@Linus look",
            "@ ",
            "l",
        ] {
            assert_eq!(people(text), None, "{text}");
        }
    }

    #[test]
    fn a_name_goes_in_at_the_cursor() {
        let text = "😀 @li please";
        assert_eq!(
            people(before_cursor(text, 6)).unwrap().apply(text, 0),
            Some(("😀 @Linus please".into(), 10))
        );
    }

    #[test]
    fn a_folder_stays_open_a_space_is_quoted_and_late_results_are_narrowed() {
        let paths = ["src/", "my notes.md"].map(String::from);
        let all = Completion::of_files("see @", "", &paths).unwrap();
        assert_eq!(all.apply("see @", 0).unwrap().0, "see @src/");
        assert_eq!(all.apply("see @", 1).unwrap().0, "see @\"my notes.md\" ");
        assert_eq!(
            names(Completion::of_files("@NO", "", &paths)).unwrap(),
            "my notes.md"
        );
        assert_eq!(Completion::of_files("me@", "", &paths), None);
    }

    #[test]
    fn a_command_is_offered_only_at_the_start() {
        let commands = ["preview", "review"].map(|name| SlashCommand {
            name: name.into(),
            description: String::new(),
        });
        assert_eq!(
            names(Completion::of_commands("/rev", &commands)).unwrap(),
            "review,preview"
        );
        for text in ["/review", "a /rev", "/usr/rev"] {
            assert_eq!(Completion::of_commands(text, &commands), None, "{text}");
        }
    }
}
