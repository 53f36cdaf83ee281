//! Explains a summary's numbers in sentences.

use itertools::Itertools;

use crate::play::plan::{Format, Sprt};
use crate::stats::{PointSummary, Summary, Verdict, label};
use crate::util::text::{count, percent};

/// The game, the format, the number of games, the anchor and perhaps the seed.
pub(crate) fn headline(summary: &Summary, shows_seed: bool) -> String {
    let seed = if shows_seed { format!(", seed {}", summary.seed) } else { String::new() };
    let anchor = summary.anchor.iter().map(|name| format!(", Elo counted from {name}")).format("");
    format!("{}{seed}{anchor}", short_headline(summary))
}

/// The headline for an agent's author, who may learn neither the seed nor another's name.
pub(crate) fn short_headline(summary: &Summary) -> String {
    let games = count(summary.points.iter().map(|point| point.games).sum(), "game");
    let Some(background) = &summary.background else { return games };
    let format = match background.format {
        Format::Single => "single game",
        Format::RoundRobin => "round robin",
        Format::Gauntlet => "gauntlet",
        Format::Sampled => "sampled tables",
    };
    format!("{}, {format}, {games}", background.game)
}

/// Says for each agent whether its lead over the next agent is statistically significant.
pub(crate) fn gaps(point: &PointSummary) -> impl Iterator<Item = String> {
    point.gaps.iter().map(|gap| {
        let claim = if gap.too_close {
            format!("{} and {} are too close to call", gap.ahead, gap.behind)
        } else if gap.score.is_some() {
            format!("{} earns more than {}", gap.ahead, gap.behind)
        } else {
            format!("{} is stronger than {}", gap.ahead, gap.behind)
        };
        if let Some(lead) = gap.score {
            let [lead, margin] = [lead, gap.margin].map(|payoff| point.payoff_range.show(payoff));
            return format!("{claim}: +{lead} ± {margin} a game.");
        }
        let likelihood = if gap.los > 0.999 { "over 99.9%".into() } else { percent(gap.los) };
        format!(
            "{claim}: {:+.1} ± {:.1} Elo, likelihood of superiority {likelihood}.",
            gap.elo, gap.margin
        )
    })
}

pub(crate) fn best_points(summary: &Summary) -> impl Iterator<Item = String> {
    summary.best_points.iter().map(|best| {
        let comparison = if best.too_close { "It is too close to call against the next" } else { "It is ahead of the next" };
        format!(
            "Best point for {}: {}, with a score of {}. {comparison}; confirm it on another seed, since the best was also lucky.",
            best.agent,
            label(&best.params),
            summary.payoff_range().show(best.score)
        )
    })
}

pub(crate) fn sprt(summary: &Summary) -> Option<String> {
    let test = summary.sprt.as_ref()?;
    let (first, second) = match &summary.background {
        Some(background) => background.agents.iter().map(String::as_str).collect_tuple()?,
        None => ("the first agent", "the second"),
    };
    let Sprt { elo0, elo1, alpha, beta } = test.settings;
    let claim = |bound, is_above| claim(first, second, bound, is_above);
    let verdict = match test.verdict {
        Verdict::H1 => format!("H1 accepted: {}.\n{}", claim(elo0, true), risk(alpha)),
        Verdict::H0 => format!("H0 accepted: {}.\n{}", claim(elo1, false), risk(beta)),
        Verdict::Undecided if summary.unplayed.is_some() => {
            "undecided: nothing has been shown yet, and the run has games left to play.".into()
        }
        Verdict::Undecided => {
            "undecided: nothing has been shown yet; raise `games` to go on.".into()
        }
    };
    Some(format!(
        "SPRT {verdict}\nH0 is a lead of {elo0} and H1 of {elo1} logistic Elo; LLR {:.2}, bounds {:.2} and {:.2}.",
        test.llr, test.lower, test.upper
    ))
}

/// Says that the first agent's lead is above `bound`, or below it.
fn claim(first: &str, second: &str, bound: f64, is_above: bool) -> String {
    let [side, other_side] = if is_above { ["stronger", "weaker"] } else { ["weaker", "stronger"] };
    let size = bound.abs();
    if bound == 0.0 {
        format!("{first} is {side} than {second}")
    } else if (bound > 0.0) == is_above {
        format!("{first} is {side} than {second} by more than {size} logistic Elo")
    } else {
        format!("{first} is not {size} or more logistic Elo {other_side} than {second}")
    }
}

fn risk(chance: f64) -> String {
    format!(
        "If that were false, the risk of this verdict would be at most {}%. \
         The test does not measure the gap; the standings do.",
        (chance * 1e11).round() / 1e9
    )
}
