//! `tournoi report`.

use std::path::PathBuf;

use anyhow::Result;

use super::progress::Progress;
use super::terminal::{note, print, print_json, warn};
use crate::ops::{Conclusion, Report};
use crate::report::tables;
use crate::runs::StoredRun;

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
        let run = StoredRun::open_shards(&self.folders)?;
        let mut report = Report::new(&run);
        if let Some(folder) = &self.out {
            report = report.folder(folder);
        }
        present(report.conclude(&Progress::default())?, self.json)?;
        if self.out.is_none() && self.folders.len() > 1 {
            note("Add `--out DIR` to write the joined report.");
        }
        Ok(())
    }
}

/// Prints the results. Timing varies, so it goes to standard error.
pub fn present(Conclusion { summary, page }: Conclusion, json: bool) -> Result<()> {
    let printed = if json { print_json(&summary) } else { print(&summary).map_err(Into::into) };
    let page = page?;
    printed?;
    if let Some(timing) = tables::timing(&summary) {
        note(&timing);
    }
    for warning in &summary.warnings {
        warn(warning);
    }
    if let Some(page) = page {
        note(&format!("The report is {}.", page.display()));
    }
    Ok(())
}
