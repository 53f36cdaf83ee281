//! The best response to an agent, by the best method that a game allows.

use itertools::Itertools;

use super::listing::Listing;
use super::recall::TablePlayer;
use super::strategy::table_of;
use super::walk::Walk;
use super::{habits, learnt_response};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::{BestResponse, Exam};
use crate::solve::cfr::Listed;
use crate::solve::examine::{self, Questionnaire};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;

/// An agent that states no policy is walked through each seat up to this many times `samples`.
const MAX_WALKS_PER_SAMPLE: usize = 20;

/// Grades agents at one game, which is listed once for all of them.
pub(crate) struct Grader<'a> {
    game: &'a AnyGame,
    listing: Option<Listing>,
}

impl<'a> Grader<'a> {
    pub fn new(game: &'a AnyGame, observer: &dyn Observer) -> Result<Self, Error> {
        Ok(Self { game, listing: Listing::of(game, observer)? })
    }

    pub fn is_listed(&self) -> bool {
        self.listing.is_some()
    }

    pub fn grade(&self, exam: &Exam<AnyGame>) -> Result<BestResponse, Error> {
        let Some(solver) = self.game.solver() else { return self.grade_generally(exam) };
        match solver.best_response(Exam { agents: exam.agents.clone(), ..*exam }) {
            Err(own) if own.kind() == ErrorKind::Unsupported => match self.grade_generally(exam) {
                Err(general)
                    if general.kind() == ErrorKind::Unsupported
                        && !self.game.perfect_information() =>
                {
                    Err(own)
                }
                graded => graded,
            },
            Ok(response)
                if exam.explains
                    && response.habits.is_empty()
                    && response.player.is_none()
                    && self.is_listed() =>
            {
                self.grade_generally(exam)
            }
            graded => graded,
        }
    }

    /// The agents that play the best response.
    pub fn player(&self, exam: &Exam<AnyGame>) -> Result<Factory<AnyGame>, Error> {
        match self.grade(exam)?.player {
            Some(player) => Ok(player),
            None => Ok(self
                .grade_generally(exam)?
                .player
                .expect("the general methods give their player")),
        }
    }

    fn grade_generally(&self, exam: &Exam<AnyGame>) -> Result<BestResponse, Error> {
        let Some(listing) = &self.listing else {
            return learnt_response::grade(
                self.game,
                &Walk::survey(self.game, exam.effort.observer)?,
                exam,
            );
        };
        let (policies, mut response) = match examine::stated(self.game, exam, listing)? {
            Some(policies) => {
                let score = listing.score(&policies, &policies);
                (policies, BestResponse::exact(score))
            }
            None => {
                let breadth =
                    (listing.situations() / self.game.players()).clamp(1, MAX_WALKS_PER_SAMPLE);
                examine::watched(self.game, exam, listing, breadth * exam.samples as usize)?
            }
        };
        let plans = listing.plans(&policies);
        let seats = listing.seats().iter().enumerate();
        let moves = seats
            .map(|(seat, choices)| choices.best_response(listing.values(seat, &plans)).0)
            .collect_vec();
        if exam.explains {
            response.habits = habits::dearest(listing, &policies, &moves);
        }
        let own_plans = listing
            .seats()
            .iter()
            .zip(&moves)
            .map(|(choices, moves)| choices.pure_plan(moves))
            .collect_vec();
        response.player =
            Some(TablePlayer::new(table_of(listing, &own_plans), listing.needs_memory()).factory());
        Ok(response)
    }
}
