//! Reading flags' values, as people really type them.

use std::net::{SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use protocol::UserId;
use url::Url;

/// With `-team` after it, it must do for a group's name.
const ACCOUNT_BYTES: usize = 27;

pub fn trimmed<T: FromStr>(text: &str) -> Result<T, T::Err> {
    text.trim().parse()
}

pub fn choice<T: ValueEnum>(text: &str) -> Result<T, String> {
    T::from_str(text.trim(), true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        format!("use {}", names.join(" or "))
    })
}

pub fn address(text: &str) -> Result<SocketAddr> {
    let addresses = text.trim().to_socket_addrs().ok();
    let address = addresses.and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    address.context("use HOST:PORT, such as 127.0.0.1:18790")
}

pub fn web_url(text: &str) -> Result<Url> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.context("use a URL that starts with http:// or https://")
}

pub fn origin(text: &str) -> Result<Url> {
    let url = web_url(text)?;
    let is_bare = url.as_str().trim_end_matches('/') == url.origin().ascii_serialization();
    ensure!(
        is_bare,
        "give only the scheme, host and port; serving under a path is not supported"
    );
    Ok(url)
}

/// People write it as they would for DNS, too.
pub fn preview_origin(text: &str) -> Result<Url> {
    let url = origin(&text.replacen("://*.", "://", 1))?;
    let name = url.domain().unwrap_or_default();
    ensure!(
        !name.is_empty(),
        "give a name and not an address, since previews are at the names under it"
    );
    ensure!(
        url.scheme() == "https" || format!(".{name}").ends_with(".localhost"),
        "it must start with https://"
    );
    Ok(url)
}

pub fn account_name(text: &str) -> Result<String> {
    let name = text.trim();
    let is_plain = |letter: char| {
        letter.is_ascii_lowercase() || letter.is_ascii_digit() || "-_".contains(letter)
    };
    ensure!(
        name.starts_with(|letter: char| letter.is_ascii_lowercase())
            && name.chars().all(is_plain)
            && name.len() <= ACCOUNT_BYTES,
        "use up to {ACCOUNT_BYTES} small letters, digits, - and _, starting with a letter"
    );
    Ok(name.into())
}

/// By id, since a person can change their name to anyone's former one.
pub fn mapping(text: &str) -> Result<(UserId, String)> {
    let parts = text
        .rsplit_once('=')
        .map(|(id, account)| (id.trim(), account.trim()));
    let parts = parts.filter(|(id, account)| !id.is_empty() && !account.is_empty());
    let (id, account) = parts
        .context("use PERSON_ID=ACCOUNT; `neural-terminal doctor --run-as person` lists the ids")?;
    Ok((id.into(), account.into()))
}
