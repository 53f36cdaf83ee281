//! Follows a game from its moves alone.

use anyhow::{Context, Result};

use crate::core::erased::{AnyGame, AnyMove, AnyState};
use crate::core::game::{Game, find_move, moves_of};
use crate::core::presentation::narrate;
use crate::core::rng::Rng;
use crate::play::record::{Fixture, Record};
use crate::play::record_checker::check_result;
use crate::play::stepper::goes_on_after;
use crate::util::text::{excerpt, printable};

#[derive(Clone)]
pub(crate) struct Replayer<'a> {
    pub game: &'a AnyGame,
    pub state: AnyState,
    pub names: Vec<&'a str>,
    chance: Rng,
    opening_left: u32,
    /// The open moves that the last mover made in a row.
    pub recent: Vec<AnyMove>,
    last_mover: Option<usize>,
}

impl<'a> Replayer<'a> {
    pub fn new(game: &'a AnyGame, fixture: &Fixture, names: Vec<&'a str>) -> Self {
        Self::seeded(game, fixture.chance_seed, fixture.opening_length(), names)
    }

    pub fn seeded(game: &'a AnyGame, chance_seed: u64, opening: u32, names: Vec<&'a str>) -> Self {
        let mut chance = Rng::new(chance_seed);
        Self {
            game,
            state: game.start(&mut chance),
            names,
            chance,
            opening_left: opening,
            recent: Vec::new(),
            last_mover: None,
        }
    }

    /// Calls `visit` with each move that an agent chose, its seat and the state before it.
    pub fn choices(
        game: &'a AnyGame,
        record: &Record,
        mut visit: impl FnMut(&AnyState, usize, AnyMove) -> Result<()>,
    ) -> Result<()> {
        let mut replay = Self::new(game, &record.fixture, Vec::new());
        for text in record.moves.iter() {
            let mv = replay.read(text)?;
            if let Some(seat) = replay.mover().filter(|_| !replay.is_opening(mv)) {
                visit(&replay.state, seat, mv)?;
            }
            replay.play(mv);
        }
        Ok(())
    }

    /// The legal move that is written `text`.
    pub fn read(&self, text: &str) -> Result<AnyMove> {
        find_move(&moves_of(self.game, &self.state), text)
            .with_context(|| format!("`{}` is not a legal move here", excerpt(text)))
    }

    pub fn mover(&self) -> Option<usize> {
        self.game.mover(&self.state)
    }

    /// Whether the next move is the opening's. An opening never ends the game, and stops short
    /// only where every move would.
    pub fn is_opening(&self, mv: AnyMove) -> bool {
        self.opening_left > 0 && goes_on_after(self.game, &self.state, mv, &self.chance)
    }

    /// Whether the seat that just moved moves again, and in the open.
    pub fn is_mid_turn(&self) -> bool {
        self.mover() == self.last_mover && !self.game.next_move_is_secret(&self.state)
    }

    pub fn play(&mut self, mv: AnyMove) {
        if !self.is_mid_turn() {
            self.recent.clear();
        }
        if !self.game.next_move_is_secret(&self.state) {
            self.recent.push(mv);
        }
        self.last_mover = self.mover();
        self.opening_left = self.opening_left.saturating_sub(1);
        self.game.play(&mut self.state, mv, &mut self.chance);
    }

    /// Plays a move, and returns what everybody learns from it.
    pub fn tell(&mut self, mv: AnyMove) -> String {
        let before = self.state.clone();
        self.play(mv);
        narrate(self.game, &before, mv, &self.state, &self.names)
    }

    /// Checks, after the record's last move, that its result is the one that the rules give.
    pub fn verify(&self, record: &Record) -> Result<()> {
        check_result(self.game, &self.state, record)
    }

    /// In the notation that `tournoi analyze` reads, if the game has one for it.
    pub fn position(&self) -> Option<String> {
        self.game.presentation().write_position(&self.state)
    }

    pub fn draw(&self) -> Option<String> {
        self.game.presentation().draw(&self.state, &self.recent, &self.names)
    }
}

/// The names at a table, with the seat added where an agent holds several.
pub(crate) fn seat_names(names: &[&str]) -> Vec<String> {
    let name =
        |(seat, name): (usize, &&str)| match names.iter().filter(|&other| other == name).count() {
            1 => printable(name),
            _ => format!("{} {}", printable(name), seat + 1),
        };
    names.iter().enumerate().map(name).collect()
}
