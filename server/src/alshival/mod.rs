//! Alshival: the tools that any agent has at the terminal, and above them its own chats.

mod chats;
mod tools;

pub use chats::{Chats, IMAGE_BYTES, Launcher, Mirror, find_agent};
pub use tools::{INSTRUCTIONS, Toolbox, Tools};
