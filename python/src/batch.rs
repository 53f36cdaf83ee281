//! Many games at once. Arrays are passed as bytes, which numpy wraps without copying.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::agent::Opponent;
use crate::error::{OrRaise, guarded};
use crate::game::Game;
use crate::interrupt::interruptible;
use crate::lock;

#[pyclass(frozen, module = "tournoi._native")]
pub struct Batch {
    batch: Mutex<tournoi::Batch>,
    /// The number of observation cells. This and the counts below are of all games together.
    cells: usize,
    actions: usize,
    seats: usize,
}

fn filled(
    py: Python<'_>,
    length: usize,
    fill: impl FnOnce(&mut [u8]) + Send,
) -> PyResult<Bound<'_, PyByteArray>> {
    PyByteArray::new_with(py, length, |bytes| guarded(|| py.detach(|| fill(bytes))))
}

fn as_int64<'py>(py: Python<'py>, numbers: &[usize]) -> Bound<'py, PyByteArray> {
    let words: Vec<_> = numbers.iter().map(|&number| (number as u64).to_ne_bytes()).collect();
    PyByteArray::new(py, words.as_flattened())
}

fn as_bools(py: Python<'_>, flags: Vec<bool>) -> Bound<'_, PyByteArray> {
    PyByteArray::new(py, &Vec::from_iter(flags.into_iter().map(u8::from)))
}

#[pymethods]
impl Batch {
    /// The games begin with a seed, or go on from a snapshot.
    #[new]
    fn new(
        rules: &Bound<Game>,
        games: usize,
        opponents: Vec<Opponent>,
        seat: Option<usize>,
        seed: u64,
        snapshot: Option<&str>,
    ) -> PyResult<Self> {
        let game = rules.get();
        let agents = opponents.iter().map(|opponent| opponent.agents(rules));
        let opponents = agents.collect::<PyResult<Vec<_>>>()?;
        let started = if snapshot.is_some() { 1 } else { games };
        let batch = interruptible(rules.py(), |observer| {
            let mut batch = if opponents.is_empty() {
                game.rules.batch(started, seed)?
            } else {
                let seat = seat.map(|seat| seat.wrapping_sub(1));
                tournoi::Batch::against(game.any(), opponents, seat, started, seed, observer)?
            };
            snapshot.map_or(Ok(()), |snapshot| batch.restore(snapshot, observer))?;
            Ok(batch)
        });
        let batch = Mutex::new(batch?.or_raise()?);
        let encoding = game.encoding()?;
        Ok(Self {
            batch,
            cells: games * encoding.shape().iter().product::<usize>(),
            actions: games * encoding.actions(),
            seats: games * tournoi::Game::players(game.any()),
        })
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        filled(py, self.cells, |cells| lock(&self.batch).observe(cells))
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        filled(py, self.actions, |masks| lock(&self.batch).mask(masks))
    }

    fn movers<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        as_int64(py, &py.detach(|| lock(&self.batch).movers()))
    }

    fn ended<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        as_bools(py, py.detach(|| lock(&self.batch).ended()))
    }

    fn truncated<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        as_bools(py, py.detach(|| lock(&self.batch).truncated()))
    }

    fn snapshot(&self, py: Python) -> String {
        py.detach(|| lock(&self.batch).snapshot())
    }

    fn random_actions<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        as_int64(py, &py.detach(|| lock(&self.batch).random_actions()))
    }

    /// Takes int64 and returns the payoffs as float32.
    fn step<'py>(&self, py: Python<'py>, actions: &[u8]) -> PyResult<Bound<'py, PyByteArray>> {
        let actions: Vec<_> =
            actions.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word) as usize).collect();
        let mut payoffs = vec![0.0_f32; self.seats];
        interruptible(py, |observer| {
            lock(&self.batch).step_observed(&actions, &mut payoffs, observer)
        })?
        .or_raise()?;
        let words: Vec<_> = payoffs.into_iter().map(f32::to_ne_bytes).collect();
        Ok(PyByteArray::new(py, words.as_flattened()))
    }
}
