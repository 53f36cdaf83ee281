//! A run folder, opened for reading.

use std::path::PathBuf;

use pyo3::prelude::*;
use pythonize::pythonize;
use serde::Serialize;
use tournoi::ops::{self, Feedback, FindMistakes, GameReview, Replay};
use tournoi::{Error, ErrorKind, Observer, PlayedMove};

use crate::error::{OrRaise, detached};
use crate::observer::ProgressObserver;
use crate::operations::{CommandOutput, WithOption, command_output};

#[pyclass(frozen, module = "tournoi._native")]
pub struct StoredRun(pub tournoi::StoredRun);

/// All moves of a run, as the columns of a frame.
#[derive(Default, Serialize)]
struct MoveColumns {
    game: Vec<u64>,
    point: Vec<usize>,
    number: Vec<u64>,
    round: Vec<u64>,
    seat: Vec<usize>,
    agent: Vec<String>,
    r#move: Vec<String>,
    opening: Vec<bool>,
}

impl MoveColumns {
    fn add(&mut self, played: PlayedMove) {
        self.game.push(played.game);
        self.point.push(played.point + 1);
        self.number.push(played.number);
        self.round.push(played.round);
        self.seat.push(played.seat + 1);
        self.agent.push(played.agent);
        self.r#move.push(played.mv);
        self.opening.push(played.is_opening);
    }
}

fn for_each<T>(
    items: impl Iterator<Item = Result<T, Error>>,
    observer: &ProgressObserver,
    mut take: impl FnMut(T),
) -> Result<(), Error> {
    observer.begin("reading", None);
    for item in items {
        if observer.is_cancelled() {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        take(item?);
        observer.advance(1);
    }
    observer.end();
    Ok(())
}

#[pymethods]
impl StoredRun {
    #[new]
    fn new(folders: Vec<PathBuf>) -> PyResult<Self> {
        let run = match &folders[..] {
            [folder] => tournoi::StoredRun::open(folder),
            shards => tournoi::StoredRun::open_shards(shards),
        };
        Ok(Self(run.or_raise()?))
    }

    fn summary(&self, py: Python, observer: &ProgressObserver) -> PyResult<CommandOutput> {
        let summary = detached(py, || self.0.summary(observer))?;
        Ok(command_output(&summary, &summary))
    }

    fn games<'py>(
        &self,
        py: Python<'py>,
        observer: &ProgressObserver,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut games = Vec::new();
        detached(py, || for_each(self.0.games()?, observer, |game| games.push(game)))?;
        Ok(pythonize(py, &games)?)
    }

    fn moves<'py>(
        &self,
        py: Python<'py>,
        observer: &ProgressObserver,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut columns = MoveColumns::default();
        let add = |moves: Vec<PlayedMove>| moves.into_iter().for_each(|played| columns.add(played));
        detached(py, || for_each(self.0.moves()?, observer, add))?;
        Ok(pythonize(py, &columns)?)
    }

    /// The grade, and if they are asked for, the games with only their mistakes for moves.
    fn grade<'py>(
        &self,
        py: Python<'py>,
        observer: &ProgressObserver,
        nodes: Option<u64>,
        threads: Option<usize>,
        keeps_games: bool,
    ) -> PyResult<(CommandOutput, Bound<'py, PyAny>)> {
        let mut games = Vec::new();
        let keep = |mut game: GameReview| {
            game.moves.retain(|played| played.is_mistake);
            game.moves.shrink_to_fit();
            games.extend((keeps_games && !game.moves.is_empty()).then_some(game));
        };
        let search = FindMistakes::new(&self.0).on_game(keep);
        let search = search.with(nodes, FindMistakes::nodes).with(threads, FindMistakes::threads);
        let mistakes = detached(py, || search.execute(observer))?;
        Ok((command_output(&mistakes, &mistakes), pythonize(py, &games)?))
    }

    fn review<'py>(
        &self,
        py: Python<'py>,
        observer: &ProgressObserver,
        game: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &detached(py, || Replay::new(&self.0, game).judge(observer))?)?)
    }

    /// The name and the SVG of each chart.
    fn charts(&self, py: Python, observer: &ProgressObserver) -> PyResult<Vec<(String, String)>> {
        let charts = detached(py, || ops::charts(&self.0, observer))?;
        Ok(charts.into_iter().map(|chart| (chart.name, chart.svg)).collect())
    }

    fn feedback(
        &self,
        py: Python,
        observer: &ProgressObserver,
        agent: &str,
    ) -> PyResult<Vec<CommandOutput>> {
        let reviews = detached(py, || Feedback::new(&self.0).agent(agent).execute(observer))?;
        Ok(reviews.iter().map(|review| command_output(review, review)).collect())
    }
}
