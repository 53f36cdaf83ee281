//! Makes a game of a `tournoi.Rules`. The games of OpenSpiel and PettingZoo come this way too.

mod chance;
mod content_hash;
mod methods;
mod mistake;
mod move_name;
mod plain;
mod position;
mod presentation;
mod specs;
mod trial;

use std::sync::Arc;

use pyo3::prelude::*;
use tournoi::binding::stop_game;
use tournoi::{Encoding, Fault, Game, PayoffRange, Presentation, Rng};

pub use chance::Chance;
pub use mistake::last_imagined_moves;
pub use specs::build;

use methods::Methods;
use move_name::MoveName;
use position::{Position, SeatView};

#[derive(Clone)]
pub struct PythonGame {
    methods: Arc<Methods>,
    /// Whether a move counts as secret where the game hides something and has no `secret`.
    assumes_secrets: bool,
}

/// A mistake in the rules ends whatever called them.
fn or_stop<T>(result: Result<T, Fault>) -> T {
    result.unwrap_or_else(|fault| stop_game(fault))
}

impl PythonGame {
    /// The `tournoi._descriptions.Description` that this game was made from.
    pub fn description<'py>(&self, py: Python<'py>) -> Bound<'py, PyAny> {
        self.methods.description.bind(py).clone()
    }

    /// The very object that the rules' `view` gave.
    pub fn original_view(py: Python, view: &SeatView) -> Py<PyAny> {
        or_stop(view.seen()).held.object.clone_ref(py)
    }
}

impl Game for PythonGame {
    type State = Arc<Position>;
    type View = SeatView;
    type Move = MoveName;

    fn players(&self) -> usize {
        self.methods.declared.players
    }

    fn start(&self, chance: &mut Rng) -> Arc<Position> {
        or_stop(Python::attach(|py| self.methods.start(py, chance)))
    }

    fn mover(&self, position: &Arc<Position>) -> Option<usize> {
        position.mover
    }

    fn legal_moves(&self, position: &Arc<Position>, moves: &mut Vec<MoveName>) {
        moves.extend(&position.legal);
    }

    fn play(&self, position: &mut Arc<Position>, mv: MoveName, chance: &mut Rng) {
        Python::attach(|py| *position = or_stop(self.methods.play(py, position, mv, chance)));
    }

    fn payoff(&self, position: &Arc<Position>, seat: usize) -> f64 {
        position.payoffs[seat]
    }

    fn view(&self, position: &Arc<Position>, seat: usize) -> SeatView {
        SeatView { position: position.clone(), seat }
    }

    fn sample(&self, view: &SeatView, rng: &mut Rng) -> Arc<Position> {
        if !self.methods.declared.hides {
            return view.position.clone();
        }
        // A `sample` is written for search, which begins only at the mover's view.
        if view.is_movers() && self.can_sample() {
            return or_stop(Python::attach(|py| self.methods.sample(py, view, rng)));
        }
        or_stop(view.position_without_state(self.next_move_is_secret(&view.position)))
    }

    fn can_sample(&self) -> bool {
        !self.methods.declared.hides || or_stop(self.methods.can_sample())
    }

    fn payoff_range(&self) -> PayoffRange {
        self.methods.payoff_range
    }

    fn perfect_information(&self) -> bool {
        !self.methods.declared.hides && !self.methods.declared.has_chance
    }

    fn hides_nothing(&self) -> bool {
        !self.methods.declared.hides
    }

    fn next_move_is_secret(&self, position: &Arc<Position>) -> bool {
        if !self.methods.declared.hides || position.mover.is_none() {
            return false;
        }
        or_stop(self.methods.secret(position)).unwrap_or(self.assumes_secrets)
    }

    /// A `Rules` has no method to name a winner, so the best paid seat wins even with shares.
    fn winner(&self, position: &Arc<Position>) -> Option<usize> {
        tournoi::binding::best_paid(position.payoffs.iter().copied())
    }

    fn random_choice(&self, view: &SeatView, _: &mut Vec<MoveName>, rng: &mut Rng) -> MoveName {
        rng.pick(&view.position.legal)
    }

    fn presentation(&self) -> &dyn Presentation<Self> {
        self
    }

    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        self.methods.declared.observe.is_some().then_some(self)
    }
}
