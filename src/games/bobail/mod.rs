//! Bobail: bring the shared piece to your home row.

mod book;
mod encoding;
mod evaluation;
mod features;
mod keys;
mod notation;
mod picture;
mod position;
mod presentation;
mod solver;
mod square;

use serde::Serialize;

#[cfg(feature = "tools")]
#[doc(hidden)]
pub use book::write::write_book;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub use evaluation::fit::fit_evaluation;
pub(crate) use keys::Keys;
pub use notation::NotationError;
pub use position::{Move, Phase, Position};
pub use square::Square;

use crate::core::encoding::Encoding;
use crate::core::features::Features;
use crate::core::game::Game;
use crate::core::presentation::Presentation;
use crate::core::rng::Rng;
use crate::core::solution::Solver;
use crate::core::value::KnownWin;
use crate::util::error::SpecError;
use position::Ending;

/// The rules of Bobail.
///
/// ```
/// use tournoi::games::Bobail;
/// use tournoi::{Game, Rng};
///
/// let game = Bobail::default();
/// let mut chance = Rng::new(1);
/// let mut state = game.start(&mut chance);
/// game.play(&mut state, "A1-D1".parse()?, &mut chance);
/// assert_eq!(state.position().to_string(), ".1111/...../..B../1..../22222 2 b");
/// # Ok::<(), tournoi::games::bobail::NotationError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bobail {
    start: Position,
    max_turns: u32,
}

/// A game in progress. Nothing is hidden, so it is also each seat's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    position: Position,
    turns: u32,
}

impl State {
    /// The pieces, the mover and the phase.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The number of turns in which a move has been made.
    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// The number of the turn that the next move belongs to.
    fn next_turn(&self) -> u32 {
        (self.turns + u32::from(self.position.phase() == Phase::Bobail)).max(1)
    }
}

impl Serialize for State {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({
            "position": self.position.to_string(),
            "board": self.position.rows(),
            "bobail": self.position.bobail().to_string(),
            "mover": self.position.mover() + 1,
            "phase": self.position.phase(),
            "turn": self.next_turn(),
        })
        .serialize(serializer)
    }
}

impl Default for Bobail {
    fn default() -> Self {
        Self { start: Position::default(), max_turns: Self::DEFAULT_MAX_TURNS }
    }
}

impl Bobail {
    const DEFAULT_MAX_TURNS: u32 = 200;

    /// The same game, begun from another position.
    #[must_use]
    pub fn with_start(self, start: Position) -> Self {
        Self { start, ..self }
    }

    /// The same game, but it ends in a draw after this many turns.
    ///
    /// # Errors
    /// Fails unless `max_turns` is from 1 to 1,000,000.
    pub fn with_max_turns(self, max_turns: u32) -> Result<Self, SpecError> {
        SpecError::check_range("max_turns", max_turns, 1..=1_000_000)?;
        Ok(Self { max_turns, ..self })
    }

    /// The turns until the game is drawn, the current one included.
    fn turns_left(&self, state: &State) -> u32 {
        (self.max_turns + 1).saturating_sub(state.next_turn())
    }

    fn first_state(&self) -> State {
        State { position: self.start, turns: 0 }
    }
}

impl Game for Bobail {
    type State = State;
    type View = State;
    type Move = Move;

    #[inline]
    fn players(&self) -> usize {
        2
    }

    fn start(&self, _chance: &mut Rng) -> State {
        self.first_state()
    }

    #[inline]
    fn mover(&self, state: &State) -> Option<usize> {
        let running = state.position.ending().is_none() && state.next_turn() <= self.max_turns;
        running.then_some(state.position.mover())
    }

    #[inline]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        state.position.list_moves(moves);
    }

    #[inline]
    fn play(&self, state: &mut State, mv: Move, _chance: &mut Rng) {
        *state = State { position: state.position.after(mv), turns: state.next_turn() };
    }

    #[inline]
    fn payoff(&self, state: &State, seat: usize) -> f64 {
        state.position.winner().map_or(0.5, |winner| f64::from(winner == seat))
    }

    #[inline]
    fn view(&self, state: &State, _seat: usize) -> State {
        *state
    }

    #[inline]
    fn borrow_view<'a>(&self, state: &'a State) -> Option<&'a State> {
        Some(state)
    }

    #[inline]
    fn sample(&self, view: &State, _rng: &mut Rng) -> State {
        *view
    }

    #[inline]
    fn perfect_information(&self) -> bool {
        true
    }

    #[inline]
    fn position_key(&self, state: &State) -> Option<u64> {
        Some(state.position.key())
    }

    fn spec(&self) -> Option<String> {
        let pawns = self.start.pawns_each() as usize;
        let start = if self.start == Position::default() {
            String::new()
        } else if self.start == Position::opening(pawns) {
            format!(",pawns={pawns}")
        } else {
            format!(",start={}", self.start)
        };
        Some(format!("tournoi/bobail:max_turns={}{start}", self.max_turns))
    }

    fn length(&self, state: &State) -> Option<u64> {
        Some(state.turns.into())
    }

    fn ending(&self, state: &State) -> &'static str {
        match state.position.ending() {
            Some(Ending::Home) => "the bobail reached a home row",
            Some(Ending::Trapped) => "the bobail is trapped",
            Some(Ending::NoPawnMove) => "no pawn can move",
            None => "the turn limit was reached",
        }
    }

    #[inline]
    fn random_move(&self, state: &State, _buffer: &mut Vec<Move>, rng: &mut Rng) -> Move {
        state.position.random_move(rng)
    }

    #[inline]
    fn evaluate(&self, state: &State, payoffs: &mut [f32]) -> bool {
        if state.position.is_bobail_home() {
            return false;
        }
        let mover = state.position.mover();
        let chance = evaluation::chance_to_win(&state.position);
        (payoffs[mover], payoffs[1 - mover]) = (chance, 1.0 - chance);
        true
    }

    fn evaluation_revision(&self) -> u32 {
        1
    }

    fn known_win(&self, state: &State) -> Option<KnownWin<Move>> {
        self.mover(state)?;
        book::known_win(&state.position)
            .filter(|win| u32::from(win.turns) <= self.turns_left(state))
    }

    fn presentation(&self) -> &dyn Presentation<Self> {
        self
    }

    #[inline]
    fn features(&self) -> Option<&dyn Features<Self>> {
        Some(self)
    }

    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn solver(&self) -> Option<&dyn Solver<Self>> {
        Some(self)
    }
}
