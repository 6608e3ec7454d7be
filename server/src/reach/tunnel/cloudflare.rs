//! What `cloudflared` is told, and what it says.

use url::Url;

pub const INSTALL: &str = "install it from https://pkg.cloudflare.com";
pub const REMEDY: &str =
    "check that this machine reaches the internet, on port 7844 too, and TUNNEL_TOKEN if it is set";

/// cloudflared's own variables, for a tunnel that was made in an account.
pub fn has_token() -> bool {
    ["TUNNEL_TOKEN", "TUNNEL_TOKEN_FILE"]
        .into_iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// A settings file of the person's own would send the traffic elsewhere, so none is read.
pub fn arguments(local: &str, is_named: bool) -> Vec<String> {
    let own = [
        "tunnel",
        "--config",
        "/dev/null",
        "--no-autoupdate",
        "--grace-period",
        "1s",
    ];
    let words = own
        .into_iter()
        .chain(is_named.then_some("run"))
        .chain(["--url", local]);
    words.map(Into::into).collect()
}

/// A quick tunnel's address. Errors name the service that hands them out, under the same domain.
pub fn origin_in(line: &str) -> Option<Url> {
    let is_tunnel = |url: &Url| {
        url.scheme() == "https"
            && url.domain().is_some_and(|name| {
                name.ends_with(".trycloudflare.com") && !name.starts_with("api.")
            })
    };
    line.split([' ', '|', '"'])
        .filter_map(|word| Url::parse(word).ok())
        .find(is_tunnel)
}

pub fn is_connected(line: &str) -> bool {
    line.contains("Registered tunnel connection")
}
