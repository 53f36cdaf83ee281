//! The sequential probability ratio test between two agents.

use serde::{Deserialize, Serialize};

use super::interval::score_of;
use crate::play::plan::Sprt;

/// What an outcome that has not occurred counts as, so that any mean stays possible.
const EMPTY_BIN: f64 = 0.001;

/// What a sequential test concluded about the first agent's lead over the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// `elo0` fits the games better than `elo1`.
    H0,
    /// `elo1` fits them better.
    H1,
    /// The games ran out first.
    Undecided,
}

/// Where a sequential test stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SprtReport {
    /// The hypotheses and the risks.
    #[serde(flatten)]
    pub settings: Sprt,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is accepted.
    pub upper: f64,
    /// The conclusion so far.
    pub verdict: Verdict,
}

pub struct SequentialTest {
    settings: Sprt,
    /// How often the first agent scored each number of half points, in a game or a pair.
    bins: Vec<f64>,
    /// The half points from the first game of a pair.
    pending: Option<usize>,
    llr: f64,
}

impl SequentialTest {
    pub fn new(settings: Sprt, in_pairs: bool) -> Self {
        Self { settings, bins: vec![0.0; if in_pairs { 5 } else { 3 }], pending: None, llr: 0.0 }
    }

    /// Counts the first agent's payoff from the next game.
    pub fn add(&mut self, payoff: f64) {
        let half_points = usize::from(payoff > 0.0) + usize::from(payoff >= 1.0);
        match self.pending.take() {
            None if self.bins.len() == 5 => self.pending = Some(half_points),
            first => {
                self.bins[first.unwrap_or(0) + half_points] += 1.0;
                self.llr = log_likelihood_ratio(&self.bins, self.settings.elo0, self.settings.elo1);
            }
        }
    }

    fn bounds(&self) -> (f64, f64) {
        let Sprt { alpha, beta, .. } = self.settings;
        (libm::log(beta / (1.0 - alpha)), libm::log((1.0 - beta) / alpha))
    }

    pub fn verdict(&self) -> Verdict {
        match self.bounds() {
            (lower, _) if self.llr <= lower => Verdict::H0,
            (_, upper) if self.llr >= upper => Verdict::H1,
            _ => Verdict::Undecided,
        }
    }

    pub fn report(&self) -> SprtReport {
        let (lower, upper) = self.bounds();
        SprtReport { settings: self.settings, llr: self.llr, lower, upper, verdict: self.verdict() }
    }
}

/// Compares the likeliest distributions over `bins` whose means are those of `elo1` and `elo0`.
pub fn log_likelihood_ratio(bins: &[f64], elo0: f64, elo1: f64) -> f64 {
    best_log_likelihood(bins, score_of(elo1)) - best_log_likelihood(bins, score_of(elo0))
}

/// Up to a constant. The likeliest distribution with a given mean gives each bin its observed
/// share divided by 1 + t (score - mean), for the one t that makes these add up to 1.
fn best_log_likelihood(bins: &[f64], mean: f64) -> f64 {
    let top = (bins.len() - 1) as f64;
    let terms = || {
        bins.iter().enumerate().map(|(bin, count)| (count.max(EMPTY_BIN), bin as f64 / top - mean))
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..50 {
        let t = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(count, offset)| count * offset / (1.0 + t * offset)).sum();
        if excess > 0.0 { low = t } else { high = t }
    }
    let t = f64::midpoint(low, high);
    -terms().map(|(count, offset)| count * libm::log1p(t * offset)).sum::<f64>()
}
