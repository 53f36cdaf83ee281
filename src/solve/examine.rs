//! Finds an agent's strategy at a game that can be listed, by asking it or by watching it, and
//! says how far a best response's score can be trusted.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};

use super::choices::{Choices, normalise};
use crate::core::agent::{Fault, Turn};
use crate::core::game::Game;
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

/// For each of a questionnaire's parts, a number for each sequence.
pub type Strategy = Vec<Vec<f64>>;

/// All that a mover is told.
#[derive(Clone)]
pub struct Question<G: Game> {
    pub seat: usize,
    pub view: G::View,
    pub legal: Vec<G::Move>,
}

/// Every situation that an agent can be in. A part is one seat's tree of them.
pub trait Questionnaire<G: Game>: Sync {
    fn parts(&self) -> Vec<&Choices>;
    fn question(&self, part: usize, situation: usize) -> Question<G>;
    /// What the best response to the `believed` policies scores against the `real` ones.
    fn score(&self, believed: &Strategy, real: &Strategy) -> f64;
    /// Whether so little hangs on one situation that an unseen one may be taken as random play.
    fn forgives_gaps(&self) -> bool;
}

/// The agents' policies, if they state them everywhere.
pub fn stated<G: Game>(
    game: &G,
    exam: &Exam<G>,
    questions: &impl Questionnaire<G>,
) -> Result<Option<Strategy>, Error> {
    let mut strategy = Strategy::new();
    for (part, choices) in questions.parts().into_iter().enumerate() {
        let mut agent = exam.agents.make();
        let mut weights = vec![1.0];
        for situation in 0..choices.situations.len() {
            check_cancelled(exam.effort.observer)?;
            let Question { seat, view, legal } = questions.question(part, situation);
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
        strategy.push(choices.policy(&weights));
    }
    Ok(Some(strategy))
}

/// The policies that the agents show in so many `walks` through each part, and their grade.
pub fn watched<G: Game>(
    game: &G,
    exam: &Exam<G>,
    questions: &impl Questionnaire<G>,
    walks: usize,
) -> Result<(Strategy, BestResponse), Error> {
    let parts = questions.parts();
    let mut rng = Rng::new(exam.seed);
    let [one, other] = count_in_halves(game, exam, questions, walks, &mut rng)?;
    let pooled =
        |(one, other): (&Vec<f64>, &Vec<f64>)| one.iter().zip(other).map(|(a, b)| a + b).collect();
    let counts: Strategy = one.iter().zip(&other).map(pooled).collect();
    let all = policies(&parts, &counts, true);

    // A response that is judged on the samples it was fitted to exploits their noise, and scores
    // too high. Judged on other samples it is a real strategy, and scores no more than the best.
    let crossed = |believed: &Strategy, real: &Strategy| {
        questions.score(
            &policies(&parts, believed, true),
            &policies(&parts, real, questions.forgives_gaps()),
        )
    };
    // A seat that copies the agent gets its fair share.
    let fair = 1.0 / game.players() as f64;
    let too_low = f64::midpoint(crossed(&one, &other), crossed(&other, &one)).max(fair);
    let too_high = questions.score(&all, &all);
    let mut squares = 0.0;
    for _ in 0..BOOTSTRAPS {
        check_cancelled(exam.effort.observer)?;
        let error = questions.score(&all, &policies(&parts, &resampled(&counts, &mut rng), true))
            - too_high;
        squares += error * error;
    }
    let margin = 2.0 * (squares / BOOTSTRAPS as f64).sqrt();
    let low = (too_low.min(too_high) - margin).max(fair);
    let high = (too_low.max(too_high) + margin).min(1.0);
    Ok((all, BestResponse::sampled(f64::midpoint(too_low, too_high).max(low), low, high)))
}

/// Unless gaps are filled with random play, games that pass through one earn nothing.
fn policies(parts: &[&Choices], counts: &Strategy, fills_gaps: bool) -> Strategy {
    let mut policies = counts.clone();
    for (choices, policy) in parts.iter().zip(&mut policies) {
        for situation in &choices.situations {
            let counts = &mut policy[situation.sequences.clone()];
            if fills_gaps || counts.iter().any(|&count| count > 0.0) {
                normalise(counts);
            }
        }
    }
    policies
}

/// Counts like those observed, by keeping each sample twice or not at all.
fn resampled(counts: &Strategy, rng: &mut Rng) -> Strategy {
    let mut redraw = |&count: &f64| {
        let kept: usize = (0..count as usize).map(|_| rng.below(2)).sum();
        // What was seen stays possible.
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
    questions: &impl Questionnaire<G>,
    walks: usize,
    rng: &mut Rng,
) -> Result<[Strategy; 2], Error> {
    let parts = questions.parts();
    let successors = parts.iter().map(|choices| successors(choices)).collect_vec();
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

    // One agent makes all moves of a walk, so it may remember what it has seen.
    let walk = |part: usize, rng: &mut Rng, played: &mut Vec<usize>| {
        let mut agent = exam.agents.make();
        let mut sequence = 0;
        while let next @ [_, ..] = &successors[part][sequence][..] {
            let situation = rng.pick(next);
            let Question { seat, view, legal } = questions.question(part, situation);
            let mv = ask(&mut *agent, Turn::new(game, seat, &view, &legal, rng))?;
            sequence = parts[part].situations[situation].sequences.start
                + legal.iter().position(|&other| other == mv).unwrap_or(0);
            played.push(sequence);
        }
        dismiss(&mut *agent, None, &vec![1.0 / game.players() as f64; game.players()]);
        Ok::<_, Fault>(())
    };
    let work = |job: Job| {
        let mut rng = Rng::new(job.seed);
        let mut played = Vec::new();
        (0..job.walks)
            .try_for_each(|_| walk(job.part, &mut rng, &mut played))
            .map(|()| (job, played))
    };
    let zeros: Strategy = parts.iter().map(|choices| vec![0.0; choices.sequences()]).collect();
    let mut halves = [zeros.clone(), zeros];
    try_for_each(jobs, exam.effort.threads, work, |result| {
        let (job, played) = result?;
        played.into_iter().for_each(|sequence| halves[job.half][job.part][sequence] += 1.0);
        task.advance(job.walks as u64)
    })?;
    Ok(halves)
}

/// For each sequence, the situations that can come next.
fn successors(choices: &Choices) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); choices.sequences()];
    for (place, situation) in choices.situations.iter().enumerate() {
        successors[situation.parent].push(place);
    }
    successors
}
