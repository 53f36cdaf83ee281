//! Writes out a bundled config.

use std::path::{Path, PathBuf};

use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::guard::FileKind;
use crate::util::text::suggest;
use crate::util::{bundle, files};

/// `tournoi copy`: writes a bundled config and the bots that it names into `folder`, and returns
/// their paths.
///
/// # Errors
/// When nothing of this name is bundled, or a file would be overwritten or cannot be written.
pub fn copy(name: &str, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
    let bundled = bundle::config_with_bots(name.trim_end_matches(".toml"));
    if bundled.is_empty() {
        let hint = suggest(name, bundle::configs().map(|(name, _)| name));
        return Err(Error::input(format!("`{name}` is not bundled; {hint}")));
    }
    let paths: Vec<_> = bundled.iter().map(|file| folder.as_ref().join(file.path())).collect();
    if let Some(path) = paths.iter().find(|path| path.exists()) {
        let message = format!("{} already exists, and would be overwritten", path.display());
        return Err(Error::new(ErrorKind::Conflict, message));
    }
    for (file, path) in bundled.iter().zip(&paths) {
        files::write(path, FileKind::Config, file.contents()).or_kind(ErrorKind::Io)?;
    }
    Ok(paths)
}
