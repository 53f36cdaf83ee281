//! Two-player Three Pebbles: its equilibrium, and how far any strategy can be exploited.
//!
//! A *state* is the pebbles of a round's first guesser and of its second. Its value is the
//! chance that this first guesser wins the game.

mod account;
mod equilibrium;
mod grading;
mod probe;
mod response;
mod strategy;

use super::ThreePebbles;
use crate::core::solution::{Account, BestResponse, Effort, Exam, Solution, Solver};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Observer, Quiet};
use equilibrium::Equilibrium;

const MAX_PEBBLES: usize = 12;

impl ThreePebbles {
    fn largest_pile(&self) -> usize {
        self.pebbles.iter().copied().max().unwrap_or(0).into()
    }

    fn equilibrium(&self, observer: &dyn Observer) -> Result<Equilibrium, Error> {
        self.check()?;
        Equilibrium::solve(self.largest_pile(), observer).or_kind(ErrorKind::Unsupported)
    }
}

impl Solver<Self> for ThreePebbles {
    fn covers(&self) -> String {
        format!("three-pebbles:players={},pebbles={}", self.pebbles.len(), self.largest_pile())
    }

    fn check(&self) -> Result<(), Error> {
        let players = self.pebbles.len();
        let most = self.largest_pile();
        let reach = if players != 2 {
            format!("for two players only, not {players}")
        } else if most > MAX_PEBBLES {
            format!("up to the limit of {MAX_PEBBLES} pebbles, not {most}")
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Unsupported, format!("Three Pebbles is solved {reach}")))
    }

    fn open(&self) -> Result<Box<dyn Solution<Self>>, Error> {
        Ok(Box::new(self.equilibrium(&Quiet)?))
    }

    fn solve(&self, effort: Effort) -> Result<Option<Account>, Error> {
        Ok(Some(account::of(&self.equilibrium(effort.observer)?, self.largest_pile())))
    }

    fn best_response(&self, exam: Exam<Self>) -> Result<BestResponse, Error> {
        self.check()?;
        let mut response = grading::best_response(self, &exam)?;
        if self.has_own_stall_limit() {
            response.caveat = Some("grades are for the game without `max_stalled_rounds`".into());
        }
        Ok(response)
    }
}
