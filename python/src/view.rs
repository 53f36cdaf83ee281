//! What one seat knows, and the agents that move by it.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};
use pythonize::pythonize;
use tournoi::binding::typed_view;
use tournoi::{Agent, AnyGame, AnyMove, AnyView, Decision, Error, Game as _, Rng, Turn};

use crate::agent::Opponent;
use crate::error::{OrRaise, guarded, unsupported, wrong_input};
use crate::game::Game;
use crate::history::StateOrigin;
use crate::interrupt::interruptible;
use crate::lock;
use crate::rules::PythonGame;
use crate::state::State;

/// A seat's view. Nothing here leads back to the true state.
#[pyclass(frozen, module = "tournoi._native")]
pub struct View {
    #[pyo3(get)]
    pub game: Py<Game>,
    pub seat: usize,
    pub view: AnyView,
}

impl View {
    fn legal(&self) -> PyResult<Vec<AnyMove>> {
        let game = self.game.get().any();
        // Any state that fits the view has the same moves.
        let state = guarded(|| game.sample(&self.view, &mut Rng::new(0)))?;
        if game.mover(&state) != Some(self.seat) {
            return Err(wrong_input(format!("seat {} is not to move", self.seat + 1)));
        }
        let mut legal = Vec::new();
        game.legal_moves(&state, &mut legal);
        Ok(legal)
    }

    fn kind(&self) -> PyResult<Decision> {
        let features = self.game.get().features()?;
        Ok(features.decisions()[features.decision(&self.view)])
    }
}

#[pymethods]
impl View {
    pub fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(guarded(|| pythonize(py, &self.view))??)
    }

    /// The view as `Game._read_view` takes it.
    pub fn _packed<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match guarded(|| self.game.get().any().presentation().pack_view(&self.view))? {
            Some(packed) => Ok(PyString::new(py, &packed).into_any()),
            None => self.to_dict(py),
        }
    }

    /// In a game from Python, the object that its `view` gave.
    fn _original(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.game.get().python_game().ok_or_else(|| unsupported("rules in Python"))?;
        guarded(|| PythonGame::original_view(py, typed_view::<PythonGame>(&self.view)))
    }

    fn sample(&self, py: Python, seed: u64) -> PyResult<State> {
        if !guarded(|| self.game.get().any().can_sample())? {
            return Err(unsupported("`sample`, so nobody can look ahead"));
        }
        let origin = StateOrigin::Sample { seat: self.seat, view: self.view.clone() };
        State::new(self.game.clone_ref(py), origin, seed)
    }

    fn decision(&self) -> PyResult<&'static str> {
        Ok(self.kind()?.name())
    }

    pub fn features(&self) -> PyResult<Vec<Vec<i32>>> {
        let features = self.game.get().features()?;
        let mut row = vec![0; features.names().len()];
        if !self.kind()?.rates_moves() {
            features.describe_view(&self.view, &mut row);
            return Ok(vec![row]);
        }
        let describe = |mv| {
            let mut row = row.clone();
            features.describe_move(&self.view, mv, &mut row);
            row
        };
        Ok(self.legal()?.into_iter().map(describe).collect())
    }

    fn extra_features(&self) -> PyResult<Vec<i32>> {
        let features = self.game.get().features()?;
        let mut row = vec![0; features.extra_names().len()];
        features.describe_extras(&self.view, &mut row);
        Ok(row)
    }

    /// The label of each legal move, unless moves are rated.
    fn labels(&self) -> PyResult<Option<Vec<i32>>> {
        let features = self.game.get().features()?;
        let labels = self.legal()?.into_iter().map(|mv| features.label(mv)).collect();
        Ok((!self.kind()?.rates_moves()).then_some(labels))
    }

    fn weigh(&self, mut likelihoods: Vec<f64>, temperature: f64) -> PyResult<Vec<f64>> {
        self.kind()?.weigh(&mut likelihoods, temperature);
        Ok(likelihoods)
    }

    /// The action of each legal move.
    fn actions(&self) -> PyResult<Vec<usize>> {
        let encoding = self.game.get().encoding()?;
        let legal = self.legal()?;
        guarded(|| legal.into_iter().map(|mv| encoding.action(&self.view, mv)).collect())
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let encoding = self.game.get().encoding()?;
        PyByteArray::new_with(py, encoding.shape().iter().product(), |cells| {
            guarded(|| encoding.observe(&self.view, self.seat, cells))
        })
    }
}

/// An agent in one game.
#[pyclass(frozen, module = "tournoi._native")]
pub struct SeatedAgent(Mutex<(Box<dyn Agent<AnyGame>>, Rng)>);

#[pymethods]
impl SeatedAgent {
    #[new]
    pub fn new(game: &Bound<Game>, agent: Opponent, seed: u64) -> PyResult<Self> {
        Ok(Self(Mutex::new((agent.agents(game)?.make(), Rng::new(seed)))))
    }

    /// Tells the agent how the game has ended.
    fn finish(&self, py: Python, view: &View, payoffs: Vec<f64>) -> PyResult<()> {
        interruptible(py, |_| {
            let (agent, _) = &mut *lock(&self.0);
            agent.see_end(&view.view);
            agent.finish(&payoffs);
        })
    }

    pub fn choose<'py>(&self, py: Python<'py>, view: &View) -> PyResult<Bound<'py, PyString>> {
        let game = view.game.get();
        let legal = view.legal()?;
        let mv = interruptible(py, |observer| {
            let (agent, rng) = &mut *lock(&self.0);
            agent.choose(
                Turn::new(game.any(), view.seat, &view.view, &legal, rng).observed_by(observer),
            )
        })?;
        Ok(game.name_of(py, mv.map_err(Error::from).or_raise()?))
    }
}
