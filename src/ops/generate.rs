//! Turns a tournament's games into training data.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::forfeits::Forfeits;
use crate::core::erased::AnyGame;
use crate::core::features::Features;
use crate::core::game::Game;
use crate::learn::dataset::{Lesson, MAX_MIB, MAX_ROWS, Writer, stored_rules};
use crate::play::record::Record;
use crate::play::replay::Retrace;
use crate::setup::config::no_such_agent;
use crate::setup::programme::Programme;
use crate::setup::tournament::Tournament;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files;
use crate::util::guard::Content;
use crate::util::observer::{Observer, Task};
use crate::util::text::count;

/// Where a bare game's data set stops, however long its games are.
const PLENTY_OF_ROWS: u64 = 500_000;

/// `tournoi generate`: plays a tournament, and writes a data set from its moves. [`Train`](super::Train)
/// has an example.
#[must_use]
pub struct Generate<'a> {
    tournament: &'a Tournament,
    out: PathBuf,
    teacher: Option<String>,
}

/// What went into a data set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// The rows written.
    pub rows: u64,
    /// The games that they came from.
    pub games: u64,
    /// The games that were left out, because an agent forfeited.
    pub forfeits: u64,
}

impl<'a> Generate<'a> {
    /// A data set in the CSV file `out`, labelled with hindsight.
    pub fn new(tournament: &'a Tournament, out: impl AsRef<Path>) -> Self {
        Self { tournament, out: out.as_ref().into(), teacher: None }
    }

    /// Labels the rows with this agent's moves instead.
    pub fn teacher(self, name: &str) -> Self {
        Self { teacher: Some(name.into()), ..self }
    }

    /// Writes the file, whole or not at all.
    ///
    /// # Errors
    /// When the game has no features, the file cannot be written, or the run fails or is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Generated, Error> {
        if self.tournament.inputs.iter().any(|input| files::is_same(&self.out, input)) {
            let message = format!(
                "writing to {} would overwrite the config or a file that it names",
                self.out.display()
            );
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        let programme = Programme::whole(self.tournament, observer);
        programme.announce_seed();
        let teacher = self.find_teacher()?;
        let names = self.feature_names()?;
        let written = files::write_with(&self.out, Content::DataSet, |file| {
            let max_rows = if self.tournament.is_bare_game { PLENTY_OF_ROWS } else { u64::MAX };
            let mut writer = Writer::new(file, names, max_rows)?;
            let generated = play(&programme, teacher, &mut writer)?;
            Ok(Generated { rows: writer.finish()?, ..generated })
        });
        let generated = written.or_kind(ErrorKind::Io)?;
        if generated.forfeits > 0 {
            observer.warn(&format!("left out {}", count(generated.forfeits, "forfeited game")));
        }
        if generated.games + generated.forfeits < programme.schedule.len() {
            observer.note(&format!(
                "Stopped at {}, which is plenty; a config can ask for more.",
                count(generated.rows, "row")
            ));
        }
        if generated.rows > MAX_ROWS
            || self.out.metadata().is_ok_and(|file| file.len() > MAX_MIB << 20)
        {
            observer.warn(&format!(
                "`train` reads at most {MAX_MIB} MiB and {}, which this passes",
                count(MAX_ROWS, "row")
            ));
        }
        Ok(generated)
    }

    fn find_teacher(&self) -> Result<Option<usize>, Error> {
        let Some(name) = &self.teacher else { return Ok(None) };
        let agents = self.tournament.agents();
        match agents.iter().position(|agent| agent == name) {
            None => Err(Error::input(no_such_agent(name, agents))),
            found => Ok(found),
        }
    }

    fn feature_names(&self) -> Result<&'a [&'a str], Error> {
        let venues = &self.tournament.venues;
        let names = features(&venues[0].rules.game)?.names();
        for venue in venues {
            if features(&venue.rules.game)?.names() != names {
                return Err(Error::input("the swept games have different features"));
            }
        }
        Ok(names)
    }
}

fn features(game: &AnyGame) -> Result<&dyn Features<AnyGame>, Error> {
    game.features().ok_or_else(|| {
        Error::new(ErrorKind::Unsupported, "this game supplies no features to learn from")
    })
}

fn play(
    programme: &Programme,
    teacher: Option<usize>,
    writer: &mut Writer<impl Write + Send>,
) -> Result<Generated, Error> {
    let task = Task::begin(programme.observer, "games", Some(programme.schedule.len()));
    let mut generated = Generated::default();
    let mut forfeits = Forfeits::default();
    programme.play_all(programme.schedule.games(), |records| {
        for record in records {
            if record.forfeit.is_some() {
                generated.forfeits += 1;
                forfeits.show(record, &programme.plan.agents, programme.observer);
                continue;
            }
            generated.games += 1;
            let game = &programme.venue(record.fixture.id).rules.game_for(&record.fixture)?;
            write_rows(game, record, teacher, writer).or_kind(ErrorKind::Io)?;
            if writer.is_full() {
                return Ok(ControlFlow::Break(()));
            }
        }
        task.advance(records.len() as u64)?;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(generated)
}

fn write_rows(
    game: &AnyGame,
    record: &Record,
    teacher: Option<usize>,
    writer: &mut Writer<impl Write>,
) -> anyhow::Result<()> {
    let features = features(game)?;
    let rules = stored_rules(&features.rules());
    let mut lesson = Lesson::new(game, features);
    Retrace::choices(game, record, |state, seat, mv| {
        match teacher {
            None => lesson.judge(state, seat, mv),
            Some(teacher) if record.fixture.seats[seat] == teacher => lesson.copy(state, seat, mv),
            Some(_) => {}
        }
        writer.add(&rules, record.fixture.id.number, lesson.take_rows(record.outcome.winner))
    })
}
