//! The error that the library's functions return.

/// What went wrong, in words for the user: the cause, and its place where there is one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);
