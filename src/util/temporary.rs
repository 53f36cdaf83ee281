//! Temporary files and folders, which must be removed even if a signal ends the process.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::entropy::fresh_bits;
use super::parallel::lock;

static EXISTING_PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file or folder that is removed when this is dropped, unless it has been renamed by then.
pub(crate) struct Temporary(PathBuf);

impl Temporary {
    /// Calls `make` to create something at a fresh path in `folder`.
    pub fn new<T>(
        folder: &Path,
        prefix: &str,
        make: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<(Self, T)> {
        let path = folder.join(format!("{prefix}{:016x}", fresh_bits()));
        let mut existing = lock(&EXISTING_PATHS);
        let made = make(&path)?;
        existing.push(path.clone());
        Ok((Self(path), made))
    }

    /// A folder that other users cannot read. A signal waits for `fill`, which could otherwise make
    /// it again after it had been removed.
    pub fn private_folder(fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<Self> {
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let create = |path: &Path| builder.recursive(false).create(path).map(|()| fill(path));
        let (folder, filled) = Self::new(&std::env::temp_dir(), "tournoi-", create)?;
        filled.map(|()| folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut existing = lock(&EXISTING_PATHS);
        remove(&self.0);
        existing.retain(|path| *path != self.0);
    }
}

/// Removes every temporary file and folder. No more are made while the result is held.
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub(crate) fn remove_all() -> MutexGuard<'static, Vec<PathBuf>> {
    let existing = lock(&EXISTING_PATHS);
    existing.iter().for_each(|path| remove(path));
    existing
}

fn remove(path: &Path) {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}
