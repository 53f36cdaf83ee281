//! What the numbers mean, in sentences.

use itertools::Itertools;

use crate::play::plan::{Format, Seats, show_value};
use crate::stats::{PointSummary, Summary, Verdict};
use crate::util::text::{count, percent};

/// The most tables that are named in warnings.
const MAX_WARNINGS: usize = 5;

/// The game, the format, the number of games and the seed.
pub(crate) fn headline(summary: &Summary) -> String {
    let games = count(summary.points.iter().map(|point| point.games).sum(), "game");
    let Some(background) = &summary.background else {
        return format!("{games}, seed {}", summary.seed);
    };
    let format = match background.format {
        Format::Single => "single game",
        Format::RoundRobin => "round robin",
        Format::Gauntlet => "gauntlet",
    };
    format!("{}, {format}, {games}, seed {}", background.game, summary.seed)
}

/// A point's swept values, as in `game.players = 3`.
pub(crate) fn params(point: &PointSummary) -> String {
    point.params.iter().map(|(key, value)| format!("{key} = {}", show_value(value))).join(", ")
}

/// For each agent and the next, whether the gap between them is real.
pub(crate) fn gaps(point: &PointSummary) -> impl Iterator<Item = String> {
    point.gaps.iter().map(|gap| {
        let claim = if gap.too_close {
            format!("{} and {} are too close to call", gap.ahead, gap.behind)
        } else {
            format!("{} is stronger than {}", gap.ahead, gap.behind)
        };
        let likelihood = if gap.los > 0.999 { "over 99.9%".into() } else { percent(gap.los) };
        format!(
            "{claim}: {:+.1} ± {:.1} Elo, likelihood of superiority {likelihood}.",
            gap.elo, gap.margin
        )
    })
}

pub(crate) fn sprt(summary: &Summary) -> Option<String> {
    let test = summary.sprt.as_ref()?;
    let (first, second) = match &summary.background {
        Some(background) => background.agents.iter().map(String::as_str).collect_tuple()?,
        None => ("the first agent", "the second"),
    };
    let (elo0, elo1) = (test.settings.elo0, test.settings.elo1);
    let verdict = match test.verdict {
        Verdict::H1 => {
            format!("H1 accepted: {first} leads {second} by {elo1} Elo rather than {elo0}")
        }
        Verdict::H0 => {
            format!("H0 accepted: {first} leads {second} by {elo0} Elo rather than {elo1}")
        }
        Verdict::Undecided => "undecided; raise `games` to go on".into(),
    };
    Some(format!(
        "SPRT {verdict} (LLR {:.2}, bounds {:.2} and {:.2}).",
        test.llr, test.lower, test.upper
    ))
}

impl Summary {
    /// Reasons to trust the intervals less, each as a sentence.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.points.iter().flat_map(repetitions).collect_vec();
        if warnings.len() > MAX_WARNINGS {
            let more = count((warnings.len() - MAX_WARNINGS) as u64, "more table");
            warnings.truncate(MAX_WARNINGS);
            warnings.push(format!("the same holds for {more}"));
        }
        if let Some(games) = self.unplayed {
            warnings.push(format!("these results lack {} of the run", count(games, "game")));
        }
        if let Some(run) = &self.background
            && run.seats == Seats::Fixed
            && run.format != Format::Single
            && run.agents.len() > 1
        {
            warnings.push(
                "seats are fixed, so scores and ratings include each seat's advantage".into(),
            );
        }
        warnings
    }
}

fn repetitions(point: &PointSummary) -> impl Iterator<Item = String> {
    let place =
        if point.params.is_empty() { String::new() } else { format!(" at {}", params(point)) };
    point.repetitions.iter().map(move |repeat| {
        format!(
            "{}{place} repeat the same games ({} distinct in the first {}), so the intervals are \
             too narrow; set or raise `match.opening_moves`",
            repeat.agents.join(" and "),
            repeat.distinct,
            repeat.games,
        )
    })
}
