//! The list of students that `tournoi collect` keeps beside their folders.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::play::plan::Author;
use crate::util::files::{self, DAMAGED};
use crate::util::guard::FileKind;

const FILE: &str = ".collected.json";
const FORMAT: u32 = 1;
const MAX_MIB: u64 = 16;

#[derive(Serialize, Deserialize)]
pub(crate) struct ClassList {
    format: u32,
    /// The students, by the names of their folders.
    pub students: BTreeMap<String, Listed>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listed {
    #[serde(flatten)]
    pub author: Author,
    /// The checksum of the hand-in as it was collected, before any repair by the teacher.
    pub checksum: String,
}

impl ClassList {
    /// The list is empty if nothing has been collected into this folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self { format: FORMAT, students: BTreeMap::new() });
        }
        let read = || {
            let list: Self = files::parse_versioned(&files::read_text(&path, MAX_MIB)?, FORMAT)?;
            let is_plain = |name: &String| Path::new(name).file_name() == Some(name.as_ref());
            ensure!(list.students.keys().all(is_plain), DAMAGED);
            Ok(list)
        };
        read().with_context(|| path.display().to_string())
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self)? + "\n";
        files::write(&folder.join(FILE), FileKind::ClassList, json)
    }
}
