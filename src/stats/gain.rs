//! How much better one agent did than another, when both met the same rivals with the same luck.
//!
//! This is a paired comparison over blocks of games. The delta method carries the variance from the
//! scores to the Elo scale.

use serde::{Deserialize, Serialize};

use super::interval::{ELO_PER_LOGIT, Estimate, Z95, elo_of};
use super::variance::student_t_factor;

/// The mean normalised payoffs in one block of games, with the tuned values and with the agent's own.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PairedScores {
    pub tuned: f64,
    pub own: f64,
}

/// The gain in Elo, with a 95% interval. There must be at least two `pairs`, and in each of them
/// both sides have played `games` games.
pub(crate) fn gain(pairs: &[PairedScores], games: u64) -> Estimate {
    let blocks = pairs.len() as f64;
    let games = blocks * games as f64;
    // Adding half a win and half a loss keeps the Elo finite when one side wins every game.
    let mean = |score: fn(&PairedScores) -> f64| {
        (pairs.iter().map(score).sum::<f64>() / blocks * games + 0.5) / (games + 1.0)
    };
    let tuned = mean(|pair| pair.tuned);
    let own = mean(|pair| pair.own);
    let logit_slope = |score: f64| 1.0 / (score * (1.0 - score));

    // The blocks are independent, even if the games within a block are correlated.
    let deviation = |pair: &PairedScores| {
        (pair.tuned - tuned) * logit_slope(tuned) - (pair.own - own) * logit_slope(own)
    };
    let measured =
        pairs.iter().map(|pair| deviation(pair).powi(2)).sum::<f64>() / (blocks - 1.0) / blocks;
    // The variance has a minimum, since a rare result may simply not have happened yet.
    let min_variance =
        |score: f64| (logit_slope(score) / games).powi(2).min(logit_slope(score) / games);
    let least = min_variance(tuned) + min_variance(own);
    let margin =
        ELO_PER_LOGIT * Z95 * libm::sqrt(measured.max(least) * student_t_factor(blocks - 1.0));
    let elo = elo_of(tuned) - elo_of(own);
    Estimate { mean: elo, low: elo - margin, high: elo + margin }
}

/// Like [`gain`], but on the scale of the scores themselves.
pub(crate) fn gain_in_score(pairs: &[PairedScores], games: u64) -> Estimate {
    let blocks = pairs.len() as f64;
    let gains = || pairs.iter().map(|pair| pair.tuned - pair.own);
    let mean = gains().sum::<f64>() / blocks;
    let measured = gains().map(|gain| (gain - mean).powi(2)).sum::<f64>() / (blocks - 1.0) / blocks;
    // One more game on each side could have paid anything in the range.
    let least = 2.0 / (blocks * games as f64).powi(2);
    let margin = Z95 * libm::sqrt(measured.max(least) * student_t_factor(blocks - 1.0));
    Estimate { mean, low: mean - margin, high: mean + margin }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::rng::Rng;

    #[test]
    fn most_games_against_none_is_a_gain() {
        let pairs = [0.5, 1.0].repeat(5).into_iter().map(|tuned| PairedScores { tuned, own: 0.0 });
        assert!(gain(&pairs.collect::<Vec<_>>(), 2).low > 0.0);
    }

    #[test]
    fn the_interval_holds_the_true_gain_nineteen_times_in_twenty() {
        let mut rng = Rng::new(1);
        for (tuned, own, games) in [(0.5, 0.5, 20), (0.6, 0.3, 2), (0.97, 0.9, 10)] {
            let truth = elo_of(tuned) - elo_of(own);
            let mut score = |chance| {
                (0..games).filter(|_| rng.fraction() < chance).count() as f64 / games as f64
            };
            let mut covers = || {
                let pairs: Vec<_> = (0..40)
                    .map(|_| PairedScores { tuned: score(tuned), own: score(own) })
                    .collect();
                let gain = gain(&pairs, games);
                (gain.low..=gain.high).contains(&truth)
            };
            let covered = (0..4000).filter(|_| covers()).count();
            assert!((3760..3900).contains(&covered), "{covered} at {tuned} and {own}");
        }
    }
}
