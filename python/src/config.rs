//! A config with the options that it will be run with.

use std::path::PathBuf;

use pyo3::prelude::*;
use pythonize::depythonize;
use tournoi::{Error, Observer, Tournament};

use crate::agent::{self, PythonEntrant};
use crate::error::{OrRaise, wrong_input};

#[pyclass(frozen, module = "tournoi._native")]
#[derive(Clone)]
pub struct Config {
    pub config: tournoi::Config,
    pub seed: Option<u64>,
    pub threads: Option<usize>,
}

impl Config {
    fn of(config: tournoi::Config) -> Self {
        Self { config, seed: None, threads: None }
    }

    fn changed(&self, change: impl FnOnce(tournoi::Config) -> tournoi::Config) -> Self {
        Self { config: change(self.config.clone()), ..*self }
    }

    pub fn prepare(&self, observer: &dyn Observer) -> Result<Tournament, Error> {
        let mut tournament = self.config.prepare(observer)?;
        if let Some(seed) = self.seed {
            tournament = tournament.with_seed(seed);
        }
        if let Some(threads) = self.threads {
            tournament = tournament.with_threads(threads);
        }
        Ok(tournament)
    }
}

fn wrong_value(why: impl ToString) -> PyErr {
    wrong_input(why.to_string().replace("unit value", "`None`"))
}

#[pymethods]
impl Config {
    #[staticmethod]
    fn open(name: PathBuf) -> PyResult<Self> {
        Ok(Self::of(tournoi::Config::open(name).or_raise()?))
    }

    #[staticmethod]
    fn from_dict(tables: &Bound<PyAny>) -> PyResult<Self> {
        let tables: toml::Table =
            depythonize(tables).map_err(|why| wrong_value(format!("config: {why}")))?;
        Ok(Self::of(tournoi::Config::from_toml(&tables.to_string())))
    }

    /// A Python value as TOML.
    #[staticmethod]
    fn write_value(value: &Bound<PyAny>) -> PyResult<String> {
        Ok(depythonize::<toml::Value>(value).map_err(wrong_value)?.to_string())
    }

    fn set(&self, key: &str, value: &str) -> Self {
        self.changed(|config| config.set(key, value))
    }

    fn with_agent(&self, name: &str, text: &str) -> Self {
        self.changed(|config| config.with_agent(name, text))
    }

    fn with_python_agent(&self, name: &str, entrant: PythonEntrant) -> Self {
        self.changed(|config| {
            let defaults = entrant.defaults();
            config.with_agent_taking_keys(name, defaults, move |keys, slot| {
                agent::enter(&entrant, keys, slot)
            })
        })
    }

    fn with_options(&self, seed: Option<u64>, threads: Option<usize>) -> Self {
        Self { seed, threads, ..self.clone() }
    }
}
