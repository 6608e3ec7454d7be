//! The data folder.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::DATABASE;

const PRIVATE_FOLDER: u32 = 0o700;
const PRIVATE_FILE: u32 = 0o600;

pub fn create_private(folder: &Path) -> std::io::Result<()> {
    DirBuilder::new().recursive(true).mode(PRIVATE_FOLDER).create(folder)
}

/// Prepares the folder, and keeps other servers out of it for as long as the file is open.
pub fn claim(folder: &Path) -> Result<File> {
    let claim = || {
        create_private(folder)?;
        // A folder that holds other things, such as /tmp, is not ours to close.
        if folder.join(DATABASE).exists() || fs::read_dir(folder)?.next().is_none() {
            fs::set_permissions(folder, Permissions::from_mode(PRIVATE_FOLDER))?;
        }
        let open = |name| {
            OpenOptions::new().append(true).create(true).mode(PRIVATE_FILE).open(folder.join(name))
        };
        let lock = open("server.lock")?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another server is using it"),
            locked => locked?,
        }
        // SQLite gives its other files the database's mode.
        open(DATABASE)?;
        Ok(lock)
    };
    claim().with_context(|| format!("cannot use {} as --data-dir", folder.display()))
}
