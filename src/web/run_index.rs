//! Finds the runs under the served folder. An address is looked up among them and is never used as
//! a path, which prevents path traversal.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::lru_cache::{LruCache, Shared};
use super::reply::HttpError;
use crate::ops::run_tail::RunTail;
use crate::runs::current_path;
use crate::util::error::{Error, ErrorKind};
use crate::util::guard::{MANIFEST, RUN_FILES};
use crate::util::parallel::lock;

const MAX_DEPTH: usize = 5;
const MAX_ENTRIES: usize = 50_000;
pub const MAX_RUNS: usize = 500;
const MAX_TAILS: usize = 4;

pub struct RunIndex {
    pub root: PathBuf,
    tails: LruCache<RunTail>,
}

pub struct IndexedRun {
    /// The run's path from the root. It is empty for the root itself.
    pub name: String,
    pub folder: PathBuf,
}

impl IndexedRun {
    /// The run's part of an address. It begins with `@`, so that even the root's key is not empty.
    pub fn key(&self) -> String {
        format!("@{}", self.name)
    }

    pub fn title(&self) -> String {
        let own_name = || self.folder.file_name().unwrap_or_default().to_string_lossy().into();
        if self.name.is_empty() { own_name() } else { self.name.clone() }
    }
}

impl RunIndex {
    pub fn new(folder: &Path) -> Result<Self, Error> {
        let root = folder.canonicalize().ok().filter(|root| root.is_dir());
        let root = root.ok_or_else(|| {
            Error::new(ErrorKind::Io, format!("{} is not a folder", folder.display()))
        })?;
        Ok(Self { root, tails: LruCache::new(MAX_TAILS) })
    }

    /// Lists the runs, those nearest to the root first. Links to folders are not followed.
    pub fn runs(&self) -> Vec<IndexedRun> {
        let may_enter = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || entry.file_type().is_dir()
                    && !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let folders =
            WalkDir::new(&self.root).max_depth(MAX_DEPTH).into_iter().filter_entry(may_enter);
        let folders = folders.flatten().take(MAX_ENTRIES).map(|entry| entry.path().to_owned());
        let indexed = |folder: PathBuf| {
            let name = folder
                .strip_prefix(&self.root)
                .ok()?
                .iter()
                .map(|part| part.to_string_lossy())
                .join("/");
            Some(IndexedRun { name, folder })
        };
        let runs = folders.filter(|folder| self.is_run(folder)).filter_map(indexed);
        runs.sorted_by_key(|run| (run.folder.iter().count(), run.name.clone()))
            .take(MAX_RUNS)
            .collect()
    }

    /// Whether the folder holds a run. It is rejected if one of its files is a link that leads out
    /// of the root.
    fn is_run(&self, folder: &Path) -> bool {
        let stays_inside = |name: &&str| {
            let target = current_path(folder, name).canonicalize();
            target.map_or(true, |target| target.starts_with(&self.root) && target.is_file())
        };
        folder.join(MANIFEST).is_file() && RUN_FILES.iter().all(stays_inside)
    }

    pub fn find(&self, key: &str) -> Result<(IndexedRun, Shared<RunTail>), HttpError> {
        let run = self.runs().into_iter().find(|run| run.key() == key);
        let run =
            run.ok_or_else(|| HttpError::not_found("there is no such run in the served folder"))?;
        let tail = match self.tails.get(key).filter(|tail| lock(tail).is_current()) {
            Some(tail) => tail,
            None => self.tails.put(key, RunTail::open(&run.folder)?),
        };
        Ok((run, tail))
    }
}
