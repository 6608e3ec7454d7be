//! Neural Terminal's Leptos side. With `ssr` it renders the pages around the desktop and holds
//! the server functions' bodies; with `browser` it is the desktop.

#![cfg(any(feature = "ssr", feature = "browser"))]

pub mod api;
#[cfg(feature = "ssr")]
pub mod pages;
