//! The passes: the k-th finds every position that is won or lost in k turns.
//!
//! The flags of each pair of pawn sets are kept twice. `found` is laid out like the table, by the
//! waiter's set. `heard` is laid out by the mover's set, so that all that can follow a block's
//! positions lies in one small block of it. A pass reads `heard` and writes `found`; what changed
//! is then carried over, and the next pass looks only at what can lead to it.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use itertools::izip;
use memmap2::MmapMut;

use super::disk::{Files, Index};
use super::layout::{Layout, MIDDLE, bits, mirror, rank, rotate, spread, squeeze};
use super::pass::BlockPass;
use super::slides::{Flags, Movers};
use super::value::Value;
use crate::util::parallel::map_in_order;

/// The solver works this many times as long as it takes to save, before it saves again.
const WORK_PER_SAVE: u32 = 10;

/// What a solve takes, in bytes.
pub(crate) struct Needs {
    pub positions: u64,
    pub memory: u64,
    pub disk: u64,
}

impl Needs {
    pub fn of(pawns: u32) -> Self {
        let layout = Layout::new(pawns);
        let (positions, pairs) =
            (layout.positions() as u64, (layout.waiters.len() * layout.pairs_per_block()) as u64);
        Self { positions, memory: positions + 2 * 4 * pairs, disk: positions }
    }
}

pub(crate) struct Solver {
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

/// Zeroed memory in huge pages, which spare the scattered writes most of their cost.
fn allocate(bytes: usize) -> Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes).context("there is not enough memory")?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Does `work` on each job on all threads, and hands each result to `collect`.
fn for_each<J: Send, R: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    mut collect: impl FnMut(R) + Send,
) {
    let _ = map_in_order(
        jobs,
        threads,
        |_| 0,
        work,
        |results| {
            results.into_iter().for_each(&mut collect);
            ControlFlow::<()>::Continue(())
        },
    );
}

fn blocks_of<'a>(layout: &Layout, mut values: &'a mut [u8]) -> impl Iterator<Item = &'a mut [u8]> {
    (0..layout.waiters.len())
        .filter_map(move |block| values.split_off_mut(..layout.range(block).len()))
}

impl Solver {
    /// Starts a solve in `folder`, or takes up the one that was saved there if it is sound.
    pub fn open(folder: &Path, pawns: u32, threads: usize) -> Result<Self> {
        let (layout, files) = (Layout::new(pawns), Files::new(folder, pawns));
        let (blocks, flag_bytes) =
            (layout.waiters.len(), 4 * layout.waiters.len() * layout.pairs_per_block());
        let mut values = allocate(layout.positions())?;
        let index = files.restore(&layout, &mut values)?;
        let mut solver = Self {
            movers: Movers::new(pawns),
            files,
            threads,
            found: allocate(flag_bytes)?,
            heard: allocate(flag_bytes)?,
            found_news: vec![true; blocks],
            heard_news: (0..blocks).map(|_| false.into()).collect(),
            // A guess at the time of the first save, from an ordinary disk's speed.
            next_save: Instant::now()
                + WORK_PER_SAVE * Duration::from_secs_f64(values.len() as f64 / 5e8),
            values,
            index,
            layout,
        };
        if solver.index.passes > 0 {
            solver.recall_flags();
        }
        Ok(solver)
    }

    pub fn passes(&self) -> u16 {
        self.index.passes
    }

    pub fn blocks(&self) -> usize {
        self.layout.waiters.len()
    }

    /// Rebuilds `found` from saved values.
    fn recall_flags(&mut self) {
        let Self { layout, movers, values, index, .. } = self;
        let jobs = bytemuck::cast_slice_mut::<_, u32>(&mut self.found)
            .chunks_mut(layout.pairs_per_block())
            .enumerate();
        let recall = |(block, found): (usize, &mut [u32])| {
            let (waiter, start) = (layout.waiters[block], layout.range(block).start);
            let middle = squeeze(MIDDLE & !waiter, waiter);
            for (flags, &mover) in found.iter_mut().zip(&movers.sets) {
                let (mut won, mut lost) = (0, 0);
                for bobail in bits(middle & !mover) {
                    let place = start + layout.offset(middle, mover, bobail);
                    let value = index.value(place, values[place]);
                    won |= u32::from(matches!(value, Some(Value::Win(_)))) << bobail;
                    lost |= u32::from(matches!(value, Some(Value::Loss(_)))) << bobail;
                }
                *flags = Flags::new(spread(won, waiter), spread(lost, waiter)).0 | Flags::NEWS;
            }
        };
        for_each(jobs, self.threads, recall, drop);
    }

    /// Does one pass, calling `on_block` as it goes, and saves now and then. Returns how many
    /// positions it decided; once that is none, the table is complete and saved.
    pub fn step(&mut self, on_block: impl Fn() + Sync) -> Result<u64> {
        self.carry_over();
        let (layout, movers, turns, pairs) =
            (&self.layout, &self.movers, self.index.passes, self.layout.pairs_per_block());
        let jobs = izip!(
            0..,
            blocks_of(layout, &mut self.values),
            bytemuck::cast_slice_mut(&mut self.found).chunks_mut(pairs),
            bytemuck::cast_slice_mut(&mut self.heard).chunks_mut(pairs),
            &mut self.found_news,
            &mut self.heard_news,
        );
        let decide = |(block, values, found, heard, found_news, heard_news): (
            _,
            _,
            _,
            _,
            &mut bool,
            &mut AtomicBool,
        )| {
            let mut pass = BlockPass {
                layout,
                movers,
                block,
                turns,
                values,
                found,
                decided: 0,
                long: Vec::new(),
            };
            if std::mem::take(heard_news.get_mut()) || turns <= 1 {
                pass.run(heard);
            }
            *found_news = pass.decided > 0;
            on_block();
            (pass.decided, pass.long)
        };
        let mut decided = 0;
        for_each(jobs, self.threads, decide, |(count, long)| {
            decided += count;
            self.index.long.extend(long);
        });
        self.index.passes += 1;
        self.index.complete = decided == 0 && turns > 0;
        if self.index.complete || Instant::now() >= self.next_save {
            self.save()?;
        }
        Ok(decided)
    }

    pub fn is_complete(&self) -> bool {
        self.index.complete
    }

    pub fn save(&mut self) -> Result<()> {
        let started = Instant::now();
        self.files.save(&self.layout, &self.values, &mut self.index)?;
        self.next_save = Instant::now() + WORK_PER_SAVE * started.elapsed();
        Ok(())
    }

    /// Copies the news in `found` to `heard`, turning the board round for the other player.
    fn carry_over(&mut self) {
        let Self { layout, movers, heard_news, .. } = self;
        let pairs = layout.pairs_per_block();
        let heard: &mut [u32] = bytemuck::cast_slice_mut(&mut self.heard);
        // SAFETY: `AtomicU32` has the size and alignment of `u32`, and the borrow is exclusive.
        let heard: &[AtomicU32] = unsafe { &*(std::ptr::from_mut(heard) as *const [AtomicU32]) };
        let blocks = bytemuck::cast_slice_mut::<_, u32>(&mut self.found).chunks_mut(pairs);
        let jobs = izip!(&layout.waiters, blocks, &self.found_news).filter(|(.., news)| **news);
        let carry = |(&waiter, found, _): (&u32, &mut [u32], _)| {
            let (other, mirrored) = (rotate(waiter), mirror(rotate(waiter)));
            for (flags, &mover) in
                found.iter_mut().zip(&movers.sets).filter(|(flags, _)| **flags & Flags::NEWS != 0)
            {
                *flags ^= Flags::NEWS;
                let mover = rotate(spread(mover, waiter));
                let block = layout.block_of(mover);
                let tell = |own: u32, other: u32, flags: Flags| {
                    if own == layout.waiters[block] {
                        heard[block * pairs + rank(squeeze(other, own))]
                            .store(flags.0 | Flags::NEWS, Relaxed);
                    }
                };
                // A set that is its own mirror image takes both.
                let turned = Flags(*flags).map(rotate);
                tell(mover, other, turned);
                tell(mirror(mover), mirrored, turned.map(mirror));
                if !heard_news[block].load(Relaxed) {
                    heard_news[block].store(true, Relaxed);
                }
            }
        };
        for_each(jobs, self.threads, carry, drop);
    }
}
