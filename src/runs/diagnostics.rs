//! Writes the files that help authors to debug their agents: `forfeits.jsonl` and `times.json`.
//!
//! Both files vary from run to run, so no result depends on them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::games::SYNC_EVERY;
use super::redo_swap::current_path;
use super::times::Times;
use crate::play::record::Record;
use crate::util::guard::{FORFEITS, TIMES};
use crate::util::text::without_quotes;

const FORMAT: u32 = 1;
/// The most bytes of forfeits kept for each agent. The first forfeit with a new cause is kept up to
/// twice this limit.
const MAX_BYTES: usize = 1 << 20;
const MAX_VIEW_BYTES: usize = 8 << 10;
const MAX_DETAIL_CHARS: usize = 2000;

/// The circumstances of one forfeit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Incident {
    format: u32,
    /// The game's number.
    pub game: u64,
    /// The agent that forfeited.
    pub agent: String,
    /// The reason for the forfeit, in one line.
    pub cause: String,
    /// The last view that the agent was given, unless it is too large.
    pub view: Option<Value>,
    /// The end of the agent's standard error.
    pub stderr: String,
}

impl Incident {
    pub(crate) fn of(record: &Record, agents: &[String]) -> Option<Self> {
        let forfeit = record.forfeit.as_ref()?;
        Some(Self {
            format: FORMAT,
            game: record.fixture.id.number,
            agent: agents[record.fixture.seats[forfeit.seat]].clone(),
            cause: forfeit.reason.clone(),
            view: forfeit.view.clone().filter(|view| view.to_string().len() <= MAX_VIEW_BYTES),
            stderr: forfeit.details.chars().take(MAX_DETAIL_CHARS).collect(),
        })
    }

    /// Reads a folder's incidents. A game that was played again has several, and the last one is
    /// valid.
    pub(crate) fn read_all(folder: &Path) -> impl Iterator<Item = Self> + use<> {
        let file = File::open(current_path(folder, FORFEITS)).into_iter();
        let lines = file.flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
        // A line may be incomplete if the process was killed while writing it.
        lines
            .filter_map(|line| serde_json::from_slice::<Self>(&line).ok())
            .filter(|incident| incident.format == FORMAT)
    }
}

pub(crate) struct Diagnostics {
    folder: PathBuf,
    forfeits: Option<File>,
    quotas: BTreeMap<String, Quota>,
    times: Times,
    saved: Instant,
}

#[derive(Default)]
struct Quota {
    bytes: usize,
    causes: BTreeSet<String>,
}

impl Diagnostics {
    /// Opens the files that the folder already holds, to add to them.
    pub fn open(folder: &Path) -> Result<Self> {
        let times = Times::read(folder)?;
        let mut diagnostics = Self {
            folder: folder.into(),
            forfeits: None,
            quotas: BTreeMap::new(),
            times,
            saved: Instant::now(),
        };
        for incident in Incident::read_all(folder) {
            diagnostics.line_within_quota(&incident);
        }
        Ok(diagnostics)
    }

    /// Creates empty files, for a folder whose games are being written from the start.
    pub fn create(folder: &Path) -> Result<Self> {
        let failure = || format!("cannot write to {}", folder.display());
        std::fs::create_dir_all(folder).with_context(failure)?;
        File::create(folder.join(FORFEITS)).with_context(failure)?;
        Times::default().write(&folder.join(TIMES))?;
        Self::open(folder)
    }

    pub fn add(&mut self, records: &[Record], agents: &[String]) -> Result<()> {
        for record in records {
            self.times.add(record, agents);
            // A walkover, or a game copied from a stored run, has no details to record.
            let is_fresh = record.forfeit.as_ref().is_some_and(|forfeit| forfeit.is_fresh());
            if let Some(incident) = Incident::of(record, agents).filter(|_| is_fresh) {
                self.append_incident(&incident)?;
            }
        }
        if self.saved.elapsed() > SYNC_EVERY { self.save() } else { Ok(()) }
    }

    /// Copies another folder's data, for the games that have a `new_number` and the agents that
    /// `keeps_agent` accepts.
    pub fn import(
        &mut self,
        folder: &Path,
        new_number: impl Fn(u64) -> Option<u64>,
        keeps_agent: impl Fn(&String) -> bool,
    ) -> Result<()> {
        for incident in Incident::read_all(folder) {
            if let Some(game) = new_number(incident.game) {
                self.append_incident(&Incident { game, ..incident })?;
            }
        }
        self.times.merge(Times::read(folder)?, new_number, keeps_agent);
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        self.saved = Instant::now();
        self.times.write(&self.folder.join(TIMES))
    }

    /// Returns the incident's line and counts it against the agent's quota, unless the quota is
    /// full.
    fn line_within_quota(&mut self, incident: &Incident) -> Option<String> {
        let line = serde_json::to_string(incident).ok()? + "\n";
        let quota = self.quotas.entry(incident.agent.clone()).or_default();
        let bytes = quota.bytes + line.len();
        let is_new = bytes <= 2 * MAX_BYTES && quota.causes.insert(without_quotes(&incident.cause));
        if !is_new && bytes > MAX_BYTES {
            return None;
        }
        quota.bytes = bytes;
        Some(line)
    }

    fn append_incident(&mut self, incident: &Incident) -> Result<()> {
        let Some(line) = self.line_within_quota(incident) else { return Ok(()) };
        let path = self.folder.join(FORFEITS);
        let mut append = || {
            let file = match &mut self.forfeits {
                Some(file) => file,
                None => self.forfeits.insert(open_at_a_new_line(&path)?),
            };
            file.write_all(line.as_bytes())
        };
        append().with_context(|| format!("cannot write {}", path.display()))
    }
}

fn open_at_a_new_line(path: &Path) -> std::io::Result<File> {
    let mut file = File::options().create(true).read(true).append(true).open(path)?;
    let mut last = *b"\n";
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
