//! The ways in which a bot gives no answer, each with its likely cause.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use super::limits::Clock;
use crate::util::text::excerpt;

pub enum Failure {
    /// The bot wrote this before it had read the question.
    Unasked(String),
    /// The bot wrote `more` along with its `first` line.
    SeveralLines {
        first: String,
        more: String,
    },
    LongLine,
    Exceeded(LimitPassed, Clue),
    Exited(ExitStatus),
    ClosedOutput,
    UsedTerminal,
    /// Tournoi stopped waiting, which is no fault of the bot.
    Cancelled,
}

/// The limit that a bot has passed. No measurement is named, since reasons are stored.
pub enum LimitPassed {
    Move { timeout: Duration, startup: Duration, clock: Clock },
    Game { ms: u64, clock: Clock },
    WallClockCap,
    Memory { mb: u64 },
}

/// What a bot that timed out was last seen to do.
pub enum Clue {
    Nothing,
    UnfinishedLine(String),
    NeverRead,
    NeverAnswered,
    Exited,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unasked(line) => {
                stray(f, &format!("wrote `{}` before it was asked", excerpt(line.trim())))
            }
            Self::SeveralLines { first, more } => {
                let lines =
                    format!("`{}` and also `{}`", excerpt(first.trim()), excerpt(more.trim()));
                stray(f, &format!("answered {lines} to one question"))
            }
            Self::LongLine => f.write_str("wrote a line of more than 64 KiB"),
            Self::Exceeded(limit_passed, clue) => write!(f, "{limit_passed}{clue}"),
            Self::Exited(status) => write!(f, "exited without answering ({status})"),
            Self::Cancelled => f.write_str("was cancelled"),
            Self::ClosedOutput => f.write_str("closed its output"),
            Self::UsedTerminal => {
                f.write_str("tried to use the terminal, as a password prompt does; a bot has none")
            }
        }
    }
}

fn stray(f: &mut fmt::Formatter, what: &str) -> fmt::Result {
    write!(f, "{what}: a stray line. Answer each `move` once, and print all else to standard error")
}

impl fmt::Display for LimitPassed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let of = |clock| if clock == Clock::Cpu { " of processor time" } else { "" };
        match *self {
            Self::Move { timeout, startup, clock } => {
                write!(f, "timed out after {} ms{}", timeout.as_millis(), of(clock))?;
                if !startup.is_zero() {
                    write!(f, " and {} ms to start", startup.as_millis())?;
                }
                Ok(())
            }
            Self::Game { ms, clock } => write!(f, "timed out: its clock of {ms} ms{} for the game ran out", of(clock)),
            Self::WallClockCap => f.write_str(
                "timed out on the wall clock, with processor time to spare: it was asleep or waiting, \
                 or the machine was far too busy",
            ),
            Self::Memory { mb } => write!(f, "used more memory than its limit of {mb} MB"),
        }
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::UnfinishedLine(text) => {
                write!(f, "; it wrote `{}`, but no newline after it", excerpt(text))
            }
            Self::NeverRead => f.write_str("; it has not read the question"),
            Self::NeverAnswered => f.write_str(
                "; it has never answered: does it end each answer with a newline, and flush?",
            ),
            Self::Exited => {
                f.write_str("; it has exited, though a child of it keeps its output open")
            }
        }
    }
}
