//! The host that a server starts on its own machine. It is a process in a session of its own,
//! found again through a folder in the data folder's `hosts/`.

mod folder;
mod program;

pub use folder::{Fate, Folder, Found};
pub use program::run;
