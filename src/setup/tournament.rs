//! A validated config, ready to be played.

use std::ops::ControlFlow;

use crate::core::agent::Fault;
use crate::play::plan::{Plan, show_spec};
use crate::play::record::{GameId, Record};
use crate::play::runner::{Notes, Watcher};
use crate::play::schedule::Schedule;
use crate::setup::registry::Rules;
use crate::stats::{Results, Summary};
use crate::util::error::Error;
use crate::util::parallel::{all_cores, map_in_order};

/// Reading the clock costs as much as a quick move, so after a table's first games only one game
/// in this many is timed. It is a prime, so as to fall on every seating.
const TIMED_ONE_IN: u64 = 101;

/// The games that a config declares, with every agent built and checked.
///
/// ```
/// let tournament = tournoi::Tournament::from_toml(r#"
///     seed = 7
///     game = { type = "bobail" }
///     match = { games = 20 }
///     agents = [{ type = "mcts" }, { type = "random" }]
/// "#)?;
/// let summary = tournament.run()?;
/// assert_eq!(summary.points[0].standings[0].name, "mcts");
/// # Ok::<(), tournoi::Error>(())
/// ```
pub struct Tournament {
    pub(crate) plan: Plan,
    pub(crate) schedule: Schedule,
    /// For each point of the sweep.
    pub(crate) rules: Vec<Rules>,
    /// For each agent, whether it is a person.
    pub(crate) people: Vec<bool>,
    pub(crate) threads: usize,
    pub(crate) keeps_moves: bool,
}

impl Tournament {
    pub(crate) fn new(plan: Plan, rules: Vec<Rules>, people: Vec<bool>) -> Self {
        Self {
            schedule: Schedule::new(&plan, &[]),
            plan,
            rules,
            people,
            threads: all_cores(),
            keeps_moves: false,
        }
    }

    /// The same tournament on this many threads, instead of all cores. No result changes.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Plays the games.
    ///
    /// # Errors
    /// When an agent [aborts](Fault::Abort) the run.
    pub fn run(&self) -> Result<Summary, Error> {
        let mut results = Results::new(&self.plan, &self.schedule);
        let played = self.play_all(self.schedule.games(), |records| {
            Ok::<_, Fault>(records.iter().try_for_each(|record| results.add(record)))
        });
        played.map_err(|fault| Error(fault.to_string()))?;
        Ok(results.summary())
    }

    pub(crate) fn has_people(&self) -> bool {
        self.people.contains(&true)
    }

    pub(crate) fn rules_of(&self, id: GameId) -> &Rules {
        &self.rules[self.schedule.tables[id.table].point]
    }

    pub(crate) fn span(&self) -> tracing::Span {
        tracing::info_span!("run", seed = self.plan.seed)
    }

    pub(crate) fn play<'a>(
        &'a self,
        id: GameId,
        watcher: Option<Watcher<'a>>,
    ) -> Result<Record, Fault> {
        let _span = tracing::info_span!(
            "table",
            rules = show_spec(&self.plan.points[self.schedule.tables[id.table].point].game)
        )
        .entered();
        let notes = Notes {
            agents: &self.plan.agents,
            moves: if self.keeps_moves { usize::MAX } else { Results::moves_wanted(id) },
            time: id.index < TIMED_ONE_IN || id.index.is_multiple_of(TIMED_ONE_IN),
            log_secrets: !self.has_people(),
            watcher,
        };
        self.rules_of(id).lineup.play(self.schedule.fixture(id), notes)
    }

    /// Plays `games` in parallel, and hands their records to `sink` in order until it breaks.
    pub(crate) fn play_all<E: From<Fault> + Send>(
        &self,
        games: impl Iterator<Item = GameId> + Send,
        mut sink: impl FnMut(&[Record]) -> Result<ControlFlow<()>, E> + Send,
    ) -> Result<(), E> {
        let _span = self.span().entered();
        let deliver = |batch: Vec<Result<Record, Fault>>| {
            let mut fault = None;
            let records: Vec<_> = batch
                .into_iter()
                .map_while(|game| game.map_err(|why| fault = Some(why)).ok())
                .collect();
            match (sink(&records), fault) {
                (Ok(ControlFlow::Continue(())), None) => ControlFlow::Continue(()),
                (Ok(ControlFlow::Continue(())), Some(fault)) => {
                    ControlFlow::Break(Err(fault.into()))
                }
                (result, _) => ControlFlow::Break(result.map(drop)),
            }
        };
        let outcome =
            map_in_order(games, self.threads, |id| id.table, |id| self.play(id, None), deliver);
        outcome.break_value().unwrap_or(Ok(()))
    }
}
