//! Calls the methods of a `tournoi.Rules`, and checks what they do.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFrozenSet, PyList, PySet};
use rustc_hash::{FxHashMap, FxHashSet};
use tournoi::{Fault, PayoffRange, Rng};

use super::chance::Chance;
use super::content_hash::{content_hash, is_immutable};
use super::mistake::{Trail, mistake, raised, refused};
use super::move_name::MoveName;
use super::plain::{Allowed, to_json};
use super::position::{Held, Position, SeatView, Seen, State};

/// A longer game is refused, since it may never end.
const MAX_MOVES: usize = 100_000;
/// The slow checks are made on the first calls, and then on one in so many.
const FIRST_CALLS: u64 = 1500;
const CHECKED_ONE_IN: u64 = 61;

/// What a `tournoi._descriptions.Description` says of a game.
#[derive(FromPyObject)]
pub struct Declared {
    pub rules: Py<PyAny>,
    pub players: usize,
    payoff_range: Option<(f64, f64)>,
    payoff_sum: Option<f64>,
    pub hides: bool,
    pub has_chance: bool,
    /// Whether the rules are Tournoi's own, around another library's game.
    pub is_adapter: bool,
    pub help: String,
    actions: Vec<Py<PyAny>>,
    start: Py<PyAny>,
    mover: Py<PyAny>,
    legal: Py<PyAny>,
    play: Py<PyAny>,
    payoffs: Py<PyAny>,
    pub view: Option<Py<PyAny>>,
    sample: Option<Py<PyAny>>,
    can_sample: Py<PyAny>,
    secret: Option<Py<PyAny>>,
    truncated: Option<Py<PyAny>>,
    pub draw: Option<Py<PyAny>>,
    pub observe: Option<Py<PyAny>>,
}

pub struct Methods {
    pub description: Py<PyAny>,
    pub declared: Declared,
    pub payoff_range: PayoffRange,
    /// The place of each move among the game's `actions`.
    pub actions: FxHashMap<MoveName, usize>,
    pub shape: OnceLock<Vec<usize>>,
    can_sample: OnceLock<bool>,
    no_chance: Py<Chance>,
    calls: AtomicU64,
}

/// One call of a method that makes a state.
struct Call<'a> {
    method: &'static str,
    /// The state or view that the method is given.
    argument: Option<&'a Held>,
    /// The way to the new state.
    trail: Trail,
    /// Whether this call gets the slow checks.
    is_checked: bool,
}

impl Methods {
    pub fn new(description: &Bound<PyAny>) -> PyResult<Self> {
        let py = description.py();
        let declared: Declared = description.extract()?;
        let mut payoff_range = PayoffRange::SHARES;
        if let Some((low, high)) = declared.payoff_range {
            payoff_range = PayoffRange::new(low, high);
            payoff_range.sum = declared.payoff_sum;
        }
        let names = declared.actions.iter().map(|action| MoveName::of(action.bind(py)));
        Ok(Self {
            description: description.clone().unbind(),
            payoff_range,
            actions: names
                .zip(0..)
                .map(|(name, place)| Ok((name?, place)))
                .collect::<PyResult<_>>()?,
            declared,
            shape: OnceLock::new(),
            can_sample: OnceLock::new(),
            no_chance: Py::new(py, Chance::forbidden())?,
            calls: AtomicU64::new(0),
        })
    }

    pub fn start(self: &Arc<Self>, py: Python, rng: &mut Rng) -> Result<Arc<Position>, Fault> {
        let call = self.begin_call("start", None, Trail::default());
        self.make_position(py, call, rng, |chance| self.declared.start.bind(py).call1((chance,)))
    }

    pub fn play(
        self: &Arc<Self>,
        py: Python,
        position: &Position,
        mv: MoveName,
        rng: &mut Rng,
    ) -> Result<Arc<Position>, Fault> {
        let state = known_state(position)?;
        let call = self.begin_call("play", Some(state), position.trail.with_move(Some(mv)));
        let play = self.declared.play.bind(py);
        self.make_position(py, call, rng, |chance| play.call1((&state.object, mv.object(), chance)))
    }

    pub fn sample(
        self: &Arc<Self>,
        py: Python,
        view: &SeatView,
        rng: &mut Rng,
    ) -> Result<Arc<Position>, Fault> {
        let seen = view.seen()?;
        let call = self.begin_call("sample", Some(&seen.held), view.position.trail.with_move(None));
        let is_checked = call.is_checked;
        let sample = self.declared.sample.as_ref().expect("the game can sample").bind(py);
        let position =
            self.make_position(py, call, rng, |chance| sample.call1((&seen.held.object, chance)))?;
        let wrong = |what: &str| {
            let problem = format!("gave a state with {what} than it was given in {}", seen.json);
            Err(mistake("sample", &view.position.trail, problem))
        };
        if (position.mover, &position.legal) != (view.position.mover, &view.position.legal) {
            return wrong("another mover or other legal moves");
        }
        if is_checked && self.view(py, &position, view.seat)?.json != seen.json {
            return wrong("another view");
        }
        Ok(position)
    }

    /// Checks that the methods say the same of two states that were reached in the same way.
    pub fn check_same(&self, py: Python, first: &Position, again: &Position) -> Result<(), Fault> {
        let print = |position| {
            known_state(position)
                .map(|state| content_hash(state.object.bind(py), &self.declared.rules))
        };
        let mut method = [
            ("play", print(first)? != print(again)?),
            ("mover", first.mover != again.mover),
            ("legal", first.legal != again.legal),
            ("payoffs", first.payoffs != again.payoffs),
        ]
        .into_iter()
        .find_map(|(method, differs)| differs.then_some(method));
        for seat in 0..self.declared.players {
            if let Some(seen) = first.view_of(seat).get().filter(|_| method.is_none())
                && seen.json != self.view(py, again, seat)?.json
            {
                method = Some("view");
            }
        }
        method.map_or(Ok(()), |method| {
            let problem = "gave two different results for the same arguments; take all randomness \
                           from `chance`, and keep all that changes in the state and none of it in `self`";
            Err(mistake(method, &first.trail, problem))
        })
    }

    /// The answer may take some games to find, so it is asked for only when it matters.
    pub fn can_sample(&self) -> Result<bool, Fault> {
        if let Some(&known) = self.can_sample.get() {
            return Ok(known);
        }
        let answer = Python::attach(|py| {
            let answer = self.declared.can_sample.call0(py).and_then(|answer| answer.extract(py));
            answer.map_err(|error| raised(py, "sample", &Trail::default(), &error))
        })?;
        Ok(*self.can_sample.get_or_init(|| answer))
    }

    pub fn view(&self, py: Python, position: &Position, seat: usize) -> Result<Seen, Fault> {
        let state = known_state(position)?;
        let trail = &position.trail;
        let Some(view) = &self.declared.view else {
            let what = "a state that is not plain data, which it must be to serve as a view";
            let method = if trail.is_empty() { "start" } else { "play" };
            let json = to_json(state.object.bind(py), Allowed::Objects);
            let json = json.map_err(|error| refused(py, method, trail, what, &error))?;
            return Ok(Seen { json, held: Held { object: state.object.clone_ref(py), ..*state } });
        };
        let answer = view.bind(py).call1((&state.object, seat + 1));
        let object = self.checked(py, "view", Some(state), trail, answer)?;
        let json = to_json(&object, Allowed::Data);
        let json =
            json.map_err(|error| refused(py, "view", trail, "what is not plain data", &error))?;
        Ok(Seen { json, held: self.hold(object) })
    }

    /// Whether the next move is secret, if the game says.
    pub fn secret(&self, position: &Position) -> Result<Option<bool>, Fault> {
        let state = match &position.state {
            State::Known(state) => state,
            State::Unknown { is_secret } => return Ok(Some(*is_secret)),
        };
        let Some(secret) = &self.declared.secret else { return Ok(None) };
        Python::attach(|py| {
            let answer =
                secret.bind(py).call1((&state.object,)).and_then(|answer| answer.is_truthy());
            self.checked(py, "secret", Some(state), &position.trail, answer).map(Some)
        })
    }

    pub fn truncated(&self, position: &Position) -> Result<bool, Fault> {
        let Some(truncated) = &self.declared.truncated else { return Ok(false) };
        let state = known_state(position)?;
        Python::attach(|py| {
            let answer =
                truncated.bind(py).call1((&state.object,)).and_then(|answer| answer.is_truthy());
            self.checked(py, "truncated", Some(state), &position.trail, answer)
        })
    }

    /// A method's answer, unless it raised an exception or changed its `argument`.
    pub fn checked<T>(
        &self,
        py: Python,
        method: &str,
        argument: Option<&Held>,
        trail: &Trail,
        answer: PyResult<T>,
    ) -> Result<T, Fault> {
        let answer = answer.map_err(|error| raised(py, method, trail, &error))?;
        if let Some(Held { object, content_hash: Some(before) }) = argument
            && content_hash(object.bind(py), &self.declared.rules) != *before
        {
            let what =
                if ["sample", "draw", "observe"].contains(&method) { "view" } else { "state" };
            let problem = format!(
                "changed the {what} in place, as even reading a `defaultdict` does; change a copy, and copy its inner lists too"
            );
            return Err(mistake(method, trail, problem));
        }
        Ok(answer)
    }

    pub fn hold(&self, object: Bound<PyAny>) -> Held {
        let is_safe = self.declared.is_adapter || is_immutable(&object, 0);
        let content_hash = (!is_safe).then(|| content_hash(&object, &self.declared.rules));
        Held { object: object.unbind(), content_hash }
    }

    fn begin_call<'a>(
        &self,
        method: &'static str,
        argument: Option<&'a Held>,
        trail: Trail,
    ) -> Call<'a> {
        let calls = self.calls.fetch_add(1, Relaxed);
        let is_due = calls < FIRST_CALLS || calls.is_multiple_of(CHECKED_ONE_IN);
        Call { method, argument, trail, is_checked: is_due && !self.declared.is_adapter }
    }

    /// `make` calls the method with a generator, and returns its state.
    fn make_position<'py>(
        self: &Arc<Self>,
        py: Python<'py>,
        call: Call,
        rng: &mut Rng,
        make: impl Fn(&Bound<'py, Chance>) -> PyResult<Bound<'py, PyAny>>,
    ) -> Result<Arc<Position>, Fault> {
        let Call { method, argument, trail, is_checked } = call;
        let made = if self.declared.has_chance || method == "sample" {
            Chance::lend(py, rng, &make)
        } else {
            make(self.no_chance.bind(py)).map(|state| (state, Vec::new()))
        };
        let (state, answers) = self.checked(py, method, argument, &trail, made)?;
        if state.is_none() {
            return Err(mistake(method, &trail, "returned None; return the new state"));
        }
        if is_checked {
            let again = Bound::new(py, Chance::repeating(answers)).and_then(|chance| make(&chance));
            let again = self.checked(py, method, argument, &trail, again)?;
            let rules = &self.declared.rules;
            if content_hash(&state, rules) != content_hash(&again, rules) {
                let generator = if method == "sample" { "rng" } else { "chance" };
                let problem = format!(
                    "gave two different states for the same arguments; take all randomness from \
                     `{generator}` and none from `random`, and keep all that changes in the state"
                );
                return Err(mistake(method, &trail, problem));
            }
        }
        self.position(py, self.hold(state), trail, is_checked)
    }

    pub fn position(
        self: &Arc<Self>,
        py: Python,
        state: Held,
        trail: Trail,
        is_checked: bool,
    ) -> Result<Arc<Position>, Fault> {
        let ask = |method, function: &Py<PyAny>, argument| {
            self.checked(py, method, argument, &trail, function.bind(py).call1((&state.object,)))
        };
        // A change by `mover` is noticed after the next method anyway.
        let mover = ask("mover", &self.declared.mover, Some(&state).filter(|_| is_checked))?;
        let mover = self
            .read_mover(&mover)
            .map_err(|error| refused(py, "mover", &trail, "no seat", &error))?;
        let (mut legal, mut payoffs) = (Vec::new(), Vec::new());
        if mover.is_none() {
            let answer = ask("payoffs", &self.declared.payoffs, Some(&state))?;
            let read = self.read_payoffs(&answer);
            payoffs =
                read.map_err(|error| refused(py, "payoffs", &trail, "a wrong result", &error))?;
        } else if trail.len() >= MAX_MOVES {
            let problem =
                format!("is not None after {MAX_MOVES} moves, so the game seems never to end");
            return Err(mistake("mover", &trail, problem));
        } else {
            let answer = ask("legal", &self.declared.legal, Some(&state))?;
            let read = read_moves(&answer, is_checked);
            legal =
                read.map_err(|error| refused(py, "legal", &trail, "no list of moves", &error))?;
        }
        let (methods, state) = (self.clone(), State::Known(state));
        Ok(Arc::new(Position {
            methods,
            state,
            trail,
            mover,
            legal,
            payoffs,
            views: OnceLock::new(),
        }))
    }

    fn read_mover(&self, mover: &Bound<PyAny>) -> PyResult<Option<usize>> {
        let players = self.declared.players;
        match mover.extract::<Option<usize>>() {
            Ok(None) => Ok(None),
            Ok(Some(seat @ 1..)) if seat <= players && !mover.is_exact_instance_of::<PyBool>() => {
                Ok(Some(seat - 1))
            }
            _ => Err(PyValueError::new_err(format!(
                "the seats are 1 to {players}, and None ends the game, but this is {}",
                mover.repr()?
            ))),
        }
    }

    fn read_payoffs(&self, answer: &Bound<PyAny>) -> PyResult<Vec<f64>> {
        let players = self.declared.players;
        let numbers =
            answer.try_iter().and_then(|items| items.map(|item| item?.extract()).collect());
        let is_list = !answer.is_instance_of::<PyDict>() && !answer.is_instance_of::<PySet>();
        let Some(payoffs) =
            numbers.ok().filter(|payoffs: &Vec<f64>| is_list && payoffs.len() == players)
        else {
            let why = format!("{} is not a list of {players} numbers", answer.repr()?);
            return Err(PyTypeError::new_err(why));
        };
        self.payoff_range.check(&payoffs).map_err(PyValueError::new_err)?;
        Ok(payoffs)
    }
}

fn read_moves(answer: &Bound<PyAny>, is_checked: bool) -> PyResult<Vec<MoveName>> {
    let mut moves = Vec::new();
    if let Ok(list) = answer.cast::<PyList>() {
        moves.reserve(list.len());
        for item in list {
            moves.push(MoveName::of(&item)?);
        }
    } else if answer.is_instance_of::<PySet>() || answer.is_instance_of::<PyFrozenSet>() {
        return Err(PyTypeError::new_err("a set's order changes from run to run; sort it"));
    } else {
        moves = answer.try_iter()?.map(|item| MoveName::of(&item?)).collect::<PyResult<_>>()?;
    }
    if moves.is_empty() {
        return Err(PyValueError::new_err("it is empty, although the game is not over"));
    }
    let mut seen = FxHashSet::default();
    if is_checked && let Some(twice) = moves.iter().find(|&mv| !seen.insert(mv)) {
        return Err(PyValueError::new_err(format!("it has {twice:?} twice")));
    }
    Ok(moves)
}

fn known_state(position: &Position) -> Result<&Held, Fault> {
    match &position.state {
        State::Known(state) => Ok(state),
        State::Unknown { .. } => {
            Err(Fault::Abort("nobody can look ahead in a game that has no `sample`".into()))
        }
    }
}
