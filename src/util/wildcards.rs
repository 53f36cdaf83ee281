//! Patterns such as `class/*.py`, and the files that they stand for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::text::{excerpt, thousands};

const MAX_FILES: usize = 10_000;

pub(crate) fn has_any(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The path with which a pattern begins, before any part with a wildcard.
pub(crate) fn fixed_start(pattern: &str) -> PathBuf {
    let parts = Path::new(pattern).iter().filter(|&part| part != ".");
    parts.take_while(|part| !has_any(&part.to_string_lossy())).collect()
}

/// A folder stands for all that it holds, so a closing `**` would only repeat files.
pub(crate) fn without_contents(pattern: &str) -> &str {
    pattern.strip_suffix("/**").unwrap_or(pattern)
}

/// The files and folders that match in any letter case, relative to `folder` and in order.
///
/// The folders are walked here, since `glob` cannot read a name that is not UTF-8.
pub(crate) fn find(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let folder = std::path::absolute(Path::new(".").join(folder))?;
    let mut paths: Box<dyn Iterator<Item = PathBuf>> = Box::new(std::iter::once(folder.clone()));
    for part in Path::new(pattern).iter().filter(|&part| part != ".") {
        let text = part.to_string_lossy();
        paths = if text == "**" {
            Box::new(paths.flat_map(folders_in))
        } else if has_any(&text) {
            let wanted = Pattern::new(&text)
                .map_err(|why| anyhow!("`{}` is not a pattern: {}", excerpt(pattern), why.msg))?;
            Box::new(paths.flat_map(move |parent| matches_in(&parent, &wanted)))
        } else {
            let named = paths.map(move |parent| parent.join(part));
            Box::new(named.filter(|path| path.symlink_metadata().is_ok()))
        };
    }
    let wants_folders = pattern.ends_with(std::path::is_separator);
    let relative = |path: PathBuf| path.strip_prefix(&folder).unwrap_or(&path).to_owned();
    let found = paths.filter(|path| !wants_folders || path.is_dir()).map(relative);
    sorted_within_limit(found.filter(|path| !path.iter().any(is_generated)).map(Ok), pattern)
}

fn matches_in(folder: &Path, wanted: &Pattern) -> Vec<PathBuf> {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let matching =
        entries.filter(|entry| wanted.matches_with(&entry.file_name().to_string_lossy(), options));
    matching.map(|entry| entry.path()).collect()
}

/// A folder and those in it, at any depth, but for the hidden ones.
fn folders_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| {
        entry.file_type().is_dir() && (entry.depth() == 0 || !is_hidden(entry.file_name()))
    });
    walk.flatten().map(walkdir::DirEntry::into_path)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// `path` if it is a file, or else those in it, at any depth. All are relative to `folder`.
pub(crate) fn files_in(folder: &Path, path: &Path) -> Result<Vec<PathBuf>> {
    let root = folder.join(path);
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
pub(crate) fn is_generated(name: &OsStr) -> bool {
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
