//! The flags that a command line gave, in a form that can be laid over another's.

use std::collections::BTreeMap;

use clap::ArgMatches;
use clap::parser::ValueSource;
use serde::{Deserialize, Serialize};

/// Each flag's values, by its long name. A newer binary's flags pass through an older one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Flags(pub BTreeMap<String, Vec<String>>);

impl Flags {
    /// Leaves out defaults and variables, which a new process finds for itself.
    pub(super) fn given(command: &clap::Command, matches: &ArgMatches) -> Self {
        let given = command.get_arguments().filter_map(|argument| {
            let id = argument.get_id().as_str();
            let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
            let values = matches.get_raw(id).filter(|_| is_given)?;
            Some((
                argument.get_long()?.into(),
                values.map(|value| value.display().to_string()).collect(),
            ))
        });
        Self(given.collect())
    }

    /// A flag that `other` has replaces all of its values here.
    pub fn under(mut self, other: Self) -> Self {
        // An origin that came with one way in means nothing once that is given up.
        let value = |flags: &Self, name| {
            flags
                .0
                .get(name)
                .map(|values| values.concat().trim().to_lowercase())
        };
        let is_changed = value(&self, "expose")
            .zip(value(&other, "expose"))
            .is_some_and(|(old, new)| old != "none" && old != new);
        if is_changed || value(&other, "tls-cert").is_some_and(|path| path.is_empty()) {
            self.0.remove("public-origin");
        }
        self.0.extend(other.0);
        self
    }

    pub fn words(&self) -> Vec<String> {
        let pairs = self
            .0
            .iter()
            .flat_map(|(name, values)| values.iter().map(move |value| (name, value)));
        pairs
            .map(|(name, value)| format!("--{name}={value}"))
            .collect()
    }
}
