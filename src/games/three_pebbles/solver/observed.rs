//! Records what an agent does in real games.

use super::past::{Facts, Past};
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
    pub facts: Facts,
}

/// About how many rounds a game lasts between random players.
pub fn expected_rounds(game: &ThreePebbles) -> f64 {
    let in_play: f64 = game.pebbles.iter().map(|&pile| f64::from(pile)).sum();
    let smallest = f64::from(game.pebbles.iter().copied().min().unwrap_or(1));
    0.5 * smallest * (in_play + 1.0)
}

/// Watches the agent play against itself.
pub fn watch(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<Vec<ObservedPlay>, Error> {
    watch_games(game, exam, ROUNDS_PER_SAMPLE, |_| None, rng)
}

/// Watches the agent with a random player in each seat in turn, who gives it every kind of past.
pub fn watch_against_random(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<Vec<ObservedPlay>, Error> {
    watch_games(
        game,
        exam,
        4.0 * ROUNDS_PER_SAMPLE,
        |number| Some(number as usize % game.players()),
        rng,
    )
}

fn watch_games(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rounds_per_sample: f64,
    random_seat: impl Fn(u64) -> Option<usize> + Sync,
    rng: &mut Rng,
) -> Result<Vec<ObservedPlay>, Error> {
    let games = (rounds_per_sample * f64::from(exam.samples) / expected_rounds(game)).ceil() as u64;
    let task = Task::begin(exam.effort.observer, "games to watch", Some(games));
    let mut plays = Vec::new();
    try_for_each(
        (0..games).map(|number| (number, rng.bits())),
        exam.effort.threads,
        |(number, seed)| watch_one(game, exam, random_seat(number), seed),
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
    random_seat: Option<usize>,
    seed: u64,
) -> Result<Vec<ObservedPlay>, Error> {
    let players = game.players();
    let mut session = session_with_agents(game, &exam.agents, random_seat, seed)?;
    let (mut plays, mut past, mut rng) = (Vec::new(), Past::default(), Rng::new(!seed));
    while let Some(starter) = session.mover() {
        let view = session.view(0);
        past.add(&view);
        let (piles, first) = (piles_of(&view), session.moves().len());
        for _ in 0..2 * players {
            if session.step()?.is_none() && session.mover().is_some() {
                session.play(rng.pick(session.legal_moves()))?;
            }
        }
        payoff(&session, 0)?;
        let (hands, guesses) = session.moves()[first..].split_at(players);
        let seat = |position| (starter + position) % players;
        let positions = (0..players).filter(|&position| Some(seat(position)) != random_seat);
        plays.extend(positions.map(|position| ObservedPlay {
            facts: past.facts(seat(position)),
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
