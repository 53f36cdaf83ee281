//! Temporary files and folders, which must be removed even if a signal ends the process.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::entropy::fresh_bits;
use super::parallel::lock;

/// A file that is being written has this name, and then 16 hexadecimal digits.
pub(super) const FILE_PREFIX: &str = ".tournoi-";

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

/// Removes the half-written files that a killed process has left in `folder`. A living writer holds
/// a lock on its file.
pub(crate) fn remove_abandoned(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let digits = name.to_str().and_then(|name| name.strip_prefix(FILE_PREFIX));
        let is_temporary = digits
            .is_some_and(|digits| digits.len() == 16 && u64::from_str_radix(digits, 16).is_ok())
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_temporary
            && std::fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

fn remove(path: &Path) {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}
