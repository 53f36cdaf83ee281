//! A table's three files: a byte for each position, the few values too long for theirs, and a
//! small index that vouches for both.
//!
//! Values only ever turn from 0 into something else, so a save can overwrite the large file in
//! place. If it is cut short, the old index still tells which values to keep.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::code::decode;
use super::layout::Layout;
use crate::core::value::ExactValue;
use crate::util::files::{self, DAMAGED, LaterFormat};
use crate::util::guard::Content;

const FORMAT: u32 = 1;
const MAX_INDEX_MIB: u64 = 4;

/// A value that does not fit its byte: its place, then its signed distance. Both are big-endian,
/// so that these sort by place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Long([u8; 6]);

impl Long {
    pub fn new(place: usize, value: ExactValue) -> Self {
        let [a, b, c, d] = (place as u32).to_be_bytes();
        let [e, f] = (value.signed() as i16).to_be_bytes();
        Self([a, b, c, d, e, f])
    }

    pub fn value(self) -> ExactValue {
        let signed = i16::from_be_bytes([self.0[4], self.0[5]]);
        let turns = signed.unsigned_abs();
        if signed > 0 { ExactValue::Win(turns) } else { ExactValue::Loss(turns) }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    format: u32,
    pawns: u32,
    /// All values of a shorter distance are in.
    pub passes: u16,
    pub complete: bool,
    /// The CRC-32 of the two fields above and the long values.
    checksum: u32,
    /// The CRC-32 of each block.
    blocks: Vec<u32>,
    #[serde(skip)]
    pub long: Vec<Long>,
}

impl Index {
    /// What the byte `code` at `place` stands for.
    #[inline]
    pub fn value(&self, place: usize, code: u8) -> Option<ExactValue> {
        decode(code).or_else(|| {
            let found =
                self.long.binary_search_by(|long| long.0[..4].cmp(&(place as u32).to_be_bytes()));
            Some(self.long[found.ok()?].value())
        })
    }

    pub fn vouches_for(&self, block: usize, values: &[u8]) -> bool {
        self.blocks[block] == crc32fast::hash(values)
    }

    fn long_bytes(&self) -> Vec<u8> {
        self.long.iter().map(|long| long.0).collect::<Vec<_>>().into_flattened()
    }

    fn own_checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(
            2 * u32::from(self.passes) + u32::from(self.complete),
        );
        hasher.update(&self.long_bytes());
        hasher.finalize()
    }
}

pub struct Files {
    pub values: PathBuf,
    pub index: PathBuf,
    long: PathBuf,
}

impl Files {
    pub fn new(folder: &Path, pawns: u32) -> Self {
        let [values, index, long] = ["values", "json", "long"]
            .map(|ending| folder.join(format!("bobail-{pawns}.{ending}")));
        Self { values, index, long }
    }

    pub fn read_index(&self, layout: &Layout) -> Result<Index> {
        let parse = |text: &str| {
            let mut index: Index = files::parse_versioned(text, FORMAT)?;
            let long = std::fs::read(&self.long)
                .with_context(|| format!("cannot read {}", self.long.display()))?;
            let long = long.as_chunks().0.iter().map(|&bytes| Long(bytes));
            index.long = long.filter(|long| long.value().turns() < index.passes).collect();
            let fits = index.pawns == layout.pawns && index.blocks.len() == layout.waiters.len();
            ensure!(fits && index.checksum == index.own_checksum(), DAMAGED);
            Ok(index)
        };
        parse(&files::read_text(&self.index, MAX_INDEX_MIB)?)
            .with_context(|| self.index.display().to_string())
    }

    /// Refuses to start afresh where the files may be sound, though this program cannot read them.
    pub fn check_replaceable(&self, layout: &Layout) -> Result<()> {
        for path in [&self.index, &self.long, &self.values].into_iter().filter(|path| path.exists())
        {
            File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        match self.read_index(layout) {
            Err(why) if why.is::<LaterFormat>() => Err(why),
            _ => Ok(()),
        }
    }

    /// Loads an unfinished solve into `values`. A damaged table is set aside for a fresh start.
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
        // Others may have the old file mapped, so it is never overwritten.
        for path in [&self.index, &self.long, &self.values].into_iter().filter(|path| path.exists())
        {
            let aside = path.with_added_extension("damaged");
            std::fs::rename(path, &aside)
                .with_context(|| format!("cannot move {}", path.display()))?;
            tracing::warn!(
                "{} cannot be used, and is set aside as {}",
                path.display(),
                aside.display()
            );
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
        index.long.sort_unstable();
        index.checksum = index.own_checksum();
        files::write(&self.long, Content::SolvedTable, index.long_bytes())?;
        files::write(&self.index, Content::SolvedTable, serde_json::to_string(index)? + "\n")
    }
}

#[cfg(test)]
mod tests {
    use super::super::code::encode;
    use super::*;

    /// Only the full game has long values.
    #[test]
    fn long_values_survive_a_save_and_a_torn_one() {
        let (folder, layout) = (tempfile::tempdir().unwrap(), Layout::new(1));
        let (files, mut values) = (Files::new(folder.path(), 1), vec![0; layout.positions()]);
        let mut index = files.restore(&layout, &mut values).unwrap();
        let entries =
            [(4000, ExactValue::Loss(127)), (7, ExactValue::Win(128)), (300, ExactValue::Win(180))];
        let mut saved = Vec::new();
        for (place, value) in entries {
            values[place] = encode(value);
            index.long.push(Long::new(place, value));
            index.passes = value.turns() + 1;
            files.save(&layout, &values, &mut index).unwrap();
            saved.push(std::fs::read(&files.index).unwrap());
        }
        for (text, last) in [(&saved[2], ExactValue::Win(180)), (&saved[1], ExactValue::Draw)] {
            std::fs::write(&files.index, text).unwrap();
            let index = files.restore(&layout, &mut values).unwrap();
            let read = entries.map(|(place, _)| index.value(place, values[place]).unwrap());
            assert_eq!(read, [entries[0].1, entries[1].1, last]);
        }
    }
}
