//! Grades an agent by how often one player who knows its strategy would win.
//!
//! The first grade rests on what the agent does with the piles, its hand and the round's guesses. If
//! real games contradict it, the next allows for the last round too. If they contradict that, a
//! response is learnt from whole games.

use super::memory_response::OpponentModel;
use super::observed::{expected_rounds, watch, watch_against_random};
use super::rounds::Rounds;
use super::{approximation, habits, last_round};
use crate::core::erased::for_any_game;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::examine::{self, EnumeratedGame};
use crate::solve::measuring::unless_it_forfeits;
use crate::solve::sequence_form::SequenceForm;
use crate::solve::verify::Verifier;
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
    let mut response = match listed(game, exam, &mut rng)? {
        Some(response) => response,
        None => by_hand_inference(game, exam, &mut rng)?,
    };
    let is_exploited = response.score > 1.0 / game.players() as f64 + NEGLIGIBLE;
    if !exam.explains || !is_exploited {
        response.habits.clear();
    } else if let Some(own) = unless_it_forfeits(watch(game, exam, &mut rng))? {
        let baseline = Exam {
            agents: SolutionPlayer::factory(approximation::solution(game, exam.effort)?),
            ..*exam
        };
        response.habits.extend(habits::most_costly(&own, &watch(game, &baseline, &mut rng)?));
    }
    Ok(response)
}

fn listed(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<Option<BestResponse>, Error> {
    let Some(rounds) = Rounds::of(game, MAX_SEQUENCES) else { return Ok(None) };
    let samples = exam.samples as usize;
    let is_few =
        |form: &&SequenceForm| game.players() == 2 || form.info_sets.len() * MIN_VISITS <= samples;
    let examined = match examine::stated(game, exam, &rounds)? {
        Some(examined) => examined,
        None if rounds.parts().iter().all(is_few) => {
            examine::sampled(game, exam, &rounds, samples)?
        }
        None => return Ok(None),
    };
    let mut verifier = Verifier::new(game, exam);
    let player = rounds.response_to(&examined.policies);
    if let Some(response) = examined.confirm(&rounds, player, &mut verifier)? {
        return Ok(Some(BestResponse { is_revised: game.has_low_stall_limit(), ..response }));
    }
    let plays = unless_it_forfeits(watch_against_random(game, exam, rng))?;
    let Some(plays) = plays.filter(|_| !verifier.has_seen_a_forfeit()) else {
        return verifier.lower_bound().map(Some);
    };
    let learnt = OpponentModel::learn(game, &plays);
    let habits = learnt.describe(&plays);
    if verifier.has_seen_another_policy()
        && let Some(response) = last_round::grade(game, exam, &mut verifier)?
    {
        return Ok(Some(BestResponse { habits, ..response }));
    }
    verifier.consider(learnt.into_response())?;
    Ok(Some(BestResponse { habits, ..verifier.lower_bound()? }))
}

pub fn by_hand_inference(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<BestResponse, Error> {
    check_length(game, exam.samples)?;
    let plays = watch(game, exam, rng)?;
    let learnt = OpponentModel::learn(game, &plays);
    let (is_revised, habits) = (learnt.uses_the_past(), learnt.describe(&plays));
    let player = if is_revised {
        learnt.into_response()
    } else {
        SolutionPlayer::factory(Box::new(learnt.inference))
    };
    let response = measuring::measure(game, &player, exam, rng)?;
    Ok(BestResponse {
        player: Some(for_any_game(game.clone(), player)),
        is_revised,
        habits,
        ..response
    })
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
