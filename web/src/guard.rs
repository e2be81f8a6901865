//! Keeps other web sites from using the server through a visitor's browser, and all but the owner
//! out of the studio.

use std::net::{IpAddr, SocketAddr};

use axum::http::header::AUTHORIZATION;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};

use super::refusal::Refusal;

/// Checks the `Host`, `Origin` and `Sec-Fetch-*` headers of each request.
pub struct Guard {
    is_local: bool,
    names: Vec<String>,
    key: String,
}

impl Guard {
    pub fn new(address: SocketAddr, mut names: Vec<String>, key: String) -> Self {
        names.push("localhost".to_owned());
        Self { is_local: address.ip().is_loopback(), names, key }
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

    /// Refuses a request that lacks the owner's key. An address shows nothing: a tunnel's visitors, and this
    /// machine's other users, all come from loopback.
    pub fn check_is_owner(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let given =
            headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
        // Every byte is compared, so that the time taken says nothing of the key.
        let differs =
            |given: &[u8]| given.iter().zip(self.key.bytes()).fold(0, |bits, (a, b)| bits | a ^ b);
        if given.is_some_and(|given| given.len() == self.key.len() && differs(given) == 0) {
            return Ok(());
        }
        let cause = "The studio is for the person who started the server. Open the studio's link, which `agoge serve` printed.";
        Err(Refusal(StatusCode::FORBIDDEN, cause.to_owned()))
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
