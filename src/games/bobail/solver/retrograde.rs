//! The passes: the k-th finds every position that is won or lost in k turns.
//!
//! The flags of each pair of pawn sets are kept twice. `found` is laid out like the table, by the
//! waiter's set. `heard` is laid out by the mover's set, so that all that can follow a block's
//! positions lies in one small block of it. A pass reads `heard` and writes `found`; what changed
//! is then carried over, and the next pass looks only at what can lead to it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use itertools::izip;
use memmap2::MmapMut;

use super::carry::Carrier;
use super::disk::{Files, Index};
use super::layout::{Layout, MIDDLE, bits, spread, squeeze};
use super::pass::{BlockFindings, BlockPass};
use super::slides::{Flags, Movers};
use crate::core::value::ExactValue;
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::parallel::try_for_each;

/// The solver works this many times as long as it takes to save, before it saves again.
const WORK_PER_SAVE: u32 = 10;
/// An ordinary disk's speed, from which the time of the first save is guessed.
const BYTES_PER_SECOND: f64 = 5e8;

/// What a solve takes, in bytes.
pub struct Needs {
    pub positions: u64,
    pub memory: u64,
    pub disk: u64,
}

impl Needs {
    pub fn of(pawns: u32) -> Self {
        let layout = Layout::new(pawns);
        let positions = layout.positions() as u64;
        Self { positions, memory: positions + 2 * flag_bytes(&layout) as u64, disk: positions }
    }
}

/// The size of `found`, and of `heard`.
fn flag_bytes(layout: &Layout) -> usize {
    size_of::<u32>() * layout.waiters.len() * layout.pairs_per_block()
}

pub struct Retrograde {
    layout: Layout,
    movers: Movers,
    files: Files,
    threads: usize,
    values: MmapMut,
    found: MmapMut,
    heard: MmapMut,
    /// For each block of `found` and of `heard`, whether any of its flags are news.
    found_news: Vec<bool>,
    heard_news: Vec<AtomicBool>,
    /// The passes done, and the distances too long for a byte.
    index: Index,
    next_save: Instant,
}

impl Retrograde {
    /// Starts a solve in `folder`, or takes up the one that was saved there if it is sound.
    pub fn open(folder: &Path, pawns: u32, threads: usize) -> Result<Self> {
        let layout = Layout::new(pawns);
        let files = Files::new(folder, pawns);
        let blocks = layout.waiters.len();
        let mut values = allocate(layout.positions())?;
        let index = files.restore(&layout, &mut values)?;
        let time_to_save = Duration::from_secs_f64(values.len() as f64 / BYTES_PER_SECOND);
        let mut solver = Self {
            movers: Movers::new(pawns),
            files,
            threads,
            found: allocate(flag_bytes(&layout))?,
            heard: allocate(flag_bytes(&layout))?,
            found_news: vec![true; blocks],
            heard_news: (0..blocks).map(|_| false.into()).collect(),
            next_save: Instant::now() + WORK_PER_SAVE * time_to_save,
            values,
            index,
            layout,
        };
        if solver.index.passes > 0 {
            solver.recall_flags()?;
        }
        Ok(solver)
    }

    pub fn passes(&self) -> u16 {
        self.index.passes
    }

    pub fn is_complete(&self) -> bool {
        self.index.complete
    }

    /// Does one pass, and saves now and then. Returns how many positions it decided; once that is
    /// none, the table is complete and saved. After an error, only what was saved is of use.
    pub fn step(&mut self, observer: &dyn Observer) -> Result<u64> {
        let task = Task::begin(observer, "blocks", Some(self.layout.waiters.len() as u64));
        self.carry_over(observer)?;
        let decided = self.decide(&task)?;
        self.index.complete = decided == 0 && self.index.passes > 0;
        self.index.passes += 1;
        if self.index.complete || Instant::now() >= self.next_save {
            self.save()?;
        }
        Ok(decided)
    }

    pub fn save(&mut self) -> Result<()> {
        let started = Instant::now();
        self.files.save(&self.layout, &self.values, &mut self.index)?;
        self.next_save = Instant::now() + WORK_PER_SAVE * started.elapsed();
        Ok(())
    }

    /// Finds, block by block, the positions that this pass decides.
    fn decide(&mut self, task: &Task) -> Result<u64> {
        let Self { layout, movers, heard_news, .. } = self;
        let turns = self.index.passes;
        let blocks = izip!(
            value_blocks(layout, &mut self.values),
            flag_blocks(layout, &mut self.found),
            flag_blocks(layout, &mut self.heard),
        );
        let passes = blocks.enumerate().map(|(block, (values, found, heard))| BlockPass {
            layout,
            movers,
            block,
            turns,
            values,
            found,
            heard,
            has_news: heard_news[block].swap(false, Relaxed),
            findings: BlockFindings::default(),
        });
        let mut decided = 0;
        self.found_news.clear();
        try_for_each(passes, self.threads, BlockPass::run, |findings| {
            decided += findings.decided;
            self.found_news.push(findings.decided > 0);
            self.index.long.extend(findings.long);
            task.advance(1)
        })?;
        Ok(decided)
    }

    /// Copies the news in `found` to `heard`.
    fn carry_over(&mut self, observer: &dyn Observer) -> Result<()> {
        let heard = bytemuck::cast_slice_mut(&mut self.heard);
        let carrier = Carrier::new(&self.layout, &self.movers, heard, &self.heard_news);
        let blocks = flag_blocks(&self.layout, &mut self.found).enumerate();
        let with_news = blocks.filter(|(block, _)| self.found_news[*block]);
        let carry = |(block, found)| carrier.carry(block, found);
        Ok(try_for_each(with_news, self.threads, carry, |()| check_cancelled(observer))?)
    }

    /// Rebuilds `found` from saved values.
    fn recall_flags(&mut self) -> Result<()> {
        let Self { layout, movers, values, index, .. } = self;
        let recall = |(block, found): (usize, &mut [u32])| {
            for (flags, &mover) in found.iter_mut().zip(&movers.sets) {
                *flags = saved_flags(layout, index, values, block, mover).0 | Flags::NEWS;
            }
        };
        try_for_each(flag_blocks(layout, &mut self.found).enumerate(), self.threads, recall, Ok)
    }
}

/// The flags that the saved values give one of the mover's sets in a block.
fn saved_flags(layout: &Layout, index: &Index, values: &[u8], block: usize, mover: u32) -> Flags {
    let waiter = layout.waiters[block];
    let middle = squeeze(MIDDLE & !waiter, waiter);
    let mut won = 0;
    let mut lost = 0;
    for bobail in bits(middle & !mover) {
        let place = layout.range(block).start + layout.offset(middle, mover, bobail);
        match index.value(place, values[place]) {
            Some(ExactValue::Win(_)) => won |= 1 << bobail,
            Some(ExactValue::Loss(_)) => lost |= 1 << bobail,
            _ => {}
        }
    }
    Flags::new(spread(won, waiter), spread(lost, waiter))
}

/// Zeroed memory in huge pages, which spare the scattered writes most of their cost.
fn allocate(bytes: usize) -> Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes).context("there is not enough memory")?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

fn value_blocks<'a>(
    layout: &Layout,
    mut values: &'a mut [u8],
) -> impl Iterator<Item = &'a mut [u8]> {
    (0..layout.waiters.len())
        .filter_map(move |block| values.split_off_mut(..layout.range(block).len()))
}

fn flag_blocks<'a>(layout: &Layout, flags: &'a mut [u8]) -> impl Iterator<Item = &'a mut [u32]> {
    bytemuck::cast_slice_mut(flags).chunks_mut(layout.pairs_per_block())
}
