//! The values of one block that have yet to reach the disk. The table itself is never in memory.

use anyhow::{Result, ensure};

use super::code::{LONG, encode};
use super::disk::{Files, Long};
use super::layout::Layout;
use super::pile::Pile;
use crate::core::value::ExactValue;

/// A backlog is written once it has a value for one pair in this many.
const CROWDED: usize = 8;

/// A value's place in its block, above its byte.
#[derive(Clone, Copy)]
struct Entry(u32);

pub struct Backlog {
    block: usize,
    /// Of the block as it is on disk.
    pub checksum: u32,
    pub long: Vec<Long>,
    entries: Pile<Entry>,
}

impl Backlog {
    pub fn new(block: usize, checksum: u32) -> Self {
        Self { block, checksum, long: Vec::new(), entries: Pile::default() }
    }

    #[inline]
    pub fn add(&mut self, layout: &Layout, offset: usize, value: ExactValue) {
        let code = encode(value);
        self.entries.push(Entry((offset as u32) << 8 | u32::from(code)));
        if code == LONG {
            self.long.push(Long::new(layout.range(self.block).start + offset, value));
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_crowded(&self, layout: &Layout) -> bool {
        self.entries.len() >= layout.pairs_per_block() / CROWDED
    }

    pub fn write(&mut self, layout: &Layout, files: &Files) -> Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        let mut values = files.read_block(layout, self.block)?;
        ensure!(
            crc32fast::hash(&values) == self.checksum,
            "{} has changed while it was being solved",
            files.values.display()
        );
        for &Entry(entry) in std::mem::take(&mut self.entries).iter() {
            values[(entry >> 8) as usize] = entry as u8;
        }
        self.checksum = crc32fast::hash(&values);
        files.write_block(layout, self.block, &values)
    }
}
