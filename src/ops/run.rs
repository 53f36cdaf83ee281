//! Plays a tournament.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::executor::{Executor, StoredGames};
use super::result_sink::{OnGame, ResultSink};
use super::scene::{Scene, SceneHandler};
use super::trial::add_evidence_of_play;
use super::watched::play_watched;
use super::{RunOutput, feedback};
use crate::core::agent::Fault;
use crate::play::game_record::GameRecord;
use crate::play::record::{Fixture, GameId};
use crate::play::schedule::Shard;
use crate::runs::{FolderRequest, LockedFolder, Manifest};
use crate::setup::tournament::Tournament;
use crate::stats::Summary;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files::Lock;
use crate::util::guard::PAGE;
use crate::util::observer::{Observer, Quiet, Task};
use crate::util::parallel::lock;

/// How long a cancelled run keeps its folder while it waits for a move.
const TIME_TO_STOP: Duration = Duration::from_secs(2);

impl Tournament {
    /// Plays the games. [`Run`] can also keep, show and cancel them.
    ///
    /// # Errors
    /// When an agent [aborts](Fault::Abort) the run, or the game breaks its contract.
    pub fn run(&self) -> Result<Summary, Error> {
        Run::new(self).execute(&Quiet)
    }
}

/// `tournoi run`: plays a tournament's games.
///
/// Cancelling is not an error. The summary then has the games so far, and counts the
/// [rest](Summary::unplayed).
///
/// ```
/// use tournoi::{Canceller, Quiet, Tournament, ops::Run};
///
/// let folder = tempfile::tempdir()?;
/// let tournament = Tournament::builder().game("bobail").agent("a", "random").games(50).build()?;
///
/// let canceller = Canceller::default();
/// let run = Run::new(&tournament).folder(folder.path()).on_game(|game| {
///     if game.number == 20 {
///         canceller.cancel();
///     }
/// });
/// assert_eq!(run.execute(&canceller)?.unplayed, Some(30));
///
/// let resumed = Run::new(&tournament).folder(folder.path()).execute(&Quiet)?;
/// assert_eq!(resumed.points[0].games, 50);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Run<'a> {
    tournament: &'a Tournament,
    folder: Option<PathBuf>,
    shard: Option<Shard>,
    redo: Vec<String>,
    command: Vec<String>,
    on_game: Option<OnGame<'a>>,
    on_scene: Option<Box<SceneHandler<'a>>>,
    on_cancel: Option<OnCancel<'a>>,
}

type OnCancel<'a> = Box<dyn FnOnce(Result<RunOutput, Error>) + Send + 'a>;

impl<'a> Run<'a> {
    /// A run that keeps nothing but its summary.
    pub fn new(tournament: &'a Tournament) -> Self {
        Self {
            tournament,
            folder: None,
            shard: None,
            redo: Vec::new(),
            command: Vec::new(),
            on_game: None,
            on_scene: None,
            on_cancel: None,
        }
    }

    /// Keeps every game and a report in this folder. If it holds the start of this run, or a
    /// smaller one, only the missing games are played.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Plays this agent's stored games again, or drops them if it has left the tournament. The
    /// folder is then the same as after a new run, with the old games set aside in `replaced/`.
    pub fn redo(mut self, name: &str) -> Self {
        self.redo.push(name.into());
        self
    }

    /// Sets the command's words. An error about the folder repeats them, with the flags that would
    /// fix it.
    pub(crate) fn command(self, command: Vec<String>) -> Self {
        Self { command, ..self }
    }

    /// Plays only the `index`-th of `count` shares, from 1.
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self { shard: Some(Shard { index, count }), ..self }
    }

    /// Sets a callback that is given each newly played game, in the order of their numbers.
    pub fn on_game(self, watch: impl FnMut(&GameRecord) + Send + 'a) -> Self {
        Self { on_game: Some(Box::new(watch)), ..self }
    }

    /// Sets a callback that is given each scene, so games are played one at a time. [`Fault::Quit`]
    /// ends the run as cancelling does, and any other fault ends it with an error.
    pub fn on_scene(self, show: impl FnMut(Scene) -> Result<(), Fault> + Send + 'a) -> Self {
        Self { on_scene: Some(Box::new(show)), ..self }
    }

    /// Sets a callback that is given the results as soon as the run is cancelled, without waiting
    /// for the moves in progress. No file is written during the call, so the callback may end the
    /// process.
    pub(crate) fn on_cancel(self, hook: impl FnOnce(Result<RunOutput, Error>) + Send + 'a) -> Self {
        Self { on_cancel: Some(Box::new(hook)), ..self }
    }

    /// Plays the games.
    ///
    /// # Errors
    /// When the folder holds another run or cannot be written, an agent aborts, or the game breaks
    /// its contract. Cancelling while the folder is still being read is an error too.
    pub fn execute(self, observer: &dyn Observer) -> Result<Summary, Error> {
        self.execute_for_output(observer)?.into_summary()
    }

    pub(crate) fn execute_for_output(
        mut self,
        observer: &dyn Observer,
    ) -> Result<RunOutput, Error> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        self.check_shard()?;
        let mut locked = self.lock_folder(shard, observer)?;
        let mut played = self.play(locked.as_ref(), shard, observer)?;
        let (Some(locked), Some(folder)) = (&mut locked, self.folder.clone()) else {
            return Ok(played.output);
        };
        if locked.may_be_reordered && played.is_finished() && played.order_matters {
            locked.reorder(observer).or_kind(ErrorKind::Data)?;
            // The first play has used up the callback, so no game is passed to it twice.
            played = self.play(Some(locked), shard, observer)?;
        }
        if let Some(redo) = locked.redo.as_ref().filter(|_| played.is_finished()) {
            redo.finish(observer).or_kind(ErrorKind::Io)?;
            played.output.page = Ok(Some(folder.join(PAGE)));
        }
        if played.is_finished() {
            feedback::update_pages(&folder, observer)?;
            super::marks::update(&folder, &played.output.summary, observer)?;
        }
        Ok(played.output)
    }

    fn play(
        &mut self,
        locked: Option<&LockedFolder>,
        shard: Shard,
        observer: &dyn Observer,
    ) -> Result<Played, Error> {
        let redo = locked.and_then(|locked| locked.redo.as_ref());
        let stored_games = redo.map(|redo| |fixture: &Fixture| redo.record(fixture));
        let mut executor = match locked {
            Some(LockedFolder { manifest, .. }) => {
                Executor::new(self.tournament, &manifest.plan, manifest.schedule(), observer)
            }
            None => Executor::whole(self.tournament, observer),
        };
        executor.keeps_moves = self.folder.is_some() || self.on_game.is_some();
        executor.stored_games =
            stored_games.as_ref().map(|stored_games| stored_games as StoredGames);
        executor.announce_seed();

        let mut games = executor.schedule.games().filter(|&id| shard.holds(id)).peekable();
        let mut sink = ResultSink::new(
            &executor,
            locked.map(|locked| locked.folder.as_path()),
            self.on_game.take().map(|watch| watch as OnGame),
        );
        sink.resume(&mut games, locked.is_some_and(|locked| locked.holds_larger_run))?;
        let share = executor.schedule.share(shard);
        let left = sink.games_left(share);
        if left == 0 {
            return Played::of(&mut sink, share);
        }
        if let Some(locked) = locked.filter(|locked| locked.redo.is_none()) {
            feedback::outdate_pages(&locked.folder, &executor.plan.agents)?;
        }

        let sink = Mutex::new(sink);
        let played = std::thread::scope(|scope| {
            let (_playing, over) = mpsc::channel();
            if self.on_cancel.is_some() || locked.is_some() {
                let hook = &mut self.on_cancel;
                let lock = locked.map(|locked| &locked.lock);
                let sink = &sink;
                scope.spawn(move || watch_for_cancel(over, sink, observer, hook, lock));
            }
            match &mut self.on_scene {
                Some(on_scene) => play_watched(&executor, games, &sink, &mut **on_scene),
                None => play_unwatched(&executor, games, left, &sink),
            }
        });
        let mut sink = lock(&sink);
        match played {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
            _ => Played::of(&mut sink, share),
        }
    }

    pub(crate) fn check_shard(&self) -> Result<(), Error> {
        let Some(shard) = self.shard else { return Ok(()) };
        shard
            .to_string()
            .parse::<Shard>()
            .map_err(|why| Error::input(why).during(format!("shard {shard}")))?;
        if self.tournament.seed_was_drawn {
            return Err(Error::input(
                "--shard needs a seed, in the config or from --seed, so that all shards agree",
            ));
        }
        if self.tournament.plan.sprt.is_some() {
            return Err(Error::input(
                "--shard cannot be combined with an SPRT, which reads the games in order",
            ));
        }
        Ok(())
    }

    fn lock_folder(
        &self,
        shard: Shard,
        observer: &dyn Observer,
    ) -> Result<Option<LockedFolder>, Error> {
        let Some(folder) = &self.folder else {
            if self.redo.is_empty() {
                return Ok(None);
            }
            return Err(Error::input("only a run that is kept in a folder has games to redo"));
        };
        self.tournament.check_is_hidden(folder)?;
        let Tournament { plan, config, setups, .. } = self.tournament;
        let mut manifest = Manifest::new(plan.clone(), config, shard);
        if shard != Shard::WHOLE {
            // No agent is at hand when shards are joined, so none can play its games again then.
            add_evidence_of_play(&mut manifest.plan, &setups[0], observer)?;
        }
        let request = FolderRequest {
            folder,
            tournament: self.tournament,
            manifest,
            redo: &self.redo,
            command: &self.command,
        };
        LockedFolder::new(request, observer).map(Some).or_kind(ErrorKind::Data)
    }
}

/// What came of playing a run's games.
struct Played {
    output: RunOutput,
    games_left: u64,
    order_matters: bool,
}

impl Played {
    fn of(sink: &mut ResultSink, share: u64) -> Result<Self, Error> {
        Ok(Self {
            output: sink.finish()?,
            games_left: sink.games_left(share),
            order_matters: sink.order_matters(),
        })
    }

    fn is_finished(&self) -> bool {
        self.games_left == 0 && self.output.page.is_ok()
    }
}

/// Waits until the observer cancels, or until `over` loses its sender. If an agent then does not
/// return from its move, the folder is given up without it.
fn watch_for_cancel(
    over: Receiver<()>,
    sink: &Mutex<ResultSink>,
    observer: &dyn Observer,
    hook: &mut Option<OnCancel>,
    folder_lock: Option<&Lock>,
) {
    let ends_within = |time| over.recv_timeout(time) != Err(RecvTimeoutError::Timeout);
    while !observer.is_cancelled() && !ends_within(Duration::from_millis(20)) {}
    if !observer.is_cancelled() {
        return;
    }
    if let Some(hook) = hook.take() {
        let mut held = lock(sink);
        hook(held.finish());
    } else if !ends_within(TIME_TO_STOP) {
        lock(sink).leave_folder();
        folder_lock.into_iter().for_each(Lock::release);
    }
}

fn play_unwatched(
    executor: &Executor,
    games: impl Iterator<Item = GameId> + Send,
    left: u64,
    sink: &Mutex<ResultSink>,
) -> Result<(), Error> {
    let _task = Task::begin(executor.observer, "games", Some(left));
    executor.play_all(games, |records| {
        executor.observer.advance(records.len() as u64);
        lock(sink).accept(records)
    })
}
