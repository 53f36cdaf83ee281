//! Finds the runs under the served folder. An address is looked up among them and is never used as
//! a path, which prevents path traversal.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::recent::{Recent, Shared};
use super::reply::Refusal;
use crate::ops::follower::Follower;
use crate::runs::current;
use crate::util::error::{Error, ErrorKind};
use crate::util::guard::{MANIFEST, RUN_FILES};
use crate::util::parallel::lock;

const MAX_DEPTH: usize = 5;
const MAX_ENTRIES: usize = 50_000;
pub const MAX_RUNS: usize = 500;
const MAX_FOLLOWED: usize = 4;

pub struct Shelf {
    pub root: PathBuf,
    followed: Recent<Follower>,
}

pub struct Shelved {
    /// The run's path from the root. It is empty for the root itself.
    pub name: String,
    pub folder: PathBuf,
}

impl Shelved {
    /// The run's part of an address. It begins with `@`, so that even the root's key is not empty.
    pub fn key(&self) -> String {
        format!("@{}", self.name)
    }

    pub fn title(&self) -> String {
        let own_name = || self.folder.file_name().unwrap_or_default().to_string_lossy().into();
        if self.name.is_empty() { own_name() } else { self.name.clone() }
    }
}

impl Shelf {
    pub fn new(folder: &Path) -> Result<Self, Error> {
        let root = folder.canonicalize().ok().filter(|root| root.is_dir());
        let root = root.ok_or_else(|| {
            Error::new(ErrorKind::Io, format!("{} is not a folder", folder.display()))
        })?;
        Ok(Self { root, followed: Recent::new(MAX_FOLLOWED) })
    }

    /// Lists the runs, those nearest to the root first. Links to folders are not followed.
    pub fn runs(&self) -> Vec<Shelved> {
        let is_open = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || entry.file_type().is_dir()
                    && !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let folders =
            WalkDir::new(&self.root).max_depth(MAX_DEPTH).into_iter().filter_entry(is_open);
        let folders = folders.flatten().take(MAX_ENTRIES).map(|entry| entry.path().to_owned());
        let shelved = |folder: PathBuf| {
            let name = folder
                .strip_prefix(&self.root)
                .ok()?
                .iter()
                .map(|part| part.to_string_lossy())
                .join("/");
            Some(Shelved { name, folder })
        };
        let runs = folders.filter(|folder| self.is_run(folder)).filter_map(shelved);
        runs.sorted_by_key(|run| (run.folder.iter().count(), run.name.clone()))
            .take(MAX_RUNS)
            .collect()
    }

    /// Whether the folder holds a run. It is rejected if one of its files is a link that leads out
    /// of the root.
    fn is_run(&self, folder: &Path) -> bool {
        let stays_inside = |name: &&str| {
            let target = current(folder, name).canonicalize();
            target.map_or(true, |target| target.starts_with(&self.root) && target.is_file())
        };
        folder.join(MANIFEST).is_file() && RUN_FILES.iter().all(stays_inside)
    }

    pub fn find(&self, key: &str) -> Result<(Shelved, Shared<Follower>), Refusal> {
        let run = self.runs().into_iter().find(|run| run.key() == key);
        let run =
            run.ok_or_else(|| Refusal::not_found("there is no such run in the served folder"))?;
        let follower = match self.followed.get(key).filter(|follower| lock(follower).is_current()) {
            Some(follower) => follower,
            None => self.followed.put(key, Follower::open(&run.folder)?),
        };
        Ok((run, follower))
    }
}
