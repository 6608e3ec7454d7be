//! A file that exists while a terminal is paused. Its shell looks for it, to keep what is entered
//! out of the history.

use std::path::PathBuf;
use std::{fs, io};

pub struct PauseMarker(pub PathBuf);

impl PauseMarker {
    /// An empty file needs no block, so a full disk seldom refuses it.
    pub fn raise(&self) -> io::Result<()> {
        fs::write(&self.0, [])
    }

    pub fn lower(&self) {
        // One that stays only keeps more out of the history.
        let _ = fs::remove_file(&self.0);
    }
}

impl Drop for PauseMarker {
    fn drop(&mut self) {
        self.lower();
    }
}
