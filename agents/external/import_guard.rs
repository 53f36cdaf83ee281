//! Keeps one student's `random.py` from being imported by the others, and lets all import what the
//! teacher shares.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::util::temporary::Temporary;
use crate::util::wildcards;

/// Where one hand-in finds its modules.
pub struct Imports {
    /// Whether the script may lie among other students' files, so that its folder comes last.
    pub entry_is_file: bool,
    pub shared_folders: Vec<PathBuf>,
}

impl Imports {
    /// Python can import what `files` names, as `lib.search` or as `search`.
    pub fn new(entry: &Path, files: &[String], config_folder: &Path) -> Self {
        let mut shared_folders = Vec::new();
        for pattern in files {
            let path = config_folder.join(wildcards::fixed_start(pattern));
            shared_folders
                .extend(path.ancestors().take(2).filter(|path| path.is_dir()).map(Into::into));
        }
        Self { entry_is_file: config_folder.join(entry).is_file(), shared_folders }
    }
}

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

    pub fn protect(&self, bot: &mut Command, imports: &Imports) {
        let shared = std::env::join_paths(&imports.shared_folders).unwrap_or_default();
        bot.env("TOURNOI_SHARED_FOLDERS", shared);
        bot.env("TOURNOI_ENTRY_IS_FILE", if imports.entry_is_file { "1" } else { "" });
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
