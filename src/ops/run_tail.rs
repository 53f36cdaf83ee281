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
use crate::runs::{GamesReader, StoredRun, written};
use crate::stats::{RunDescription, Summary};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::guard::MANIFEST;

/// A page that wants the rest of a run asks for it within this time.
const NEXT_READ: Duration = Duration::from_secs(10);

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

pub(crate) struct RunTail {
    totals: RunWithTotals,
    /// The time when `run.json` was written. Every run that uses the folder writes that file.
    manifest_time: Option<SystemTime>,
    bytes_read: u64,
    /// The end of the last read, if that left games unread.
    paused: Option<Instant>,
    /// The fraction of the stored games that had been read at the end of the last read.
    pub share_read: f64,
}

impl RunTail {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let manifest_time = written(folder, MANIFEST);
        let totals = RunWithTotals::new(StoredRun::open(folder)?, |run| Totals {
            report_data: ReportData::new(run.plan(), &run.schedule, true),
            agent_stats: (0..run.agents().len()).map(AgentStats::new).collect(),
        });
        Ok(Self { totals, manifest_time, bytes_read: 0, paused: None, share_read: 0.0 })
    }

    pub fn run(&self) -> &StoredRun {
        self.totals.borrow_owner()
    }

    pub fn is_being_read(&self) -> bool {
        self.paused.is_some_and(|time| time.elapsed() < NEXT_READ)
    }

    /// Whether the games that have been read are still valid.
    pub fn is_current(&self) -> bool {
        written(&self.run().folders[0], MANIFEST) == self.manifest_time
            && self.run().stored_bytes() >= self.bytes_read
    }

    /// Reads games for up to `time`, and returns the data that `results.html` shows.
    pub fn standings(&mut self, time: Duration) -> Result<Value, Error> {
        self.read(time).or_kind(ErrorKind::Data)?;
        let sampler = self.totals.borrow_dependent().report_data.sampler.as_ref();
        Ok(html::results(self.run().plan(), &self.summary(), sampler))
    }

    pub fn review(&mut self, agent: &str, time: Duration) -> Result<Review, Error> {
        let agent = find_agent(self.run().agents(), agent)?;
        self.read(time).or_kind(ErrorKind::Data)?;
        let summary = self.summary();
        let review = self.totals.with_dependent_mut(|run, totals| {
            reviews(run, &mut [&mut totals.agent_stats[agent]], &summary)
        });
        Ok(review?.swap_remove(0))
    }

    /// Until all games are read, the summary that the run has stored is used if it has them all.
    fn summary(&self) -> Summary {
        let stored = if self.share_read < 1.0 { self.stored_summary() } else { None };
        stored.unwrap_or_else(|| self.totals.borrow_dependent().report_data.results.summary())
    }

    fn stored_summary(&self) -> Option<Summary> {
        let run = self.run();
        let summary = run.written_summary()?;
        let fits = summary.seed == run.seed()
            && summary.points.len() == run.plan().points.len()
            && summary.points.iter().all(|point| point.standings.len() <= run.agents().len())
            // A summary without ranks also counts the tables of retired agents.
            && summary.points.iter().all(|point| point.games == 0 || point.standings.iter().any(|agent| agent.rank.is_some()));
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
                self.paused = Some(Instant::now());
                return Ok(());
            }
        }
        self.share_read = 1.0;
        self.paused = None;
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
