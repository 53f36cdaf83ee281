//! The library's errors.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// What went wrong, in words for the user: the cause, and its place where there is one.
///
/// ```
/// use tournoi::{ErrorKind, Tournament};
///
/// let kind = |result: Result<Tournament, tournoi::Error>| result.err().map(|error| error.kind());
/// assert_eq!(kind(Tournament::from_toml("game = 3")), Some(ErrorKind::Input));
/// assert_eq!(kind(Tournament::from_file("absent.toml")), Some(ErrorKind::Io));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`], by what would fix them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A config, a name, a move or another argument is wrong.
    Input,
    /// A file could not be read or written.
    Io,
    /// A run folder, data set, model or solved table is damaged, or of another format.
    Data,
    /// Going on would harm what is stored: a folder holds another run, or is in use.
    Conflict,
    /// The game lacks the ability that this needs, or is past its limit.
    Unsupported,
    /// The game must be solved first.
    Unsolved,
    /// A game broke the contract of [`Game`](crate::Game).
    Game,
    /// An agent aborted, or failed where it had to move.
    Agent,
    /// An [`Observer`](crate::Observer) asked to stop, or a person quit.
    Cancelled,
}

impl Error {
    /// An error, for an ability of a game to return.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// The same error, after a few words on what was being done.
    pub(crate) fn during(self, doing: impl Display) -> Self {
        Self::new(self.kind, format!("{doing}: {}", self.message))
    }
}

/// Turns the chains of causes that the inner layers build into public errors.
pub(crate) trait OrKind<T> {
    /// The error gets the kind of its first cause that has one, or else `kind`.
    fn or_kind(self, kind: ErrorKind) -> Result<T, Error>;
}

impl<T> OrKind<T> for anyhow::Result<T> {
    fn or_kind(self, kind: ErrorKind) -> Result<T, Error> {
        self.map_err(|error| {
            Error::new(error.chain().find_map(kind_of).unwrap_or(kind), format!("{error:#}"))
        })
    }
}

fn kind_of(cause: &(dyn std::error::Error + 'static)) -> Option<ErrorKind> {
    if cause.is::<std::io::Error>() {
        return Some(ErrorKind::Io);
    }
    cause.downcast_ref().map(Error::kind)
}

/// A value that a game or agent type cannot accept. The user is shown the key's file and line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct SpecError {
    pub(crate) kind: ErrorKind,
    pub(crate) key: String,
    pub(crate) message: String,
}

impl SpecError {
    /// An error about the value of `key`.
    pub fn new(key: &str, message: impl Display) -> Self {
        Self { kind: ErrorKind::Input, key: key.into(), message: message.to_string() }
    }

    /// An error about `key` that keeps the kind of its cause.
    pub(crate) fn caused_by(key: &str, cause: Error) -> Self {
        Self { kind: cause.kind, key: key.into(), message: cause.message }
    }

    /// Checks that the `value` of `key` is within `range`.
    ///
    /// # Errors
    /// When the value is outside the range.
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

impl From<SpecError> for Error {
    fn from(error: SpecError) -> Self {
        Self::new(error.kind, error)
    }
}

impl From<Error> for SpecError {
    /// The error is reported at the `type` key.
    fn from(error: Error) -> Self {
        Self::caused_by("type", error)
    }
}
