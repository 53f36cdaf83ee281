//! What the numbers mean, in sentences.

use itertools::Itertools;

use super::percent;
use crate::play::plan::{Format, Plan, Seats, show_spec, show_value};
use crate::stats::{PointSummary, Summary, Verdict};
use crate::util::text::count;

/// The most tables that are named in warnings.
const MAX_WARNINGS: usize = 5;

/// The game, the format, the number of games and the seed.
pub(crate) fn headline(plan: &Plan, summary: &Summary) -> String {
    let mut game = plan.points[0].game.clone();
    for (key, _) in &plan.points[0].params {
        if let Some((key, keys)) =
            key.strip_prefix("game.").filter(|&key| key != "type").zip(game.as_object_mut())
        {
            keys.remove(key);
        }
    }
    let format = match plan.settings.format {
        Format::Single => "single game",
        Format::RoundRobin => "round robin",
        Format::Gauntlet => "gauntlet",
    };
    let games = count(summary.points.iter().map(|point| point.games).sum(), "game");
    format!("{}, {format}, {games}, seed {}", show_spec(&game), summary.seed)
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

pub(crate) fn sprt(plan: &Plan, summary: &Summary) -> Option<String> {
    let test = summary.sprt.as_ref()?;
    let (first, second) = plan.agents.iter().collect_tuple()?;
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

/// Reasons to trust the intervals less.
pub(crate) fn warnings(plan: &Plan, summary: &Summary) -> Vec<String> {
    let repeats = summary.points.iter().flat_map(|point| {
        let place = if point.params.is_empty() { String::new() } else { format!(" at {}", params(point)) };
        point.repetitions.iter().map(move |repeat| {
            format!(
                "{}{place} repeat the same games ({} distinct in the first {}), so the intervals are too \
                 narrow; set or raise `match.opening_moves`",
                repeat.agents.join(" and "),
                repeat.distinct,
                repeat.games,
            )
        })
    });
    let mut warnings = repeats.collect_vec();
    if warnings.len() > MAX_WARNINGS {
        let more = count((warnings.len() - MAX_WARNINGS) as u64, "more table");
        warnings.splice(MAX_WARNINGS.., [format!("the same holds for {more}")]);
    }
    warnings.extend(
        summary
            .unplayed
            .map(|games| format!("these results lack {} of the run", count(games, "game"))),
    );
    let settings = &plan.settings;
    if settings.seats == Seats::Fixed && settings.format != Format::Single && plan.agents.len() > 1
    {
        warnings
            .push("seats are fixed, so scores and ratings include each seat's advantage".into());
    }
    warnings
}
