//! Learns a response to an agent by playing against it, for games whose tree cannot be listed.
//!
//! The method is tabular reinforcement learning with ε-greedy exploration. Its targets are
//! λ-returns with λ = 1/2 that stop at an exploring move, as in Watkins's Q(λ) (see Sutton and
//! Barto, "Reinforcement Learning: An Introduction").

use rustc_hash::FxHashMap;

use super::info_set_key::{HistoryHash, TablePlayer, view_key};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::solve::measuring::{measure, payoff, session_with_agents};
use crate::util::error::Error;
use crate::util::observer::Task;
use crate::util::parallel::try_for_each;

/// Each epoch is `samples` games, played with the values that the earlier epochs learnt.
const EPOCHS: u32 = 30;
/// The weight that older results keep after each epoch. It is below 1 because their games were
/// played worse.
const RETAINED: f64 = 0.9;
const MAX_INFO_SETS: usize = 1_000_000;

#[derive(Clone, Copy, Default)]
struct Returns {
    total: f64,
    games: f64,
}

/// The returns that followed each move in each information set.
#[derive(Default)]
struct ActionValues(FxHashMap<u64, Vec<Returns>>);

struct Step {
    key: u64,
    moves: usize,
    played: usize,
}

impl ActionValues {
    /// The best move and its value. A move that has rarely been tried gets a value close to the
    /// mean of all the moves.
    fn best(&self, key: u64) -> Option<(usize, f64)> {
        let options = self.0.get(&key)?;
        let overall_mean = options.iter().map(|mv| mv.total).sum::<f64>()
            / options.iter().map(|mv| mv.games).sum::<f64>();
        let means = options.iter().map(|mv| (mv.total + overall_mean) / (mv.games + 1.0));
        means.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Updates each step of a game. The target is partly the game's payoff, and partly the `known`
    /// value of the next information set, which is less noisy.
    fn add_game(&mut self, steps: &[Step], game_payoff: f64, known: &Self) {
        let mut target = game_payoff;
        for step in steps.iter().rev() {
            self.add(step, target);
            if let Some((best, value)) = known.best(step.key) {
                target = if best == step.played { f64::midpoint(target, value) } else { value };
            }
        }
    }

    fn add(&mut self, step: &Step, game_payoff: f64) {
        if self.0.len() < MAX_INFO_SETS || self.0.contains_key(&step.key) {
            let options =
                self.0.entry(step.key).or_insert_with(|| vec![Returns::default(); step.moves]);
            if let Some(returns) = options.get_mut(step.played) {
                returns.total += game_payoff;
                returns.games += 1.0;
            }
        }
    }

    fn merge(&mut self, new_values: Self) {
        for returns in self.0.values_mut().flatten() {
            returns.total *= RETAINED;
            returns.games *= RETAINED;
        }
        let room = MAX_INFO_SETS.saturating_sub(self.0.len());
        let is_full = new_values.0.len() > room;
        for (key, options) in new_values.0 {
            match self.0.get_mut(&key) {
                Some(known) => known.iter_mut().zip(options).for_each(|(known, new)| {
                    known.total += new.total;
                    known.games += new.games;
                }),
                None if is_full => {}
                None => drop(self.0.insert(key, options)),
            }
        }
    }

    fn into_player(self, remembers: bool) -> TablePlayer {
        let policy = |(&key, options): (&u64, &Vec<Returns>)| {
            let best = self.best(key).map(|(mv, _)| mv);
            (key, (0..options.len()).map(|mv| u16::from(Some(mv) == best)).collect())
        };
        TablePlayer::new(self.0.iter().map(policy).collect(), remembers)
    }
}

/// Learns a response, and measures it in fresh games. The figures are normalised.
pub fn grade(game: &AnyGame, remembers: bool, exam: &Exam<AnyGame>) -> Result<BestResponse, Error> {
    let mut rng = Rng::new(exam.seed);
    let player = learn(game, remembers, exam, &mut rng)?;
    let response = measure(game, &player, exam, &mut rng)?;
    Ok(BestResponse { player: Some(player), ..response })
}

/// With `remembers`, the response tells apart the same view after different pasts.
pub fn learn(
    game: &AnyGame,
    remembers: bool,
    exam: &Exam<AnyGame>,
    rng: &mut Rng,
) -> Result<Factory<AnyGame>, Error> {
    let mut action_values = ActionValues::default();
    let task = Task::begin(
        exam.effort.observer,
        "games to learn from",
        Some(u64::from(EPOCHS) * u64::from(exam.samples)),
    );
    for epoch in 1..=EPOCHS {
        let explorer = EpsilonGreedy {
            game,
            exam,
            action_values: &action_values,
            remembers,
            epsilon: 1.0 / f64::from(epoch).sqrt(),
        };
        let seats_and_seeds =
            (0..exam.samples as usize).map(|number| (number % game.players(), rng.bits()));
        let mut new_values = ActionValues::default();
        try_for_each(
            seats_and_seeds,
            exam.effort.threads,
            |(seat, seed)| explorer.play(seat, seed),
            |played| {
                let (steps, game_payoff) = played?;
                new_values.add_game(&steps, game_payoff, &action_values);
                task.advance(1)
            },
        )?;
        action_values.merge(new_values);
    }
    Ok(action_values.into_player(remembers).factory())
}

struct EpsilonGreedy<'a> {
    game: &'a AnyGame,
    exam: &'a Exam<'a, AnyGame>,
    action_values: &'a ActionValues,
    remembers: bool,
    /// The share of moves that are made at random: the ε of ε-greedy.
    epsilon: f64,
}

impl EpsilonGreedy<'_> {
    /// Plays one game, and returns the learner's steps and its payoff.
    fn play(&self, seat: usize, seed: u64) -> Result<(Vec<Step>, f64), Error> {
        let mut session = session_with_agents(self.game, &self.exam.agents, Some(seat), seed)?;
        let mut rng = Rng::new(!seed);
        let mut history = HistoryHash::default();
        let mut steps = Vec::new();
        while session.advance()?.is_some() {
            let view = view_key(seat, &session.view(seat));
            let key = if self.remembers { history.info_set(view) } else { view };
            let moves = session.legal_moves().len();
            let best = self
                .action_values
                .best(key)
                .map(|(mv, _)| mv)
                .filter(|&best| best < moves && rng.fraction() >= self.epsilon);
            let played = best.unwrap_or_else(|| rng.below(moves));
            session.play(session.legal_moves()[played])?;
            history = HistoryHash::after(key, played);
            steps.push(Step { key, moves, played });
        }
        Ok((steps, payoff(&session, seat)?))
    }
}
