//! Solves and grades Three Pebbles, one round at a time.
//!
//! | game | solved | graded |
//! |---|---|---|
//! | Two players, small piles | Exactly, in `equilibrium` | By the best `response` |
//! | Its `rounds` can be listed | By CFR, in `round_cfr` | By the best `response` |
//! | Larger | By Monte Carlo CFR on an `abstraction` | By `hand_inference`, which may not be the best response |

mod abstraction;
mod account;
mod approximation;
mod equilibrium;
mod grading;
mod habits;
mod hand_inference;
mod last_round;
mod memory_response;
mod move_values;
mod observed;
mod past;
mod predictor;
mod response;
mod round;
mod round_cfr;
mod rounds;
mod stalls;
mod strategy;
mod strategy_json;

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
        Err(Error::new(
            ErrorKind::Unsupported,
            format!("Three Pebbles is solved exactly {reach}; `cfr` comes close at any size"),
        ))
    }

    fn open(&self) -> Result<Box<dyn Solution<Self>>, Error> {
        Ok(Box::new(self.equilibrium(&Quiet)?))
    }

    fn solve(&self, effort: Effort) -> Result<Option<Account>, Error> {
        if self.has_low_stall_limit() {
            effort.observer.warn("the strategy and its values disregard `max_stalled_rounds`");
        }
        if self.check().is_err() {
            return approximation::account(self, effort).map(Some);
        }
        let equilibrium = self.equilibrium(effort.observer)?;
        let account = account::of(&equilibrium, self.largest_pile());
        Ok(Some(approximation::add_facts(account, self, &equilibrium)))
    }

    fn approximate(&self, effort: Effort) -> Result<Option<Box<dyn Solution<Self>>>, Error> {
        approximation::solution(self, effort).map(Some)
    }

    fn best_response(&self, exam: Exam<Self>) -> Result<BestResponse, Error> {
        grading::best_response(self, &exam)
    }
}
