//! Finds an agent's strategy at a game whose information sets can be listed, by asking the agent or
//! by sampling its moves.
//!
//! For a sampled strategy, two-fold cross-validation and the bootstrap (Efron, 1979) give an
//! interval for the score of the best response.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};

use super::sequence_form::{SequenceForm, normalise};
use crate::core::agent::{Fault, Turn};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::{ask, dismiss};
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Task, check_cancelled};
use crate::util::parallel::try_for_each;

pub const DEFAULT_SAMPLES: u32 = 2000;
pub const SAMPLES: RangeInclusive<u32> = 100..=10_000_000;

const BOOTSTRAPS: usize = 30;
const WALKS_PER_JOB: usize = 250;

/// A number for each sequence of each part of an [`EnumeratedGame`].
pub type Strategy = Vec<Vec<f64>>;

/// Everything that an agent is told when it must move.
#[derive(Clone)]
pub struct Observation<G: Game> {
    pub seat: usize,
    pub view: G::View,
    pub legal: Vec<G::Move>,
}

/// A game with a list of every information set that an agent can be in. A *part* is one seat's tree
/// of information sets. Scores are normalised.
pub trait EnumeratedGame<G: Game>: Sync {
    fn parts(&self) -> Vec<&SequenceForm>;
    fn observation(&self, part: usize, info_set: usize) -> Observation<G>;
    /// The score of the best response to the `believed` policies, when it plays the `real` ones.
    fn score(&self, believed: &Strategy, real: &Strategy) -> f64;
    /// A seat's mean payoff when all follow these policies.
    fn self_play_score(&self, policies: &Strategy) -> f64;
    /// Whether one information set matters so little that random play may be assumed in those that
    /// were never sampled.
    fn treats_unseen_as_random(&self) -> bool;
}

/// The agents' policies, if they state one in every information set.
pub fn stated_strategy<G: Game>(
    game: &G,
    exam: &Exam<G>,
    enumerated: &impl EnumeratedGame<G>,
) -> Result<Option<Strategy>, Error> {
    let mut strategy = Strategy::new();
    for (part, form) in enumerated.parts().into_iter().enumerate() {
        let mut agent = exam.agents.make();
        let mut weights = vec![1.0];
        for info_set in 0..form.info_sets.len() {
            check_cancelled(exam.effort.observer)?;
            let Observation { seat, view, legal } = enumerated.observation(part, info_set);
            let Some(policy) = agent.policy(Turn::new(game, seat, &view, &legal, &mut Rng::new(0)))
            else {
                return Ok(None);
            };
            let are_weights = policy.iter().all(|weight| (0.0..f64::INFINITY).contains(weight));
            if policy.len() != legal.len() || !are_weights {
                let message = format!(
                    "its policy {policy:?} is not a weight for each legal move in {view:?}"
                );
                return Err(Error::new(ErrorKind::Agent, message));
            }
            if policy.iter().sum::<f64>() == 0.0 {
                return Ok(None);
            }
            weights.extend(policy);
        }
        strategy.push(form.policy(&weights));
    }
    Ok(Some(strategy))
}

/// Estimates the agents' policies from this many `walks` through each part. Returns the policies
/// and their grade.
pub fn sampled_strategy<G: Game>(
    game: &G,
    exam: &Exam<G>,
    enumerated: &impl EnumeratedGame<G>,
    walks: usize,
) -> Result<(Strategy, BestResponse), Error> {
    let parts = enumerated.parts();
    let mut rng = Rng::new(exam.seed);
    let [one, other] = count_in_halves(game, exam, enumerated, walks, &mut rng)?;
    let pooled =
        |(one, other): (&Vec<f64>, &Vec<f64>)| one.iter().zip(other).map(|(a, b)| a + b).collect();
    let counts: Strategy = one.iter().zip(&other).map(pooled).collect();
    let all = policies(&parts, &counts, true);

    // A response that is scored on the samples that it was fitted to exploits their noise, and
    // scores too high. Scored on other samples, it scores no more than the true best response.
    let cross_validated = |believed: &Strategy, real: &Strategy| {
        enumerated.score(
            &policies(&parts, believed, true),
            &policies(&parts, real, enumerated.treats_unseen_as_random()),
        )
    };
    // A seat that copies the agent gets its fair share.
    let fair = PayoffRange::of(game).normalised_fair_share(game.players());
    let fair = fair.unwrap_or_else(|| enumerated.self_play_score(&all));
    let too_low =
        f64::midpoint(cross_validated(&one, &other), cross_validated(&other, &one)).max(fair);
    let too_high = enumerated.score(&all, &all);
    let mut squares = 0.0;
    for _ in 0..BOOTSTRAPS {
        check_cancelled(exam.effort.observer)?;
        let error = enumerated.score(&all, &policies(&parts, &resampled(&counts, &mut rng), true))
            - too_high;
        squares += error * error;
    }
    let margin = 2.0 * (squares / BOOTSTRAPS as f64).sqrt();
    let low = (too_low.min(too_high) - margin).max(fair);
    let high = (too_low.max(too_high) + margin).min(1.0);
    Ok((all, BestResponse::sampled(f64::midpoint(too_low, too_high).max(low), low, high)))
}

/// Turns counts into policies. With `fills_gaps`, an information set with no samples gets random
/// play. Without it, games that pass through such a set pay nothing.
fn policies(parts: &[&SequenceForm], counts: &Strategy, fills_gaps: bool) -> Strategy {
    let mut policies = counts.clone();
    for (form, policy) in parts.iter().zip(&mut policies) {
        for info_set in &form.info_sets {
            let counts = &mut policy[info_set.sequences.clone()];
            if fills_gaps || counts.iter().any(|&count| count > 0.0) {
                normalise(counts);
            }
        }
    }
    policies
}

/// Makes a bootstrap sample of the counts, by keeping each observation twice or not at all.
fn resampled(counts: &Strategy, rng: &mut Rng) -> Strategy {
    let mut redraw = |&count: &f64| {
        let kept: usize = (0..count as usize).map(|_| rng.below(2)).sum();
        // A move that was observed keeps a probability above 0.
        if count == 0.0 { 0.0 } else { 1e-9 + 2.0 * kept as f64 }
    };
    counts.iter().map(|part| part.iter().map(&mut redraw).collect()).collect()
}

struct Job {
    part: usize,
    half: usize,
    walks: usize,
    seed: u64,
}

/// Two independent counts of how often each sequence was played.
fn count_in_halves<G: Game>(
    game: &G,
    exam: &Exam<G>,
    enumerated: &impl EnumeratedGame<G>,
    walks: usize,
    rng: &mut Rng,
) -> Result<[Strategy; 2], Error> {
    let parts = enumerated.parts();
    let successors = parts.iter().map(|form| successors(form)).collect_vec();
    let each_half = walks.div_ceil(2);
    let jobs = iproduct!(0..parts.len(), 0..2, (0..each_half).step_by(WALKS_PER_JOB)).map(
        |(part, half, done)| Job {
            part,
            half,
            walks: WALKS_PER_JOB.min(each_half - done),
            seed: rng.bits(),
        },
    );
    let task =
        Task::begin(exam.effort.observer, "samples", Some((2 * each_half * parts.len()) as u64));

    let work = |job: Job| {
        let walker = Walker {
            game,
            exam,
            enumerated,
            part: job.part,
            form: parts[job.part],
            successors: &successors[job.part],
        };
        let mut rng = Rng::new(job.seed);
        let mut played = Vec::new();
        for _ in 0..job.walks {
            walker.walk(&mut rng, &mut played)?;
        }
        Ok::<_, Fault>((job, played))
    };
    let zeros: Strategy = parts.iter().map(|form| vec![0.0; form.sequences()]).collect();
    let mut halves = [zeros.clone(), zeros];
    try_for_each(jobs, exam.effort.threads, work, |result| {
        let (job, played) = result?;
        played.into_iter().for_each(|sequence| halves[job.half][job.part][sequence] += 1.0);
        task.advance(job.walks as u64)
    })?;
    Ok(halves)
}

/// Leads agents along random paths through the information sets of one part.
struct Walker<'a, G: Game, E> {
    game: &'a G,
    exam: &'a Exam<'a, G>,
    enumerated: &'a E,
    part: usize,
    form: &'a SequenceForm,
    successors: &'a [Vec<usize>],
}

impl<G: Game, E: EnumeratedGame<G>> Walker<'_, G, E> {
    /// Makes one walk, and appends the sequences that the agent plays to `played`. One agent makes
    /// all the moves of a walk, so it may remember what it has seen.
    fn walk(&self, rng: &mut Rng, played: &mut Vec<usize>) -> Result<(), Fault> {
        let mut agent = self.exam.agents.make();
        let mut sequence = 0;
        while !self.successors[sequence].is_empty() {
            let info_set = rng.pick(&self.successors[sequence]);
            let Observation { seat, view, legal } =
                self.enumerated.observation(self.part, info_set);
            let turn = Turn::new(self.game, seat, &view, &legal, rng);
            let mv = ask(&mut *agent, turn.observed_by(self.exam.effort.observer))?;
            sequence = self.form.info_sets[info_set].sequences.start
                + legal.iter().position(|&other| other == mv).unwrap_or(0);
            played.push(sequence);
        }
        let players = self.game.players();
        let range = self.game.payoff_range();
        let even = range.fair_share(players).unwrap_or(range.in_units(0.5));
        dismiss(&mut *agent, None, &vec![even; players]);
        Ok(())
    }
}

/// For each sequence, the information sets that can come next.
fn successors(form: &SequenceForm) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); form.sequences()];
    for (place, info_set) in form.info_sets.iter().enumerate() {
        successors[info_set.parent].push(place);
    }
    successors
}
