//! `tournoi report`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::terminal::{note, print, print_json, spinner, warn};
use crate::report::findings::Findings;
use crate::report::tables;
use crate::runs::Joined;
use crate::util::files::{self, Lock};

/// Rebuild the standings and the HTML page from stored games, joining shards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tournoi report results/shard-* --out results/joined")]
pub struct Args {
    /// A run folder, or the folders of all its shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to write [default: the folder, if there is just one]. Another becomes a run folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let joined = Joined::open(&self.folders)?;
        let (plan, schedule) = (&joined.manifest.plan, joined.manifest.schedule());
        let out = self.out.as_deref().or((!joined.is_sharded()).then_some(&self.folders[0]));
        let mut findings = Findings::new(plan, &schedule, out.is_some());
        let spinner = spinner("reading");
        joined.for_each(&schedule, |id, reader| findings.add_stored(id, reader))?;
        let copy = out.filter(|out| joined.is_sharded() || !files::is_same(out, &self.folders[0]));
        let _lock = copy.map(Lock::acquire).transpose()?;
        copy.map(|out| joined.copy_to(out, &schedule)).transpose()?;
        drop(spinner);
        present(&findings, out, self.json)?;
        if out.is_none() {
            note("Add `--out DIR` to write the joined report.");
        }
        Ok(())
    }
}

/// Writes the files and prints the results. Timing varies, so it goes to standard error.
pub fn present(findings: &Findings, out: Option<&Path>, json: bool) -> Result<()> {
    let summary = findings.results.summary();
    let written = out.map(|folder| findings.write(&summary, folder)).transpose();
    let printed = if json { print_json(&summary) } else { print(&summary).map_err(Into::into) };
    written.and(printed)?;
    tables::timing(&summary).inspect(|timing| note(timing));
    summary.warnings().iter().for_each(|warning| warn(warning));
    out.inspect(|folder| note(&format!("The report is {}.", folder.join("report.html").display())));
    Ok(())
}
