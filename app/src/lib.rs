//! Neural Terminal's Leptos side. With `ssr` it renders the pages around the desktop and holds
//! the server functions' bodies; with `browser` it is the desktop.

#![cfg(any(feature = "ssr", feature = "browser"))]

/// Where a browser keeps the `request_id` of a sign-in form, until the desktop loads.
const SIGN_IN_KEY: &str = "neural-terminal.sign-in";

pub mod api;
#[cfg(feature = "ssr")]
pub mod pages;

#[cfg(feature = "browser")]
mod agent;
#[cfg(feature = "browser")]
mod alshival;
#[cfg(feature = "browser")]
mod chat;
#[cfg(feature = "browser")]
pub mod desktop;
#[cfg(feature = "browser")]
mod net;
#[cfg(feature = "browser")]
mod people;
#[cfg(feature = "browser")]
mod terminal;
#[cfg(feature = "browser")]
mod ui;
