//! The sequential probability ratio test (SPRT) between two agents, with the bounds of Wald (1945).
//!
//! It is a generalized SPRT: each hypothesis fixes only the mean score, and stands for the
//! likeliest distribution of results with that mean.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::interval::score_of;
use crate::play::plan::Sprt;

/// The count given to an outcome that has not occurred, so that any mean stays possible.
const EMPTY_BIN: f64 = 0.001;

/// The range of scores is cut into this many steps. A score between two steps is shared between
/// them.
const SCORE_STEPS: usize = 200;

/// What a sequential test concluded about the first agent's lead over the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The lead is below `elo1`, by however much.
    H0,
    /// The lead is above `elo0`, by however much.
    H1,
    /// The games ran out first.
    Undecided,
}

/// The state of a sequential test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias("sequential probability ratio test", "GSPRT"))]
pub struct SprtReport {
    /// The hypotheses and the risks.
    #[serde(flatten)]
    pub settings: Sprt,
    #[serde(default)]
    scale: Scale,
    /// The log-likelihood ratio of H1 to H0.
    #[doc(alias = "log-likelihood ratio")]
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is accepted.
    pub upper: f64,
    /// The conclusion so far.
    pub verdict: Verdict,
}

/// The Elo scale of the bounds. It is stated because other testers use normalized Elo, whose bounds
/// mean something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scale {
    #[default]
    Logistic,
}

pub struct SequentialTest {
    settings: Sprt,
    /// The number of games that are scored together: a series, or two where seats are swapped.
    group: usize,
    /// How often the first agent's mean in a group fell on each step.
    bins: BTreeMap<usize, f64>,
    /// The first agent's payoffs in the group that is being played.
    pending: Vec<f64>,
    llr: f64,
}

impl SequentialTest {
    pub fn new(settings: Sprt, group: usize) -> Self {
        let half_points = (0..=SCORE_STEPS).step_by(SCORE_STEPS / (2 * group.min(2)));
        Self {
            settings,
            group,
            bins: half_points.map(|step| (step, 0.0)).collect(),
            pending: Vec::new(),
            llr: 0.0,
        }
    }

    /// Counts the first agent's payoff from the next game.
    pub fn add(&mut self, payoff: f64) {
        self.pending.push(payoff);
        if self.pending.len() < self.group {
            return;
        }
        let steps = self.pending.drain(..).sum::<f64>() / self.group as f64 * SCORE_STEPS as f64;
        *self.bins.entry(steps as usize).or_default() += 1.0 - steps.fract();
        if steps.fract() > 0.0 {
            *self.bins.entry(steps as usize + 1).or_default() += steps.fract();
        }
        let bins: Vec<_> = self
            .bins
            .iter()
            .map(|(&step, &count)| Bin { score: step as f64 / SCORE_STEPS as f64, count })
            .collect();
        self.llr = log_likelihood_ratio(&bins, self.settings.elo0, self.settings.elo1);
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
        SprtReport {
            settings: self.settings,
            scale: Scale::Logistic,
            llr: self.llr,
            lower,
            upper,
            verdict: self.verdict(),
        }
    }
}

/// How often a score occurred.
pub struct Bin {
    pub score: f64,
    pub count: f64,
}

/// Compares the likeliest distributions over `bins` whose means are those of `elo1` and `elo0`.
pub fn log_likelihood_ratio(bins: &[Bin], elo0: f64, elo1: f64) -> f64 {
    max_log_likelihood(bins, score_of(elo1)) - max_log_likelihood(bins, score_of(elo0))
}

/// The highest log-likelihood of any distribution with this mean, up to a constant. That
/// distribution gives each bin its observed share divided by 1 + t (score - mean). Bisection finds
/// the one Lagrange multiplier t that makes these add up to 1.
fn max_log_likelihood(bins: &[Bin], mean: f64) -> f64 {
    let terms = || bins.iter().map(|bin| (bin.count.max(EMPTY_BIN), bin.score - mean));
    let mut low = -1.0 / (1.0 - mean);
    let mut high = 1.0 / mean;
    for _ in 0..50 {
        let t = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(count, offset)| count * offset / (1.0 + t * offset)).sum();
        if excess > 0.0 { low = t } else { high = t }
    }
    let t = f64::midpoint(low, high);
    -terms().map(|(count, offset)| count * libm::log1p(t * offset)).sum::<f64>()
}
