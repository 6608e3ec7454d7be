//! Letting an outside agent in.

mod settings;
mod tokens;

pub use tokens::ConnectAgent;
