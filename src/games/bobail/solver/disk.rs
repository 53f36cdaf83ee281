//! A table's three files: a byte for each position, the few values that do not fit in a byte, and a
//! small index with the checksums of both.
//!
//! A value only ever changes from 0 to something else, so the solver writes to the large file in
//! place. If the solver is interrupted, the index of its last save still tells which values to
//! keep.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::code::decode;
use super::layout::Layout;
use crate::core::value::ExactValue;
use crate::util::files::{self, DAMAGED, LaterFormat};
use crate::util::guard::FileKind;
use crate::util::observer::{Observer, Task};

const FORMAT: u32 = 1;
const MAX_INDEX_MIB: u64 = 4;

/// A value that does not fit in a byte: its place in the table, and then its signed distance. Both
/// are big-endian, so that these values sort by place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LongValue([u8; 6]);

impl LongValue {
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
    /// The number of passes done. All values with a shorter distance than this are stored.
    pub passes: u16,
    pub complete: bool,
    /// The CRC-32 of the two fields above and the long values.
    checksum: u32,
    /// The CRC-32 of each block.
    pub blocks: Vec<u32>,
    #[serde(skip)]
    pub long: Vec<LongValue>,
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

    pub fn matches_checksum(&self, block: usize, values: &[u8]) -> bool {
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

pub struct TableFiles {
    pub values: PathBuf,
    pub index: PathBuf,
    long: PathBuf,
}

impl TableFiles {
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
            let long = long.as_chunks().0.iter().map(|&bytes| LongValue(bytes));
            index.long = long.filter(|long| long.value().turns() < index.passes).collect();
            let fits = index.pawns == layout.pawns && index.blocks.len() == layout.waiters.len();
            ensure!(fits && index.checksum == index.own_checksum(), DAMAGED);
            Ok(index)
        };
        parse(&files::read_text(&self.index, MAX_INDEX_MIB)?)
            .with_context(|| self.index.display().to_string())
    }

    /// Refuses to start again if the files may be intact, although this program cannot read them.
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

    /// Returns the index of an unfinished solve, or else of a new one. A damaged table is renamed.
    pub fn restore(&self, layout: &Layout, observer: &dyn Observer) -> Result<Index> {
        if let Some(index) = self.read_index(layout).ok().filter(|index| !index.complete)
            && self.roll_back(layout, &index, observer)?
        {
            return Ok(index);
        }
        // Other processes may have the old file mapped, so it is never overwritten.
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
        self.create(layout)
    }

    fn create(&self, layout: &Layout) -> Result<Index> {
        let made =
            File::create(&self.values).and_then(|file| file.set_len(layout.positions() as u64));
        made.with_context(|| self.cannot("write"))?;
        let blocks = (0..layout.waiters.len())
            .map(|block| crc32fast::hash(&vec![0; layout.range(block).len()]))
            .collect();
        let mut index = Index { format: FORMAT, pawns: layout.pawns, blocks, ..Index::default() };
        self.save(&mut index)?;
        Ok(index)
    }

    /// Removes the values that were written after `index`. Returns whether the rest are intact.
    fn roll_back(&self, layout: &Layout, index: &Index, observer: &dyn Observer) -> Result<bool> {
        let size = std::fs::metadata(&self.values).map(|file| file.len());
        if size.ok() != Some(layout.positions() as u64) {
            return Ok(false);
        }
        let task = Task::begin(observer, "blocks", Some(layout.waiters.len() as u64));
        for block in 0..layout.waiters.len() {
            task.advance(1)?;
            let mut values = self.read_block(layout, block)?;
            if index.matches_checksum(block, &values) {
                continue;
            }
            for (place, code) in layout.range(block).zip(&mut values) {
                if index.value(place, *code).is_none_or(|value| value.turns() >= index.passes) {
                    *code = 0;
                }
            }
            if !index.matches_checksum(block, &values) {
                return Ok(false);
            }
            self.write_block(layout, block, &values)?;
        }
        Ok(true)
    }

    pub fn read_block(&self, layout: &Layout, block: usize) -> Result<Vec<u8>> {
        let mut values = vec![0; layout.range(block).len()];
        let read = self
            .open_at(File::options().read(true), layout, block)
            .and_then(|mut file| file.read_exact(&mut values));
        read.with_context(|| self.cannot("read"))?;
        Ok(values)
    }

    pub fn write_block(&self, layout: &Layout, block: usize, values: &[u8]) -> Result<()> {
        let written = self
            .open_at(File::options().write(true), layout, block)
            .and_then(|mut file| file.write_all(values));
        written.with_context(|| self.cannot("write"))
    }

    /// Flushes the values written so far to disk, and writes an index with their checksums.
    pub fn save(&self, index: &mut Index) -> Result<()> {
        let synced =
            File::options().write(true).open(&self.values).and_then(|file| file.sync_all());
        synced.with_context(|| self.cannot("write"))?;
        index.long.sort_unstable();
        index.checksum = index.own_checksum();
        files::write(&self.long, FileKind::SolvedTable, index.long_bytes())?;
        files::write(&self.index, FileKind::SolvedTable, serde_json::to_string(index)? + "\n")
    }

    fn open_at(&self, options: &OpenOptions, layout: &Layout, block: usize) -> io::Result<File> {
        let mut file = options.open(&self.values)?;
        file.seek(SeekFrom::Start(layout.range(block).start as u64))?;
        Ok(file)
    }

    fn cannot(&self, verb: &str) -> String {
        format!("cannot {verb} {}", self.values.display())
    }
}

#[cfg(test)]
mod tests {
    use super::super::write_buffer::WriteBuffer;
    use super::*;
    use crate::util::observer::Quiet;

    /// Only the full game has long values.
    #[test]
    fn long_values_survive_a_save_and_a_torn_one() {
        let folder = tempfile::tempdir().unwrap();
        let layout = Layout::new(1);
        let files = TableFiles::new(folder.path(), 1);
        let mut index = files.restore(&layout, &Quiet).unwrap();
        let entries =
            [(200, ExactValue::Loss(127)), (7, ExactValue::Win(128)), (30, ExactValue::Win(180))];
        let mut saved = Vec::new();
        let mut write_buffer = WriteBuffer::new(0, index.blocks[0]);
        for (place, value) in entries {
            write_buffer.add(&layout, place, value);
            write_buffer.write(&layout, &files).unwrap();
            index.blocks[0] = write_buffer.checksum;
            index.long.append(&mut write_buffer.long);
            index.passes = value.turns() + 1;
            files.save(&mut index).unwrap();
            saved.push(std::fs::read(&files.index).unwrap());
        }
        for (text, last) in [(&saved[2], ExactValue::Win(180)), (&saved[1], ExactValue::Draw)] {
            std::fs::write(&files.index, text).unwrap();
            let index = files.restore(&layout, &Quiet).unwrap();
            let values = files.read_block(&layout, 0).unwrap();
            let read = entries.map(|(place, _)| index.value(place, values[place]).unwrap());
            assert_eq!(read, [entries[0].1, entries[1].1, last]);
        }
    }
}
