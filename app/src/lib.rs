//! Neural Terminal's Leptos side. With `ssr` it renders the pages around the desktop; with
//! `browser` it is the desktop. `docs/architecture.md` gives the order in which these modules may
//! import each other.
#![cfg(any(feature = "ssr", feature = "browser"))]

/// Where a browser keeps the `request_id` of a sign-in form, until the desktop loads.
const SIGN_IN_KEY: &str = "neural-terminal.sign-in";

#[cfg(feature = "ssr")]
pub mod pages;

#[cfg(feature = "browser")]
mod alshival;
#[cfg(feature = "browser")]
mod attention;
#[cfg(feature = "browser")]
mod channels;
#[cfg(feature = "browser")]
mod context;
#[cfg(feature = "browser")]
pub mod desktop;
#[cfg(feature = "browser")]
mod machines;
#[cfg(feature = "browser")]
mod net;
#[cfg(feature = "browser")]
mod people;
#[cfg(feature = "browser")]
mod rooms;
#[cfg(feature = "browser")]
mod terminals;
#[cfg(feature = "browser")]
mod ui;
