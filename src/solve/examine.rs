//! Finds an agent's strategy at a game whose information sets can be listed, by asking the agent or
//! by sampling its moves.
//!
//! For a sampled strategy, two-fold cross-validation and the bootstrap (Efron, 1979) give an
//! interval for the score of the best response.

use std::ops::{Range, RangeInclusive};

use itertools::{Itertools, iproduct};

use super::general::HistoryHash;
use super::sequence_form::{SequenceForm, normalise};
use super::verify::{Claim, Verifier};
use crate::core::agent::{Factory, Fault, Turn};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::{ask, ask_policy, dismiss};
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::util::error::Error;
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
    /// Whether walks begin at each information set in turn, and not at random ones.
    fn is_walked_in_order(&self) -> bool {
        false
    }
    /// The key of what a seat observes in a real game, with its part and its information set.
    fn locate(&self, history: HistoryHash, seen: &Observation<G>) -> (u64, Option<(usize, usize)>);
}

/// An agent's strategy, with the grade that follows from it.
pub struct Examined {
    pub policies: Strategy,
    pub response: BestResponse,
    /// How often each move was sampled, unless the policies were stated.
    counts: Option<Strategy>,
    /// What the response to the policies should score against the agent.
    scores: RangeInclusive<f64>,
}

impl Examined {
    /// The grade, if real games against `player` bear it out.
    pub fn confirm<G: Game>(
        &self,
        enumerated: &(impl EnumeratedGame<G> + ?Sized),
        player: Factory<G>,
        verifier: &mut Verifier<G>,
    ) -> Result<Option<BestResponse>, Error> {
        let parts = enumerated.parts();
        let weights = self.counts.as_ref().unwrap_or(&self.policies);
        let lookup = |history, seen: &Observation<G>| {
            let (key, place) = enumerated.locate(history, seen);
            let own = place
                .map(|(part, own)| &weights[part][parts[part].info_sets[own].sequences.clone()]);
            (key, own.map_or_else(|| vec![0.0; seen.legal.len()], Vec::from))
        };
        let (response, scores) = (self.response.clone(), self.scores.clone());
        verifier.confirm(Claim { response, player, scores, lookup: &lookup })
    }
}

/// The agents' policies and their grade, if they state one in every information set.
pub fn stated<G: Game>(
    game: &G,
    exam: &Exam<G>,
    enumerated: &(impl EnumeratedGame<G> + ?Sized),
) -> Result<Option<Examined>, Error> {
    let observe = |part, info_set| enumerated.observation(part, info_set);
    Ok(stated_policies(game, exam, &enumerated.parts(), observe)?.map(|policies| {
        let score = enumerated.score(&policies, &policies);
        Examined {
            policies,
            response: BestResponse::exact(score),
            counts: None,
            scores: score..=score,
        }
    }))
}

/// `observe` takes a part and one of its information sets.
pub fn stated_policies<G: Game>(
    game: &G,
    exam: &Exam<G>,
    parts: &[&SequenceForm],
    observe: impl Fn(usize, usize) -> Observation<G>,
) -> Result<Option<Strategy>, Error> {
    let mut strategy = Strategy::new();
    for (part, form) in parts.iter().enumerate() {
        let mut agent = exam.agents.make();
        let mut weights = vec![1.0];
        for info_set in 0..form.info_sets.len() {
            check_cancelled(exam.effort.observer)?;
            let Observation { seat, view, legal } = observe(part, info_set);
            let mut rng = Rng::new(0);
            let turn = Turn::new(game, seat, &view, &legal, &mut rng);
            let Some(policy) = ask_policy(&mut *agent, turn)? else { return Ok(None) };
            if policy.iter().sum::<f64>() == 0.0 {
                return Ok(None);
            }
            weights.extend(policy);
        }
        strategy.push(form.policy(&weights));
    }
    Ok(Some(strategy))
}

/// Estimates the agents' policies and their grade from this many `walks` through each part.
pub fn sampled<G: Game>(
    game: &G,
    exam: &Exam<G>,
    enumerated: &(impl EnumeratedGame<G> + ?Sized),
    walks: usize,
) -> Result<Examined, Error> {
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
    let on_other_samples =
        f64::midpoint(cross_validated(&one, &other), cross_validated(&other, &one));
    let too_low = on_other_samples.max(fair);
    let too_high = enumerated.score(&all, &all);
    let mut squares = 0.0;
    for _ in 0..BOOTSTRAPS {
        check_cancelled(exam.effort.observer)?;
        let redrawn = policies(&parts, &resampled(&counts, &mut rng), true);
        // An agent that never varies its moves gives the same policies again.
        let error = if redrawn == all { 0.0 } else { enumerated.score(&all, &redrawn) - too_high };
        squares += error * error;
    }
    let margin = 2.0 * (squares / BOOTSTRAPS as f64).sqrt();
    let low = (too_low.min(too_high) - margin).max(fair);
    let high = (too_low.max(too_high) + margin).min(1.0);
    Ok(Examined {
        policies: all,
        response: BestResponse::sampled(f64::midpoint(too_low, too_high).max(low), low, high),
        counts: Some(counts),
        scores: on_other_samples.min(too_high) - margin..=high,
    })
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
    walks: Range<usize>,
    seed: u64,
}

/// Two independent counts of how often each sequence was played.
fn count_in_halves<G: Game>(
    game: &G,
    exam: &Exam<G>,
    enumerated: &(impl EnumeratedGame<G> + ?Sized),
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
            walks: done..each_half.min(done + WALKS_PER_JOB),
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
        for number in job.walks.clone() {
            walker.walk(number, &mut rng, &mut played)?;
        }
        Ok::<_, Fault>((job, played))
    };
    let zeros: Strategy = parts.iter().map(|form| vec![0.0; form.sequences()]).collect();
    let mut halves = [zeros.clone(), zeros];
    try_for_each(jobs, exam.effort.threads, work, |result| {
        let (job, played) = result?;
        played.into_iter().for_each(|sequence| halves[job.half][job.part][sequence] += 1.0);
        task.advance(job.walks.len() as u64)
    })?;
    Ok(halves)
}

/// Leads agents along random paths through the information sets of one part.
struct Walker<'a, G: Game, E: ?Sized> {
    game: &'a G,
    exam: &'a Exam<'a, G>,
    enumerated: &'a E,
    part: usize,
    form: &'a SequenceForm,
    successors: &'a [Vec<usize>],
}

impl<G: Game, E: EnumeratedGame<G> + ?Sized> Walker<'_, G, E> {
    /// Makes one walk, and appends the sequences that the agent plays to `played`. One agent makes
    /// all the moves of a walk, so it may remember what it has seen.
    fn walk(&self, number: usize, rng: &mut Rng, played: &mut Vec<usize>) -> Result<(), Fault> {
        let mut agent = self.exam.agents.make();
        let mut sequence = 0;
        while !self.successors[sequence].is_empty() {
            let next = &self.successors[sequence];
            let is_in_order = self.enumerated.is_walked_in_order();
            let info_set = if is_in_order { next[number % next.len()] } else { rng.pick(next) };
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
