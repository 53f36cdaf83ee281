//! The states and views of a Python game.

use std::fmt;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::Value;
use tournoi::Fault;

use super::methods::Methods;
use super::mistake::Trail;
use super::move_name::MoveName;
use super::or_stop;

/// A value that the rules have made, and must not change.
pub struct Held {
    pub object: Py<PyAny>,
    /// A value that cannot change needs no hash.
    pub content_hash: Option<u64>,
}

/// A state with all that is always asked of it, so that a move takes the interpreter's lock once.
pub struct Position {
    pub methods: Arc<Methods>,
    pub state: State,
    pub trail: Trail,
    pub mover: Option<usize>,
    pub legal: Vec<MoveName>,
    /// The list is empty until the game is over.
    pub payoffs: Vec<f64>,
    /// What each seat sees, once it has been asked for.
    pub views: OnceLock<Vec<OnceLock<Arc<Seen>>>>,
}

pub enum State {
    Known(Held),
    /// The position is made of one view, and nobody can play on from it.
    Unknown {
        is_secret: bool,
    },
}

/// What the rules' `view` gave.
pub struct Seen {
    pub held: Held,
    pub json: Value,
}

impl Position {
    pub fn view_of(&self, seat: usize) -> &OnceLock<Arc<Seen>> {
        &self.views.get_or_init(|| vec![OnceLock::new(); self.methods.declared.players])[seat]
    }
}

/// A view is made only when it is read, since many agents never do. All that is public of it comes
/// from [`seen`](Self::seen).
#[derive(Clone)]
pub struct SeatView {
    pub(super) position: Arc<Position>,
    pub(super) seat: usize,
}

impl SeatView {
    pub(super) fn is_movers(&self) -> bool {
        self.position.mover == Some(self.seat)
    }

    pub(super) fn seen(&self) -> Result<&Arc<Seen>, Fault> {
        let cell = self.position.view_of(self.seat);
        if let Some(seen) = cell.get() {
            return Ok(seen);
        }
        // Python must not run inside `get_or_init`, where another thread may wait with its lock.
        let seen = Python::attach(|py| self.position.methods.view(py, &self.position, self.seat))?;
        Ok(cell.get_or_init(|| Arc::new(seen)))
    }

    /// A position that gives this view, and holds nothing else.
    pub(super) fn position_without_state(&self, is_secret: bool) -> Result<Arc<Position>, Fault> {
        let Position { methods, trail, mover, legal, payoffs, .. } = &*self.position;
        let position = Position {
            methods: methods.clone(),
            state: State::Unknown { is_secret },
            trail: trail.clone(),
            mover: *mover,
            legal: if self.is_movers() { legal.clone() } else { Vec::new() },
            payoffs: payoffs.clone(),
            views: OnceLock::new(),
        };
        let _ = position.view_of(self.seat).set(self.seen()?.clone());
        Ok(Arc::new(position))
    }

    fn json(&self) -> &Value {
        &or_stop(self.seen()).json
    }
}

impl PartialEq for SeatView {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json()
    }
}

impl fmt::Debug for SeatView {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.json())
    }
}

impl Serialize for SeatView {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}
