//! Letting an outside agent in.

mod connect;
mod settings;

pub use connect::ConnectAgent;
