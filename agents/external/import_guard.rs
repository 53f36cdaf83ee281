//! Keeps one student's `random.py` from being imported by the others, and lets all import what the
//! teacher shares.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::util::temporary::Temporary;

/// A folder with a module that Python imports as it starts, however the bot is launched. The
/// module then imports any `sitecustomize` of the user's own.
pub struct ImportGuard(Temporary);

impl ImportGuard {
    pub fn new() -> io::Result<Self> {
        let script = include_str!("sitecustomize.py");
        Temporary::private_folder(|folder| std::fs::write(folder.join("sitecustomize.py"), script))
            .map(Self)
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn protect(&self, bot: &mut Command, shared_folders: &[PathBuf]) {
        bot.env("TOURNOI_SHARED_FOLDERS", std::env::join_paths(shared_folders).unwrap_or_default());
        let own =
            bot.get_envs().find(|(name, _)| *name == "PYTHONPATH").and_then(|(_, value)| value);
        let usual = own.map(Into::into).or_else(|| std::env::var_os("PYTHONPATH"));
        let usual = usual.filter(|folders| !folders.is_empty());
        let usual = usual.iter().flat_map(std::env::split_paths);
        if let Ok(folders) =
            std::env::join_paths(std::iter::once(self.0.path().into()).chain(usual))
        {
            bot.env("PYTHONPATH", folders);
        }
    }
}
