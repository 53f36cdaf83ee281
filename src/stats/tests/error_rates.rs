//! The sequential test's error rates, in simulated matches.

use super::{duel, games, plan, summarize};
use crate::core::rng::Rng;
use crate::play::plan::{Match, Plan, Seats, Sprt};
use crate::stats::Verdict;
use crate::stats::interval::score_of;

const RUNS: u32 = 600;

/// Draws the first agent's payoff, given its true mean.
type RandomPayoff = fn(f64, &mut Rng) -> f64;

const DECISIVE: RandomPayoff = |mean, rng| f64::from(rng.fraction() < mean);
const MANY_DRAWS: RandomPayoff =
    |mean, rng| [0.0, 0.5, 1.0][rng.weighted(&[0.7 - mean, 0.6, mean - 0.3])];
const GRADED: RandomPayoff =
    |mean, rng| if rng.fraction() < (mean - 0.1) / 0.8 { 0.9 } else { 0.1 };

fn share_of(verdict: Verdict, sprt: Sprt, seats: Seats, game: RandomPayoff, lead: f64) -> f64 {
    let plan = Plan { sprt: Some(sprt), ..plan(2, 2, Match { seats, ..games(1_000_000) }) };
    let mut rng = Rng::new(1);
    let mut play = || summarize(&plan, |fixture| duel(fixture, game(score_of(lead), &mut rng)));
    (0..RUNS).filter(|_| play().sprt.unwrap().verdict == verdict).count() as f64 / f64::from(RUNS)
}

#[test]
fn a_wrong_verdict_is_as_rare_as_the_risks_say() {
    let uneven = Sprt { alpha: 0.1, beta: 0.02, ..Sprt::new(-40.0, 0.0) };
    for (sprt, seats, game) in [
        (Sprt::new(0.0, 50.0), Seats::Rotate, DECISIVE),
        (Sprt::new(0.0, 200.0), Seats::Fixed, DECISIVE),
        (uneven, Seats::Rotate, MANY_DRAWS),
        (Sprt::new(0.0, 50.0), Seats::Rotate, GRADED),
    ] {
        for (verdict, lead, risk) in
            [(Verdict::H1, sprt.elo0, sprt.alpha), (Verdict::H0, sprt.elo1, sprt.beta)]
        {
            let errors = share_of(verdict, sprt, seats, game, lead);
            let noise = 2.5 * (risk / f64::from(RUNS)).sqrt();
            assert!(
                (risk / 4.0..risk + noise).contains(&errors),
                "{sprt:?}, {verdict:?}: {errors}"
            );
        }
    }
}
