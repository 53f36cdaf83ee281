//! Lists and reads the files of a zip or a folder, in one way for both.

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::util::text::{composed, thousands};

/// What systems and editors leave behind.
const CLUTTER: [&str; 11] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "__pycache__",
    ".ipynb_checkpoints",
    ".git",
    ".idea",
    ".vscode",
    ".venv",
    "venv",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A link, a device, or a path that leads upwards. It is never read.
    Unsafe,
}

/// A file or folder in an archive.
#[derive(Clone)]
pub struct Member {
    pub path: Vec<String>,
    pub kind: Kind,
    pub size: u64,
    /// The time of the last change in seconds, good only for comparing members.
    pub modified: u64,
    pub is_executable: bool,
    index: usize,
}

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub enum Archive<'a> {
    Zip(ZipArchive<Box<dyn Source + 'a>>),
    Folder(Vec<PathBuf>),
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub mib: u64,
    pub files: usize,
}

impl Limit {
    pub fn check(self, files: usize, bytes: u64) -> Result<()> {
        ensure!(files <= self.files, "it has over {} files", thousands(self.files as u64));
        ensure!(bytes <= self.mib << 20, "it unpacks to over {} MiB", thousands(self.mib));
        Ok(())
    }
}

pub fn total_size<'a>(members: impl IntoIterator<Item = &'a Member>) -> u64 {
    members.into_iter().map(|member| member.size).fold(0, u64::saturating_add)
}

fn is_clutter(name: &str) -> bool {
    CLUTTER.contains(&name) || name.starts_with("._")
}

/// The parts of a path, with no letter that a file system would take for more than a letter.
fn parts(path: &str) -> Vec<String> {
    let parts = path.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    parts.map(|part| composed(part).replace(|c: char| c == ':' || c.is_control(), "_")).collect()
}

impl<'a> Archive<'a> {
    pub fn open(path: &Path, limit: Limit) -> Result<(Self, Vec<Member>)> {
        if path.is_dir() {
            return Self::of_folder(path, limit);
        }
        // Opening a pipe would wait for ever.
        ensure!(path.metadata()?.is_file(), "it is neither a zip nor a folder");
        let is_script = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"));
        ensure!(
            !is_script,
            "put the script in a folder, under its author's name, and collect that"
        );
        Self::of_zip(BufReader::new(File::open(path)?), limit)
    }

    pub fn of_zip(source: impl Source + 'a, limit: Limit) -> Result<(Self, Vec<Member>)> {
        let source: Box<dyn Source> = Box::new(source);
        let zip = ZipArchive::new(source).context("it is damaged, or is not a zip")?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let name = entry.name()?;
            let path = parts(&name);
            let leads_out = name.starts_with(['/', '\\']) || path.iter().any(|part| part == "..");
            let kind = if leads_out || entry.is_symlink() {
                Kind::Unsafe
            } else if entry.is_dir() {
                Kind::Folder
            } else {
                Kind::File
            };
            let time = entry.last_modified().unwrap_or_default();
            let minutes = (u64::from(time.datepart()) * 24 + u64::from(time.hour())) * 60
                + u64::from(time.minute());
            let modified = 60 * minutes + u64::from(time.second());
            let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            if !path.is_empty() && !path.iter().any(|part| is_clutter(part)) {
                members.push(Member {
                    path,
                    kind,
                    size: entry.size(),
                    modified,
                    is_executable,
                    index,
                });
            }
        }
        limit.check(members.len(), total_size(&members))?;
        Ok((Self::Zip(zip), members))
    }

    fn of_folder(folder: &Path, limit: Limit) -> Result<(Self, Vec<Member>)> {
        let (mut paths, mut members) = (Vec::new(), Vec::new());
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| !is_clutter(&entry.file_name().to_string_lossy()));
        for (index, entry) in walk.take(limit.files + 1).enumerate() {
            let entry = entry?;
            let metadata = entry.path().symlink_metadata()?;
            let path = parts(&entry.path().strip_prefix(folder)?.to_string_lossy());
            let (kind, size) = match metadata.file_type() {
                _ if path.iter().any(|part| part == "..") => (Kind::Unsafe, 0),
                kind if kind.is_file() => (Kind::File, metadata.len()),
                kind if kind.is_dir() => (Kind::Folder, 0),
                _ => (Kind::Unsafe, 0),
            };
            let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            let (modified, is_executable) = (modified.as_secs(), is_executable(&metadata));
            if !path.is_empty() {
                members.push(Member { path, kind, size, modified, is_executable, index });
            }
            paths.push(entry.into_path());
        }
        limit.check(paths.len(), total_size(&members))?;
        Ok((Self::Folder(paths), members))
    }

    pub fn read(&mut self, member: &Member) -> Result<Vec<u8>> {
        let reader: Box<dyn Read> = match self {
            Self::Zip(zip) => Box::new(zip.by_index(member.index)?),
            Self::Folder(paths) => Box::new(File::open(&paths[member.index])?),
        };
        let mut bytes = Vec::new();
        reader.take(member.size + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= member.size, "it is larger than the archive says");
        Ok(bytes)
    }
}

#[cfg(unix)]
fn is_executable(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}
