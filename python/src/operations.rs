//! One function for each command. All let go of the interpreter while they work.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use pyo3::prelude::*;
use pythonize::depythonize;
use serde::Serialize;
use tournoi::ops::{Generate, Grade, Run, Solve, Train, Tune};
use tournoi::{Error, ModelKind, TrainSettings};

use crate::config::Config;
use crate::error::{OrRaise, wrong_input};
use crate::game::Game;
use crate::stored::StoredRun;
use crate::watch::Watch;

/// What a command prints with `--json`, and without.
pub type Printed = (String, String);

pub fn printed(facts: &impl Serialize, text: impl Display) -> Printed {
    (serde_json::to_string(facts).unwrap_or_default(), text.to_string())
}

#[pyfunction]
pub fn run(
    py: Python,
    watch: &Watch,
    config: &Config,
    folder: Option<PathBuf>,
    redo: Vec<String>,
    shard: Option<(usize, usize)>,
) -> PyResult<Printed> {
    let play = || {
        let tournament = config.prepare(watch)?;
        let mut run = redo.iter().fold(Run::new(&tournament), |run, name| run.redo(name));
        if let Some(folder) = folder {
            run = run.folder(folder);
        }
        if let Some((index, count)) = shard {
            run = run.shard(index, count);
        }
        run.execute(watch)
    };
    let summary = py.detach(play).or_raise()?;
    Ok(printed(&summary, &summary))
}

#[pyfunction]
pub fn grade(
    py: Python,
    watch: &Watch,
    config: &Config,
    samples: Option<u32>,
    nodes: Option<u64>,
    explain: bool,
) -> PyResult<Printed> {
    let examine = || {
        let tournament = config.prepare(watch)?;
        let mut grade = Grade::new(&tournament);
        if let Some(samples) = samples {
            grade = grade.samples(samples);
        }
        if let Some(nodes) = nodes {
            grade = grade.nodes(nodes);
        }
        if explain { grade.explain() } else { grade }.execute(watch)
    };
    let grades = py.detach(examine).or_raise()?;
    Ok(printed(&grades, &grades))
}

#[pyfunction]
pub fn tune(
    py: Python,
    watch: &Watch,
    config: &Config,
    folder: Option<PathBuf>,
) -> PyResult<Printed> {
    let search = || {
        let tune = config.seed.into_iter().fold(Tune::new(&config.config), Tune::seed);
        let tune = config.threads.into_iter().fold(tune, Tune::threads);
        folder.into_iter().fold(tune, Tune::folder).execute(watch)
    };
    let tuning = py.detach(search).or_raise()?;
    Ok(printed(&tuning, &tuning))
}

#[derive(FromPyObject)]
pub enum Games {
    ToPlay(Py<Config>),
    Stored(Py<StoredRun>),
}

#[pyfunction]
pub fn generate(
    py: Python,
    watch: &Watch,
    games: Games,
    out: PathBuf,
    teacher: Option<&str>,
) -> PyResult<()> {
    let write = |generate: Generate| match teacher {
        Some(name) => generate.teacher(name).execute(watch),
        None => generate.execute(watch),
    };
    let generated = py.detach(|| match &games {
        Games::ToPlay(config) => write(Generate::new(&config.get().prepare(watch)?, out)),
        Games::Stored(run) => write(Generate::from_run(&run.get().0, out)),
    });
    generated.map(drop).or_raise()
}

#[pyfunction]
pub fn train(
    py: Python,
    watch: &Watch,
    data: PathBuf,
    out: PathBuf,
    kind: &Bound<PyAny>,
    settings: &Bound<PyAny>,
) -> PyResult<Printed> {
    let kind: Option<ModelKind> =
        depythonize(kind).map_err(|why| wrong_input(format!("model: {why}")))?;
    let settings: TrainSettings = depythonize(settings).map_err(wrong_input)?;
    let train = kind.into_iter().fold(Train::new(data, out).settings(settings), Train::kind);
    let training = py.detach(|| train.execute(watch)).or_raise()?;
    Ok(printed(&training, &training))
}

#[pyfunction]
pub fn solve(
    py: Python,
    watch: &Watch,
    game: &Game,
    effort: f64,
    target: Option<f64>,
    threads: Option<usize>,
) -> PyResult<Printed> {
    let work = || -> Result<_, Error> {
        let solve = target.into_iter().fold(Solve::new(&game.rules).effort(effort), Solve::target);
        threads.into_iter().fold(solve, Solve::threads).execute(watch)
    };
    let account = py.detach(work).or_raise()?;
    Ok(printed(&account, &account.text))
}

/// The whole command line. Returns whether it succeeded.
#[pyfunction]
pub fn main(py: Python, words: Vec<OsString>) -> bool {
    py.detach(|| tournoi::main_with(words) == ExitCode::SUCCESS)
}
