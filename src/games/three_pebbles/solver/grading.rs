//! How often an opponent who knows an agent's strategy would beat it: exactly if the agent states
//! that strategy, and otherwise from samples of its play.

use itertools::iproduct;

use super::probe::Probe;
use super::response::score;
use super::strategy::{Round, Strategy, states};
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::games::three_pebbles::ThreePebbles;
use crate::util::error::Error;
use crate::util::observer::Task;
use crate::util::parallel::try_for_each;

const BOOTSTRAPS: usize = 30;

pub fn best_response(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
) -> Result<BestResponse, Error> {
    if let Some(strategy) = stated_strategy(game, exam) {
        return Ok(BestResponse::exact(score(game, &strategy, &strategy)));
    }
    let mut rng = Rng::new(exam.seed);
    let [one, other] = watch_in_halves(game, exam, &mut rng)?;
    let all = pooled(&one, &other);

    // A response that is judged on the samples it was fitted to exploits their noise, and scores
    // too high. Judged on other samples it is a real strategy, and scores no more than the best.
    let too_low = f64::midpoint(score(game, &one, &other), score(game, &other, &one));
    let too_high = score(game, &all, &all);
    let mut squares = 0.0;
    for _ in 0..BOOTSTRAPS {
        squares += (score(game, &all, &resampled(&all, &mut rng)) - too_high).powi(2);
    }
    let margin = 2.0 * (squares / BOOTSTRAPS as f64).sqrt();
    let low = (too_low.min(too_high) - margin).max(0.0);
    let high = (too_low.max(too_high) + margin).min(1.0);
    Ok(BestResponse::sampled(f64::midpoint(too_low, too_high), low, high))
}

fn stated_strategy(game: &ThreePebbles, exam: &Exam<ThreePebbles>) -> Option<Strategy> {
    let mut strategy = Strategy::new();
    for state in states(game.largest_pile()) {
        strategy.insert(state, Probe::new(game, &exam.agents, state).stated()?);
    }
    Some(strategy)
}

struct Sitting {
    state: (usize, usize),
    half: usize,
    seed: u64,
}

/// Two independent counts of the agent's play, each from half of the samples.
fn watch_in_halves(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    rng: &mut Rng,
) -> Result<[Strategy; 2], Error> {
    let sittings: Vec<_> = iproduct!(states(game.largest_pile()), 0..2)
        .map(|(state, half)| Sitting { state, half, seed: rng.bits() })
        .collect();
    let task = Task::begin(exam.effort.observer, "samples", Some(sittings.len() as u64));
    let watch = |sitting: Sitting| {
        let probe = Probe::new(game, &exam.agents, sitting.state);
        let counts = probe.watched(exam.samples.div_ceil(2), &mut Rng::new(sitting.seed));
        (sitting, counts)
    };
    let mut halves = [Strategy::new(), Strategy::new()];
    try_for_each(sittings.into_iter(), exam.effort.threads, watch, |(sitting, counts)| {
        halves[sitting.half].insert(sitting.state, counts?);
        task.advance(1)
    })?;
    Ok(halves)
}

fn pooled(one: &Strategy, other: &Strategy) -> Strategy {
    let mut all = one.clone();
    for (state, round) in &mut all {
        round.first += &other[state].first;
        round.second += &other[state].second;
    }
    all
}

/// Counts like those observed, by keeping each sample twice or not at all.
fn resampled(counts: &Strategy, rng: &mut Rng) -> Strategy {
    let mut redraw = |&count: &f64| {
        let kept: usize = (0..count as usize).map(|_| rng.below(2)).sum();
        // What was seen stays possible.
        if count == 0.0 { 0.0 } else { 1e-9 + 2.0 * kept as f64 }
    };
    let mut redrawn = Strategy::new();
    for (&state, round) in counts {
        let first = round.first.map(&mut redraw);
        let second = round.second.map(&mut redraw);
        redrawn.insert(state, Round { first, second });
    }
    redrawn
}
