//! The run folders and CSV files that are rated together, and the agents that they have in common.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::results_csv::CsvResults;
use crate::play::plan::{owner, show_value};
use crate::runs::{StoredRun, Version};
use crate::util::error::{ErrorKind, OrKind};
use crate::util::files::read_utf8;
use crate::util::guard::FileKind;
use crate::util::personal_names::plain_words;
use crate::util::text::composed;

const MAX_MIB: u64 = 512;
const MAX_AGENTS: usize = 500;

pub struct Source {
    /// What messages and the names of versions call it.
    pub label: String,
    pub games: Games,
}

pub enum Games {
    Run(Box<StoredRun>),
    Csv(CsvResults),
}

impl Source {
    pub fn open(path: &Path, label: String) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self { label, games: Games::Run(Box::new(StoredRun::open(path)?)) });
        }
        let parse = |text: String| CsvResults::parse(&text).with_context(|| label.clone());
        let results = read_utf8(path, MAX_MIB).and_then(parse).or_kind(ErrorKind::Input);
        let results = results.map_err(|why| FileKind::Results.explain_unless_csv(path, why))?;
        Ok(Self { label, games: Games::Csv(results) })
    }

    pub fn run(&self) -> Option<&StoredRun> {
        if let Games::Run(run) = &self.games { Some(run) } else { None }
    }

    pub fn csv(&self) -> Option<&CsvResults> {
        if let Games::Csv(results) = &self.games { Some(results) } else { None }
    }
}

/// One version of an agent, with the source in which it came first.
struct Entry<'a> {
    name: String,
    /// A CSV file says nothing of versions.
    version: Option<Version>,
    source: &'a str,
    swept_keys: Vec<String>,
}

/// The agents of all sources.
pub struct Agents<'a> {
    entries: Vec<Entry<'a>>,
    /// For a source, a point and an agent there, the agent's place among all.
    places: BTreeMap<(usize, usize, usize), usize>,
}

impl<'a> Agents<'a> {
    pub fn of(sources: &'a [Source]) -> Result<Self> {
        let mut agents = Self { entries: Vec::new(), places: BTreeMap::new() };
        for (index, source) in sources.iter().enumerate() {
            source.run().map_or(Ok(()), |run| agents.add_run(run, index, &source.label))?;
        }
        for (index, source) in sources.iter().enumerate() {
            source.csv().map_or(Ok(()), |file| agents.add_csv(file, index, &source.label))?;
        }
        Ok(agents)
    }

    pub fn place(&self, source: usize, point: usize, agent: usize) -> usize {
        self.places[&(source, point, agent)]
    }

    fn add_run(&mut self, run: &StoredRun, index: usize, source: &'a str) -> Result<()> {
        let plan = run.plan();
        let mut game_hashes = BTreeMap::new();
        for (point, values) in plan.points.iter().enumerate() {
            for agent in plan.playing_at(values) {
                let (name, version) = (
                    composed(&plan.agents[agent]),
                    Version::of(run, point, agent, &mut game_hashes)?,
                );
                let is_same = |entry: &Entry| {
                    entry.name == name && entry.version.iter().any(|other| other.is_same(&version))
                };
                let own_key = |(key, value): &(String, _)| {
                    let (_, key) = owner(key, &plan.agents).filter(|&(owner, _)| owner == agent)?;
                    Some(format!("{key}={}", show_value(value)))
                };
                let place = match self.entries.iter().position(is_same) {
                    Some(place) => place,
                    None => {
                        let swept_keys = values.params.iter().filter_map(own_key).collect();
                        self.add(Entry { name, version: Some(version), source, swept_keys })?
                    }
                };
                self.places.insert((index, point, agent), place);
            }
        }
        Ok(())
    }

    /// A name in a CSV file is that of the run folders' agent, unless that has several versions.
    fn add_csv(&mut self, file: &CsvResults, index: usize, source: &'a str) -> Result<()> {
        for (agent, name) in file.agents.iter().enumerate() {
            let namesakes =
                self.entries.iter().positions(|entry| entry.name == *name).collect_vec();
            let place = match namesakes[..] {
                [only] => only,
                [.., last] if self.entries[last].version.is_none() => last,
                _ => self.add(Entry {
                    name: name.clone(),
                    version: None,
                    source,
                    swept_keys: Vec::new(),
                })?,
            };
            self.places.insert((index, 0, agent), place);
        }
        Ok(())
    }

    fn add(&mut self, entry: Entry<'a>) -> Result<usize> {
        ensure!(self.entries.len() < MAX_AGENTS, "there are more than {MAX_AGENTS} agents to rate");
        self.entries.push(entry);
        Ok(self.entries.len() - 1)
    }

    /// Names the agents that have been kept apart, and that the user may think are one.
    pub fn doubts(&self, names: &[String]) -> Vec<String> {
        let mut doubts = Vec::new();
        let spelling = |entry: &Entry| (plain_words(&entry.name), entry.version.is_none());
        for (_, alike) in
            self.entries.iter().zip(names).into_group_map_by(|(entry, _)| spelling(entry))
        {
            let doubt = alike.iter().array_combinations().find_map(|[(one, a), (other, b)]| {
                match (&one.version, &other.version) {
                    (Some(own), Some(others)) if one.name == other.name && own.may_be_same(others) => Some(format!(
                        "{a} and {b} have the same code and keys, but their data may differ; if they are one agent, let it state a `version`"
                    )),
                    (None, None) if one.name != other.name => Some(format!("`{a}` and `{b}` are rated as two agents")),
                    _ => None,
                }
            });
            doubts.extend(doubt);
        }
        doubts.sort();
        doubts
    }

    /// Each agent's name. One that has several versions is `NAME@SOURCE`, or `NAME@KEY=VALUE`.
    pub fn names(&self) -> Vec<String> {
        let by_name = self.entries.iter().into_group_map_by(|entry| &entry.name);
        let mut names = Vec::new();
        for entry in &self.entries {
            let versions = &by_name[&entry.name];
            let mut name = entry.name.clone();
            if versions.len() > 1 {
                let has_one_source = versions.iter().map(|other| other.source).all_equal();
                let source =
                    (!has_one_source || entry.swept_keys.is_empty()).then_some(entry.source);
                let mut marks =
                    source.into_iter().chain(entry.swept_keys.iter().map(String::as_str));
                name = format!("{name}@{}", marks.join(","));
            }
            let numbered = (2..).map(|number| format!("{name}#{number}"));
            let free =
                std::iter::once(name.clone()).chain(numbered).find(|name| !names.contains(name));
            names.extend(free);
        }
        names
    }
}
