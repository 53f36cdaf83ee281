//! Renders the pages that need no network: `report.html`, and an author's feedback. The web app
//! builds its pages from the same parts.

mod chart;
pub(crate) mod direction;
mod game_sampler;
mod heat;
mod results;
pub(crate) mod shown_game;
mod svg;
mod sweep;

use anyhow::Result;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

pub(crate) use game_sampler::GameSampler;
pub(crate) use results::results;
pub(crate) use shown_game::ShownGames;
pub use svg::Chart;
pub(crate) use svg::charts;

use super::aliases::Aliases;
use super::elo;
use super::review::{Placing, Review, show_ms};
use crate::play::plan::Plan;
use crate::stats::{Summary, label};
use crate::util::text::{percent, score, thousands, without_bidi};

pub(crate) static PARTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/report/html/parts");

pub(crate) fn page(
    plan: &Plan,
    summary: &Summary,
    sampler: &GameSampler,
    sample: &ShownGames,
) -> Result<String> {
    let content = json!({
        "title": results::headline(plan, summary),
        "results": results(plan, summary, Some(sampler)),
        "games": sample.games,
        "styles": sample.styles,
        "omission": sample.omission,
        "max_moves": ShownGames::MAX_MOVES,
    });
    render(&templates(&[&PARTS])?, "report.html", content)
}

/// Whether a page of feedback names the other hand-ins.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum HandIns {
    ByRank,
    ByName,
}

impl HandIns {
    /// The choice that a page was written with.
    pub fn in_page(head: &str) -> Self {
        let is_named = head.contains(r#"<meta name="hand-ins" content="named">"#);
        if is_named { Self::ByName } else { Self::ByRank }
    }
}

/// The page for one agent's author.
pub(crate) fn review_page(
    review: &Review,
    losses: &ShownGames,
    aliases: &Aliases,
    hand_ins: HandIns,
) -> Result<String> {
    let content = json!({
        "shows_names": hand_ins == HandIns::ByName,
        "has_aliases": !aliases.is_empty(),
        "title": format!("feedback for {}", review.agent),
        "feedback": feedback(&aliases.apply_to_review(review)),
        "games": losses.games,
        "styles": losses.styles,
        "omission": losses.omission,
        "too_long": losses.too_long,
        "max_moves": ShownGames::MAX_MOVES,
    });
    render(&templates(&[&PARTS])?, "review.html", content)
}

/// The page that stands in for an author's while the run's results are changing.
pub(crate) fn outdated_review_page(agent: &str, hand_ins: HandIns) -> Result<String> {
    let content = json!({
        "shows_names": hand_ins == HandIns::ByName,
        "title": format!("feedback for {agent}"),
        "styles": [],
    });
    render(&templates(&[&PARTS])?, "outdated.html", content)
}

/// The data that `feedback.html` shows.
pub(crate) fn feedback(review: &Review) -> Value {
    let curve = |placing: &Placing| {
        let chart = chart::curves(std::slice::from_ref(&placing.standing), review.payoff_range)?;
        Some(json!({ "point": label(&placing.params), "chart": chart }))
    };
    json!({
        "headline": review.headline,
        "placings": review.placing_sentences(),
        "curves": review.placings.iter().filter_map(curve).collect_vec(),
        "times": review.time_sentence(),
        "review": review,
        "payoff_range": review.payoff_range,
        "decimals": review.payoff_range.decimals(),
    })
}

pub(crate) fn templates(folders: &[&'static Dir]) -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.add_filter("percent", percent);
    templates.add_filter("score", score);
    templates.add_filter("elo", elo);
    templates.add_filter("thousands", thousands);
    templates.add_filter("milliseconds", show_ms);
    for file in folders.iter().flat_map(|folder| folder.files()) {
        let Some((name, text)) = file.path().to_str().zip(file.contents_utf8()) else { continue };
        if name.ends_with(".html") {
            templates.add_template(name, text)?;
        } else {
            // Scripts and styles are full of braces, so they are not read as templates.
            templates.add_global(
                name.replace('.', "_"),
                minijinja::Value::from_safe_string(text.into()),
            );
        }
    }
    Ok(templates)
}

pub(crate) fn render(templates: &Environment, page: &str, content: Value) -> Result<String> {
    let html = without_bidi(&templates.get_template(page)?.render(Serde(content))?);
    Ok(direction::with_marks(html))
}
