//! The two ways in which a job ends early through no fault of its own. Callers find them by downcasting.

/// A mistake in what the user gave, which no library error describes.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// The user stopped the job. The text says what has been kept.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Interrupted(pub String);

/// Returns a [`BadInput`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($format:tt)*) => {
        return Err($crate::BadInput(format!($($format)*)).into())
    };
}
