//! The secret by which a server knows this machine.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::secret;

const FILE: &str = "credential";

pub struct Credential {
    folder: PathBuf,
    value: Option<String>,
}

impl Credential {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let value = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(
                read.with_context(|| format!("cannot read {}", path.display()))?
                    .trim()
                    .into(),
            ),
        };
        Ok(Self {
            folder: folder.into(),
            value,
        })
    }

    pub fn get(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// Returns a new one once it is on disk, where only this account can read it.
    pub fn renew(&mut self) -> Result<&str> {
        let value = secret::random() + &secret::random();
        let store = || -> Result<()> {
            let mut file = NamedTempFile::new_in(&self.folder)?;
            writeln!(file, "{value}")?;
            file.as_file().sync_all()?;
            file.persist(self.folder.join(FILE))?;
            Ok(std::fs::File::open(&self.folder)?.sync_all()?)
        };
        store()
            .with_context(|| format!("cannot keep a credential in {}", self.folder.display()))?;
        Ok(self.value.insert(value))
    }
}
