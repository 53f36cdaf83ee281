//! A table's two files: a byte for each position, and a small index that vouches for them.
//!
//! Values only ever turn from 0 into something else, so a save can overwrite the large file in
//! place. If it is cut short, the old index still tells which values to keep.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::value::Value;
use crate::files::{self, DAMAGED, checksum};

const FORMAT: u32 = 1;
const MAX_INDEX_MIB: u64 = 64;

/// Where solved tables are kept.
pub(crate) fn data_folder() -> Result<PathBuf> {
    let chosen =
        std::env::var_os("TOURNOI_DATA").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::data_local_dir()?.join("tournoi")))
        .context("there is no home folder for solved tables; set TOURNOI_DATA")
}

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    format: u32,
    pawns: u32,
    /// All values of a shorter distance are in.
    pub passes: u16,
    pub complete: bool,
    /// Of this file as Tournoi writes it, with this field empty.
    checksum: String,
    /// The CRC-32 of each block.
    blocks: Vec<u32>,
    /// The values that do not fit their byte, by their place.
    pub long: BTreeMap<usize, i16>,
}

impl Index {
    /// What the byte `code` at `place` stands for.
    #[inline]
    pub fn value(&self, place: usize, code: u8) -> Option<Value> {
        Value::decode(code).or_else(|| self.long.get(&place).copied().map(Value::from_signed))
    }

    pub fn vouches_for(&self, block: usize, values: &[u8]) -> bool {
        self.blocks[block] == crc32fast::hash(values)
    }

    fn seal(&mut self) -> Result<String> {
        self.checksum.clear();
        self.checksum = checksum(&serde_json::to_vec(self)?);
        Ok(serde_json::to_string(self)? + "\n")
    }
}

pub struct Files {
    pub values: PathBuf,
    pub index: PathBuf,
}

impl Files {
    pub fn new(folder: &Path, pawns: u32) -> Self {
        Self {
            values: folder.join(format!("bobail-{pawns}.values")),
            index: folder.join(format!("bobail-{pawns}.json")),
        }
    }

    pub fn read_index(&self, layout: &Layout) -> Result<Index> {
        let parse = |text: &str| {
            let mut index: Index = files::parse_versioned(text, FORMAT)?;
            let stored = index.checksum.clone();
            index.seal()?;
            ensure!(
                index.checksum == stored
                    && index.pawns == layout.pawns
                    && index.blocks.len() == layout.waiters.len(),
                DAMAGED
            );
            Ok(index)
        };
        parse(&files::read_text(&self.index, MAX_INDEX_MIB)?)
            .with_context(|| self.index.display().to_string())
    }

    /// Loads an unfinished solve into `values`. Anything else is cleared away for a fresh start.
    pub fn restore(&self, layout: &Layout, values: &mut [u8]) -> Result<Index> {
        if let Some(index) = self.read_index(layout).ok().filter(|index| !index.complete) {
            let is_read =
                File::open(&self.values).and_then(|mut file| file.read_exact(values)).is_ok();
            for (place, code) in values.iter_mut().enumerate() {
                if index.value(place, *code).is_none_or(|value| value.turns() >= index.passes) {
                    *code = 0;
                }
            }
            if is_read
                && (0..layout.waiters.len())
                    .all(|block| index.vouches_for(block, &values[layout.range(block)]))
            {
                return Ok(index);
            }
            values.fill(0);
        }
        // Others may have the old file mapped, so it is replaced instead of overwritten.
        for path in [&self.index, &self.values].into_iter().filter(|path| path.exists()) {
            std::fs::remove_file(path)
                .with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(Index { format: FORMAT, pawns: layout.pawns, ..Index::default() })
    }

    pub fn save(&self, layout: &Layout, values: &[u8], index: &mut Index) -> Result<()> {
        let file = File::options().create(true).write(true).truncate(false).open(&self.values);
        let written =
            file.and_then(|mut file| file.write_all(values).and_then(|()| file.sync_all()));
        written.with_context(|| format!("cannot write {}", self.values.display()))?;
        index.blocks = (0..layout.waiters.len())
            .map(|block| crc32fast::hash(&values[layout.range(block)]))
            .collect();
        files::write(&self.index, index.seal()?)
    }
}
