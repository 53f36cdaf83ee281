//! Fits one ranking to several run folders and CSV files.

mod csv_games;
mod payoff_cells;
mod pool;
mod results_csv;
mod sources;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Serialize;

use crate::core::payoffs::PayoffRange;
use crate::report::tables;
use crate::runs::check_same_game;
use crate::setup::problem::no_such_agent;
use crate::stats::pooled::PooledSummary;
use crate::stats::{Gap, PointSummary, Standing};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::Observer;
use crate::util::text::{count, printable};
use pool::Pool;
use sources::{Agents, Source};

/// `tournoi rate`: one ranking from several runs of one game, and from results in CSV files.
///
/// ```
/// use tournoi::{Quiet, ops::Rate};
///
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("results.csv");
/// std::fs::write(&file, "game,agent,payoff\n1,a,1\n1,b,0\n2,a,0.5\n2,b,0.5\n")?;
/// let ratings = Rate::new([file]).anchor("b").execute(&Quiet)?;
/// assert_eq!(ratings.standings[0].elo.round(), 191.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[doc(alias("ladder", "Ordo", "BayesElo"))]
pub struct Rate {
    /// Each path, with a label if it has been given one.
    sources: Vec<(PathBuf, Option<String>)>,
    anchor: Option<String>,
}

/// One ranking for the games of all sources.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ratings {
    /// The agent whose Elo is 0, if there is one.
    pub anchor: Option<String>,
    /// The games that count.
    pub games: u64,
    /// The games that were left out, since an earlier run folder has them too.
    pub duplicates: u64,
    /// The units of the scores. The JSON leaves shares out.
    #[serde(skip_serializing_if = "PayoffRange::is_shares")]
    pub payoff_range: PayoffRange,
    /// The agents of the first of the `groups`, strongest first. Those of the others follow, without
    /// a rank or a rating.
    pub standings: Vec<Standing>,
    /// As in a [`PointSummary`], for the first group.
    pub head_to_head: Vec<Vec<Option<f64>>>,
    /// The gap between each agent of the first group and the next.
    pub gaps: Vec<Gap>,
    /// The names in each group that no game links to another. The anchor's comes first, or else the
    /// largest.
    pub groups: Vec<Vec<String>>,
    /// Reasons to trust the figures less.
    pub warnings: Vec<String>,
    #[serde(skip)]
    first_group: PointSummary,
}

impl Rate {
    /// A ranking from these run folders and CSV files.
    pub fn new(sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let sources = sources.into_iter().map(|path| (path.as_ref().into(), None));
        Self { sources: sources.collect(), anchor: None }
    }

    /// Adds a source that messages and the names of versions call by `label`, instead of its path.
    #[doc(hidden)]
    pub fn labelled(mut self, source: impl AsRef<Path>, label: &str) -> Self {
        self.sources.push((source.as_ref().into(), Some(label.into())));
        self
    }

    /// Gives this agent the Elo 0. Otherwise the anchor is the one that the runs agree on, if any.
    pub fn anchor(self, name: &str) -> Self {
        Self { anchor: Some(name.into()), ..self }
    }

    /// Reads all games, and fits the ratings.
    ///
    /// # Errors
    /// When a source cannot be read, the sources are of different games, or the anchor is in none.
    pub fn execute(self, observer: &dyn Observer) -> Result<Ratings, Error> {
        self.rate(observer).or_kind(ErrorKind::Input)
    }

    fn rate(&self, observer: &dyn Observer) -> Result<Ratings> {
        ensure!(!self.sources.is_empty(), "give a run folder or a CSV file to rate");
        let sources = self.open()?;
        let (payoff_range, mut warnings) = common_game(&sources)?;
        let agents = Agents::of(&sources)?;
        let names = agents.names();
        let anchor = self.find_anchor(&sources, &names, &mut warnings)?;
        ensure!(
            anchor.is_none() || payoff_range.sum.is_some(),
            "an anchor fixes the zero of Elo, which needs a constant sum{}",
            warnings.first().map_or(String::new(), |warning| format!("; {warning}"))
        );
        warnings.extend(agents.doubts(&names));
        let pool = Pool::new(&sources, &agents, payoff_range);
        let (results, duplicates) = pool.results(observer)?;
        let PooledSummary { groups, warnings: more } = results.summary(&names, anchor.as_deref());
        let (first, others) = groups.split_first().context("no game has been played")?;

        let names_in =
            |group: &PointSummary| group.standings.iter().map(|own| own.name.clone()).collect_vec();
        if !others.is_empty() {
            let apart = others
                .iter()
                .map(|group| names_in(group).into_iter().sorted().join(", "))
                .join("; ");
            warnings.push(format!(
                "these groups never met the ranked agents, so they have no rating: {apart}"
            ));
        }
        warnings.extend(more);
        let (elo, elo_low, elo_high) = (f64::NAN, f64::NAN, f64::NAN);
        let unrated =
            |own: &Standing| Standing { rank: None, elo, elo_low, elo_high, ..own.clone() };
        let apart = others.iter().flat_map(|group| &group.standings).map(unrated);
        Ok(Ratings {
            anchor,
            games: groups.iter().map(|group| group.games).sum(),
            duplicates,
            payoff_range,
            standings: first.standings.iter().cloned().chain(apart).collect(),
            head_to_head: first.head_to_head.clone(),
            gaps: first.gaps.clone(),
            groups: groups.iter().map(names_in).collect(),
            warnings,
            first_group: first.clone(),
        })
    }

    /// A source is called by its own name, or by its whole path if another has that name too.
    fn open(&self) -> Result<Vec<Source>> {
        let real = |path: &PathBuf| path.canonicalize().unwrap_or(path.clone());
        let sources = self.sources.iter().unique_by(|(path, _)| real(path)).collect_vec();
        let namesakes = sources.iter().counts_by(|(path, _)| path.file_name());
        let open = |(path, label): &&(PathBuf, Option<String>)| {
            let own_name = path.file_name().filter(|_| namesakes[&path.file_name()] == 1);
            let shown = own_name.unwrap_or(path.as_os_str()).to_string_lossy();
            Source::open(path, label.clone().unwrap_or(shown.into()))
        };
        sources.iter().map(open).collect()
    }

    fn find_anchor(
        &self,
        sources: &[Source],
        names: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Option<String>> {
        let Some(name) = &self.anchor else {
            let stated =
                sources.iter().filter_map(|source| source.run()?.plan().settings.anchor.as_ref());
            let stated = stated.unique().collect_vec();
            let anchor = stated.iter().exactly_one().ok().filter(|name| names.contains(name));
            if anchor.is_none() && !stated.is_empty() {
                warnings.push(
                    "the runs' anchors are not one agent, so the ratings average 0; name an anchor"
                        .into(),
                );
            }
            return Ok(anchor.map(ToString::to_string));
        };
        if names.contains(name) {
            return Ok(Some(name.clone()));
        }
        let versions =
            names.iter().filter(|other| other.starts_with(&format!("{name}@"))).join(", ");
        ensure!(versions.is_empty(), "the anchor has several versions; name one of {versions}");
        bail!(no_such_agent(name, names))
    }
}

/// Checks that all sources may be of one game. Returns its units, and warnings about the CSV files.
fn common_game(sources: &[Source]) -> Result<(PayoffRange, Vec<String>)> {
    let runs = sources.iter().filter_map(|source| Some((&source.label, source.run()?.plan())));
    let points = runs
        .flat_map(|(label, plan)| plan.points.iter().map(move |point| (label, point)))
        .collect_vec();
    for ((before, one), (label, other)) in points.iter().tuple_windows() {
        let place = if before == label {
            format!("the points of {label}")
        } else {
            format!("{before} and {label}")
        };
        check_same_game(one, other).with_context(|| format!("{place} are not of one game"))?;
    }
    let files =
        sources.iter().filter_map(|source| Some((&*source.label, source.csv()?))).collect_vec();
    let of_runs = points.iter().map(|(label, point)| (label.as_str(), point.players));
    let seats = of_runs.chain(files.iter().map(|(label, file)| (*label, file.players)));
    for ((before, one), (label, other)) in seats.tuple_windows() {
        ensure!(
            one == other,
            "the games of {before} have {one} seats, and those of {label} have {other}"
        );
    }
    let (range, warning) = match points.first() {
        Some((_, point)) => (point.payoff_range, None),
        None => csv_games::payoff_range(&files)?,
    };
    let uneven_seats = files.iter().filter_map(|(label, file)| {
        let agent = file.agent_with_uneven_seats()?;
        Some(format!("{agent} has had some seats more often than others in {label}, so ratings include the seats' advantages"))
    });
    Ok((range, warning.into_iter().chain(uneven_seats).collect()))
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut headline = count(self.games, "game");
        if self.duplicates > 0 {
            headline += &format!(" (without {})", count(self.duplicates, "duplicate"));
        }
        headline.extend(self.anchor.iter().map(|name| format!(", Elo counted from {name}")));
        let mut parts = vec![printable(&headline)];
        parts.extend(tables::ranking(&self.first_group));
        for group in &self.groups[1..] {
            parts.push(printable(&format!(
                "Never met these agents: {}.",
                group.iter().sorted().join(", ")
            )));
        }
        parts.retain(|part| !part.is_empty());
        f.write_str(&parts.join("\n\n"))
    }
}
