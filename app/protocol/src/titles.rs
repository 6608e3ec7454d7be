//! The numbered titles of terminals that nobody has named.

use std::collections::HashSet;

use crate::Scope;

fn stem(scope: Scope) -> &'static str {
    match scope {
        Scope::Personal => "Terminal ",
        Scope::Team => "Team Terminal ",
    }
}

/// The lowest numbered title that is not taken.
pub fn unused(scope: Scope, taken: impl Iterator<Item = String>) -> String {
    let taken: HashSet<_> = taken.collect();
    let mut titles = (1..=taken.len() + 1).map(|number| format!("{}{number}", stem(scope)));
    titles
        .find(|title| !taken.contains(title))
        .unwrap_or_default()
}

/// The words and the number of a numbered title. `None` for a name that someone chose.
pub fn numbered(scope: Scope, title: &str) -> Option<(&'static str, u16)> {
    Some((stem(scope), title.strip_prefix(stem(scope))?.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_titles_that_were_handed_out_count_as_numbered() {
        let taken = ["Terminal 1", "Terminal 3"].map(String::from);
        let title = unused(Scope::Personal, taken.into_iter());
        assert_eq!(numbered(Scope::Personal, &title), Some(("Terminal ", 2)));
        assert_eq!(numbered(Scope::Personal, "Terminal work"), None);
        assert_eq!(numbered(Scope::Team, &title), None);
    }
}
