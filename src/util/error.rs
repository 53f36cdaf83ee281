//! The library's errors.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// What went wrong, in words for the user: the cause, and its place where there is one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// A value that a game or agent type cannot accept. The user is shown the key's file and line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct SpecError {
    pub(crate) key: String,
    pub(crate) message: String,
}

impl SpecError {
    /// An error about the value of `key`.
    pub fn new(key: &str, message: impl Display) -> Self {
        Self { key: key.into(), message: message.to_string() }
    }

    /// Checks that the `value` of `key` is within `range`.
    ///
    /// # Errors
    /// When it is not.
    pub fn check_range<T: PartialOrd + Display>(
        key: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let (low, high) = range.into_inner();
        Err(Self::new(key, format!("must be from {low} to {high}, not {value}")))
    }
}
