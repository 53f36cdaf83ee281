//! One function for each command. All release the interpreter's lock (the GIL) while they work.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use pyo3::prelude::*;
use pythonize::depythonize;
use serde::Serialize;
use tournoi::ops::{Generate, Grade, Rate, Run, Solve, Train, Tune};
use tournoi::{Error, ModelKind, TrainSettings};

use crate::config::Config;
use crate::error::{detached, wrong_input};
use crate::game::Game;
use crate::observer::ProgressObserver;
use crate::stored::StoredRun;

/// What a command prints with `--json`, and without.
pub type CommandOutput = (String, String);

pub fn command_output(result: &impl Serialize, text: impl Display) -> CommandOutput {
    (serde_json::to_string(result).unwrap_or_default(), text.to_string())
}

pub trait WithOption: Sized {
    /// Sets an option of an operation, if Python has given a value for it.
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<T> WithOption for T {}

#[pyfunction]
pub fn run(
    py: Python,
    observer: &ProgressObserver,
    config: &Config,
    folder: Option<PathBuf>,
    redo: Vec<String>,
    shard: Option<(usize, usize)>,
) -> PyResult<CommandOutput> {
    let play = || {
        let tournament = config.prepare(observer)?;
        let mut run = redo.iter().fold(Run::new(&tournament), |run, name| run.redo(name));
        if let Some(folder) = folder {
            run = run.folder(folder);
        }
        if let Some((index, count)) = shard {
            run = run.shard(index, count);
        }
        run.execute(observer)
    };
    let summary = detached(py, play)?;
    Ok(command_output(&summary, &summary))
}

#[pyfunction]
pub fn grade(
    py: Python,
    observer: &ProgressObserver,
    config: &Config,
    samples: Option<u32>,
    nodes: Option<u64>,
    explain: bool,
) -> PyResult<CommandOutput> {
    let work = || {
        let tournament = config.prepare(observer)?;
        let grade = Grade::new(&tournament).with(samples, Grade::samples).with(nodes, Grade::nodes);
        if explain { grade.explain() } else { grade }.execute(observer)
    };
    let grades = detached(py, work)?;
    Ok(command_output(&grades, &grades))
}

#[pyfunction]
pub fn tune(
    py: Python,
    observer: &ProgressObserver,
    config: &Config,
    folder: Option<PathBuf>,
) -> PyResult<CommandOutput> {
    let search = || {
        let tune = Tune::new(&config.config).with(config.seed, Tune::seed);
        tune.with(config.threads, Tune::threads).with(folder, Tune::folder).execute(observer)
    };
    let tuning = detached(py, search)?;
    Ok(command_output(&tuning, &tuning))
}

/// Each source is a path, with a label if it has no name that the user knows.
#[pyfunction]
pub fn rate(
    py: Python,
    observer: &ProgressObserver,
    sources: Vec<(PathBuf, Option<String>)>,
    anchor: Option<&str>,
) -> PyResult<CommandOutput> {
    let mut rate =
        Rate::new(sources.iter().filter(|(_, label)| label.is_none()).map(|(path, _)| path));
    for (path, label) in &sources {
        if let Some(label) = label {
            rate = rate.labelled(path, label);
        }
    }
    let ratings = detached(py, || rate.with(anchor, Rate::anchor).execute(observer))?;
    Ok(command_output(&ratings, &ratings))
}

#[derive(FromPyObject)]
pub enum Games {
    ToPlay(Py<Config>),
    Stored(Py<StoredRun>),
}

#[pyfunction]
pub fn generate(
    py: Python,
    observer: &ProgressObserver,
    games: Games,
    out: PathBuf,
    teacher: Option<&str>,
    extra_features: bool,
) -> PyResult<()> {
    let write = |generate: Generate| {
        let generate = generate.with(teacher, Generate::teacher);
        if extra_features { generate.extra_features() } else { generate }.execute(observer)
    };
    let generated = detached(py, || match &games {
        Games::ToPlay(config) => write(Generate::new(&config.get().prepare(observer)?, out)),
        Games::Stored(run) => write(Generate::from_run(&run.get().0, out)),
    });
    generated.map(drop)
}

#[pyfunction]
pub fn train(
    py: Python,
    observer: &ProgressObserver,
    data: PathBuf,
    out: PathBuf,
    kind: &Bound<PyAny>,
    settings: &Bound<PyAny>,
) -> PyResult<CommandOutput> {
    let kind: Option<ModelKind> =
        depythonize(kind).map_err(|why| wrong_input(format!("model: {why}")))?;
    let settings: TrainSettings = depythonize(settings).map_err(wrong_input)?;
    let train = Train::new(data, out).settings(settings).with(kind, Train::kind);
    let training = detached(py, || train.execute(observer))?;
    Ok(command_output(&training, &training))
}

#[pyfunction]
pub fn solve(
    py: Python,
    observer: &ProgressObserver,
    game: &Game,
    effort: f64,
    target: Option<f64>,
    threads: Option<usize>,
) -> PyResult<CommandOutput> {
    let work = || -> Result<_, Error> {
        let solve = Solve::new(&game.rules).effort(effort).with(target, Solve::target);
        solve.with(threads, Solve::threads).execute(observer)
    };
    let account = detached(py, work)?;
    Ok(command_output(&account, &account.text))
}

/// The whole command line. Returns whether it succeeded.
#[pyfunction]
pub fn main(py: Python, words: Vec<OsString>) -> bool {
    py.detach(|| tournoi::main_with(words) == ExitCode::SUCCESS)
}
