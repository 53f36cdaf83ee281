//! The passes of retrograde analysis. Pass k finds every position that is won or lost in k turns.
//!
//! A pass finds the losses that follow from the previous pass's wins, and then the wins that follow
//! from the previous pass's losses. Memory holds two bits for each position. One says whether it is
//! undecided, and is kept with its own block. The other says whether it is won, and is kept with
//! the block of its predecessors. The values themselves go to disk, one block at a time.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::block::Block;
use super::chunked_vec::ChunkedVec;
use super::disk::{Index, TableFiles};
use super::layout::{Layout, rotate};
use super::outbox::{Outbox, Symmetries};
use super::slides::MoverSets;
use super::squares::{Positions, Squares};
use super::successors::{Escapes, Goals};
use crate::core::value::ExactValue;
use crate::util::observer::{Observer, Task};
use crate::util::parallel::{lock, try_for_each};

/// After a save, the solver works this many times as long as the save took before it saves again.
const WORK_PER_SAVE: u32 = 10;
/// An ordinary disk's speed, from which the time of the first save is guessed.
const BYTES_PER_SECOND: f64 = 5e8;
/// Neighbouring blocks send updates to neighbouring addresses, so this many share one outbox.
const BLOCKS_PER_JOB: usize = 64;
/// The most bytes that the successor lists and write buffers were seen to take, for each pair.
const LIST_BYTES: f64 = 1.6;

/// The size of a solve. Memory and disk are in bytes.
pub struct Requirements {
    pub positions: u64,
    pub memory: u64,
    pub disk: u64,
}

impl Requirements {
    pub fn of(pawns: u32) -> Self {
        let layout = Layout::new(pawns);
        let positions = layout.positions() as u64;
        let pairs = layout.waiters.len() * layout.pairs_per_block();
        let memory = pairs as f64 * (2.0 * size_of::<Squares>() as f64 + LIST_BYTES);
        Self { positions, memory: memory as u64, disk: positions }
    }
}

/// The data that no pass changes.
struct SolverContext {
    layout: Layout,
    movers: MoverSets,
    symmetries: Symmetries,
    files: TableFiles,
    threads: usize,
}

pub struct Retrograde {
    context: SolverContext,
    /// The blocks, sorted by the addresses that their updates go to.
    blocks: Vec<Block>,
    /// `escapes` and `goals` are indexed by block number.
    escapes: Vec<Escapes>,
    goals: Vec<Goals>,
    /// The number of passes done, and the distances that do not fit in a byte.
    index: Index,
    next_save: Instant,
}

impl Retrograde {
    /// Starts a solve in `folder`, or resumes the one that was saved there if it is intact.
    pub fn open(
        folder: &Path,
        pawns: u32,
        threads: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let layout = Layout::new(pawns);
        let movers = MoverSets::new(&layout);
        let files = TableFiles::new(folder, pawns);
        let index = files.restore(&layout, observer)?;
        let block = |(number, &checksum)| Block::new(&layout, &movers, number, checksum);
        let mut blocks: Vec<_> = index.blocks.iter().enumerate().map(block).collect();
        let escapes = blocks.iter().map(Block::first_escapes).collect();
        blocks.sort_by_key(|block| rotate(layout.waiters[block.number]));
        let time_to_save = Duration::from_secs_f64(layout.positions() as f64 / BYTES_PER_SECOND);
        let mut solver = Self {
            context: SolverContext {
                layout,
                movers,
                symmetries: Symmetries::new(),
                files,
                threads,
            },
            goals: Goals::none(blocks.len()),
            blocks,
            escapes,
            index,
            next_save: Instant::now() + WORK_PER_SAVE * time_to_save,
        };
        if solver.index.passes > 0 {
            solver.reload(observer)?;
        }
        Ok(solver)
    }

    pub fn passes(&self) -> u16 {
        self.index.passes
    }

    pub fn is_complete(&self) -> bool {
        self.index.complete
    }

    /// Does one pass, and sometimes saves. Returns the number of positions that it decided. Once
    /// that is 0, the table is complete and saved. After an error, only what was saved can be used.
    pub fn step(&mut self, observer: &dyn Observer) -> Result<u64> {
        let task = Task::begin(observer, "blocks", Some(2 * self.blocks.len() as u64));
        let goals = std::mem::replace(&mut self.goals, Goals::none(self.blocks.len()));
        let decided = self.find_losses(&task)? + self.find_wins(&goals, &task)?;
        self.index.complete = decided == 0 && self.index.passes > 0;
        self.index.passes += 1;
        if self.index.complete || Instant::now() >= self.next_save {
            self.save()?;
        }
        Ok(decided)
    }

    pub fn save(&mut self) -> Result<()> {
        let started = Instant::now();
        let SolverContext { layout, files, .. } = &self.context;
        for Block { number, write_buffer, .. } in &mut self.blocks {
            write_buffer.write(layout, files)?;
            self.index.blocks[*number] = write_buffer.checksum;
            self.index.long.append(&mut write_buffer.long);
        }
        files.save(&mut self.index)?;
        self.next_save = Instant::now() + WORK_PER_SAVE * started.elapsed();
        Ok(())
    }

    fn find_losses(&mut self, task: &Task) -> Result<u64> {
        let Self { context, blocks, escapes, goals, index, .. } = self;
        let turns = index.passes;
        let decide = |block: &mut Block, outbox: &mut Outbox| {
            let losses = block.losses(&context.movers, &escapes[block.number], turns);
            context.record_decided(block, &losses, ExactValue::Loss(turns), outbox)
        };
        let deliver =
            |outbox: &Outbox| outbox.updates().for_each(|update| Goals::add(goals, update));
        let decided = context.for_each(blocks, task, decide, deliver)?;
        // From now on, only an update can decide a position. That is not true before the pass for
        // one turn, because a step to the other home row loses whatever is known about the
        // successors.
        if turns > 0 {
            escapes.iter_mut().for_each(|escapes| escapes.closed = Some(ChunkedVec::default()));
        }
        Ok(decided)
    }

    fn find_wins(&mut self, goals: &[Goals], task: &Task) -> Result<u64> {
        let Self { context, blocks, escapes, index, .. } = self;
        let value = ExactValue::Win(index.passes);
        let decide = |block: &mut Block, outbox: &mut Outbox| {
            let mut decided = 0;
            if value == ExactValue::Win(1) {
                let wins = block.wins_by_a_step_home(&context.movers);
                decided += context.record_decided(block, &wins, value, outbox)?;
            }
            let wins = block.wins(&context.movers, &goals[block.number]);
            Ok(decided + context.record_decided(block, &wins, value, outbox)?)
        };
        let deliver =
            |outbox: &Outbox| outbox.updates().for_each(|update| Escapes::close(escapes, update));
        context.for_each(blocks, task, decide, deliver)
    }

    /// Rebuilds what is kept in memory from the saved values.
    fn reload(&mut self, observer: &dyn Observer) -> Result<()> {
        let Self { context, blocks, escapes, goals, index, .. } = self;
        let task = Task::begin(observer, "blocks", Some(2 * blocks.len() as u64));
        let reload_wins = |block: &mut Block, outbox: &mut Outbox| {
            let saved = context.saved_values(index, block)?;
            context.close_where(
                block,
                |offset| matches!(saved(offset), ExactValue::Win(_)),
                Some(outbox),
            );
            Ok(0)
        };
        let deliver =
            |outbox: &Outbox| outbox.updates().for_each(|update| Escapes::close(escapes, update));
        context.for_each(blocks, &task, reload_wins, deliver)?;

        let reload_losses = |block: &mut Block, outbox: &mut Outbox| {
            let saved = context.saved_values(index, block)?;
            context.close_where(
                block,
                |offset| saved(offset) == ExactValue::Loss(index.passes - 1),
                Some(outbox),
            );
            context.close_where(block, |offset| saved(offset) != ExactValue::Draw, None);
            Ok(0)
        };
        let deliver =
            |outbox: &Outbox| outbox.updates().for_each(|update| Goals::add(goals, update));
        context.for_each(blocks, &task, reload_losses, deliver).map(drop)
    }
}

impl SolverContext {
    /// Does `work` on each block, delivers its updates, and adds up the numbers that it returns.
    fn for_each(
        &self,
        blocks: &mut [Block],
        task: &Task,
        work: impl Fn(&mut Block, &mut Outbox) -> Result<u64> + Sync,
        deliver: impl FnMut(&Outbox) + Send,
    ) -> Result<u64> {
        let deliver = Mutex::new(deliver);
        let work_on_row = |row: &mut [Block]| {
            let mut outbox = Outbox::new(&self.layout, &self.symmetries);
            let sum = row.iter_mut().map(|block| work(block, &mut outbox)).sum::<Result<u64>>()?;
            lock(&deliver)(&outbox);
            task.advance(row.len() as u64)?;
            anyhow::Ok(sum)
        };
        let mut total = 0;
        let rows = blocks.chunks_mut(BLOCKS_PER_JOB);
        try_for_each(rows, self.threads, work_on_row, |sum| sum.map(|sum| total += sum))?;
        Ok(total)
    }

    /// Gives the `found` positions their value, and returns their number.
    fn record_decided(
        &self,
        block: &mut Block,
        found: &[Positions],
        value: ExactValue,
        outbox: &mut Outbox,
    ) -> Result<u64> {
        if found.is_empty() {
            return Ok(0);
        }
        for &positions in found {
            block.close(&self.movers, positions, Some(outbox));
        }
        let before = block.write_buffer.len();
        block.record(&self.layout, &self.movers, found, value);
        let decided = block.write_buffer.len() - before;
        if block.write_buffer.is_full(&self.layout) {
            block.write_buffer.write(&self.layout, &self.files)?;
        }
        Ok(decided as u64)
    }

    /// The saved value at each offset of a block. An undecided position reads as a draw.
    fn saved_values<'a>(
        &self,
        index: &'a Index,
        block: &Block,
    ) -> Result<impl Fn(usize) -> ExactValue + use<'a>> {
        let codes = self.files.read_block(&self.layout, block.number)?;
        let start = self.layout.range(block.number).start;
        Ok(move |offset: usize| {
            index.value(start + offset, codes[offset]).unwrap_or(ExactValue::Draw)
        })
    }

    fn close_where(
        &self,
        block: &mut Block,
        test: impl Fn(usize) -> bool,
        mut outbox: Option<&mut Outbox>,
    ) {
        for positions in block.select(&self.layout, &self.movers, test) {
            block.close(&self.movers, positions, outbox.as_deref_mut());
        }
    }
}
