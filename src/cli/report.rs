//! `tournoi report`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::load::GameFile;
use super::progress::Progress;
use super::terminal::{note, print, print_json, warn};
use crate::ops::{Feedback, Marks, Report, RunOutput};
use crate::report::tables;
use crate::runs::{FEEDBACK, StoredRun};
use crate::util::text::count;

/// Rebuild the standings and the HTML page from stored games, or write feedback or marks
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi report results --agent alice\n  tournoi report results/shard-* --out results/joined"
)]
pub struct Args {
    /// A run folder, or the folders of all its shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to write [default: the folder, if there is just one]. Another becomes a run folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Give feedback on this agent instead, and write a page for its author to DIR/feedback or --out
    #[arg(long, value_name = "NAME", group = "feedback")]
    agent: Option<String>,
    /// Write every agent's page
    #[arg(long, group = "feedback")]
    every_agent: bool,
    /// Let the pages name the other hand-ins, instead of calling them by rank
    #[arg(long, requires = "feedback")]
    names: bool,
    /// Write this list of students back with their results, as marks.csv in DIR or --out
    #[arg(long, value_name = "FILE.csv")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    game: GameFile,
    /// Print the summary, the feedback or the roster's matches as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let run = StoredRun::open_shards(&self.folders)?;
        self.game.load_for(&run)?;
        let wants_feedback = self.agent.is_some() || self.every_agent;
        let wants_standings = !wants_feedback && self.roster.is_none();
        // One shard's own run would later write its share of the results over them.
        ensure!(
            wants_standings || self.folders.len() == 1 || self.out.is_some(),
            "marks and feedback from several shards need `--out DIR`"
        );
        if let Some(roster) = &self.roster {
            ensure!(
                !(wants_feedback && self.json),
                "with `--json`, ask for marks and feedback one at a time"
            );
            self.give_marks(&run, roster)?;
        }
        if wants_feedback {
            self.give_feedback(&run)?;
        }
        if !wants_standings {
            return Ok(());
        }
        let mut report = Report::new(&run);
        if let Some(folder) = &self.out {
            report = report.folder(folder);
        }
        print_output(report.execute_for_output(&Progress::default())?, self.json)?;
        if self.out.is_none() && self.folders.len() > 1 {
            note("Add `--out DIR` to write the joined report.");
        }
        Ok(())
    }

    fn give_marks(&self, run: &StoredRun, roster: &Path) -> Result<()> {
        let folder = self.out.as_ref().unwrap_or(&self.folders[0]);
        let marked = Marks::new(run, roster).folder(folder).execute(&Progress::default())?;
        marked.warnings.iter().for_each(|warning| warn(warning));
        if self.json { print_json(&marked) } else { Ok(print(&marked)?) }
    }

    fn give_feedback(&self, run: &StoredRun) -> Result<()> {
        let folder = self.out.clone().unwrap_or_else(|| self.folders[0].join(FEEDBACK));
        let mut feedback = Feedback::new(run).folder(&folder);
        if self.names {
            feedback = feedback.names();
        }
        let Some(name) = &self.agent else {
            let reviews = feedback.execute(&Progress::default())?;
            note(&format!(
                "Wrote {} to {}.",
                count(reviews.len() as u64, "page"),
                folder.display()
            ));
            return if self.json { print_json(&reviews) } else { Ok(()) };
        };
        for review in feedback.agent(name).execute(&Progress::default())? {
            if self.json {
                print_json(&review)?
            } else {
                print(&review)?
            }
            review.warnings.iter().for_each(|warning| warn(warning));
            if let Some(page) = &review.page {
                note(&format!("The page for its author is {}.", page.display()));
            }
        }
        Ok(())
    }
}

/// Prints the results. Timing varies, so it goes to standard error.
pub fn print_output(RunOutput { summary, page }: RunOutput, json: bool) -> Result<()> {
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
