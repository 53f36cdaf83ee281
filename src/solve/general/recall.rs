//! Keys for what a seat knows.
//!
//! A view need not remember the past, but an agent may. So a situation's key is chained from every
//! view that the seat has moved at, and from the moves that it made.

use std::sync::Arc;

use siphasher::sip::SipHasher13;

use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::solve::cache::{Table, weights};
use crate::util::frozen_json;

/// A view is known by its JSON, which is all that a bot would see of it.
pub fn view_key(seat: usize, view: &AnyView) -> u64 {
    let mut json = serde_json::to_value(view).unwrap_or_else(|_| format!("{view:?}").into());
    json.sort_all_objects();
    SipHasher13::new_with_keys(seat as u64, 0).hash(frozen_json::to_string(&json).as_bytes())
}

pub fn chain(key: u64, next: u64) -> u64 {
    SipHasher13::new_with_keys(key, 1).hash(&next.to_le_bytes())
}

/// What a seat remembers between its turns.
#[derive(Clone, Copy, Default)]
pub struct Memory(u64);

impl Memory {
    pub fn situation(self, view_key: u64) -> u64 {
        chain(self.0, view_key)
    }

    pub fn after(situation: u64, mv: usize) -> Self {
        Self(chain(situation, mv as u64))
    }
}

/// Plays by a table of situations, and where that lacks one, of views.
#[derive(Clone)]
pub struct TablePlayer {
    table: Arc<Table>,
    /// Whether its play depends on more than the view.
    remembers: bool,
    memory: Memory,
}

impl TablePlayer {
    pub fn new(table: Table, remembers: bool) -> Self {
        Self { table: Arc::new(table), remembers, memory: Memory::default() }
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
        let situation = self.memory.situation(view);
        let mv = turn.rng.weighted(&self.weights(&[situation, view], turn.legal.len()));
        self.memory = Memory::after(situation, mv);
        Ok(turn.legal[mv])
    }

    fn finish(&mut self, _payoffs: &[f64]) {
        self.memory = Memory::default();
    }

    fn policy(&mut self, turn: Turn<AnyGame>) -> Option<Vec<f64>> {
        (!self.remembers).then(|| self.weights(&[view_key(turn.seat, turn.view)], turn.legal.len()))
    }
}

/// A table's advice by the view alone.
pub struct Advice {
    pub game: AnyGame,
    pub table: Table,
}

impl Solution<AnyGame> for Advice {
    fn policy(&self, view: &AnyView, _legal: &[AnyMove]) -> Option<Vec<f64>> {
        let seat = self.game.mover(&self.game.sample(view, &mut Rng::new(0)))?;
        self.table.get(&view_key(seat, view)).map(|known| weights(known))
    }
}
