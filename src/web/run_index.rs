//! Finds the runs under the served folder. An address is looked up among them and is never used as
//! a path, which prevents path traversal.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use walkdir::WalkDir;

use super::lru_cache::{LruCache, Shared};
use super::reply::HttpError;
use crate::ops::run_tail::RunTail;
use crate::runs::{REPLACED, current_path, is_pending_draft};
use crate::util::error::{Error, ErrorKind};
use crate::util::guard::{MANIFEST, RUN_FILES};
use crate::util::parallel::lock;

const MAX_DEPTH: usize = 5;
const MAX_ENTRIES: usize = 50_000;
pub const MAX_RUNS: usize = 500;
const MAX_OTHER_TAILS: u64 = 3;
/// The memory of a run that has been read grows with its tables. Before another is opened, the
/// open ones are closed down to this many tables in all.
const MAX_OTHER_TABLES: u64 = 25_000;

pub struct RunIndex {
    pub root: PathBuf,
    /// The open runs, each with its number of tables.
    tails: LruCache<(Shared<RunTail>, u64)>,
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

    pub fn address(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'@').remove(b'-').remove(b'_');
        format!("/runs/{}", utf8_percent_encode(&self.key(), ESCAPED))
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
        Ok(Self { root, tails: LruCache::new(MAX_RUNS) })
    }

    /// Lists the runs, those nearest to the root first.
    pub fn runs(&self) -> Vec<IndexedRun> {
        let runs = self.walk(|_| true);
        runs.sorted_by_key(|run| (run.folder.iter().count(), run.name.clone()))
            .take(MAX_RUNS)
            .collect()
    }

    /// The folders with the games that a run has set aside, the latest first.
    pub fn replaced_in(&self, run: &IndexedRun) -> Vec<IndexedRun> {
        let place = Path::new(&run.name).join(REPLACED);
        let is_inside = |name: &str| Path::new(name).parent() == Some(&place);
        let runs = self.walk(|name| place.starts_with(name) || is_inside(name));
        let runs = runs.filter(|run| is_inside(&run.name));
        runs.sorted_by_key(|run| (run.name.len(), run.name.clone())).rev().collect()
    }

    /// Finds the runs in the folders whose names pass `may_enter`. Links to folders are not
    /// followed.
    fn walk(&self, may_enter: impl Fn(&str) -> bool) -> impl Iterator<Item = IndexedRun> {
        let name_of = |folder: &Path| {
            let parts = folder.iter().skip(self.root.iter().count());
            parts.map(|part| part.to_string_lossy()).join("/")
        };
        let is_wanted = move |entry: &walkdir::DirEntry| {
            let is_replaced = || entry.path().iter().rev().take(2).any(|part| part == REPLACED);
            entry.depth() == 0
                || entry.file_type().is_dir()
                    && !entry.file_name().as_encoded_bytes().starts_with(b".")
                    && (entry.depth() <= MAX_DEPTH || is_replaced())
                    && may_enter(&name_of(entry.path()))
        };
        let entries = WalkDir::new(&self.root).max_depth(MAX_DEPTH + 2).into_iter();
        let entries = entries.filter_entry(is_wanted).flatten().take(MAX_ENTRIES);
        let folders = entries.map(walkdir::DirEntry::into_path).filter(|path| self.is_run(path));
        folders.map(move |folder| IndexedRun { name: name_of(&folder), folder })
    }

    /// Whether the folder holds a run. It is rejected if one of its files is a link that leads out
    /// of the root. A redo's draft is told of on its run's page instead.
    fn is_run(&self, folder: &Path) -> bool {
        let stays_inside = |name: &&str| {
            let target = current_path(folder, name).canonicalize();
            target.map_or(true, |target| target.starts_with(&self.root) && target.is_file())
        };
        folder.join(MANIFEST).is_file()
            && !is_pending_draft(folder)
            && RUN_FILES.iter().all(stays_inside)
    }

    pub fn find(&self, key: &str) -> Result<IndexedRun, HttpError> {
        let wanted = Path::new(key.strip_prefix('@').unwrap_or_default());
        let run = self.walk(|name| wanted.starts_with(name)).find(|run| run.key() == key);
        run.ok_or_else(|| HttpError::not_found("this run is not in the served folder, or is gone"))
    }

    /// Returns the run with the games that have been read so far.
    pub fn open(&self, run: &IndexedRun) -> Result<Shared<RunTail>, Error> {
        let kept = self.tails.get(&run.name).map(|(tail, _)| tail);
        if let Some(tail) = kept.filter(|tail| lock(tail).is_current()) {
            return Ok(tail);
        }
        self.tails.remove(&run.name);
        // Runs that closed each other while they were being read would never be read to the end.
        let is_idle = |tail: &Shared<RunTail>| tail.try_lock().is_ok_and(|it| !it.is_being_read());
        self.tails.shrink_to(MAX_OTHER_TAILS, |_| 1, |(tail, _)| is_idle(tail));
        self.tails.shrink_to(MAX_OTHER_TABLES, |&(_, tables)| tables, |(tail, _)| is_idle(tail));
        let tail = RunTail::open(&run.folder)?;
        let tables = tail.run().schedule.tables.len() as u64;
        Ok(self.tails.put(&run.name, (Arc::new(Mutex::new(tail)), tables)).0)
    }
}
