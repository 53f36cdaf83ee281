//! `tournoi copy`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::terminal::note;
use crate::util::text::suggest;
use crate::util::{bundle, files};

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
        let bundled = bundle::with_companions(self.name.trim_end_matches(".toml"));
        if bundled.is_empty() {
            bail!(
                "`{}` is not bundled; {}",
                self.name,
                suggest(&self.name, bundle::configs().map(|(name, _)| name))
            );
        }
        let targets = || bundled.iter().map(|file| self.folder.join(file.path()));
        if let Some(path) = targets().find(|path| path.exists()) {
            bail!("{} already exists, and would be overwritten", path.display());
        }
        for (file, path) in bundled.iter().zip(targets()) {
            files::write(&path, file.contents())?;
            note(&format!("Wrote {}.", path.display()));
        }
        Ok(())
    }
}
