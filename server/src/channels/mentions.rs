//! Whom a message calls on.

use indexmap::IndexSet;
use protocol::{User, UserId, after_mentions, starts_with_name};

/// Later ones in the same message call nobody.
const MOST_MENTIONS: usize = 50;

/// Each `@` means the longest name that follows it, or else a first name that only one member has.
pub fn mentioned<'a>(text: &str, members: impl Iterator<Item = &'a User>) -> IndexSet<UserId> {
    if !text.contains('@') {
        return IndexSet::new();
    }
    let members: Vec<_> = members
        .map(|user| (user.name.to_lowercase(), &user.id))
        .collect();
    let meant = |rest: &str| {
        let whole = members
            .iter()
            .filter(|(name, _)| starts_with_name(rest, name));
        let by_first_name = || {
            let mut alike = members.iter().filter(|(name, _)| {
                name.split_once(' ')
                    .is_some_and(|(first, _)| starts_with_name(rest, first))
            });
            alike.next().filter(|_| alike.next().is_none())
        };
        whole
            .max_by_key(|(name, _)| name.len())
            .or_else(by_first_name)
            .map(|(_, id)| (*id).clone())
    };
    after_mentions(&text.to_lowercase())
        .take(MOST_MENTIONS)
        .filter_map(meant)
        .collect()
}

#[cfg(test)]
mod tests {
    use protocol::Role;

    use super::*;

    #[test]
    fn a_mention_means_one_person_or_nobody() {
        let user = |name: &str| User {
            id: name.into(),
            name: name.into(),
            role: Role::Member,
            disabled: false,
            invited: false,
        };
        let team = ["Ada", "Ada King", "Émile Borel", "Bo Li", "Bo Yu"].map(user);
        for (text, expected) in [
            ("@ada, look", &["Ada"][..]),
            ("@Ada King and @ÉMILE", &["Ada King", "Émile Borel"]),
            ("@Bo?", &[]),
            ("@adam, me@ada.example", &[]),
        ] {
            let ids = mentioned(text, team.iter());
            assert_eq!(
                Vec::from_iter(ids.iter().map(UserId::as_str)),
                expected,
                "{text}"
            );
        }
    }
}
