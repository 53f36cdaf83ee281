//! Reads a run folder a little at a time while a run may still be writing to it, as `tail -f` does.
//! The reader takes no lock and writes nothing.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Context;
use self_cell::self_cell;
use serde_json::Value;

use super::agent_stats::AgentStats;
use super::feedback::reviews;
use super::games::find_agent;
use crate::report::html;
use crate::report::report_data::ReportData;
use crate::report::review::Review;
use crate::runs::{GamesReader, StoredRun, current_path};
use crate::stats::{RunDescription, Summary};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files;
use crate::util::guard::{MANIFEST, SUMMARY};

/// If more bytes than this are unread, the summary that the run has stored is used instead.
const QUICK_BYTES: u64 = 32 << 20;
const MAX_SUMMARY_MIB: u64 = 32;

struct Totals<'a> {
    report_data: ReportData<'a>,
    /// The statistics of each agent, in the config's order.
    agent_stats: Vec<AgentStats>,
}

self_cell!(
    struct RunWithTotals {
        owner: StoredRun,
        #[covariant]
        dependent: Totals,
    }
);

pub(crate) struct LiveStandings {
    /// The data that `results.html` shows.
    pub results: Value,
    pub is_unfinished: bool,
    /// The fraction of the stored games that has been read.
    pub share_read: f64,
}

pub(crate) struct RunTail {
    totals: RunWithTotals,
    /// The time when `run.json` was written. Every run that uses the folder writes that file.
    manifest_time: Option<SystemTime>,
    bytes_read: u64,
    /// The fraction of the stored games that had been read at the end of the last read.
    pub share_read: f64,
}

impl RunTail {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let manifest_time = manifest_time(folder);
        let totals = RunWithTotals::new(StoredRun::open(folder)?, |run| Totals {
            report_data: ReportData::new(run.plan(), &run.schedule, true),
            agent_stats: (0..run.agents().len()).map(AgentStats::new).collect(),
        });
        Ok(Self { totals, manifest_time, bytes_read: 0, share_read: 0.0 })
    }

    pub fn run(&self) -> &StoredRun {
        self.totals.borrow_owner()
    }

    /// Whether the games that have been read are still valid.
    pub fn is_current(&self) -> bool {
        manifest_time(&self.run().folders[0]) == self.manifest_time
            && self.run().stored_bytes() >= self.bytes_read
    }

    /// Reads games for up to `time`, and returns the standings.
    pub fn standings(&mut self, time: Duration) -> Result<LiveStandings, Error> {
        if let Some(summary) = self.stored_summary() {
            let results = html::results(self.run().plan(), &summary, None);
            return Ok(LiveStandings {
                results,
                is_unfinished: summary.unplayed.is_some(),
                share_read: 1.0,
            });
        }
        self.read(time).or_kind(ErrorKind::Data)?;
        let report_data = &self.totals.borrow_dependent().report_data;
        let summary = self.summary();
        let results = html::results(report_data.plan, &summary, report_data.sampler.as_ref());
        Ok(LiveStandings {
            results,
            is_unfinished: summary.unplayed.is_some(),
            share_read: self.share_read,
        })
    }

    pub fn review(&mut self, agent: &str, time: Duration) -> Result<Review, Error> {
        let agent = find_agent(self.run().agents(), agent)?;
        self.read(time).or_kind(ErrorKind::Data)?;
        let summary = self.stored_summary().unwrap_or_else(|| self.summary());
        let review = self.totals.with_dependent_mut(|run, totals| {
            reviews(run, &mut [&mut totals.agent_stats[agent]], &summary)
        });
        Ok(review?.swap_remove(0))
    }

    fn summary(&self) -> Summary {
        self.totals.borrow_dependent().report_data.results.summary()
    }

    fn stored_summary(&self) -> Option<Summary> {
        let run = self.run();
        if run.stored_bytes().saturating_sub(self.bytes_read) <= QUICK_BYTES {
            return None;
        }
        let text =
            files::read_text(&current_path(&run.folders[0], SUMMARY), MAX_SUMMARY_MIB).ok()?;
        let summary: Summary = serde_json::from_str(&text).ok()?;
        let games = summary.points.iter().map(|point| point.games).sum();
        let fits = summary.seed == run.seed()
            && summary.points.len() == run.plan().points.len()
            && summary.points.iter().all(|point| point.standings.len() == run.agents().len())
            // A summary without ranks also counts the tables of retired agents.
            && summary.points.iter().all(|point| point.games == 0 || point.standings.iter().any(|agent| agent.rank.is_some()))
            && run.games_played().ok()? == Some(games);
        fits.then(|| Summary { background: Some(RunDescription::of(run.plan())), ..summary })
    }

    fn read(&mut self, time: Duration) -> anyhow::Result<()> {
        let deadline = Instant::now() + time;
        let mut reader = GamesReader::open(&self.run().folders[0])?;
        reader.seek(self.bytes_read)?;
        while reader.advance()? {
            self.totals.with_dependent_mut(|run, totals| totals.add(run, &reader))?;
            let (read, all) = reader.progress();
            self.bytes_read = read;
            if Instant::now() > deadline {
                self.share_read = read as f64 / all as f64;
                return Ok(());
            }
        }
        self.share_read = 1.0;
        Ok(())
    }
}

impl Totals<'_> {
    fn add(&mut self, run: &StoredRun, reader: &GamesReader) -> anyhow::Result<()> {
        let number = reader.number()?;
        let id =
            run.schedule.find(number).with_context(|| format!("the run has no game {number}"))?;
        let record = self.report_data.add_stored(id, reader)?;
        for &agent in &run.schedule.tables[id.table].agents {
            self.agent_stats[agent].add(&record, run.agents());
        }
        Ok(())
    }
}

fn manifest_time(folder: &Path) -> Option<SystemTime> {
    current_path(folder, MANIFEST).metadata().ok()?.modified().ok()
}
