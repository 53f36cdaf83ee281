//! One pass over one block.

use itertools::Itertools;

use super::code::{LONG, encode};
use super::disk::Long;
use super::layout::{BOARD, BOTTOM_ROW, Layout, MIDDLE, bits, neighbours, spread, squeeze};
use super::slides::{Flags, Movers};
use crate::core::value::ExactValue;

pub struct BlockPass<'a> {
    pub layout: &'a Layout,
    pub movers: &'a Movers,
    pub block: usize,
    pub turns: u16,
    pub values: &'a mut [u8],
    pub found: &'a mut [u32],
    pub heard: &'a mut [u32],
    /// Whether any flag in `heard` is news.
    pub has_news: bool,
    pub findings: BlockFindings,
}

#[derive(Default)]
pub struct BlockFindings {
    pub decided: u64,
    pub long: Vec<Long>,
}

impl BlockPass<'_> {
    /// Decides what the news in `heard` allows, and takes it as read.
    pub fn run(mut self) -> BlockFindings {
        // The first two passes look at every position.
        if self.has_news || self.turns <= 1 {
            self.decide();
        }
        self.findings
    }

    fn decide(&mut self) {
        let heard = std::mem::take(&mut self.heard);
        let waiter = self.layout.waiters[self.block];
        let movers = self.movers;
        let news = heard.iter().positions(|flags| flags & Flags::NEWS != 0 || self.turns <= 1);
        let open_squares = |pair: usize| {
            let (known, empty) =
                (Flags(self.found[pair]), BOARD ^ waiter ^ spread(movers.sets[pair], waiter));
            (pair, empty, MIDDLE & empty & !(known.won() | known.lost()))
        };
        let pairs =
            movers.near(news).map(open_squares).filter(|&(.., open)| open != 0).collect_vec();
        let wanted = pairs.iter().map(|&(pair, ..)| pair).filter(|_| self.turns > 0);
        let outlooks = movers.outlooks(waiter, wanted, heard);
        heard.iter_mut().for_each(|flags| *flags &= !Flags::NEWS);

        let middle = squeeze(MIDDLE & !waiter, waiter);
        for (pair, empty, open) in pairs {
            // The squares that the bobail wins by stepping to, and those that do not yet lose.
            // Before any turn is played, only having no step at all is decided.
            let outlook = Flags(outlooks[pair]);
            let (winning, safe) = if self.turns == 0 {
                (0, BOARD)
            } else {
                (outlook.lost() | BOTTOM_ROW, outlook.won() | BOTTOM_ROW)
            };
            let (won, lost) =
                (open & neighbours(winning & empty), open & !neighbours(safe & empty));
            if won | lost == 0 {
                continue;
            }
            self.found[pair] |= Flags::new(won, lost).0 | Flags::NEWS;
            for (square, bobail) in bits(won | lost).zip(bits(squeeze(won | lost, waiter))) {
                let value = if won >> square & 1 == 1 {
                    ExactValue::Win(self.turns)
                } else {
                    ExactValue::Loss(self.turns)
                };
                self.note(self.layout.offset(middle, movers.sets[pair], bobail), value);
            }
        }
    }

    #[inline]
    fn note(&mut self, offset: usize, value: ExactValue) {
        self.values[offset] = encode(value);
        self.findings.decided += 1;
        if encode(value) == LONG {
            self.findings.long.push(Long::new(self.layout.range(self.block).start + offset, value));
        }
    }
}
