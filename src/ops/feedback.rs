//! Tells each author how their agent did.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::agent_stats::AgentStats;
use super::games::find_agent;
use crate::report::aliases::Aliases;
use crate::report::html::{self, HandIns, ShownGames};
use crate::report::review::{Placing, Review};
use crate::report::sentences;
use crate::runs::{FEEDBACK, Incident, StoredRun, Times, page_names, pages_of};
use crate::stats::{PointSummary, Results, Summary};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files;
use crate::util::guard::{FileKind, head};
use crate::util::observer::Observer;
use crate::util::temporary::remove_abandoned;
use crate::util::text::{composed, count};

/// `tournoi report --agent`: an agent's rank, its results by opponent and seat, its forfeits and
/// its slowest moves.
///
/// ```
/// use tournoi::ops::{Feedback, Run};
/// use tournoi::{Quiet, StoredRun, Tournament};
///
/// let folder = tempfile::tempdir()?;
/// let tournament = Tournament::builder().game("bobail").agent("a", "tree").agent("b", "random");
/// Run::new(&tournament.build()?).folder(folder.path()).execute(&Quiet)?;
///
/// let stored = StoredRun::open(folder.path())?;
/// let reviews = Feedback::new(&stored).agent("b").execute(&Quiet)?;
/// assert_eq!(reviews[0].placings[0].rank, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Feedback<'a> {
    run: &'a StoredRun,
    agents: Vec<String>,
    folder: Option<PathBuf>,
    hand_ins: HandIns,
}

impl<'a> Feedback<'a> {
    /// Feedback for every agent, unless some are named.
    pub fn new(run: &'a StoredRun) -> Self {
        Self { run, agents: Vec::new(), folder: None, hand_ins: HandIns::ByRank }
    }

    /// Adds an agent to give feedback on.
    pub fn agent(mut self, name: &str) -> Self {
        self.agents.push(name.into());
        self
    }

    /// Also writes a [page](Review::page) for each agent into this folder.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Makes the pages name the other hand-ins, which they otherwise call by their ranks.
    pub fn names(self) -> Self {
        Self { hand_ins: HandIns::ByName, ..self }
    }

    /// Reads the games once, and returns the reviews in the config's order.
    ///
    /// # Errors
    /// When there is no such agent, a game is damaged, or a page cannot be written.
    pub fn execute(self, observer: &dyn Observer) -> Result<Vec<Review>, Error> {
        let run = self.run;
        let names = if self.agents.is_empty() { run.agents() } else { &self.agents };
        let mut agent_stats = BTreeMap::new();
        for name in names {
            let agent = find_agent(run.agents(), name)?;
            agent_stats.insert(agent, AgentStats::new(agent));
        }
        let summary = self.read_games(&mut agent_stats, observer)?;
        let mut reviews = reviews(run, &mut agent_stats.values_mut().collect_vec(), &summary)?;
        if let Some(folder) = &self.folder {
            remove_abandoned(folder);
            let names = page_names(run.agents());
            let aliases = match self.hand_ins {
                HandIns::ByRank => Aliases::of(run.plan(), &summary),
                HandIns::ByName => Aliases::default(),
            };
            let mut omission = None;
            for (review, stats) in reviews.iter_mut().zip(agent_stats.values()) {
                let aliases = aliases.seen_by(&review.agent);
                let plan = aliases.apply_to_plan(run.plan());
                let mut losses =
                    ShownGames::of(&stats.losses(), Some(stats.agent), &plan, &run.schedule);
                losses.too_long = stats.too_long;
                if !aliases.is_empty() {
                    losses.hide_numbers();
                }
                let path = folder.join(&names[stats.agent]);
                write_page(&path, html::review_page(review, &losses, &aliases, self.hand_ins))?;
                review.page = Some(path);
                omission = omission.or(losses.omission);
            }
            if let Some(omission) = omission {
                observer.warn(&omission);
            }
        }
        Ok(reviews)
    }

    fn read_games(
        &self,
        agent_stats: &mut BTreeMap<usize, AgentStats>,
        observer: &dyn Observer,
    ) -> Result<Summary, Error> {
        let run = self.run;
        let mut results = Results::new(run.plan(), &run.schedule);
        let mut checker = run.checker();
        run.for_each(observer, |id, reader| {
            let seated = &run.schedule.tables[id.table].agents;
            let record = checker.read(id, reader)?;
            let _ = results.add(&record);
            for agent in seated {
                agent_stats.entry(*agent).and_modify(|stats| stats.add(&record, run.agents()));
            }
            Ok(())
        })?;
        Ok(results.summary())
    }
}

fn write_page(path: &Path, page: anyhow::Result<String>) -> Result<(), Error> {
    page.and_then(|page| files::write(path, FileKind::Feedback, page)).or_kind(ErrorKind::Io)
}

fn hand_ins_in(page: &Path) -> HandIns {
    HandIns::in_page(&files::decode(&head(page)))
}

/// Empties the authors' pages of a run that is about to get more games, so that none shows an old
/// rank however the run ends.
pub(super) fn outdate_pages(folder: &Path, agents: &[String]) -> Result<(), Error> {
    for (agent, path) in agents_with_pages(folder, agents)? {
        write_page(&path, html::outdated_review_page(agent, hand_ins_in(&path)))?;
    }
    Ok(())
}

/// Writes the authors' pages that a run folder has again.
pub(super) fn update_pages(folder: &Path, observer: &dyn Observer) -> Result<(), Error> {
    if pages_of(folder).is_empty() {
        return Ok(());
    }
    let run = StoredRun::open(folder)?;
    let pages = agents_with_pages(folder, run.agents())?;
    for (hand_ins, alike) in pages.iter().into_group_map_by(|(_, path)| hand_ins_in(path)) {
        let agents = alike.iter().map(|&(agent, _)| agent.to_string()).collect();
        let folder = Some(folder.join(FEEDBACK));
        Feedback { run: &run, agents, folder, hand_ins }.execute(observer)?;
    }
    if !pages.is_empty() {
        observer.note(&format!("Updated {} of feedback.", count(pages.len() as u64, "page")));
    }
    Ok(())
}

/// The agents that have a page, each with its path. A page under any other name can never be
/// updated, so it is removed.
fn agents_with_pages<'a>(
    folder: &Path,
    agents: &'a [String],
) -> Result<Vec<(&'a String, PathBuf)>, Error> {
    let owners: BTreeMap<_, _> = page_names(agents).into_iter().zip(agents).collect();
    let mut pages = Vec::new();
    for path in pages_of(folder) {
        match owners.get(&composed(&path.file_name().unwrap_or_default().to_string_lossy())) {
            Some(&agent) => pages.push((agent, path)),
            None => std::fs::remove_file(&path)
                .map_err(|why| Error::new(ErrorKind::Io, why).during(path.display()))?,
        }
    }
    Ok(pages)
}

/// Adds the forfeit details and the move times from the run's folders to `agent_stats`, and makes a
/// review for each agent.
pub(super) fn reviews(
    run: &StoredRun,
    agent_stats: &mut [&mut AgentStats],
    summary: &Summary,
) -> Result<Vec<Review>, Error> {
    let mut times = Times::default();
    for folder in &run.folders {
        for incident in Incident::read_all(folder) {
            agent_stats.iter_mut().for_each(|stats| stats.add_incident(&incident));
        }
        times.merge(Times::read(folder).or_kind(ErrorKind::Data)?, Some, |_| true);
    }
    let unplayed = summary
        .unplayed
        .map(|games| format!("these results lack {} of the run", count(games, "game")));
    let has_retired =
        summary.points.iter().flat_map(|point| &point.standings).any(|agent| agent.retired);
    let left_out = has_retired.then(|| "games against a retired agent are left out".to_owned());
    let review = |stats: &&mut AgentStats| {
        let name = &run.agents()[stats.agent];
        // As in the standings, a retired agent's tables count for none of the others.
        let counted = |table: usize| {
            let table = &run.schedule.tables[table];
            let point = &summary.points[table.point];
            (point.is_retired(name) || point.counts(table, run.agents())).then_some(table)
        };
        Review {
            agent: name.clone(),
            headline: sentences::short_headline(summary),
            payoff_range: summary.payoff_range(),
            placings: summary.points.iter().filter_map(|point| placing(point, name)).collect(),
            opponents: stats.opponents(run.agents(), counted),
            seats: stats.seats(|table| counted(table).is_some()),
            forfeits: stats.forfeits(),
            times: times.agents.get(name).cloned(),
            losses: stats.losses().iter().map(|record| record.fixture.id.number).collect(),
            warnings: unplayed.iter().chain(&left_out).cloned().collect(),
            page: None,
        }
    };
    Ok(agent_stats.iter().map(review).collect())
}

fn placing(point: &PointSummary, name: &str) -> Option<Placing> {
    let standing = point.standing(name)?;
    let has_retired = point.standings.iter().any(|other| other.retired);
    Some(Placing {
        params: point.params.clone(),
        rank: standing.rank?,
        out_of: point.standings.iter().filter(|other| other.games > 0 || has_retired).count(),
        standing: standing.clone(),
    })
}
