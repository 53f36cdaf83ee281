//! Receives a run's finished games, and passes them to the statistics, the run folder and the
//! caller.

use std::iter::Peekable;
use std::ops::ControlFlow;
use std::path::Path;

use super::RunOutput;
use super::executor::Executor;
use super::forfeit_warnings::ForfeitWarnings;
use crate::play::game_record::GameRecord;
use crate::play::record::{GameId, Record};
use crate::report::report_data::ReportData;
use crate::runs::{Diagnostics, GamesReader, GamesWriter};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Observer, Task};
use crate::util::text::count;

pub type OnGame<'a> = Box<dyn FnMut(&GameRecord) + Send + 'a>;

pub struct ResultSink<'a> {
    pub report_data: ReportData<'a>,
    executor: &'a Executor<'a>,
    folder: Option<&'a Path>,
    writer: Option<GamesWriter>,
    diagnostics: Option<Diagnostics>,
    forfeits: ForfeitWarnings,
    on_game: Option<OnGame<'a>>,
    observer: &'a dyn Observer,
}

impl<'a> ResultSink<'a> {
    pub fn new(
        executor: &'a Executor,
        folder: Option<&'a Path>,
        on_game: Option<OnGame<'a>>,
    ) -> Self {
        let mut report_data = ReportData::new(executor.plan, &executor.schedule, folder.is_some());
        report_data.checker.use_rules_of(&executor.tournament.setups);
        Self {
            report_data,
            executor,
            folder,
            writer: None,
            diagnostics: None,
            forfeits: ForfeitWarnings::default(),
            on_game,
            observer: executor.observer,
        }
    }

    /// Counts the games that the folder already holds, and removes them from `games`.
    /// `holds_larger_run` means that the folder holds all these games and more.
    pub fn resume(
        &mut self,
        games: &mut Peekable<impl Iterator<Item = GameId>>,
        holds_larger_run: bool,
    ) -> Result<(), Error> {
        let Some(folder) = self.folder else { return Ok(()) };
        let mut reader = self.read_stored(folder, games).or_kind(ErrorKind::Data)?;
        if holds_larger_run {
            return Ok(());
        }
        if games.peek().is_none() {
            reader.expect_end().or_kind(ErrorKind::Data)?;
        }
        let stored = self.report_data.results.games();
        if stored > 0 {
            self.observer.note(&format!(
                "Resuming after {} in {}.",
                count(stored, "game"),
                folder.display()
            ));
        }
        self.diagnostics = Some(Diagnostics::open(folder).or_kind(ErrorKind::Data)?);
        self.writer = Some(GamesWriter::after(reader).or_kind(ErrorKind::Io)?);
        Ok(())
    }

    fn read_stored(
        &mut self,
        folder: &Path,
        games: &mut Peekable<impl Iterator<Item = GameId>>,
    ) -> anyhow::Result<GamesReader> {
        let mut reader = GamesReader::open(folder)?;
        let mut task = None;
        // A series that was stored only in part is played again.
        let mut lines = match self.executor.plan.settings.series {
            1 => u64::MAX,
            _ => GamesReader::open(folder)?.count_lines()?,
        };
        while let Some(&id) = games.peek()
            && lines > id.rest.into()
            && reader.advance()?
        {
            lines -= 1;
            self.executor.settle(&mut self.report_data.add_stored(id, &reader)?);
            games.next();
            task.get_or_insert_with(|| Task::begin(self.observer, "reading", None)).advance(1)?;
        }
        Ok(reader)
    }

    /// Counts and stores finished games. Series that come after the stopping rule is met, or after
    /// cancelling, are dropped.
    pub fn accept(&mut self, records: &[Record]) -> Result<ControlFlow<()>, Error> {
        let ReportData { plan, schedule, .. } = self.report_data;
        let mut taken = 0;
        let mut flow = ControlFlow::Continue(());
        for record in records {
            let begins_series = record.fixture.id.place == 0;
            if flow.is_break() || begins_series && self.observer.is_cancelled() {
                flow = ControlFlow::Break(());
                break;
            }
            flow = self.report_data.add(record);
            taken += 1;
            self.forfeits.show(record, &plan.agents, self.observer);
            if let Some(on_game) = &mut self.on_game {
                on_game(&GameRecord::new(record.clone(), plan, schedule));
            }
        }
        // The diagnostics are written first, so that every stored forfeit has its details.
        if let Some(diagnostics) = &mut self.diagnostics {
            diagnostics.add(&records[..taken], &plan.agents).or_kind(ErrorKind::Io)?;
        }
        if let Some(writer) = &mut self.writer {
            writer.append(&records[..taken], plan, schedule).or_kind(ErrorKind::Io)?;
        }
        Ok(flow)
    }

    /// Whether another order of the games could retire an agent, or spare one.
    pub fn order_matters(&self) -> bool {
        let setups = &self.executor.tournament.setups;
        self.report_data.results.forfeits().into_iter().any(|((point, agent), forfeits)| {
            setups[point].entries[agent]
                .info
                .retire_after
                .is_some_and(|limit| forfeits >= limit.into())
        })
    }

    /// The number of games still to play, out of the `share` that this run must play.
    pub fn games_left(&self, share: u64) -> u64 {
        let results = &self.report_data.results;
        if results.is_decided() { 0 } else { share - results.games() }
    }

    /// Writes the folder's files for the last time.
    pub fn leave_folder(&mut self) {
        // The run was cancelled, and the same command writes these files again.
        let _ = self.finish();
        (self.folder, self.writer, self.diagnostics) = (None, None, None);
    }

    pub fn finish(&mut self) -> Result<RunOutput, Error> {
        if let Some(writer) = &mut self.writer {
            writer.sync().or_kind(ErrorKind::Io)?;
        }
        let mut output = RunOutput::of(&self.report_data, self.folder, self.observer);
        if let Some(Err(why)) = self.diagnostics.as_mut().map(Diagnostics::save) {
            output.page = output.page.and(Err(why).or_kind(ErrorKind::Io));
        }
        Ok(output)
    }
}
