//! Records what an agent does in games against itself.

use itertools::Itertools;

use super::round::piles_of;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::Exam;
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::measuring::{payoff, session_with_agents};
use crate::util::error::Error;
use crate::util::observer::Task;
use crate::util::parallel::try_for_each;

/// The number of rounds to watch for each of an exam's samples.
const ROUNDS_PER_SAMPLE: f64 = 5.0;

/// One player's part in one round.
#[derive(Clone, Copy)]
pub struct ObservedPlay {
    pub position: usize,
    pub pile: usize,
    pub in_play: usize,
    pub hand: usize,
    pub guess: usize,
    /// The guess before this player's, or 0 for the first guesser.
    pub previous_guess: usize,
}

/// About how many rounds a game lasts between random players.
pub fn expected_rounds(game: &ThreePebbles) -> f64 {
    let in_play: f64 = game.pebbles.iter().map(|&pile| f64::from(pile)).sum();
    let smallest = f64::from(game.pebbles.iter().copied().min().unwrap_or(1));
    0.5 * smallest * (in_play + 1.0)
}

pub fn watch(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<Vec<ObservedPlay>, Error> {
    let games = (ROUNDS_PER_SAMPLE * f64::from(exam.samples) / expected_rounds(game)).ceil() as u64;
    let task = Task::begin(exam.effort.observer, "games to watch", Some(games));
    let mut plays = Vec::new();
    try_for_each(
        (0..games).map(|_| rng.bits()),
        exam.effort.threads,
        |seed| watch_one(game, exam, seed),
        |seen| {
            plays.extend(seen?);
            task.advance(1)
        },
    )?;
    Ok(plays)
}

fn watch_one(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    seed: u64,
) -> Result<Vec<ObservedPlay>, Error> {
    let players = game.players();
    let mut session = session_with_agents(game, &exam.agents, None, seed)?;
    let mut plays = Vec::new();
    while session.mover().is_some() {
        let piles = piles_of(&session.view(0));
        let moves: Vec<u16> =
            std::iter::from_fn(|| session.step().transpose()).take(2 * players).try_collect()?;
        payoff(&session, 0)?;
        let (hands, guesses) = moves.split_at(players);
        plays.extend((0..players).map(|position| ObservedPlay {
            position,
            pile: piles[position],
            in_play: piles.iter().sum(),
            hand: hands[position].into(),
            guess: guesses[position].into(),
            previous_guess: guesses[..position].last().map_or(0, |&guess| guess.into()),
        }));
    }
    Ok(plays)
}
