//! Keeps other web sites from using the server through a visitor's browser.

use std::net::{IpAddr, SocketAddr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};

use super::refusal::Refusal;

/// Checks the `Host`, `Origin` and `Sec-Fetch-*` headers of each request.
pub struct Guard {
    is_local: bool,
    names: Vec<String>,
}

impl Guard {
    pub fn new(address: SocketAddr, mut names: Vec<String>) -> Self {
        names.push("localhost".to_owned());
        Self { is_local: address.ip().is_loopback(), names }
    }

    /// Whether a `Host` header names this server. Names must be known, against DNS rebinding: any
    /// site can point a name of its own at this machine, but none can borrow an address.
    fn answers_to(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        let name = authority.host();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.is_local)
            || self.names.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let refuse = |cause: &str| Err(Refusal(StatusCode::FORBIDDEN, cause.to_owned()));
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let Some(host) = header("host").filter(|host| self.answers_to(host)) else {
            return refuse("This server does not answer to that host name: see --allow-host.");
        };
        let is_ours = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(host))
        };
        // A link from elsewhere may be followed, which is how a friend joins a game.
        let is_embedded = matches!(header("sec-fetch-site"), Some("cross-site" | "same-site"))
            && header("sec-fetch-mode") != Some("navigate");
        if is_embedded || !header("origin").is_none_or(is_ours) {
            return refuse("Requests from other sites are refused.");
        }
        Ok(())
    }
}
