//! `tournoi copy`.

use std::path::PathBuf;

use anyhow::Result;

use super::terminal::note;
use crate::ops;

/// Write out a bundled config, and the bots that it names, as a starting point
#[derive(clap::Args)]
pub struct Args {
    /// The bundled config (see `tournoi list`), or `slurm` for the cluster script
    name: String,
    /// The folder to write to
    #[arg(default_value = ".")]
    folder: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        for path in ops::copy(&self.name, &self.folder)? {
            note(&format!("Wrote {}.", path.display()));
        }
        Ok(())
    }
}
