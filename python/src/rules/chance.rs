//! The generator that Python rules draw from.

use std::sync::Mutex;

use pyo3::exceptions::{PyAttributeError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyList, PySet};
use tournoi::Rng;

use crate::arguments;
use crate::error::wrong_input;
use crate::game::seed_or_random;
use crate::lock;

/// The source of a game's luck. Solvers can list every outcome of its methods.
#[pyclass(frozen, module = "tournoi")]
pub struct Chance(Mutex<Source>);

enum Source {
    /// A generator, with the answers that it has given.
    Drawing(Rng, Vec<usize>),
    /// The answers of an earlier call, to give again.
    Repeating(std::vec::IntoIter<usize>),
    /// The reason why nothing may be drawn.
    Closed(&'static str),
}

impl Chance {
    pub fn forbidden() -> Self {
        Self(Mutex::new(Source::Closed("drew from `chance`, although `has_chance` is False")))
    }

    pub fn repeating(answers: Vec<usize>) -> Self {
        Self(Mutex::new(Source::Repeating(answers.into_iter())))
    }

    /// Lets `call` draw from `rng`, and returns the answers that it was given too.
    pub fn lend<'py, T>(
        py: Python<'py>,
        rng: &mut Rng,
        call: impl FnOnce(&Bound<'py, Self>) -> PyResult<T>,
    ) -> PyResult<(T, Vec<usize>)> {
        let lent = Source::Drawing(std::mem::replace(rng, Rng::new(0)), Vec::new());
        let chance = Bound::new(py, Self(Mutex::new(lent)))?;
        let result = call(&chance);
        let closed = Source::Closed("a `chance` works only during the call that it was given to");
        let Source::Drawing(returned, answers) =
            std::mem::replace(&mut *lock(&chance.get().0), closed)
        else {
            unreachable!("only this function closes a generator");
        };
        *rng = returned;
        Ok((result?, answers))
    }

    /// `draw` gives so many numbers below `bound`.
    fn answer(
        &self,
        count: usize,
        bound: usize,
        draw: impl FnOnce(&mut Rng, &mut [usize]),
    ) -> PyResult<Vec<usize>> {
        match &mut *lock(&self.0) {
            Source::Drawing(rng, answers) => {
                let mut drawn: Vec<_> = (0..count).collect();
                draw(rng, &mut drawn);
                answers.extend(&drawn);
                Ok(drawn)
            }
            Source::Repeating(answers) => {
                Ok((0..count).map(|_| answers.next().unwrap_or(0) % bound).collect())
            }
            Source::Closed(why) => Err(PyRuntimeError::new_err(*why)),
        }
    }
}

fn listed<'py>(items: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if items.is_instance_of::<PySet>() || items.is_instance_of::<PyFrozenSet>() {
        return Err(wrong_input("a set's order changes from run to run; sort it first"));
    }
    arguments::items(items)
}

#[pymethods]
impl Chance {
    /// A generator to try rules with.
    #[new]
    #[pyo3(signature = (seed = None))]
    fn new(#[pyo3(from_py_with = arguments::seed)] seed: Option<u64>) -> Self {
        Self(Mutex::new(Source::Drawing(Rng::new(seed_or_random(seed)), Vec::new())))
    }

    /// A number from 0 to `n - 1`.
    fn below(&self, #[pyo3(from_py_with = arguments::whole)] n: i64) -> PyResult<usize> {
        let Some(bound) = usize::try_from(n).ok().filter(|&bound| bound > 0) else {
            return Err(wrong_input("there is nothing to choose from"));
        };
        Ok(self.answer(1, bound, |rng, drawn| drawn[0] = rng.below(bound))?[0])
    }

    /// One of `items`.
    fn pick<'py>(&self, items: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let mut items = listed(items)?;
        Ok(items.swap_remove(self.below(items.len() as i64)?))
    }

    /// An index into `weights`, drawn in proportion to them.
    fn weighted(&self, weights: &Bound<PyAny>) -> PyResult<usize> {
        let weights: Vec<f64> =
            listed(weights)?.iter().map(arguments::number).collect::<PyResult<_>>()?;
        let are_weights = weights.iter().all(|weight| (0.0..f64::INFINITY).contains(weight));
        if !are_weights || weights.iter().all(|&weight| weight == 0.0) {
            return Err(wrong_input("no weight may be negative, and one must be above 0"));
        }
        Ok(self.answer(1, weights.len(), |rng, drawn| drawn[0] = rng.weighted(&weights))?[0])
    }

    /// Puts a list in a random order, and returns it. Other items are returned as a new list.
    fn shuffle<'py>(&self, items: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        let old = listed(items)?;
        let order = self.answer(old.len(), old.len(), |rng, order| rng.shuffle(order))?;
        let shuffled = PyList::new(items.py(), order.into_iter().map(|place| &old[place]))?;
        let Ok(list) = items.cast::<PyList>() else { return Ok(shuffled) };
        list.set_slice(0, old.len(), &shuffled)?;
        Ok(list.clone())
    }

    /// A seed for another generator. The solvers cannot list its outcomes.
    fn _seed(&self) -> PyResult<usize> {
        Ok(self.answer(1, usize::MAX, |rng, drawn| drawn[0] = (rng.bits() >> 33) as usize)?[0])
    }

    fn __getattr__(&self, name: &str) -> PyResult<()> {
        Err(PyAttributeError::new_err(format!(
            "a game's generator has `below`, `pick`, `weighted` and `shuffle`, but no `{name}`"
        )))
    }
}
