//! Turns a tournament's games into training data.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::executor::Executor;
use super::forfeit_warnings::ForfeitWarnings;
use super::games::find_agent;
use crate::core::erased::AnyGame;
use crate::core::features::Features;
use crate::core::game::Game;
use crate::learn::dataset::{DatasetWriter, MAX_MIB, MAX_ROWS, RowLabeller, stored_rules};
use crate::play::record::Record;
use crate::play::replay::Replayer;
use crate::runs::StoredRun;
use crate::setup::rules::Rules;
use crate::setup::tournament::Tournament;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files;
use crate::util::guard::FileKind;
use crate::util::observer::{Observer, Task};
use crate::util::text::count;

/// The row limit when the user names a game instead of a config. It applies however long the games
/// are.
const DEFAULT_MAX_ROWS: u64 = 500_000;

/// `tournoi generate`: writes a data set from the moves of a tournament or of a stored run.
/// [`Train`](super::Train) has an example.
#[must_use]
pub struct Generate<'a> {
    source: Source<'a>,
    out: PathBuf,
    teacher: Option<String>,
    has_extras: bool,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Played(&'a Tournament),
    Stored(&'a StoredRun),
}

/// The counts of the rows and games in a new data set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// The number of rows written.
    pub rows: u64,
    /// The number of games that the rows came from.
    pub games: u64,
    /// The number of games that were left out, because an agent forfeited.
    pub forfeits: u64,
}

impl<'a> Generate<'a> {
    /// A data set in the CSV file `out`, labelled with hindsight: by what is known once the game is
    /// over.
    pub fn new(tournament: &'a Tournament, out: impl AsRef<Path>) -> Self {
        Self {
            source: Source::Played(tournament),
            out: out.as_ref().into(),
            teacher: None,
            has_extras: false,
        }
    }

    /// A data set like that of [`new`](Self::new), made from games that have been played already.
    pub fn from_run(run: &'a StoredRun, out: impl AsRef<Path>) -> Self {
        Self {
            source: Source::Stored(run),
            out: out.as_ref().into(),
            teacher: None,
            has_extras: false,
        }
    }

    /// Labels the rows with this agent's moves instead.
    #[doc(alias = "imitation learning")]
    #[doc(alias = "behavioural cloning")]
    pub fn teacher(self, name: &str) -> Self {
        Self { teacher: Some(name.into()), ..self }
    }

    /// Also writes the game's [extra features](Features::extra_names).
    pub fn extra_features(self) -> Self {
        Self { has_extras: true, ..self }
    }

    /// Writes the file, whole or not at all.
    ///
    /// # Errors
    /// When the game has no features, the file cannot be written, or the run fails or is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Generated, Error> {
        let (agents, rules) = self.agents_and_rules()?;
        let teacher = match &self.teacher {
            Some(name) => Some(find_agent(agents, name)?),
            None => None,
        };
        let Self { has_extras, .. } = self;
        let names = feature_names(&rules, has_extras)?;
        let is_bare_game =
            matches!(self.source, Source::Played(tournament) if tournament.is_bare_game);
        let written = files::write_with(&self.out, FileKind::DataSet, |file| {
            let writer = DatasetWriter::new(
                file,
                &names,
                if is_bare_game { DEFAULT_MAX_ROWS } else { u64::MAX },
            )?;
            let mut row_writer = RowWriter {
                rules: &rules,
                teacher,
                has_extras,
                writer,
                generated: Generated::default(),
            };
            match self.source {
                Source::Played(tournament) => row_writer.play(tournament, observer)?,
                Source::Stored(run) => row_writer.read(run, observer)?,
            }
            Ok(Generated { rows: row_writer.writer.finish()?, ..row_writer.generated })
        });
        let generated = written.or_kind(ErrorKind::Io)?;
        if generated.forfeits > 0 {
            observer.warn(&format!("left out {}", count(generated.forfeits, "forfeited game")));
        }
        if is_bare_game && generated.rows >= DEFAULT_MAX_ROWS {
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

    /// Returns the agents' names, and the rules at each point.
    fn agents_and_rules(&self) -> Result<(&'a [String], Vec<Rules>), Error> {
        match self.source {
            Source::Stored(run) => {
                Ok((run.agents(), run.plan().points.iter().map(Rules::stored).try_collect()?))
            }
            Source::Played(tournament) => {
                if tournament.inputs.iter().any(|input| files::is_same(&self.out, input)) {
                    let message = format!(
                        "writing to {} would overwrite the config or a file that it names",
                        self.out.display()
                    );
                    return Err(Error::new(ErrorKind::Conflict, message));
                }
                Ok((
                    tournament.agents(),
                    tournament.setups.iter().map(|setup| setup.rules.clone()).collect(),
                ))
            }
        }
    }
}

fn feature_names(rules: &[Rules], has_extras: bool) -> Result<Vec<&str>, Error> {
    let names_of = |rules: &Rules| {
        let features = features(&rules.game)?;
        if has_extras && features.extra_names().is_empty() {
            return Err(Error::new(ErrorKind::Unsupported, "this game has no extra features"));
        }
        Ok([features.names(), if has_extras { features.extra_names() } else { &[] }].concat())
    };
    let names = names_of(&rules[0])?;
    for rules in rules {
        if names_of(rules)? != names {
            return Err(Error::input("the swept games have different features"));
        }
    }
    Ok(names)
}

fn features(game: &AnyGame) -> Result<&dyn Features<AnyGame>, Error> {
    game.features().ok_or_else(|| {
        Error::new(ErrorKind::Unsupported, "this game supplies no features to learn from")
    })
}

/// Turns games into rows.
struct RowWriter<'a, W: Write> {
    rules: &'a [Rules],
    teacher: Option<usize>,
    has_extras: bool,
    writer: DatasetWriter<W>,
    generated: Generated,
}

impl<W: Write + Send> RowWriter<'_, W> {
    fn play(&mut self, tournament: &Tournament, observer: &dyn Observer) -> Result<(), Error> {
        let executor = Executor::whole(tournament, observer);
        executor.announce_seed();
        let task = Task::begin(observer, "games", Some(executor.schedule.len()));
        let mut forfeits = ForfeitWarnings::default();
        executor.play_all(executor.schedule.games(), |records| {
            for record in records {
                forfeits.show(record, tournament.agents(), observer);
                self.add(record, executor.schedule.point_of(record.fixture.id))?;
                if self.writer.is_full() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            task.advance(records.len() as u64)?;
            Ok(ControlFlow::Continue(()))
        })
    }

    fn read(&mut self, run: &StoredRun, observer: &dyn Observer) -> Result<(), Error> {
        let mut checker = run.checker();
        run.for_each(observer, |id, reader| {
            let record = checker.read(id, reader)?;
            Ok(self.add(&record, run.schedule.point_of(id))?)
        })
    }

    fn add(&mut self, record: &Record, point: usize) -> Result<(), Error> {
        if record.forfeit.is_some() {
            self.generated.forfeits += 1;
            return Ok(());
        }
        self.generated.games += 1;
        let rules = &self.rules[point];
        let game = rules.game_for(&record.fixture)?;
        let written = write_rows(
            &game,
            features(&rules.game)?,
            record,
            self.teacher,
            self.has_extras,
            &mut self.writer,
        );
        written
            .or_kind(ErrorKind::Data)
            .map_err(|error| error.during(format!("game {}", record.fixture.id.number)))
    }
}

fn write_rows(
    game: &AnyGame,
    features: &dyn Features<AnyGame>,
    record: &Record,
    teacher: Option<usize>,
    has_extras: bool,
    writer: &mut DatasetWriter<impl Write>,
) -> anyhow::Result<()> {
    let rules = stored_rules(&features.rules());
    let mut labeller = RowLabeller::new(game, features).with_extras(has_extras);
    Replayer::choices(game, record, |state, seat, mv| {
        match teacher {
            None => labeller.add_by_hindsight(state, seat, mv),
            Some(teacher) if record.fixture.seats[seat] == teacher => {
                labeller.add_teacher_move(state, seat, mv)
            }
            Some(_) => {}
        }
        writer.add(&rules, record.fixture.id.number, labeller.take_rows(record.outcome.winner))
    })
}
