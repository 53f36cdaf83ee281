//! The game types `python`, `open-spiel` and `pettingzoo`. The package finds their rules.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tournoi::binding::{Loaded, guard_rules, validate};
use tournoi::{Error, ErrorKind, Fault, GameSpec, Rules, SpecError, conformance};

use super::methods::Methods;
use super::{PythonGame, trial};
use crate::lock;

const MAX_RECENT: usize = 256;

/// The games that have been built lately, by their versions. A stored run may use any of them,
/// since the user has loaded it.
static RECENT: Mutex<VecDeque<(String, Rules)>> = Mutex::new(VecDeque::new());

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PythonKeys {
    file: Option<String>,
    class: Option<String>,
    #[serde(default)]
    params: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct OpenSpielKeys {
    name: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PettingZooKeys {
    name: String,
    #[serde(default)]
    params: Map<String, Value>,
    payoff_range: Option<[f64; 2]>,
    payoff_sum: Option<f64>,
}

macro_rules! register {
    ($keys:ty, $name:literal, $about:literal) => {
        #[typetag::serde(name = $name)]
        impl GameSpec for $keys {
            fn build(&self) -> Result<Rules, SpecError> {
                load(self, Path::new(""))
            }

            fn build_in(&self, folder: &Path) -> Result<Rules, SpecError> {
                load(self, folder)
            }

            fn build_stored(&self, version: Option<&str>) -> Result<Rules, SpecError> {
                find_stored(self, version.unwrap_or_default())
            }

            fn about(&self) -> &'static str {
                $about
            }
        }
    };
}

register!(PythonKeys, "python", "A Python file that defines a tournoi.Rules");
register!(OpenSpielKeys, "open-spiel", "One of OpenSpiel's games; needs that package");
register!(
    PettingZooKeys,
    "pettingzoo",
    "A turn-based environment of PettingZoo; needs that package"
);

fn load(keys: &dyn GameSpec, folder: &Path) -> Result<Rules, SpecError> {
    Python::attach(|py| {
        let describe = || sources(py)?.call_method1("describe", (pythonize(py, keys)?, folder));
        Ok(build(&describe().map_err(|error| spec_error(py, &error))?)?)
    })
}

/// The package offers only games that the user has loaded, or that are a library's own.
fn find_stored(keys: &dyn GameSpec, version: &str) -> Result<Rules, SpecError> {
    let recent =
        || lock(&RECENT).iter().find(|(own, _)| own == version).map(|(_, rules)| rules.clone());
    if let Some(rules) = recent() {
        return Ok(rules);
    }
    Python::attach(|py| {
        let candidates =
            || sources(py)?.call_method1("candidates", (pythonize(py, keys)?,))?.extract();
        let candidates: Vec<Bound<PyAny>> = candidates().map_err(|error| spec_error(py, &error))?;
        for description in candidates {
            if build(&description).is_ok()
                && let Some(rules) = recent()
            {
                return Ok(rules);
            }
        }
        Err(SpecError::new("type", "its rules have changed since the run was played"))
    })
}

fn sources(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("tournoi._game_sources")
}

/// The package's errors may say which key they are about.
fn spec_error(py: Python, error: &PyErr) -> SpecError {
    match error.value(py).getattr("key").and_then(|key| key.extract::<String>()) {
        Ok(key) => SpecError::new(&key, error.value(py)),
        Err(_) => from_python(py, error).into(),
    }
}

fn from_python(py: Python, error: &PyErr) -> Error {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        return Fault::Quit.into();
    }
    Error::new(ErrorKind::Input, error.value(py))
}

/// Makes the game of a `tournoi._descriptions.Description`, and tries it out.
pub fn build(description: &Bound<PyAny>) -> Result<Rules, Error> {
    let py = description.py();
    let is_same = |rules: &&Rules| {
        let game = rules.game().downcast::<PythonGame>();
        game.is_some_and(|game| game.methods.description.is(description))
    };
    if let Some(rules) = lock(&RECENT).iter().map(|(_, rules)| rules).find(is_same) {
        return Ok(rules.clone());
    }
    let methods = Methods::new(description).map_err(|error| from_python(py, &error))?;
    let game = PythonGame { methods: Arc::new(methods), assumes_secrets: true };
    validate(&game).map_err(|why| Error::new(ErrorKind::Input, why))?;
    let events = guard_rules(|| trial::play(&game))?;
    if game.methods.declared.is_adapter && events != guard_rules(|| trial::play(&game))? {
        let why =
            "this game does not repeat itself from a seed, so its games could not be replayed";
        return Err(Error::new(ErrorKind::Unsupported, why));
    }
    let read = || {
        let version = description.call_method1("version", (pythonize(py, &events)?,))?.extract()?;
        PyResult::Ok((version, depythonize(&description.getattr("table")?)?))
    };
    let (version, table): (String, Value) = read().map_err(|error| from_python(py, &error))?;
    // The suite would take a move that is only assumed to be secret for one that leaks.
    let declared = PythonGame { assumes_secrets: false, ..game.clone() };
    let check = move || guard_rules(|| conformance::check_game(&declared))?;
    let check = (!game.methods.declared.is_adapter).then(|| Arc::new(check) as _);
    let rules = Rules::new(game).with_loaded(Loaded { table, version: version.clone(), check });
    remember(version, rules.clone());
    Ok(rules)
}

fn remember(version: String, rules: Rules) {
    let mut recent = lock(&RECENT);
    let replaced = recent.iter().position(|(own, _)| *own == version).unwrap_or(MAX_RECENT - 1);
    let forgotten = recent.remove(replaced);
    recent.push_front((version, rules));
    // Dropping a game may run Python, and so let in a thread that wants the list.
    drop(recent);
    drop(forgotten);
}
