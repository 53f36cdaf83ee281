//! Tells the user why agents forfeit, without drowning them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::terminal::warn;
use crate::play::record::{Forfeit, Record};

const SHOWN_PER_AGENT: usize = 3;

pub fn describe(name: &str, forfeit: &Forfeit) -> String {
    let details: String = forfeit.details.lines().flat_map(|line| ["\n  | ", line]).collect();
    format!("{name} forfeits: {}{details}", forfeit.reason)
}

#[derive(Default)]
pub struct Forfeits {
    seen: BTreeMap<usize, usize>,
}

impl Forfeits {
    pub fn show(&mut self, record: &Record, agents: &[String]) {
        let Some(forfeit) = &record.forfeit else { return };
        let agent = record.fixture.seats[forfeit.seat];
        let seen = self.seen.entry(agent).or_default();
        *seen += 1;
        if *seen <= SHOWN_PER_AGENT {
            warn(&format!(
                "game {}: {}",
                record.fixture.id.number,
                describe(&agents[agent], forfeit)
            ));
        } else if *seen == SHOWN_PER_AGENT + 1 {
            warn(&format!("{} keeps forfeiting; the rest are only counted", agents[agent]));
        }
    }
}

/// An agent that panics in every game would otherwise print as many messages.
pub fn limit_panic_messages() {
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if SEEN.fetch_add(1, Ordering::Relaxed) < SHOWN_PER_AGENT {
            print(panic);
        }
    }));
}
