//! Files on their way to the workspace, and what became of them.

use protocol::{Inspection, TerminalId};

/// Waiting, or with an outcome that is still shown.
pub const MOST_UPLOADS: usize = 200;

/// How far a file has come, or the outcome that is still shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Waiting,
    /// With the share that has gone, from 0 to 1.
    Sending(f64),
    Failed(String),
    /// With its path, which could not safely be typed.
    Offered(String),
}

/// One file that was given to a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    pub key: u32,
    /// It had failed, and been seen to, before more files were given.
    is_old_failure: bool,
    pub terminal_id: TerminalId,
    pub name: String,
    pub stage: Stage,
}

impl Upload {
    /// Whether it is waiting or being sent, and so has no outcome yet.
    pub fn is_underway(&self) -> bool {
        matches!(self.stage, Stage::Waiting | Stage::Sending(_))
    }
}

/// Those of every terminal, oldest first, up to [`MOST_UPLOADS`].
#[derive(Default)]
pub struct Uploads {
    pub all: Vec<Upload>,
    count: u32,
}

impl Uploads {
    /// Returns the files' keys, or `None` if they are too many.
    pub fn add(&mut self, terminal_id: &TerminalId, names: Vec<String>) -> Option<Vec<u32>> {
        if self.all.len() + names.len() > MOST_UPLOADS {
            return None;
        }
        for upload in self
            .all
            .iter_mut()
            .filter(|upload| upload.terminal_id == *terminal_id)
        {
            upload.is_old_failure = matches!(upload.stage, Stage::Failed(_));
        }
        let add = |name| {
            let key = self.count;
            let terminal_id = terminal_id.clone();
            self.count += 1;
            self.all.push(Upload {
                key,
                is_old_failure: false,
                terminal_id,
                name,
                stage: Stage::Waiting,
            });
            key
        };
        Some(names.into_iter().map(add).collect())
    }

    /// Does nothing if the upload is no longer listed.
    pub fn set_stage(&mut self, key: u32, stage: Stage) {
        if let Some(upload) = self.all.iter_mut().find(|upload| upload.key == key) {
            upload.stage = stage;
        }
    }

    /// A file that arrives also ends the failures of earlier tries in its terminal.
    pub fn arrive(&mut self, key: u32, offered_path: Option<String>) {
        let Some(arrived) = self.all.iter().find(|upload| upload.key == key).cloned() else {
            return;
        };
        self.all
            .retain(|other| !(other.is_old_failure && other.terminal_id == arrived.terminal_id));
        match offered_path {
            Some(path) => self.set_stage(key, Stage::Offered(path)),
            None => self.all.retain(|upload| upload.key != key),
        }
    }
}

/// Whether the program that a file was dropped on still has the keys, and wants no secret.
pub fn is_same_program(at_start: &Inspection, now: &Inspection) -> bool {
    (at_start.foreground_id, at_start.full_screen, at_start.busy)
        == (now.foreground_id, now.full_screen, now.busy)
        && !now.asks_secret
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_outlasts_the_files_given_before_it_showed_but_not_a_later_try() {
        let mut uploads = Uploads::default();
        let first = uploads
            .add(&"t".into(), vec!["a".into(), "b".into()])
            .unwrap();
        let meanwhile = uploads.add(&"t".into(), vec!["c".into()]).unwrap();
        uploads.set_stage(first[0], Stage::Failed("no".into()));
        uploads.arrive(meanwhile[0], None);
        uploads.arrive(first[1], None);
        assert_eq!(uploads.all.len(), 1);
        let second = uploads.add(&"t".into(), vec!["a".into()]).unwrap();
        uploads.arrive(second[0], None);
        assert!(
            uploads.all.is_empty()
                && uploads
                    .add(&"t".into(), vec![String::new(); MOST_UPLOADS + 1])
                    .is_none()
        );
    }
}
