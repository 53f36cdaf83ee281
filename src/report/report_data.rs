//! Gathers the data for a report from a run's games, and writes the report's files.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;

use crate::play::plan::Plan;
use crate::play::record::{GameId, Record};
use crate::play::schedule::Schedule;
use crate::report::html::{self, GameSampler};
use crate::report::spreadsheet;
use crate::runs::{GameChecker, GamesReader};
use crate::stats::{Results, Summary};
use crate::util::files;
use crate::util::guard::{FileKind, PAGE, STANDINGS, SUMMARY};
use crate::util::observer::Observer;

pub(crate) struct ReportData<'a> {
    pub plan: &'a Plan,
    pub schedule: &'a Schedule,
    pub results: Results<'a>,
    pub checker: GameChecker<'a>,
    /// The sampler of games, which exists only if an HTML page will be written.
    pub sampler: Option<GameSampler<'a>>,
}

impl<'a> ReportData<'a> {
    pub fn new(plan: &'a Plan, schedule: &'a Schedule, for_files: bool) -> Self {
        Self {
            plan,
            schedule,
            results: Results::new(plan, schedule),
            checker: GameChecker::new(plan, schedule),
            sampler: for_files.then(|| GameSampler::new(plan, schedule)),
        }
    }

    /// Adds a game. Returns `Break` once the stopping rule is met.
    pub fn add(&mut self, record: &Record) -> ControlFlow<()> {
        self.sampler.iter_mut().for_each(|sampler| sampler.add(record));
        self.results.add(record)
    }

    /// Adds the game on the reader's current line.
    pub fn add_stored(&mut self, id: GameId, reader: &GamesReader) -> Result<Record> {
        let record = self.checker.read(id, reader)?;
        // The stopping rule can be ignored here, because a caller that plays more games checks
        // `is_decided` first.
        let _ = self.add(&record);
        Ok(record)
    }

    /// Writes the summary, the spreadsheet and the page.
    pub fn write(&self, summary: &Summary, folder: &Path, observer: &dyn Observer) -> Result<()> {
        files::write(
            &folder.join(SUMMARY),
            FileKind::Run,
            serde_json::to_string_pretty(summary)? + "\n",
        )?;
        files::write(&folder.join(STANDINGS), FileKind::Run, spreadsheet::standings(summary)?)?;
        let Some(sampler) = &self.sampler else { return Ok(()) };
        let sample = sampler.games(self.plan);
        if let Some(omission) = &sample.omission {
            observer.warn(omission);
        }
        files::write(
            &folder.join(PAGE),
            FileKind::Run,
            html::page(self.plan, summary, sampler, &sample)?,
        )
    }
}
