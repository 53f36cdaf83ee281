//! Finds the best response to an agent, by the best method that a game allows.

use itertools::Itertools;

use super::game_tree::GameTree;
use super::info_set_key::TablePlayer;
use super::large_game::LargeGame;
use super::strategy::table_of;
use super::{habits, learnt_response};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::solution::{BestResponse, Exam};
use crate::solve::cfr::SequenceFormGame;
use crate::solve::examine::{self, EnumeratedGame};
use crate::solve::measuring::self_play_score;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;

/// For an agent that states no policy, each seat gets at most this many walks for each sample.
const MAX_WALKS_PER_SAMPLE: usize = 20;

/// Grades agents at one game. The game tree is built once for all of them.
pub(crate) struct Grader<'a> {
    game: &'a AnyGame,
    tree: Option<GameTree>,
}

impl<'a> Grader<'a> {
    pub fn new(game: &'a AnyGame, observer: &dyn Observer) -> Result<Self, Error> {
        Ok(Self { game, tree: GameTree::of(game, observer)? })
    }

    pub fn has_game_tree(&self) -> bool {
        self.tree.is_some()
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
                    && self.has_game_tree() =>
            {
                self.grade_generally(exam)
            }
            Ok(response) if response.exploitability(self.game).is_none() => {
                let score = PayoffRange::of(self.game).in_units(self_play_score(self.game, exam)?);
                Ok(BestResponse { self_play_score: Some(score), ..response })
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
        let range = PayoffRange::of(self.game);
        let Some(tree) = &self.tree else {
            let large_game = LargeGame::survey(self.game, exam.effort.observer)?;
            return Ok(learnt_response::grade(self.game, &large_game, exam)?.in_units(range));
        };
        let (policies, mut response) = match examine::stated_strategy(self.game, exam, tree)? {
            Some(policies) => {
                let score = tree.score(&policies, &policies);
                (policies, BestResponse::exact(score))
            }
            None => {
                let walks_per_sample =
                    (tree.info_sets() / self.game.players()).clamp(1, MAX_WALKS_PER_SAMPLE);
                examine::sampled_strategy(
                    self.game,
                    exam,
                    tree,
                    walks_per_sample * exam.samples as usize,
                )?
            }
        };
        let realization_plans = tree.realization_plans(&policies);
        let seats = tree.seats().iter().enumerate();
        let moves = seats
            .map(|(seat, form)| form.best_response(tree.values(seat, &realization_plans)).0)
            .collect_vec();
        if exam.explains {
            response.habits = habits::most_costly(tree, &policies, &moves, range);
        }
        let own_plans = tree
            .seats()
            .iter()
            .zip(&moves)
            .map(|(form, moves)| form.pure_realization_plan(moves))
            .collect_vec();
        response.player =
            Some(TablePlayer::new(table_of(tree, &own_plans), tree.needs_memory()).factory());
        response.self_play_score = range.sum.is_none().then(|| tree.self_play_score(&policies));
        Ok(response.in_units(range))
    }
}
