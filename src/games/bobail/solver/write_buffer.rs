//! Buffers the values of one block that are not yet on disk. The whole table is never in memory.

use anyhow::{Result, ensure};

use super::chunked_vec::ChunkedVec;
use super::code::{LONG, encode};
use super::disk::{LongValue, TableFiles};
use super::layout::Layout;
use crate::core::value::ExactValue;

/// A buffer is written to disk once it has a value for one pair in this many.
const PAIRS_PER_BUFFERED_VALUE: usize = 8;

/// A value's offset in its block in the high 24 bits, and its code in the low byte.
#[derive(Clone, Copy)]
struct BufferedValue(u32);

pub struct WriteBuffer {
    block: usize,
    /// The checksum of the block as it is on disk.
    pub checksum: u32,
    pub long: Vec<LongValue>,
    entries: ChunkedVec<BufferedValue>,
}

impl WriteBuffer {
    pub fn new(block: usize, checksum: u32) -> Self {
        Self { block, checksum, long: Vec::new(), entries: ChunkedVec::default() }
    }

    #[inline]
    pub fn add(&mut self, layout: &Layout, offset: usize, value: ExactValue) {
        let code = encode(value);
        self.entries.push(BufferedValue((offset as u32) << 8 | u32::from(code)));
        if code == LONG {
            self.long.push(LongValue::new(layout.range(self.block).start + offset, value));
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_full(&self, layout: &Layout) -> bool {
        self.entries.len() >= layout.pairs_per_block() / PAIRS_PER_BUFFERED_VALUE
    }

    pub fn write(&mut self, layout: &Layout, files: &TableFiles) -> Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        let mut values = files.read_block(layout, self.block)?;
        ensure!(
            crc32fast::hash(&values) == self.checksum,
            "{} has changed while it was being solved",
            files.values.display()
        );
        for &BufferedValue(entry) in std::mem::take(&mut self.entries).iter() {
            values[(entry >> 8) as usize] = entry as u8;
        }
        self.checksum = crc32fast::hash(&values);
        files.write_block(layout, self.block, &values)
    }
}
