//! Patterns such as `class/*.py`, and the files that they stand for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::text::{excerpt, thousands};

const MAX_FILES: usize = 10_000;

pub(crate) fn has_any(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The files and folders that match in any letter case, relative to `folder` and in order.
pub(crate) fn find(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let folder = std::path::absolute(Path::new(".").join(folder))?;
    let whole = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let matches = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|why| anyhow::anyhow!("`{}` is not a pattern: {}", excerpt(pattern), why.msg))?;
    let relative = |path: PathBuf| path.strip_prefix(&folder).unwrap_or(&path).to_owned();
    let wanted = matches.flatten().map(relative).filter(|path| !path.iter().any(is_generated));
    sorted_within_limit(wanted.map(Ok), pattern)
}

/// `path` if it is a file, or else those in it, at any depth. All are relative to `folder`.
pub(crate) fn files_in(folder: &Path, path: &Path) -> Result<Vec<PathBuf>> {
    let root = folder.join(path);
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(&root).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !(is_hidden(entry.file_name()) || is_generated(entry.file_name()))
    });
    let files = walk.filter(|entry| entry.as_ref().map_or(true, |entry| entry.path().is_file()));
    let relative = |entry: Result<walkdir::DirEntry, walkdir::Error>| {
        let entry = entry.with_context(|| format!("cannot read {}", root.display()))?;
        Ok(path.iter().chain(entry.path().strip_prefix(&root)?).collect())
    };
    sorted_within_limit(files.map(relative), &path.to_string_lossy())
}

/// Whether this is a file or folder that programs leave beside people's work.
fn is_generated(name: &OsStr) -> bool {
    ["__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"]
        .iter()
        .any(|generated| name == *generated)
        || Path::new(name).extension().is_some_and(|ending| ending == "log")
}

fn sorted_within_limit(
    paths: impl Iterator<Item = Result<PathBuf>>,
    name: &str,
) -> Result<Vec<PathBuf>> {
    let mut paths = paths.take(MAX_FILES + 1).collect::<Result<Vec<_>>>()?;
    let limit = thousands(MAX_FILES as u64);
    ensure!(paths.len() <= MAX_FILES, "`{}` passes the limit of {limit} files", excerpt(name));
    paths.sort();
    Ok(paths)
}
