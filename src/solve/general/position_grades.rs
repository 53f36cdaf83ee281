//! Grades an agent at a game whose positions are listed. Against fixed policies, one seat faces a
//! Markov decision process, which value iteration solves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;

use super::grader::ListedGame;
use super::habits::{MAX_HABITS, NEGLIGIBLE, describe};
use super::info_set_key::HistoryHash;
use super::positions::{MAX_POSITIONS, Positions};
use super::value_iteration::{SolvedPositions, Values, components};
use crate::core::agent::Factory;
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::solve::SolutionPlayer;
use crate::solve::examine::{EnumeratedGame, Observation, Strategy};
use crate::solve::sequence_form::SequenceForm;
use crate::util::error::Error;
use crate::util::observer::{Observer, Quiet};

/// An agent that states no policy is asked this often for each sample, and at least twice at each position.
const QUESTIONS_PER_SAMPLE: usize = 200;
/// These games show how often each position comes up, for the cost of a habit.
const GAMES: usize = 20_000;
const MAX_MOVES: usize = 10_000;

/// There is one part, and its information sets are the positions in which a seat has a choice.
pub(super) struct PositionGrades {
    positions: Arc<Positions>,
    components: Vec<Vec<u32>>,
    form: SequenceForm,
    observations: Vec<Observation<AnyGame>>,
    /// The information set of each position, if it has one.
    info_sets: Vec<Option<u32>>,
    have_settled: AtomicBool,
}

impl PositionGrades {
    pub fn of(game: &AnyGame, observer: &dyn Observer) -> Result<Option<Self>, Error> {
        let mut observations = Vec::new();
        let listed = Positions::list(game, MAX_POSITIONS, observer, |seat, state, legal| {
            if legal.len() > 1 {
                observations.push(Observation {
                    seat,
                    view: game.view(state, seat),
                    legal: legal.into(),
                });
            }
        })?;
        let Some(positions) = listed else { return Ok(None) };
        let mut form = SequenceForm::default();
        let moves = (0..positions.len()).map(|position| positions.moves(position).len());
        let info_sets = moves.map(|moves| (moves > 1).then(|| form.add(0, moves) as u32)).collect();
        let components = components(&positions);
        Ok(Some(Self {
            positions: positions.into(),
            components,
            form,
            observations,
            info_sets,
            have_settled: true.into(),
        }))
    }

    fn policy<'a>(&self, policies: &'a Strategy, position: usize) -> &'a [f64] {
        let sequences = |info_set| self.form.info_sets[info_set as usize].sequences.clone();
        self.info_sets[position].map_or(&[1.0], |info_set| &policies[0][sequences(info_set)])
    }

    /// The values when `seat` plays best against the policies, or when all follow them.
    fn values(&self, policies: &Strategy, seat: Option<usize>) -> Values {
        let values = Values::of(&self.positions, &self.components, &Quiet, |position| {
            (self.positions.mover(position) != seat).then(|| self.policy(policies, position))
        });
        self.have_settled.fetch_and(values.has_settled, Relaxed);
        values
    }

    /// The policies, but with the best moves by these `values` for `seat`.
    fn with_best_moves(&self, policies: &Strategy, seat: usize, values: &Values) -> Strategy {
        let (mut changed, mut best) = (policies.clone(), Vec::new());
        for (position, info_set) in self.info_sets.iter().enumerate() {
            if let Some(info_set) =
                info_set.filter(|_| self.positions.mover(position) == Some(seat))
            {
                let sequences = self.form.info_sets[info_set as usize].sequences.clone();
                changed[0][sequences].copy_from_slice(values.best_policy(
                    &self.positions,
                    position,
                    &mut best,
                ));
            }
        }
        changed
    }

    fn mean_of_seats(&self, score: impl Fn(usize) -> f64) -> f64 {
        let players = self.positions.game.players();
        (0..players).map(score).sum::<f64>() / players as f64
    }

    /// How often a game with these policies passes through each position.
    fn visits(&self, policies: &Strategy) -> Vec<f64> {
        let positions = &*self.positions;
        let (starts, chances): (Vec<_>, Vec<_>) = positions.starts.iter().copied().unzip();
        let (mut visits, mut rng) = (vec![0.0; positions.len()], Rng::new(0));
        for _ in 0..GAMES {
            let mut position = starts[rng.weighted(&chances)];
            for _ in 0..MAX_MOVES {
                if positions.mover(position).is_none() {
                    break;
                }
                visits[position] += 1.0 / GAMES as f64;
                let mv =
                    positions.moves(position).start + rng.weighted(self.policy(policies, position));
                let (targets, chances) = positions.transitions(mv);
                position = targets[rng.weighted(chances)] as usize;
            }
        }
        visits
    }
}

impl EnumeratedGame<AnyGame> for PositionGrades {
    fn parts(&self) -> Vec<&SequenceForm> {
        vec![&self.form]
    }

    fn observation(&self, _part: usize, info_set: usize) -> Observation<AnyGame> {
        self.observations[info_set].clone()
    }

    fn score(&self, believed: &Strategy, real: &Strategy) -> f64 {
        self.mean_of_seats(|seat| {
            let mut values = self.values(believed, Some(seat));
            if believed != real {
                values = self.values(&self.with_best_moves(real, seat, &values), None);
            }
            values.at_start(&self.positions, seat)
        })
    }

    fn self_play_score(&self, policies: &Strategy) -> f64 {
        let values = self.values(policies, None);
        self.mean_of_seats(|seat| values.at_start(&self.positions, seat))
    }

    fn treats_unseen_as_random(&self) -> bool {
        true
    }

    fn is_walked_in_order(&self) -> bool {
        true
    }

    fn locate(&self, _: HistoryHash, seen: &Observation<AnyGame>) -> (u64, Option<(usize, usize)>) {
        let position = self.positions.find(seen.seat, &seen.view, &seen.legal);
        let info_set = position.and_then(|position| self.info_sets[position]);
        (
            position.map_or(u64::MAX, |position| position as u64),
            info_set.map(|own| (0, own as usize)),
        )
    }
}

impl ListedGame for PositionGrades {
    fn walks(&self, samples: usize) -> usize {
        let positions = self.observations.len();
        (QUESTIONS_PER_SAMPLE * samples)
            .min(samples * positions)
            .next_multiple_of(2 * positions.max(1))
    }

    fn begin_grade(&self) {
        self.have_settled.store(true, Relaxed);
    }

    fn have_scores_settled(&self) -> bool {
        self.have_settled.load(Relaxed)
    }

    fn response_to(&self, policies: &Strategy) -> Factory<AnyGame> {
        let solve = |seat| SolvedPositions {
            positions: self.positions.clone(),
            values: self.values(policies, Some(seat)),
        };
        let seats = (0..self.positions.game.players()).map(solve).collect();
        SolutionPlayer::factory(Box::new(BySeat(seats)))
    }

    /// The response's whole gain is a sum over the positions that it reaches, of what its move there
    /// earns beyond the agent's own, if the agent's policies are followed afterwards.
    fn habits(&self, policies: &Strategy, range: PayoffRange) -> Vec<String> {
        let positions = &*self.positions;
        let (own, players) = (self.values(policies, None), positions.game.players());
        let mut gains = Vec::new();
        for seat in 0..players {
            let response = self.with_best_moves(policies, seat, &self.values(policies, Some(seat)));
            for (position, visits) in self.visits(&response).into_iter().enumerate() {
                let is_own = positions.mover(position) == Some(seat);
                let Some(info_set) = self.info_sets[position].filter(|_| is_own) else { continue };
                let best = self.policy(&response, position).iter().position(|&chance| chance > 0.0);
                let best = best.unwrap_or(0);
                let after = own.after(positions, positions.moves(position).start + best, seat);
                let gain = visits * (after - own.at(position, seat)) / players as f64;
                if gain > NEGLIGIBLE {
                    gains.push((gain, info_set, best, self.policy(policies, position)[best]));
                }
            }
        }
        let worst = gains.into_iter().k_largest_by(MAX_HABITS, |a, b| a.0.total_cmp(&b.0));
        let text = |(gain, info_set, best, share): (f64, u32, _, _)| {
            describe(&self.observations[info_set as usize], best, share, gain * range.width())
        };
        worst.map(text).collect()
    }
}

/// A response for each seat.
struct BySeat(Vec<SolvedPositions>);

impl Solution<AnyGame> for BySeat {
    fn policy(&self, view: &AnyView, legal: &[AnyMove]) -> Option<Vec<f64>> {
        let game = &self.0[0].positions.game;
        self.0[game.mover(&game.sample(view, &mut Rng::new(0)))?].policy(view, legal)
    }
}
