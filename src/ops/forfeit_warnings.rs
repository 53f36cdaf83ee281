//! Warns the user when agents forfeit, and limits the number of warnings.

use std::collections::{BTreeMap, BTreeSet};

use crate::play::record::{Forfeit, Record};
use crate::util::observer::Observer;

const SHOWN_PER_AGENT: usize = 3;

pub fn describe(name: &str, forfeit: &Forfeit) -> String {
    let details: String = forfeit.details.lines().flat_map(|line| ["\n  | ", line]).collect();
    format!("{name} forfeits: {}{details}", forfeit.reason)
}

#[derive(Default)]
pub struct ForfeitWarnings {
    seen: BTreeMap<usize, usize>,
    retired: BTreeSet<usize>,
}

impl ForfeitWarnings {
    pub fn show(&mut self, record: &Record, agents: &[String], observer: &dyn Observer) {
        let Some(forfeit) = &record.forfeit else { return };
        let agent = record.fixture.seats[forfeit.seat];
        if record.is_walkover() {
            if self.retired.insert(agent) {
                observer.warn(&format!(
                    "{} {}, and loses its other games unplayed",
                    agents[agent], forfeit.reason
                ));
            }
            return;
        }
        // A forfeit that a redo copies from the stored run has been shown before.
        if !forfeit.is_fresh() {
            return;
        }
        let seen = self.seen.entry(agent).or_default();
        *seen += 1;
        if *seen <= SHOWN_PER_AGENT {
            observer.warn(&format!(
                "game {}: {}",
                record.fixture.id.number,
                describe(&agents[agent], forfeit)
            ));
        } else if *seen == SHOWN_PER_AGENT + 1 {
            observer
                .warn(&format!("{} keeps forfeiting; the rest are only counted", agents[agent]));
        }
    }
}
