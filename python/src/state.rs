//! A game in progress, as an immutable value.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use pythonize::pythonize;
use rustc_hash::FxBuildHasher;
use tournoi::{AnyGame, AnyMove, AnyState, AnyView, ExactValue, Game as _, Rng};

use crate::agent::Opponent;
use crate::arguments;
use crate::error::{OrRaise, guarded, wrong_input};
use crate::game::{Game, seed_or_random};
use crate::history::{self, History, HistoryRoot, StateOrigin};
use crate::lock;
use crate::view::{SeatedAgent, View};

/// A game in progress, secrets included. `play` returns a new one.
///
/// Two states are equal if every seat sees the same in both.
#[pyclass(frozen, module = "tournoi")]
pub struct State {
    /// The rules.
    #[pyo3(get)]
    game: Py<Game>,
    /// The mutex is here because a game's state need not be `Sync`.
    state: Mutex<AnyState>,
    chance: Rng,
    mover: Option<usize>,
    legal: Vec<AnyMove>,
    root: Arc<HistoryRoot>,
    history: History,
}

impl State {
    pub fn new(game: Py<Game>, origin: StateOrigin, seed: u64) -> PyResult<Self> {
        let root = Arc::new(HistoryRoot { origin, seed });
        let (state, chance) = guarded(|| root.state(game.get().any()))?;
        Ok(Self::of(game, state, chance, root, History::default()))
    }

    fn of(
        game: Py<Game>,
        state: AnyState,
        chance: Rng,
        root: Arc<HistoryRoot>,
        history: History,
    ) -> Self {
        let mover = game.get().any().mover(&state);
        let mut legal = Vec::new();
        if mover.is_some() {
            game.get().any().legal_moves(&state, &mut legal);
        }
        Self { game, state: Mutex::new(state), chance, mover, legal, root, history }
    }

    fn any(&self) -> &AnyGame {
        self.game.get().any()
    }

    fn after(&self, py: Python, mv: AnyMove) -> PyResult<Self> {
        let mut state = lock(&self.state).clone();
        let mut chance = self.chance.clone();
        guarded(|| self.any().play(&mut state, mv, &mut chance))?;
        let history = self.history.with_move(mv);
        Ok(Self::of(self.game.clone_ref(py), state, chance, self.root.clone(), history))
    }

    fn seen_by(&self, py: Python, seat: usize) -> View {
        View {
            game: self.game.clone_ref(py),
            seat,
            view: self.any().view(&lock(&self.state), seat),
        }
    }

    fn views(&self) -> Vec<AnyView> {
        let state = lock(&self.state);
        (0..self.any().players()).map(|seat| self.any().view(&state, seat)).collect()
    }

    fn exact_values(&self, py: Python) -> PyResult<Option<Vec<ExactValue>>> {
        if self.mover.is_none() || !self.any().perfect_information() {
            return Ok(None);
        }
        let Some(solution) = self.game.get().solution(py)? else { return Ok(None) };
        let view = self._movers_view(py)?.view;
        guarded(|| self.legal.iter().map(|&mv| solution.value(&view, mv).or_raise()).collect())?
    }

    fn expected_payoffs(&self, py: Python) -> PyResult<Option<Vec<f64>>> {
        if self.mover.is_none() || !self.any().hides_nothing() || self.any().perfect_information() {
            return Ok(None);
        }
        let Some(solution) = self.game.get().solution(py)? else { return Ok(None) };
        let view = self._movers_view(py)?.view;
        guarded(|| self.legal.iter().map(|&mv| solution.expected_payoff(&view, mv)).collect())
    }

    fn by_move<T>(&self, values: Vec<T>) -> BTreeMap<String, T> {
        self.legal.iter().map(ToString::to_string).zip(values).collect()
    }
}

#[pymethods]
impl State {
    /// The seat that moves next, from 1, or `None` once the game is over.
    #[getter]
    fn mover(&self) -> Option<usize> {
        self.mover.map(|seat| seat + 1)
    }

    /// The mover's moves, which are none once the game is over.
    #[getter]
    fn legal<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.get().names_of(py, &self.legal)
    }

    /// What each seat was paid, or `None` until the game is over.
    #[getter]
    fn payoffs(&self) -> Option<Vec<f64>> {
        let state = lock(&self.state);
        let seats = 0..self.any().players();
        self.mover.is_none().then(|| seats.map(|seat| self.any().payoff(&state, seat)).collect())
    }

    /// The seat that has won, if any.
    #[getter]
    fn winner(&self) -> Option<usize> {
        if self.mover.is_some() {
            return None;
        }
        Some(self.any().winner(&lock(&self.state))? + 1)
    }

    /// The moves that led here, secret ones included.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.game.get().names_of(py, &self.history.moves())
    }

    /// The position as `Game.at` and `tournoi analyze` read it, where it has a notation.
    #[getter]
    fn position(&self) -> Option<String> {
        self.any().presentation().write_position(&lock(&self.state))
    }

    /// The state after a legal move.
    fn play(&self, py: Python, r#move: &Bound<PyAny>) -> PyResult<Self> {
        let text = match r#move.cast::<PyString>() {
            Ok(text) => text.clone(),
            Err(_) if r#move.extract::<i64>().is_ok() => r#move.str()?,
            Err(_) => {
                return Err(wrong_input(format!("a move is a string, not {}", r#move.repr()?)));
            }
        };
        let text = text.to_string_lossy();
        let mv = match self.game.get().find(&text, &self.legal) {
            Some(mv) => mv,
            None => tournoi::read_move(self.any(), &lock(&self.state), &text).or_raise()?,
        };
        self.after(py, mv)
    }

    /// What a seat knows, as the dictionary that a bot receives.
    fn view<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = arguments::whole)] seat: i64,
    ) -> PyResult<Bound<'py, PyAny>> {
        self._seen_by(py, seat)?.to_dict(py)
    }

    /// The mover's features: a row for each legal move where moves are rated, and else one row.
    fn features(&self, py: Python) -> PyResult<Vec<Vec<i32>>> {
        self._movers_view(py)?.features()
    }

    /// The move of a bundled agent, written as `mcts:playouts=5000`.
    #[pyo3(signature = (agent, seed = None))]
    fn ask<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = arguments::text)] agent: String,
        #[pyo3(from_py_with = arguments::seed)] seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyString>> {
        SeatedAgent::new(self.game.bind(py), Opponent::Bundled(agent), seed_or_random(seed))?
            .choose(py, &self._movers_view(py)?)
    }

    /// For the mover: `k` wins and `-k` loses within k turns, and 0 draws. In a game of chance it
    /// is the expected payoff. `None` unless the game is running, hides nothing and has been solved.
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if let Some(payoffs) = self.expected_payoffs(py)? {
            return payoffs.into_iter().reduce(f64::max).into_bound_py_any(py);
        }
        Ok(pythonize(py, &self.exact_values(py)?.and_then(|values| values.into_iter().max()))?)
    }

    /// The value of each legal move, on the scale of `value`.
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        if let Some(payoffs) = self.expected_payoffs(py)? {
            return self.by_move(payoffs).into_bound_py_any(py);
        }
        Ok(pythonize(py, &self.exact_values(py)?.map(|values| self.by_move(values)))?)
    }

    /// In a game with secrets: each legal move's probability in a strategy that is hard to exploit.
    fn policy(&self, py: Python) -> PyResult<Option<BTreeMap<String, f64>>> {
        let view = self._movers_view(py)?.view;
        let Some(solution) = self.game.get().solution(py)? else { return Ok(None) };
        let weights = guarded(|| solution.policy(&view, &self.legal))?;
        Ok(weights.map(|weights| {
            let total: f64 = weights.iter().sum();
            self.by_move(weights.iter().map(|weight| weight / total).collect())
        }))
    }

    /// Whether a limit that no observation shows has ended the game.
    fn _is_truncated(&self) -> PyResult<bool> {
        let encoding = self.game.get().encoding()?;
        guarded(|| self.mover.is_none() && encoding.is_truncated(&lock(&self.state)))
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        slf
    }

    fn _movers_view(&self, py: Python) -> PyResult<View> {
        Ok(self.seen_by(py, self.mover.ok_or_else(|| wrong_input("the game is over"))?))
    }

    fn _seen_by(&self, py: Python, seat: i64) -> PyResult<View> {
        Ok(self.seen_by(py, self.game.get().seat_from_zero(seat)?))
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        Ok(self.game.get().__eq__(py, other.game.get())?
            && guarded(|| self.views() == other.views())?)
    }

    fn __hash__(&self) -> PyResult<u64> {
        let key = self.any().position_key(&lock(&self.state));
        guarded(|| {
            key.map_or_else(
                || FxBuildHasher.hash_one(self.views()),
                |key| FxBuildHasher.hash_one(key),
            )
        })
    }

    fn __str__(&self) -> PyResult<String> {
        guarded(|| history::picture(self.any(), &self.root, &self.history.moves()))
    }

    fn __repr__(&self) -> PyResult<String> {
        self.__str__()
    }

    fn _repr_html_(&self, py: Python) -> PyResult<String> {
        let text = py.import("html")?.call_method1("escape", (self.__str__()?,))?;
        Ok(format!("<pre style=\"line-height: 1.15\">{text}</pre>"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let origin = match &self.root.origin {
            StateOrigin::Start => py.None(),
            StateOrigin::Position { text, .. } => text.into_py_any(py)?,
            StateOrigin::Sample { seat, view } => {
                let view = View { game: self.game.clone_ref(py), seat: *seat, view: view.clone() };
                (seat + 1, view._packed(py)?).into_py_any(py)?
            }
        };
        let arguments = (&self.game, origin, self.root.seed, self.moves(py)?);
        Ok((
            py.import("tournoi.games")?.getattr("_restore")?,
            arguments.into_pyobject(py)?.into_any(),
        ))
    }
}
