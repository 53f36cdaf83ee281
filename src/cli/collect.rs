//! `tournoi collect`.

use std::path::PathBuf;

use anyhow::Result;

use super::progress::Progress;
use super::terminal::{print, print_json};
use crate::ops::Collect;

/// Unpack a download from Moodle, Canvas or GitHub Classroom into a folder for each student
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tournoi collect submissions.zip --out class")]
pub struct Args {
    /// A zip or a folder of hand-ins
    download: PathBuf,
    /// The folder for the students' folders. What it holds already is kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The name of the file that starts a bot
    #[arg(long, value_name = "FILE", default_value = Collect::USUAL_ENTRY)]
    entry: String,
    /// Print the list of students as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let collect = Collect::new(&self.download, &self.out).entry(&self.entry);
        let collected = collect.execute(&Progress::default())?;
        if self.json { print_json(&collected) } else { Ok(print(&collected)?) }
    }
}
