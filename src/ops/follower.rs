//! Reads a run folder a little at a time while a run may still be writing to it, as `tail -f` does.
//! The reader takes no lock and writes nothing.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Context;
use self_cell::self_cell;
use serde_json::Value;

use super::dossier::Dossier;
use super::feedback::reviews;
use super::games::find_agent;
use crate::report::findings::Findings;
use crate::report::html;
use crate::report::review::Review;
use crate::runs::{Reader, StoredRun, current};
use crate::stats::{Background, Summary};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files;
use crate::util::guard::{MANIFEST, SUMMARY};

/// If more bytes than this are unread, the summary that the run has stored is used instead.
const QUICK_BYTES: u64 = 32 << 20;
const MAX_SUMMARY_MIB: u64 = 32;

struct Totals<'a> {
    findings: Findings<'a>,
    /// The statistics of each agent, in the config's order.
    dossiers: Vec<Dossier>,
}

self_cell!(
    struct Counted {
        owner: StoredRun,
        #[covariant]
        dependent: Totals,
    }
);

pub(crate) struct Standings {
    /// The data that `results.html` shows.
    pub results: Value,
    pub is_unfinished: bool,
    /// The fraction of the stored games that has been read.
    pub share_read: f64,
}

pub(crate) struct Follower {
    counted: Counted,
    /// The time when `run.json` was written. Every run that uses the folder writes that file.
    written: Option<SystemTime>,
    bytes_read: u64,
    /// The fraction of the stored games that had been read at the end of the last read.
    pub share_read: f64,
}

impl Follower {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let written = written(folder);
        let counted = Counted::new(StoredRun::open(folder)?, |run| Totals {
            findings: Findings::new(run.plan(), &run.schedule, true),
            dossiers: (0..run.agents().len()).map(Dossier::new).collect(),
        });
        Ok(Self { counted, written, bytes_read: 0, share_read: 0.0 })
    }

    pub fn run(&self) -> &StoredRun {
        self.counted.borrow_owner()
    }

    /// Whether the games that have been read are still valid.
    pub fn is_current(&self) -> bool {
        written(&self.run().folders[0]) == self.written
            && self.run().stored_bytes() >= self.bytes_read
    }

    /// Reads games for up to `time`, and returns the standings.
    pub fn standings(&mut self, time: Duration) -> Result<Standings, Error> {
        if let Some(summary) = self.summary_left_by_the_run() {
            let results = html::results(self.run().plan(), &summary, None);
            return Ok(Standings {
                results,
                is_unfinished: summary.unplayed.is_some(),
                share_read: 1.0,
            });
        }
        self.read(time).or_kind(ErrorKind::Data)?;
        let findings = &self.counted.borrow_dependent().findings;
        let summary = self.summary();
        let results = html::results(findings.plan, &summary, findings.gallery.as_ref());
        Ok(Standings {
            results,
            is_unfinished: summary.unplayed.is_some(),
            share_read: self.share_read,
        })
    }

    pub fn review(&mut self, agent: &str, time: Duration) -> Result<Review, Error> {
        let agent = find_agent(self.run().agents(), agent)?;
        self.read(time).or_kind(ErrorKind::Data)?;
        let summary = self.summary_left_by_the_run().unwrap_or_else(|| self.summary());
        let review = self.counted.with_dependent_mut(|run, totals| {
            reviews(run, &mut [&mut totals.dossiers[agent]], &summary)
        });
        Ok(review?.swap_remove(0))
    }

    fn summary(&self) -> Summary {
        self.counted.borrow_dependent().findings.results.summary()
    }

    fn summary_left_by_the_run(&self) -> Option<Summary> {
        let run = self.run();
        if run.stored_bytes().saturating_sub(self.bytes_read) <= QUICK_BYTES {
            return None;
        }
        let text = files::read_text(&current(&run.folders[0], SUMMARY), MAX_SUMMARY_MIB).ok()?;
        let summary: Summary = serde_json::from_str(&text).ok()?;
        let games = summary.points.iter().map(|point| point.games).sum();
        let fits = summary.seed == run.seed()
            && summary.points.len() == run.plan().points.len()
            && summary.points.iter().all(|point| point.standings.len() == run.agents().len())
            && run.games_played().ok()? == Some(games);
        fits.then(|| Summary { background: Some(Background::of(run.plan())), ..summary })
    }

    fn read(&mut self, time: Duration) -> anyhow::Result<()> {
        let deadline = Instant::now() + time;
        let mut reader = Reader::open(&self.run().folders[0])?;
        reader.seek(self.bytes_read)?;
        while reader.advance()? {
            self.counted.with_dependent_mut(|run, totals| totals.add(run, &reader))?;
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
    fn add(&mut self, run: &StoredRun, reader: &Reader) -> anyhow::Result<()> {
        let number = reader.number()?;
        let id =
            run.schedule.find(number).with_context(|| format!("the run has no game {number}"))?;
        let record = self.findings.add_stored(id, reader)?;
        for &agent in &run.schedule.tables[id.table].agents {
            self.dossiers[agent].add(&record, run.agents());
        }
        Ok(())
    }
}

fn written(folder: &Path) -> Option<SystemTime> {
    current(folder, MANIFEST).metadata().ok()?.modified().ok()
}
