//! The server's errors.

use axum::http::StatusCode;

/// A request that was not carried out, and why.
#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub fn missing(what: &str) -> Self {
        Self(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    pub fn busy(cause: &str) -> Self {
        Self(StatusCode::TOO_MANY_REQUESTS, cause.to_owned())
    }
}
