//! The data folder.

use std::fs::{self, File, OpenOptions, Permissions, TryLockError};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Context, Result, bail};
use protocol::{ApiError, ErrorCode};

use super::DATABASE;

/// A running server keeps it open and locked.
pub const LOCK: &str = "server.lock";
const PRIVATE_FOLDER: u32 = 0o700;
const PRIVATE_FILE: u32 = 0o600;

/// Prepares the folder, and keeps other servers out of it for as long as the file is open.
pub fn claim(folder: &Path) -> Result<File> {
    let claim = || {
        host::private::create_folder(folder)?;
        // A folder that holds other things, such as /tmp, is not ours to close.
        if folder.join(DATABASE).exists() || fs::read_dir(folder)?.next().is_none() {
            fs::set_permissions(folder, Permissions::from_mode(PRIVATE_FOLDER))?;
        }
        let open = |name| {
            OpenOptions::new()
                .append(true)
                .create(true)
                .mode(PRIVATE_FILE)
                .open(folder.join(name))
        };
        let lock = open(LOCK)?;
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

/// Whether a server is running on it.
pub fn is_claimed(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// The files that SQLite has open. It goes on writing to them after they are deleted.
pub struct Anchor {
    /// Each with its device and inode.
    files: Vec<(PathBuf, (u64, u64))>,
    logged: Once,
}

fn identity(path: &Path) -> std::io::Result<(u64, u64)> {
    fs::metadata(path).map(|file| (file.dev(), file.ino()))
}

impl Anchor {
    /// For a folder whose database is open.
    pub fn to(folder: &Path) -> Result<Self> {
        let database = folder.join(DATABASE);
        // SQLite keeps its log beside the file itself, and not beside a link to it.
        let mut log = database.canonicalize()?.into_os_string();
        log.push("-wal");
        let mut files = Vec::new();
        for path in [database, log.into()] {
            let known =
                identity(&path).with_context(|| format!("cannot find {}", path.display()))?;
            files.push((path, known));
        }
        Ok(Self {
            files,
            logged: Once::new(),
        })
    }

    pub fn check(&self) -> Result<(), ApiError> {
        let is_lost = |(path, known): &&(PathBuf, _)| identity(path).ok() != Some(*known);
        let Some((lost, _)) = self.files.iter().find(is_lost) else {
            return Ok(());
        };
        self.logged.call_once(|| tracing::error!(file = %lost.display(), "the database was deleted, moved or replaced"));
        Err(ErrorCode::Internal.with(
            "The server's data folder, or its database, was deleted, moved or replaced, so nothing can be saved. \
             Put it back, or restart the server.",
        ))
    }
}
