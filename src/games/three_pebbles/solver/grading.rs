//! How often one player who knows an agent's strategy would win.
//!
//! An agent is taken to play by the piles in order, its hand and the round's guesses, and not by
//! its seat's number or by earlier rounds.

use super::observed::{usual_rounds, watch};
use super::reader::Reader;
use super::rounds::{Playbook, Rounds};
use super::{approximation, habits};
use crate::core::agent::Factory;
use crate::core::erased::{AnyGame, for_any_game};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::choices::Choices;
use crate::solve::examine::{self, Questionnaire};
use crate::solve::{SolutionPlayer, measuring};
use crate::util::error::{Error, ErrorKind};
use crate::util::text::thousands;

/// Of all rounds together, for an agent that states its policy.
const MAX_SEQUENCES: f64 = 16e6;
/// Watching is worth it only while each situation is met at least this often.
const MIN_SIGHTINGS: usize = 4;
/// Of the games that measure a response which is not known to be the best.
const MAX_MOVES: f64 = 30e6;
/// A smaller gain needs no explaining.
const NEGLIGIBLE: f64 = 0.002;

pub fn best_response(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
) -> Result<BestResponse, Error> {
    let mut rng = Rng::new(exam.seed);
    let mut response = match listed(game, exam)? {
        Some(response) => response,
        None => by_reading(game, exam, &mut rng)?,
    };
    if exam.explains && response.score > 1.0 / game.players() as f64 + NEGLIGIBLE {
        let sound = Exam {
            agents: SolutionPlayer::factory(approximation::solution(game, exam.effort)?),
            ..*exam
        };
        response.habits =
            habits::dearest(&watch(game, exam, &mut rng)?, &watch(game, &sound, &mut rng)?);
    }
    Ok(response)
}

fn listed(game: &ThreePebbles, exam: &Exam<ThreePebbles>) -> Result<Option<BestResponse>, Error> {
    let Some(rounds) = Rounds::of(game, MAX_SEQUENCES) else { return Ok(None) };
    let samples = exam.samples as usize;
    let is_few = |choices: &&Choices| {
        game.players() == 2 || choices.situations.len() * MIN_SIGHTINGS <= samples
    };
    let (policies, watched) = match examine::stated(game, exam, &rounds)? {
        Some(policies) => (policies, None),
        None if rounds.parts().iter().all(is_few) => {
            let (policies, grade) = examine::watched(game, exam, &rounds, samples)?;
            (policies, Some(grade))
        }
        None => return Ok(None),
    };
    let best = rounds.respond(&policies);
    let own_policies = best
        .moves
        .iter()
        .enumerate()
        .map(|(place, moves)| rounds.choices(place).pure_policy(moves));
    let player = SolutionPlayer::factory(Box::new(Playbook(rounds.table(own_policies))));
    Ok(Some(with_player(watched.unwrap_or_else(|| BestResponse::exact(best.score)), game, player)))
}

pub fn by_reading(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<BestResponse, Error> {
    check_length(game, exam.samples)?;
    let player = SolutionPlayer::factory(Box::new(Reader::new(&watch(game, exam, rng)?)));
    Ok(with_player(measuring::measure(game, &player, exam, rng)?, game, player))
}

fn with_player(
    response: BestResponse,
    game: &ThreePebbles,
    player: Factory<ThreePebbles>,
) -> BestResponse {
    let player: Factory<AnyGame> = for_any_game(game.clone(), player);
    BestResponse { player: Some(player), ..response }
}

pub fn check_length(game: &ThreePebbles, samples: u32) -> Result<(), Error> {
    let players = game.players();
    let moves = |game: &ThreePebbles| usual_rounds(game) * (2 * players) as f64;
    let fits = |game: &ThreePebbles| moves(game) * f64::from(samples) <= MAX_MOVES;
    if fits(game) {
        return Ok(());
    }
    let mut smaller =
        (1..game.largest_pile()).rev().map(|pile| (pile, ThreePebbles::new(&vec![pile; players])));
    let nearest = smaller.find(|(_, game)| game.as_ref().is_ok_and(fits));
    let advice = nearest.map_or("fewer `--samples`".into(), |(pile, _)| {
        format!("`pebbles = {pile}`, or fewer `--samples`,")
    });
    let message = format!(
        "a game lasts about {} moves, so {} of them pass the limit of {} moves; {advice} would work",
        thousands(moves(game) as u64),
        thousands(samples.into()),
        thousands(MAX_MOVES as u64),
    );
    Err(Error::new(ErrorKind::Unsupported, message))
}
