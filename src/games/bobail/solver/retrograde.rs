//! The passes: the k-th finds every position that is won or lost in k turns.
//!
//! A pass finds the losses that follow from the last one's wins, and then the wins that follow from
//! its losses. Memory holds two bits for each position: whether it is open, kept with its own
//! block, and whether it is won, kept with the block that can lead to it. The values themselves go
//! to the disk, a block at a time.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::block::Block;
use super::disk::{Files, Index};
use super::layout::{Layout, rotate};
use super::news::{Escapes, Goals};
use super::pile::Pile;
use super::post::{Post, Turnings};
use super::slides::Movers;
use super::squares::{Positions, Squares};
use crate::core::value::ExactValue;
use crate::util::observer::{Observer, Task};
use crate::util::parallel::{lock, try_for_each};

/// The solver works this many times as long as it takes to save, before it saves again.
const WORK_PER_SAVE: u32 = 10;
/// An ordinary disk's speed, from which the time of the first save is guessed.
const BYTES_PER_SECOND: f64 = 5e8;
/// Neighbouring blocks' letters go to neighbouring places, so they are posted together.
const BLOCKS_IN_A_ROW: usize = 64;
/// The most that the news and the backlogs were seen to take, for each pair of sets.
const LIST_BYTES: f64 = 1.6;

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
        let pairs = layout.waiters.len() * layout.pairs_per_block();
        let memory = pairs as f64 * (2.0 * size_of::<Squares>() as f64 + LIST_BYTES);
        Self { positions, memory: memory as u64, disk: positions }
    }
}

/// What no pass changes.
struct Setting {
    layout: Layout,
    movers: Movers,
    turnings: Turnings,
    files: Files,
    threads: usize,
}

pub struct Retrograde {
    setting: Setting,
    /// In the order of their letters' places.
    blocks: Vec<Block>,
    /// These two are by the blocks' numbers.
    escapes: Vec<Escapes>,
    goals: Vec<Goals>,
    /// The passes done, and the distances too long for a byte.
    index: Index,
    next_save: Instant,
}

impl Retrograde {
    /// Starts a solve in `folder`, or takes up the one that was saved there if it is sound.
    pub fn open(
        folder: &Path,
        pawns: u32,
        threads: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let layout = Layout::new(pawns);
        let movers = Movers::new(&layout);
        let files = Files::new(folder, pawns);
        let index = files.restore(&layout, observer)?;
        let block = |(number, &checksum)| Block::new(&layout, &movers, number, checksum);
        let mut blocks: Vec<_> = index.blocks.iter().enumerate().map(block).collect();
        let escapes = blocks.iter().map(Block::first_escapes).collect();
        blocks.sort_by_key(|block| rotate(layout.waiters[block.number]));
        let time_to_save = Duration::from_secs_f64(layout.positions() as f64 / BYTES_PER_SECOND);
        let mut solver = Self {
            setting: Setting { layout, movers, turnings: Turnings::new(), files, threads },
            goals: Goals::none(blocks.len()),
            blocks,
            escapes,
            index,
            next_save: Instant::now() + WORK_PER_SAVE * time_to_save,
        };
        if solver.index.passes > 0 {
            solver.recall(observer)?;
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
        let Setting { layout, files, .. } = &self.setting;
        for Block { number, backlog, .. } in &mut self.blocks {
            backlog.write(layout, files)?;
            self.index.blocks[*number] = backlog.checksum;
            self.index.long.append(&mut backlog.long);
        }
        files.save(&mut self.index)?;
        self.next_save = Instant::now() + WORK_PER_SAVE * started.elapsed();
        Ok(())
    }

    fn find_losses(&mut self, task: &Task) -> Result<u64> {
        let Self { setting, blocks, escapes, goals, index, .. } = self;
        let turns = index.passes;
        let decide = |block: &mut Block, post: &mut Post| {
            let losses = block.losses(&setting.movers, &escapes[block.number], turns);
            setting.settle(block, &losses, ExactValue::Loss(turns), post)
        };
        let deliver = |post: &Post| post.letters().for_each(|letter| Goals::add(goals, letter));
        let decided = setting.for_each(blocks, task, decide, deliver)?;
        // From now on only news can decide a position. Until a turn has been played that is not so,
        // since a step to the other home row loses whatever is known.
        if turns > 0 {
            escapes.iter_mut().for_each(|escapes| escapes.closed = Some(Pile::default()));
        }
        Ok(decided)
    }

    fn find_wins(&mut self, goals: &[Goals], task: &Task) -> Result<u64> {
        let Self { setting, blocks, escapes, index, .. } = self;
        let value = ExactValue::Win(index.passes);
        let decide = |block: &mut Block, post: &mut Post| {
            let mut decided = 0;
            if value == ExactValue::Win(1) {
                let wins = block.wins_by_a_step_home(&setting.movers);
                decided += setting.settle(block, &wins, value, post)?;
            }
            let wins = block.wins(&setting.movers, &goals[block.number]);
            Ok(decided + setting.settle(block, &wins, value, post)?)
        };
        let deliver =
            |post: &Post| post.letters().for_each(|letter| Escapes::close(escapes, letter));
        setting.for_each(blocks, task, decide, deliver)
    }

    /// Rebuilds what is kept in memory from the saved values.
    fn recall(&mut self, observer: &dyn Observer) -> Result<()> {
        let Self { setting, blocks, escapes, goals, index, .. } = self;
        let task = Task::begin(observer, "blocks", Some(2 * blocks.len() as u64));
        let recall_wins = |block: &mut Block, post: &mut Post| {
            let saved = setting.saved_values(index, block)?;
            setting.close_where(
                block,
                |offset| matches!(saved(offset), ExactValue::Win(_)),
                Some(post),
            );
            Ok(0)
        };
        let deliver =
            |post: &Post| post.letters().for_each(|letter| Escapes::close(escapes, letter));
        setting.for_each(blocks, &task, recall_wins, deliver)?;

        let recall_losses = |block: &mut Block, post: &mut Post| {
            let saved = setting.saved_values(index, block)?;
            setting.close_where(
                block,
                |offset| saved(offset) == ExactValue::Loss(index.passes - 1),
                Some(post),
            );
            setting.close_where(block, |offset| saved(offset) != ExactValue::Draw, None);
            Ok(0)
        };
        let deliver = |post: &Post| post.letters().for_each(|letter| Goals::add(goals, letter));
        setting.for_each(blocks, &task, recall_losses, deliver).map(drop)
    }
}

impl Setting {
    /// Does `work` on each block, delivers its letters, and adds up the numbers that it returns.
    fn for_each(
        &self,
        blocks: &mut [Block],
        task: &Task,
        work: impl Fn(&mut Block, &mut Post) -> Result<u64> + Sync,
        deliver: impl FnMut(&Post) + Send,
    ) -> Result<u64> {
        let deliver = Mutex::new(deliver);
        let work_on_row = |row: &mut [Block]| {
            let mut post = Post::new(&self.layout, &self.turnings);
            let sum = row.iter_mut().map(|block| work(block, &mut post)).sum::<Result<u64>>()?;
            lock(&deliver)(&post);
            task.advance(row.len() as u64)?;
            anyhow::Ok(sum)
        };
        let mut total = 0;
        let rows = blocks.chunks_mut(BLOCKS_IN_A_ROW);
        try_for_each(rows, self.threads, work_on_row, |sum| sum.map(|sum| total += sum))?;
        Ok(total)
    }

    /// Gives `found` their value, and returns how many positions they are.
    fn settle(
        &self,
        block: &mut Block,
        found: &[Positions],
        value: ExactValue,
        post: &mut Post,
    ) -> Result<u64> {
        if found.is_empty() {
            return Ok(0);
        }
        for &positions in found {
            block.close(&self.movers, positions, Some(post));
        }
        let before = block.backlog.len();
        block.record(&self.layout, &self.movers, found, value);
        let decided = block.backlog.len() - before;
        if block.backlog.is_crowded(&self.layout) {
            block.backlog.write(&self.layout, &self.files)?;
        }
        Ok(decided as u64)
    }

    /// The value at each offset of a block. One that is still open reads as a draw.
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
        mut post: Option<&mut Post>,
    ) {
        for positions in block.select(&self.layout, &self.movers, test) {
            block.close(&self.movers, positions, post.as_deref_mut());
        }
    }
}
