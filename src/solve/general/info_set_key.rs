//! Hash keys for information sets, and the agent that plays from a table of such keys.
//!
//! A view need not include the past, but an agent may remember it (perfect recall). So the key of
//! an information set is a hash of every view at which the seat has moved, and of the moves that it
//! made.

use std::sync::Arc;

use siphasher::sip::SipHasher13;

use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::solve::cache::{PolicyTable, weights};
use crate::util::frozen_json;

/// A hash of the view's JSON, which is all that an external bot would see of it.
pub fn view_key(seat: usize, view: &AnyView) -> u64 {
    let mut json = serde_json::to_value(view).unwrap_or_else(|_| format!("{view:?}").into());
    json.sort_all_objects();
    SipHasher13::new_with_keys(seat as u64, 0).hash(frozen_json::to_string(&json).as_bytes())
}

pub fn chain(key: u64, next: u64) -> u64 {
    SipHasher13::new_with_keys(key, 1).hash(&next.to_le_bytes())
}

/// A hash of everything that a seat has seen and done on its earlier turns.
#[derive(Clone, Copy, Default)]
pub struct HistoryHash(u64);

impl HistoryHash {
    pub fn info_set(self, view_key: u64) -> u64 {
        chain(self.0, view_key)
    }

    pub fn after(info_set: u64, mv: usize) -> Self {
        Self(chain(info_set, mv as u64))
    }
}

/// An agent that looks up its information set in a table. If that is missing, it looks up its view.
#[derive(Clone)]
pub struct TablePlayer {
    table: Arc<PolicyTable>,
    /// Whether the policy depends on more than the view.
    remembers: bool,
    history: HistoryHash,
}

impl TablePlayer {
    pub fn new(table: PolicyTable, remembers: bool) -> Self {
        Self { table: Arc::new(table), remembers, history: HistoryHash::default() }
    }

    pub fn factory(self) -> Factory<AnyGame> {
        Factory::new(move || Box::new(self.clone()))
    }

    fn weights(&self, keys: &[u64], moves: usize) -> Vec<f64> {
        let known =
            keys.iter().find_map(|key| self.table.get(key)).filter(|known| known.len() == moves);
        known.map_or_else(|| vec![1.0; moves], |known| weights(known))
    }
}

impl Agent<AnyGame> for TablePlayer {
    fn choose(&mut self, turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        let view = view_key(turn.seat, turn.view);
        let info_set = self.history.info_set(view);
        let mv = turn.rng.weighted(&self.weights(&[info_set, view], turn.legal.len()));
        self.history = HistoryHash::after(info_set, mv);
        Ok(turn.legal[mv])
    }

    fn finish(&mut self, _payoffs: &[f64]) {
        self.history = HistoryHash::default();
    }

    fn policy(&mut self, turn: Turn<AnyGame>) -> Option<Vec<f64>> {
        (!self.remembers).then(|| self.weights(&[view_key(turn.seat, turn.view)], turn.legal.len()))
    }
}

/// A solution that looks up a policy by the view alone.
pub struct ViewPolicy {
    pub game: AnyGame,
    pub table: PolicyTable,
}

impl Solution<AnyGame> for ViewPolicy {
    fn policy(&self, view: &AnyView, _legal: &[AnyMove]) -> Option<Vec<f64>> {
        let seat = self.game.mover(&self.game.sample(view, &mut Rng::new(0)))?;
        self.table.get(&view_key(seat, view)).map(|known| weights(known))
    }
}
