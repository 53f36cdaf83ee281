//! Replays a stored game, and verifies it against the rules.

use super::coaching::{coach_for, tally};
use super::game_review::GameReview;
use super::scene::{Scene, SceneEmitter, SceneHandler};
use crate::core::agent::Fault;
use crate::play::game_record::GameRecord;
use crate::play::record::Record;
use crate::play::replay::seat_names;
use crate::runs::StoredRun;
use crate::solve::{Coach, solution_at_hand};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Observer, check_cancelled};

/// `tournoi replay`: verifies a stored game, and marks its blunders if the game is solved.
///
/// ```
/// use tournoi::ops::{Replay, Run, Scene};
/// use tournoi::{Quiet, StoredRun, Tournament};
///
/// let folder = tempfile::tempdir()?;
/// let tournament = Tournament::builder().game("three-pebbles").agent("a", "random").build()?;
/// Run::new(&tournament).folder(folder.path()).execute(&Quiet)?;
///
/// let mut stories = Vec::new();
/// let stored = StoredRun::open(folder.path())?;
/// let replay = Replay::new(&stored, 7).on_scene(|scene| {
///     if let Scene::Move { story, .. } = scene {
///         stories.push(story);
///     }
///     Ok(())
/// });
/// assert_eq!(replay.execute(&Quiet)?.moves.len(), stories.len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Replay<'a> {
    run: &'a StoredRun,
    number: u64,
    reviews: bool,
    on_scene: Box<SceneHandler<'a>>,
}

impl<'a> Replay<'a> {
    /// A replay of the game with this number, from 1.
    pub fn new(run: &'a StoredRun, number: u64) -> Self {
        Self { run, number, reviews: false, on_scene: Box::new(|_| Ok(())) }
    }

    /// Also marks mistakes in a game that is not solved. It uses search if nothing is hidden, and
    /// otherwise a strategy that is hard to exploit.
    pub fn review(self) -> Self {
        Self { reviews: true, ..self }
    }

    /// Sets a callback that is given each scene of the game. A fault from it ends the replay.
    pub fn on_scene(self, show: impl FnMut(Scene) -> Result<(), Fault> + Send + 'a) -> Self {
        Self { on_scene: Box::new(show), ..self }
    }

    /// Returns the game, once its moves and its result are known to follow the rules.
    ///
    /// # Errors
    /// When the game breaks the rules, there is no such game, or this program lacks the run's game.
    pub fn execute(self, observer: &dyn Observer) -> Result<GameRecord, Error> {
        let run = self.run;
        Ok(GameRecord::new(self.verify(observer)?, run.plan(), &run.schedule))
    }

    /// Returns the verdict on each move, as [`review`](Self::review) would mark it.
    ///
    /// # Errors
    /// Those of [`execute`](Self::execute).
    pub fn judge(self, observer: &dyn Observer) -> Result<GameReview, Error> {
        let run = self.run;
        let record = run.record(self.number, observer)?;
        let rules = run.rules_of(&record)?.for_fixture(&record.fixture)?;
        GameReview::of(run, &record, &rules.game, &coach_for(&rules, observer)?, observer)
    }

    /// Does the work of `execute`, but returns the record with its moves still packed.
    pub(crate) fn verify(mut self, observer: &dyn Observer) -> Result<Record, Error> {
        let plan = self.run.plan();
        let record = self.run.record(self.number, observer)?;
        let rules = self.run.rules_of(&record)?;
        let game = rules.game_for(&record.fixture)?;
        let coach = if self.reviews {
            Some(coach_for(&rules.for_fixture(&record.fixture)?, observer)?)
        } else {
            let purpose = "`--review` marks mistakes by search. To have exact blunders marked";
            let solution = solution_at_hand(&game, purpose, observer)?;
            solution.map(|solution| Coach::by_solution(solution.into()))
        };
        let mut with_mistakes = Vec::new();
        let names = seat_names(&record.fixture.names(&plan.agents));
        let broken =
            |error: Error| error.during(format!("game {} does not follow the rules", self.number));

        let mut emitter = SceneEmitter::start(
            &game,
            &record.fixture,
            &names,
            Vec::new(),
            true,
            &mut *self.on_scene,
        )?;
        for (text, number) in record.moves.iter().zip(1..) {
            check_cancelled(observer)?;
            let mv = emitter.replay.read(text).or_kind(ErrorKind::Data);
            let mv = mv.map_err(|error| broken(error.during(format!("move {number}"))))?;
            let mut mark = None;
            if let Some(coach) = &coach
                && !emitter.replay.is_opening(mv)
                && let Some(assessment) = coach.assess_choice(&game, &emitter.replay.state)?
            {
                mark = assessment.mistake(mv).map(|mistake| mistake.text);
            }
            if mark.is_some() {
                with_mistakes.extend(emitter.replay.mover());
            }
            emitter.emit_move(mv, mark)?;
        }
        emitter.replay.verify(&record).or_kind(ErrorKind::Data).map_err(broken)?;
        emitter.end(&record)?;
        if let Some(coach) = coach.filter(|_| self.reviews) {
            let text =
                format!("{} {}", tally(with_mistakes.into_iter(), &names), coach.method(&game));
            (self.on_scene)(Scene::Review { text })?;
        }
        Ok(record)
    }
}
