//! Makes an agent of a `tournoi._driver.AgentDriver`, which calls the user's class.

use std::sync::Arc;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;
use tournoi::binding::{Params, stop_game};
use tournoi::{
    Agent, AnyGame, AnyMove, AnyView, Briefing, Factory, Fault, Game as _, SeriesLabel, Slot,
    SpecError, Turn,
};

use crate::error::GameError;
use crate::game::Game;
use crate::view::View;

pyo3::import_exception!(tournoi._driver, Forfeit);

/// What `tournoi._configs.PythonEntrant` says of an agent.
#[derive(FromPyObject)]
pub struct PythonEntrant {
    /// A function from the agent's keys to a function that makes an `AgentDriver`, and a fingerprint.
    with_keys: Py<PyAny>,
    /// The defaults of its keys, as JSON.
    defaults: String,
    /// A function that raises an error if the agent does not suit a game.
    check: Py<PyAny>,
    source_checksum: String,
    objects_checksum: String,
    version: Option<String>,
}

impl PythonEntrant {
    pub fn defaults(&self) -> Params {
        serde_json::from_str(&self.defaults).unwrap_or_default()
    }
}

/// An agent outside a tournament.
#[derive(FromPyObject)]
pub enum Opponent {
    Bundled(String),
    /// A function that makes an `AgentDriver`.
    Own(Py<PyAny>),
}

impl Opponent {
    pub fn agents(&self, game: &Bound<Game>) -> PyResult<Factory<AnyGame>> {
        match self {
            Self::Bundled(text) => game.get().agents(game.py(), text),
            Self::Own(new_driver) => {
                Ok(python_agents(Arc::new(game.clone().unbind()), new_driver.clone_ref(game.py())))
            }
        }
    }
}

fn python_agents(game: Arc<Py<Game>>, new_driver: Py<PyAny>) -> Factory<AnyGame> {
    let new_driver = Arc::new(new_driver);
    Factory::new(move || {
        Box::new(PythonAgent {
            game: game.clone(),
            new_driver: new_driver.clone(),
            driver: None,
            briefing: None,
            has_begun: false,
            last_view: None,
        })
    })
}

/// Fills the slot with a Python agent.
pub fn enter(entrant: &PythonEntrant, keys: Params, slot: &mut Slot) -> Result<(), SpecError> {
    let make = || Python::attach(|py| Py::new(py, Game::of_any(slot.game())?));
    let game = slot.shared(&slot.rules().to_string(), make);
    let game = game.map_err(|why| SpecError::new("type", why))?;
    let (new_driver, fingerprint): (_, Option<String>) = Python::attach(|py| {
        let refuse = |key| move |why: PyErr| SpecError::new(key, why.value(py));
        entrant.check.call1(py, (&*game,)).map_err(refuse("agent"))?;
        let key = if keys.is_empty() { "agent" } else { "params" };
        entrant
            .with_keys
            .call1(py, (serde_json::Value::Object(keys).to_string(),))
            .and_then(|made| made.extract(py))
            .map_err(refuse(key))
    })?;
    let fingerprint = fingerprint.as_deref();
    slot.depend_on_source(&entrant.source_checksum, &entrant.objects_checksum, fingerprint);
    if let Some(version) = &entrant.version {
        slot.state_version(version);
    }
    slot.request_trial();
    let agents = python_agents(game, new_driver);
    slot.fill_with::<AnyGame>(move || agents.make());
    Ok(())
}

struct PythonAgent {
    game: Arc<Py<Game>>,
    new_driver: Arc<Py<PyAny>>,
    driver: Option<Py<PyAny>>,
    /// The game's place in the series, the series' length, and the ids. Like a bot, the agent is
    /// told them when it is first asked to move.
    briefing: Option<(u64, u64, Vec<usize>)>,
    has_begun: bool,
    last_view: Option<AnyView>,
}

impl PythonAgent {
    /// Returns the driver, after telling it of the game if that has not been done yet.
    fn started_driver<'py>(
        &mut self,
        py: Python<'py>,
        turn: &mut Turn<AnyGame>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let driver = match &self.driver {
            Some(driver) => driver.bind(py).clone(),
            None => self.driver.insert(self.new_driver.call0(py)?).bind(py).clone(),
        };
        if !std::mem::replace(&mut self.has_begun, true) {
            let alone = || (1, 1, (1..=turn.game.players()).collect());
            let (place, length, ids) = self.briefing.take().unwrap_or_else(alone);
            // The seed that a bot would get, so that a class plays alike here and from its file.
            let seed = turn.rng.bits() >> 11;
            driver.call_method1(intern!(py, "begin"), (turn.seat + 1, place, length, ids, seed))?;
        }
        Ok(driver)
    }

    fn ask<'py>(
        &mut self,
        method: &Bound<'py, PyString>,
        turn: &mut Turn<AnyGame>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = method.py();
        let view = self.view(py, turn.seat, turn.view.clone());
        let legal = self.game.get().names_of(py, turn.legal)?;
        self.started_driver(py, turn)?.call_method1(method, (turn.seat + 1, legal, view))
    }

    fn view(&self, py: Python, seat: usize, view: AnyView) -> View {
        View { game: self.game.clone_ref(py), seat, view }
    }
}

fn fault(py: Python, error: &PyErr) -> Fault {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        Fault::Quit
    } else if error.is_instance_of::<Forfeit>(py) {
        Fault::Forfeit(error.value(py).to_string())
    } else if error.is_instance_of::<GameError>(py) {
        Fault::BrokenGame(error.value(py).to_string())
    } else {
        Fault::Abort(error.to_string())
    }
}

impl Agent<AnyGame> for PythonAgent {
    fn begin(&mut self, briefing: Briefing) {
        self.briefing = Some((briefing.game, briefing.games, briefing.ids.into()));
    }

    fn choose(&mut self, mut turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        Python::attach(|py| {
            let place = self
                .ask(intern!(py, "choose"), &mut turn)
                .and_then(|place| place.extract::<usize>());
            Ok(turn.legal[place.map_err(|error| fault(py, &error))?])
        })
    }

    fn policy(&mut self, mut turn: Turn<AnyGame>) -> Option<Vec<f64>> {
        Python::attach(|py| match self.ask(intern!(py, "policy"), &mut turn) {
            Ok(weights) => weights.extract().ok()?,
            // The agent is then asked for a move instead, which reports what is wrong.
            Err(_) => None,
        })
    }

    fn see_end(&mut self, view: &AnyView) {
        self.last_view = Some(view.clone());
    }

    fn finish(&mut self, payoffs: &[f64]) {
        let view = self.last_view.take();
        let Some(driver) = self.driver.as_ref().filter(|_| self.has_begun) else { return };
        // The driver reports the agent's own exceptions, and the game's result is kept.
        Python::attach(|py| {
            let view = view.map(|view| self.view(py, 0, view));
            if let Err(error) = driver.call_method1(py, intern!(py, "finish"), (view, payoffs))
                && error.is_instance_of::<GameError>(py)
            {
                stop_game(fault(py, &error));
            }
        });
        self.has_begun = false;
    }

    fn end_series(&mut self, _label: SeriesLabel) -> Result<(), Fault> {
        let Some(driver) = self.driver.take() else { return Ok(()) };
        Python::attach(|py| {
            let ended = driver.into_bound(py).call_method0(intern!(py, "end_series"));
            ended.map(drop).map_err(|error| fault(py, &error))
        })
    }
}
