//! Rebuilds a stored run's results.

use std::path::{Path, PathBuf};

use super::{feedback, marks};
use crate::report::html::{self, Chart};
use crate::report::report_data::ReportData;
use crate::runs::StoredRun;
use crate::setup::rules::Rules;
use crate::stats::Summary;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files::{self, Lock};
use crate::util::guard::PAGE;
use crate::util::observer::Observer;

/// `tournoi report`: writes a stored run's summary, spreadsheet and page again.
///
/// ```
/// use tournoi::ops::{Report, Run};
/// use tournoi::{Quiet, StoredRun, Tournament};
///
/// let folder = tempfile::tempdir()?;
/// let shards = [folder.path().join("1"), folder.path().join("2")];
/// let tournament = Tournament::builder().game("bobail").agent("a", "random").seed(1).build()?;
/// Run::new(&tournament).shard(1, 2).folder(&shards[0]).execute(&Quiet)?;
/// Run::new(&tournament).shard(2, 2).folder(&shards[1]).execute(&Quiet)?;
///
/// let joined = folder.path().join("joined");
/// let summary = Report::new(&StoredRun::open_shards(&shards)?).folder(&joined).execute(&Quiet)?;
/// assert_eq!(summary.points[0].games, 100);
/// assert!(joined.join("report.html").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Report<'a> {
    run: &'a StoredRun,
    folder: Option<PathBuf>,
}

impl<'a> Report<'a> {
    /// A report in the run's own folder. Joined shards have none, so nothing is written for them.
    pub fn new(run: &'a StoredRun) -> Self {
        let folder = if run.is_joined() { None } else { Some(run.folders[0].clone()) };
        Self { run, folder }
    }

    /// Writes to this folder, which becomes a run folder with all the games.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Reads the games, and writes the files.
    ///
    /// # Errors
    /// When a game is damaged, or the folder holds another run or cannot be written.
    pub fn execute(self, observer: &dyn Observer) -> Result<Summary, Error> {
        self.execute_for_output(observer)?.into_summary()
    }

    pub(crate) fn execute_for_output(self, observer: &dyn Observer) -> Result<RunOutput, Error> {
        let run = self.run;
        for name in &run.revised_agents {
            observer.warn(&format!(
                "`{name}` does not play alike in all shards, because its method or the game's evaluation \
                 changed between them; its results are a mix of both"
            ));
        }
        let folder = self.folder.as_deref();
        let mut report_data = ReportData::new(run.plan(), &run.schedule, folder.is_some());
        let before = run.stored_bytes();
        run.for_each(observer, |id, reader| report_data.add_stored(id, reader).map(drop))?;
        let Some(folder) = folder else { return Ok(RunOutput::of(&report_data, None, observer)) };
        let write_files = || {
            // Without the game's rules, the pages would lose the games that they show.
            if Rules::stored(&run.plan().points[0]).is_ok() {
                feedback::update_pages(folder, observer)?;
            }
            let output = RunOutput::of(&report_data, Some(folder), observer);
            marks::update(folder, &output.summary, observer)?;
            Ok(output)
        };
        let lock = Lock::acquire(folder).or_kind(ErrorKind::Io);
        if run.is_joined() || !files::is_same(folder, &run.folders[0]) {
            let _lock = lock?;
            run.copy_to(folder, observer)?;
            return write_files();
        }
        match lock {
            Ok(_lock) if run.is_unchanged_since(before) => write_files(),
            Err(error) if error.kind() != ErrorKind::Conflict => {
                Ok(RunOutput { summary: report_data.results.summary(), page: Err(error) })
            }
            _ => {
                observer.note(&format!(
                    "A run is using {}, and will write its files itself.",
                    folder.display()
                ));
                Ok(RunOutput::of(&report_data, None, observer))
            }
        }
    }
}

/// The charts of a stored run's report, each as an SVG file's text.
///
/// # Errors
/// When a game is damaged, or the observer cancels.
#[doc(hidden)]
pub fn charts(run: &StoredRun, observer: &dyn Observer) -> Result<Vec<Chart>, Error> {
    let mut data = ReportData::new(run.plan(), &run.schedule, true);
    run.for_each(observer, |id, reader| data.add_stored(id, reader).map(drop))?;
    html::charts(run.plan(), &data.results.summary(), data.sampler.as_ref())
        .or_kind(ErrorKind::Data)
}

/// A run's results, which are worth showing even if their files could not be written.
pub(crate) struct RunOutput {
    pub summary: Summary,
    /// The path of the HTML page, if one was asked for.
    pub page: Result<Option<PathBuf>, Error>,
}

impl RunOutput {
    pub(super) fn of(
        report_data: &ReportData,
        folder: Option<&Path>,
        observer: &dyn Observer,
    ) -> Self {
        let summary = report_data.results.summary();
        let Some(folder) = folder else { return Self { summary, page: Ok(None) } };
        let written = report_data.write(&summary, folder, observer).or_kind(ErrorKind::Io);
        Self { summary, page: written.map(|()| Some(folder.join(PAGE))) }
    }

    pub(super) fn into_summary(self) -> Result<Summary, Error> {
        self.page?;
        Ok(self.summary)
    }
}
