//! Alshival: its chats, and the tools that any agent has at the terminal.

pub mod chats;
pub mod setup;
pub mod tools;
