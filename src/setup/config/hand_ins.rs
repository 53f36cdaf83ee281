//! Finds the hand-ins that a pattern stands for, the names that they may have, and their authors.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::agent_table::AgentTable;
use crate::play::plan::Author;
use crate::setup::class_list::ClassList;
use crate::spec::HandIn;
use crate::util::text::{composed, excerpt};
use crate::util::wildcards;

/// A pattern of `each`, with the folder that it starts from.
pub struct HandInPattern<'a> {
    pub folder: &'a Path,
    pub text: &'a str,
}

impl HandInPattern<'_> {
    /// The hand-ins, in the order of their paths.
    pub fn find(&self) -> Result<Vec<HandIn>> {
        let mut entries = wildcards::find(self.folder, self.text)?;
        // macOS saves an accent apart from its letter, which must not change the order.
        entries.sort_by_cached_key(|entry| PathBuf::from(composed(&entry.to_string_lossy())));
        Ok(entries.into_iter().map(|entry| HandIn { path: self.hand_in(&entry), entry }).collect())
    }

    /// The last folder that a wildcard matched on the way to `entry`, or else the entry itself.
    fn hand_in(&self, entry: &Path) -> PathBuf {
        let parts = self.parts();
        let fixed_parts = parts.iter().take_while(|part| !has_wildcard(part)).count();
        let matched = entry.ancestors().zip(parts.iter().rev()).find(|(path, part)| {
            let is_below_fixed_parts = path.iter().count() > fixed_parts;
            has_wildcard(part) && is_below_fixed_parts && self.folder.join(path).is_dir()
        });
        matched.map_or(entry, |(path, _)| path).into()
    }

    /// What lies where the students' folders do, but has no match in it.
    pub fn passed_over(&self, hand_ins: &[HandIn]) -> Result<Vec<PathBuf>> {
        let parts = self.parts();
        let folders = &parts[..parts.len().saturating_sub(1)];
        let mut paths = match folders.iter().rposition(|part| has_wildcard(part)) {
            Some(last) => {
                let mut pattern = PathBuf::from_iter(&parts[..=last]);
                if pattern.ends_with("**") {
                    pattern.set_file_name("*");
                }
                wildcards::find(self.folder, &pattern.to_string_lossy())?
            }
            None if wildcards::has_any(self.text) => {
                self.collected(&PathBuf::from_iter(folders))?
            }
            None => Vec::new(),
        };
        paths.retain(|path| !hand_ins.iter().any(|hand_in| hand_in.entry.starts_with(path)));
        Ok(paths)
    }

    /// The students' folders that `tournoi collect` has made in `class`.
    fn collected(&self, class: &Path) -> Result<Vec<PathBuf>> {
        let names = ClassList::read(&self.folder.join(class))?.students.into_keys();
        Ok(names
            .map(|name| class.join(name))
            .filter(|path| self.folder.join(path).exists())
            .collect())
    }

    fn parts(&self) -> Vec<&OsStr> {
        Path::new(self.text).iter().filter(|&part| part != ".").collect()
    }
}

/// The names to try for a hand-in's agent, from the shortest to the whole path.
pub fn names(HandIn { entry, path }: &HandIn, folder: &Path) -> [String; 4] {
    let start = path.parent().unwrap_or(Path::new(""));
    let short = |path: &Path| {
        let is_folder = folder.join(path).is_dir();
        let path = path.strip_prefix(start).unwrap_or(path);
        if is_folder { path.into() } else { path.with_extension("") }
    };
    let whole = entry.strip_prefix(start).unwrap_or(entry);
    [&short(path), &short(entry), whole, entry]
        .map(|name| excerpt(&name.iter().map(OsStr::to_string_lossy).join("/")))
}

/// The author of each hand-in, by its agent's name. Paths start from `folder`.
pub fn authors(agents: &[AgentTable], folder: &Path) -> Result<BTreeMap<String, Author>> {
    let paths = agents.iter().filter_map(|agent| Some((agent, &agent.hand_in.as_ref()?.path)));
    let mut authors = BTreeMap::new();
    for (class, hand_ins) in paths.into_group_map_by(|(_, path)| path.parent()) {
        let list = ClassList::read(&folder.join(class.unwrap_or(Path::new(""))))?;
        for (agent, path) in hand_ins {
            let name = composed(&path.file_name().unwrap_or_default().to_string_lossy());
            let author = list.students.get(&name).map(|listed| listed.author.clone());
            authors.insert(agent.name.clone(), author.unwrap_or_default());
        }
    }
    Ok(authors)
}

fn has_wildcard(part: &OsStr) -> bool {
    wildcards::has_any(&part.to_string_lossy())
}
