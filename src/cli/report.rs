//! `tournoi report`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::terminal::{note, print, print_json, spinner, warn};
use crate::files;
use crate::findings::Findings;
use crate::output::{remarks, tables};
use crate::schedule::Shard;
use crate::store::{GAMES, Joined, Lock, Manifest};

/// Rebuild the standings and the HTML page from stored games, joining shards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tournoi report results/shard-* --out results/joined")]
pub struct Args {
    /// A run folder, or the folders of all its shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to write [default: the folder, if there is just one]. Joined shards make a run folder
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
        if let Some(out) = &self.out
            && let Some(other) = Manifest::find(out)?
        {
            let refusal = || format!("{} holds a different run", out.display());
            joined.manifest.check_same_run(&other).with_context(refusal)?;
            ensure!(other.shard == Shard::WHOLE, "{}: it is shard {}", refusal(), other.shard);
        }
        let out = self.out.as_deref().or((!joined.is_sharded()).then_some(&self.folders[0]));
        let mut findings = Findings::new(plan, &schedule, out.is_some());
        let spinner = spinner("reading");
        joined.for_each(&schedule, |id, reader| findings.add_stored(id, reader))?;
        if let Some(out) = out.filter(|_| joined.is_sharded()) {
            let _lock = Lock::acquire(out)?;
            joined.manifest.write(out)?;
            files::write_with(&out.join(GAMES), |file| {
                joined.for_each(&schedule, |_, reader| Ok(file.write_all(&reader.line)?))
            })?;
        }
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
    let written = out.map(|folder| findings.write(folder)).transpose();
    let (plan, summary) = (findings.plan, findings.results.summary());
    let printed = if json {
        print_json(&summary)
    } else {
        print(tables::summary(plan, &summary)).map_err(Into::into)
    };
    written.and(printed)?;
    tables::timing(plan, &summary).inspect(|timing| note(timing));
    remarks::warnings(plan, &summary).iter().for_each(|warning| warn(warning));
    out.inspect(|folder| note(&format!("The report is {}.", folder.join("report.html").display())));
    Ok(())
}
