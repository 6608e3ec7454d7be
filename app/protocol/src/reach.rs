//! How other devices reach the server.

use serde::{Deserialize, Serialize};

/// Whether a link to the server would work on another device.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reach {
    /// What links start with.
    pub origin: String,
    /// False if that names the server's own machine alone.
    pub is_shared: bool,
    /// Why `--expose` is not working just now.
    pub problem: Option<String>,
    /// Restarts this very server. Flags may follow it.
    pub restart_command: String,
    /// With `--expose lan`.
    pub trust: Option<Trust>,
}

/// How a device comes to trust the local authority.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trust {
    /// To the steps. It is plain HTTP, so it must never carry a sign-in.
    pub link: String,
    pub qr_svg: String,
    /// SHA-256 of the authority's certificate, as phones show it.
    pub fingerprint: String,
}

/// One value of `--expose`, as it is explained to a person.
pub struct Exposure {
    pub name: &'static str,
    pub flags: &'static str,
    pub needs: &'static str,
    /// Who can then reach the server, and who can read the traffic.
    pub audience: &'static str,
}

impl Exposure {
    /// On the local network, under an authority of its own.
    pub const LAN: Self = Self {
        name: "Same Wi-Fi",
        flags: "--expose lan",
        needs: "Each device installs a certificate, once.",
        audience: "Anyone on this network can reach the sign-in page. Nobody on the way can read the traffic.",
    };
    /// Through `tailscale serve`.
    pub const TAILSCALE: Self = Self {
        name: "Tailscale",
        flags: "--expose tailscale",
        needs: "Needs Tailscale on the server and on each device.",
        audience: "Only your tailnet can reach the sign-in page. Nobody on the way, not even Tailscale, can read the traffic.",
    };
    /// Through `cloudflared`.
    pub const CLOUDFLARE: Self = Self {
        name: "Cloudflare",
        flags: "--expose cloudflare",
        needs: "Needs cloudflared on the server, and no account.",
        audience: "Anyone on the internet can reach the sign-in page. Cloudflare can read the traffic, keystrokes too.",
    };
    /// With a public certificate.
    pub const ACME: Self = Self {
        name: "Your domain",
        flags: "--expose acme --public-origin https://YOUR.DOMAIN",
        needs: "Needs a name that leads to the server, and port 443 open.",
        audience: "Anyone on the internet can reach the sign-in page. Nobody on the way can read the traffic.",
    };
    /// In the order that they are offered.
    pub const ALL: [Self; 4] = [Self::LAN, Self::TAILSCALE, Self::CLOUDFLARE, Self::ACME];
}
