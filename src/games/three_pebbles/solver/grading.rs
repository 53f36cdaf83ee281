//! Grades an agent by how often one player who knows its strategy would win.
//!
//! The agent's moves are assumed to depend on the piles in guessing order, its hand and the round's
//! guesses, and not on its seat's number or on earlier rounds.

use super::hand_inference::HandInference;
use super::observed::{expected_rounds, watch};
use super::rounds::{RoundPolicy, Rounds};
use super::{approximation, habits};
use crate::core::agent::Factory;
use crate::core::erased::{AnyGame, for_any_game};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::examine::{self, EnumeratedGame};
use crate::solve::sequence_form::SequenceForm;
use crate::solve::{SolutionPlayer, measuring};
use crate::util::error::{Error, ErrorKind};
use crate::util::text::thousands;

/// The most sequences in all rounds together, for an agent that states its policy.
const MAX_SEQUENCES: f64 = 16e6;
/// Sampling an agent's moves is useful only if each information set is met at least this often.
const MIN_VISITS: usize = 4;
/// The most moves in all the games that measure a response which is not known to be the best.
const MAX_MOVES: f64 = 30e6;
/// No habits are listed for a gain smaller than this.
const NEGLIGIBLE: f64 = 0.002;

pub fn best_response(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
) -> Result<BestResponse, Error> {
    let mut rng = Rng::new(exam.seed);
    let mut response = match listed(game, exam)? {
        Some(response) => response,
        None => by_hand_inference(game, exam, &mut rng)?,
    };
    if exam.explains && response.score > 1.0 / game.players() as f64 + NEGLIGIBLE {
        let baseline = Exam {
            agents: SolutionPlayer::factory(approximation::solution(game, exam.effort)?),
            ..*exam
        };
        response.habits =
            habits::most_costly(&watch(game, exam, &mut rng)?, &watch(game, &baseline, &mut rng)?);
    }
    Ok(response)
}

fn listed(game: &ThreePebbles, exam: &Exam<ThreePebbles>) -> Result<Option<BestResponse>, Error> {
    let Some(rounds) = Rounds::of(game, MAX_SEQUENCES) else { return Ok(None) };
    let samples = exam.samples as usize;
    let is_few =
        |form: &&SequenceForm| game.players() == 2 || form.info_sets.len() * MIN_VISITS <= samples;
    let (policies, watched) = match examine::stated_strategy(game, exam, &rounds)? {
        Some(policies) => (policies, None),
        None if rounds.parts().iter().all(is_few) => {
            let (policies, grade) = examine::sampled_strategy(game, exam, &rounds, samples)?;
            (policies, Some(grade))
        }
        None => return Ok(None),
    };
    let best = rounds.respond(&policies);
    let own_policies = best
        .moves
        .iter()
        .enumerate()
        .map(|(place, moves)| rounds.sequence_form(place).pure_policy(moves));
    let player = SolutionPlayer::factory(Box::new(RoundPolicy(rounds.table(own_policies))));
    Ok(Some(with_player(watched.unwrap_or_else(|| BestResponse::exact(best.score)), game, player)))
}

pub fn by_hand_inference(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<BestResponse, Error> {
    check_length(game, exam.samples)?;
    let player = SolutionPlayer::factory(Box::new(HandInference::new(&watch(game, exam, rng)?)));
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
    let moves = |game: &ThreePebbles| expected_rounds(game) * (2 * players) as f64;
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
