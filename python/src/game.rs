//! A game's rules.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock};

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use pythonize::{depythonize, pythonize};
use rustc_hash::FxHashMap;
use tournoi::binding::erase_view;
use tournoi::{
    AnyGame, AnyMove, AnyView, Encoding, Error, ErrorKind, Factory, Features, Game as _, Rules,
    Solution,
};

use crate::arguments;
use crate::error::{OrRaise, guarded, unsupported, wrong_input};
use crate::history::StateOrigin;
use crate::interrupt::interruptible;
use crate::lock;
use crate::rules::{self, PythonGame};
use crate::state::State;
use crate::view::View;

type MoveNames = FxHashMap<AnyMove, Py<PyString>>;
type SharedSolution = Arc<dyn Solution<AnyGame>>;

/// The rules of a game. `tournoi.game` makes one.
#[pyclass(frozen, module = "tournoi")]
pub struct Game {
    pub rules: Rules,
    /// The text that builds the same rules again, or for a game from Python its name.
    spec: String,
    /// Each move's string is cached, since making it every time would cost more than the rules do.
    names: Mutex<MoveNames>,
    moves: Mutex<FxHashMap<String, AnyMove>>,
    agents: Mutex<BTreeMap<String, Factory<AnyGame>>>,
    solution: OnceLock<SharedSolution>,
}

impl Game {
    pub fn parse(text: &str) -> PyResult<Self> {
        Self::of(Rules::parse(text).or_raise()?)
    }

    pub fn of_any(game: &AnyGame) -> PyResult<Self> {
        match game.downcast::<PythonGame>() {
            Some(game) => Self::of(Rules::new(game.clone())),
            None => Self::parse(&game.spec().unwrap_or_default()),
        }
    }

    fn of(rules: Rules) -> PyResult<Self> {
        let spec = match rules.game().downcast::<PythonGame>() {
            Some(game) => Python::attach(|py| game.description(py).getattr("name")?.extract())?,
            None => rules.game().spec().ok_or_else(|| unsupported("text that stands for it"))?,
        };
        Ok(Self {
            rules,
            spec: spec.trim_start_matches("tournoi/").into(),
            names: Mutex::default(),
            moves: Mutex::default(),
            agents: Mutex::default(),
            solution: OnceLock::new(),
        })
    }

    pub fn any(&self) -> &AnyGame {
        self.rules.game()
    }

    pub fn python_game(&self) -> Option<&PythonGame> {
        self.any().downcast()
    }

    /// The mover's view from what [`View::_packed`] gives.
    fn read_view(&self, packed: &Bound<PyAny>) -> PyResult<Option<AnyView>> {
        let Some(game) = self.python_game() else {
            return Ok(self.any().presentation().read_view(&depythonize(packed)?));
        };
        let view = game.unpack_view(packed.py(), &packed.extract::<String>()?);
        Ok(Some(erase_view::<PythonGame>(view.map_err(Error::from).or_raise()?)))
    }

    pub fn name_of<'py>(&self, py: Python<'py>, mv: AnyMove) -> Bound<'py, PyString> {
        name(py, &mut lock(&self.names), mv)
    }

    pub fn names_of<'py>(
        &self,
        py: Python<'py>,
        moves: &[AnyMove],
    ) -> PyResult<Bound<'py, PyList>> {
        // Making a list may run the garbage collector, and so any code. The lock is released first.
        let names: Vec<_> = {
            let mut known = lock(&self.names);
            moves.iter().map(|&mv| name(py, &mut known, mv)).collect()
        };
        PyList::new(py, names)
    }

    /// The move among `legal` that is written exactly so.
    pub fn find(&self, text: &str, legal: &[AnyMove]) -> Option<AnyMove> {
        let mut moves = lock(&self.moves);
        if let Some(known) = moves.get(text).filter(|known| legal.contains(known)) {
            return Some(*known);
        }
        let mv = *legal.iter().find(|mv| mv.to_string() == text)?;
        moves.insert(text.into(), mv);
        Some(mv)
    }

    pub fn seat_from_zero(&self, seat: i64) -> PyResult<usize> {
        let players = self.any().players();
        let index = usize::try_from(seat).ok().filter(|seat| (1..=players).contains(seat));
        index
            .map(|seat| seat - 1)
            .ok_or_else(|| wrong_input(format!("the seats are 1 to {players}, not {seat}")))
    }

    pub fn features(&self) -> PyResult<&dyn Features<AnyGame>> {
        self.any().features().ok_or_else(|| unsupported("features to learn from"))
    }

    pub fn encoding(&self) -> PyResult<&dyn Encoding<AnyGame>> {
        self.any().encoding().ok_or_else(|| unsupported("encoding as arrays"))
    }

    /// A bundled agent, which is built only once.
    pub fn agents(&self, py: Python, text: &str) -> PyResult<Factory<AnyGame>> {
        if let Some(known) = lock(&self.agents).get(text) {
            return Ok(known.clone());
        }
        let agents = interruptible(py, |observer| self.rules.agent(text, observer))?.or_raise()?;
        lock(&self.agents).insert(text.into(), agents.clone());
        Ok(agents)
    }

    /// `None` while the game is unsolved, or if it is too large.
    pub fn solution(&self, py: Python) -> PyResult<Option<SharedSolution>> {
        if let Some(known) = self.solution.get() {
            return Ok(Some(known.clone()));
        }
        let solution = match interruptible(py, |observer| self.rules.solution(observer))? {
            Err(why) if matches!(why.kind(), ErrorKind::Unsolved | ErrorKind::Unsupported) => None,
            opened => opened.or_raise()?,
        };
        Ok(solution.map(|solution| self.solution.get_or_init(|| solution.into()).clone()))
    }
}

fn name<'py>(py: Python<'py>, known: &mut MoveNames, mv: AnyMove) -> Bound<'py, PyString> {
    known.entry(mv).or_insert_with(|| PyString::new(py, &mv.to_string()).unbind()).bind(py).clone()
}

pub fn seed_or_random(seed: Option<u64>) -> u64 {
    // A generator in memory would give forked processes the same seeds.
    seed.unwrap_or_else(|| getrandom::u64().expect("the system has a source of randomness"))
}

#[pymethods]
impl Game {
    #[new]
    fn new(#[pyo3(from_py_with = arguments::text)] text: String) -> PyResult<Self> {
        Self::parse(&text)
    }

    /// The number of seats.
    #[getter]
    fn players(&self) -> usize {
        self.any().players()
    }

    /// Whether nothing is hidden and no move involves chance.
    #[getter]
    fn perfect_information(&self) -> bool {
        self.any().perfect_information()
    }

    /// The least and the greatest payoff, or `None` if payoffs are shares that add up to 1.
    #[getter]
    fn payoff_range(&self) -> Option<(f64, f64)> {
        let range = self.any().payoff_range();
        (!range.is_shares()).then_some((range.low, range.high))
    }

    /// What the payoffs always add up to, or `None` in a general-sum game.
    #[getter]
    fn payoff_sum(&self) -> Option<f64> {
        self.any().payoff_range().sum
    }

    /// The rules in brief.
    #[getter]
    fn help(&self) -> String {
        self.any().presentation().help()
    }

    /// The names of the numbers in each row of `features()`.
    #[getter]
    fn feature_names(&self) -> PyResult<Vec<&'static str>> {
        Ok(self.features()?.names().into())
    }

    /// The names of the second set, which `generate` writes on request.
    #[getter]
    fn extra_feature_names(&self) -> PyResult<Vec<&'static str>> {
        Ok(self.features()?.extra_names().into())
    }

    /// The kinds of choice, as the `decision` column of a data set names them.
    #[getter]
    fn decisions(&self) -> PyResult<Vec<&'static str>> {
        Ok(self.features()?.decisions().iter().map(|decision| decision.name()).collect())
    }

    /// How many actions the environments have, legal or not.
    #[getter]
    fn actions(&self) -> PyResult<usize> {
        Ok(self.encoding()?.actions())
    }

    /// The shape of the environments' observations.
    #[getter]
    fn observation_shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.encoding()?.shape())
    }

    /// The state before the first move. The seed decides all chance.
    #[pyo3(signature = (seed = None))]
    fn start(
        slf: &Bound<Self>,
        #[pyo3(from_py_with = arguments::seed)] seed: Option<u64>,
    ) -> PyResult<State> {
        State::new(slf.clone().unbind(), StateOrigin::Start, seed_or_random(seed))
    }

    /// The state at a position in the game's notation, as `State.position` writes it.
    #[pyo3(signature = (position, seed = None))]
    fn at(
        slf: &Bound<Self>,
        #[pyo3(from_py_with = arguments::text)] position: String,
        #[pyo3(from_py_with = arguments::seed)] seed: Option<u64>,
    ) -> PyResult<State> {
        let start = slf.get().rules.game_at(&position).or_raise()?;
        let origin = StateOrigin::Position { text: position, start };
        State::new(slf.clone().unbind(), origin, seed_or_random(seed))
    }

    /// The game's `[game]` table.
    fn _table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.rules.table())?)
    }

    /// Makes the game of a `Description`.
    #[staticmethod]
    fn _of(description: &Bound<PyAny>) -> PyResult<Self> {
        Self::of(rules::build(description).or_raise()?)
    }

    /// The `Description` of a game from Python.
    fn _description<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyAny>> {
        self.python_game().map(|game| game.description(py))
    }

    fn _read_view(slf: &Bound<Self>, seat: i64, view: &Bound<PyAny>) -> PyResult<View> {
        let game = slf.get();
        let read = guarded(|| game.read_view(view))??;
        let view =
            read.ok_or_else(|| wrong_input("this is not a view of a seat that is to move"))?;
        Ok(View { game: slf.clone().unbind(), seat: game.seat_from_zero(seat)?, view })
    }

    pub fn __str__(&self) -> &str {
        &self.spec
    }

    fn __repr__(&self) -> String {
        format!("tournoi.game({:?})", self.spec)
    }

    pub fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        match self._description(py).zip(other._description(py)) {
            Some((own, others)) => {
                Ok(self.spec == other.spec && own.getattr("code")?.eq(others.getattr("code")?)?)
            }
            None => Ok(self.spec == other.spec),
        }
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        slf
    }

    fn __hash__(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(&self.spec)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("tournoi.games")?.call_method1("_reduce", (slf,))
    }
}
