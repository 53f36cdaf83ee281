//! Measures agents against a game's exact solution.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::ops::ControlFlow;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::forfeits::Forfeits;
use super::solve::solver_of;
use crate::core::erased::AnyGame;
use crate::core::game::{Game, moves_of};
use crate::core::solution::{BestResponse, Effort, Exam, Solution};
use crate::play::plan::show_value;
use crate::play::record::Record;
use crate::play::replay::Retrace;
use crate::setup::programme::Programme;
use crate::setup::tournament::Tournament;
use crate::solve::{ValuedMoves, has_values};
use crate::util::error::{Error, ErrorKind, OrKind, SpecError};
use crate::util::grid::grid;
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::text::{percent, thousands};

const FORMAT: u32 = 1;

/// `tournoi grade`. Where nothing is hidden, the tournament is played and each agent's blunders
/// are counted. At other games, each agent meets an opponent who knows its strategy.
///
/// ```
/// use tournoi::{Quiet, Tournament, ops::Grade};
///
/// let tournament = Tournament::builder().game("three-pebbles").agent("a", "perfect").build()?;
/// let grades = Grade::new(&tournament).execute(&Quiet)?;
/// let response = grades.agents[0].best_response.as_ref().unwrap();
/// assert!((response.score - 0.5).abs() < 1e-6);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[must_use]
pub struct Grade<'a> {
    tournament: &'a Tournament,
    samples: u32,
}

/// Every agent's grade at every point of a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Grades {
    format: u32,
    /// The tournament's seed.
    pub seed: u64,
    /// Point by point, in the config's order.
    pub agents: Vec<AgentGrade>,
}

/// One agent's grade at one point, by whichever measure suits the game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AgentGrade {
    /// The agent's name.
    pub name: String,
    /// The swept keys, with their values at this point.
    pub params: BTreeMap<String, Value>,
    /// At a game with secrets or chance.
    #[serde(flatten)]
    pub best_response: Option<BestResponse>,
    /// At a game of perfect information.
    #[serde(flatten)]
    pub blunders: Option<Blunders>,
}

/// How often an agent gave the result away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blunders {
    /// The moves where a blunder was possible.
    pub moves: u64,
    /// The blunders among them.
    pub blunders: u64,
    /// All moves that it made.
    pub all_moves: u64,
}

impl<'a> Grade<'a> {
    pub(crate) const DEFAULT_SAMPLES: u32 = 2000;

    /// Grades for all of a tournament's agents.
    pub fn new(tournament: &'a Tournament) -> Self {
        Self { tournament, samples: Self::DEFAULT_SAMPLES }
    }

    /// How often to watch each situation, where an agent states no [policy](crate::Agent::policy).
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Grades the agents.
    ///
    /// # Errors
    /// When the game has no solution within reach, an agent fails, or the work is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Grades, Error> {
        SpecError::check_range("samples", self.samples, 100..=10_000_000)?;
        let Tournament { plan, venues, .. } = self.tournament;
        let programme = Programme::whole(self.tournament, observer);
        programme.announce_seed();
        for venue in venues {
            solver_of(&venue.rules)?;
        }
        let Ok(counts_blunders) =
            venues.iter().map(|venue| has_values(&venue.rules.game)).all_equal_value()
        else {
            return Err(Error::input(
                "a sweep over games with and without secrets cannot be graded",
            ));
        };
        let mut agents = Vec::new();
        for (point, name) in plan.points.iter().cartesian_product(&plan.agents) {
            let params = point.params.iter().cloned().collect();
            agents.push(AgentGrade {
                name: name.clone(),
                params,
                best_response: None,
                blunders: None,
            });
        }
        if counts_blunders {
            count_blunders(&programme, &mut agents)?;
        } else {
            self.find_best_responses(observer, &mut agents)?;
        }
        Ok(Grades { format: FORMAT, seed: plan.seed, agents })
    }

    fn find_best_responses(
        &self,
        observer: &dyn Observer,
        grades: &mut [AgentGrade],
    ) -> Result<(), Error> {
        let Tournament { plan, venues, threads, .. } = self.tournament;
        for (venue, grades) in venues.iter().zip(grades.chunks_mut(plan.agents.len())) {
            let solver = solver_of(&venue.rules)?;
            for (entry, grade) in venue.entries.iter().zip(grades) {
                check_cancelled(observer)?;
                let effort = Effort { threads: *threads, observer };
                let exam = Exam {
                    agents: entry.offer.erased(),
                    samples: self.samples,
                    seed: plan.seed,
                    effort,
                };
                let blame =
                    |error: Error| error.during(format!("`{}` cannot be graded", grade.name));
                grade.best_response = Some(solver.best_response(exam).map_err(blame)?);
            }
        }
        let caveats =
            grades.iter().filter_map(|grade| grade.best_response.as_ref()?.caveat.as_ref());
        caveats.unique().for_each(|caveat| observer.warn(caveat));
        Ok(())
    }
}

fn count_blunders(programme: &Programme, grades: &mut [AgentGrade]) -> Result<(), Error> {
    // Points that agree in what their solution covers share it.
    let mut solutions = BTreeMap::new();
    let mut covered = Vec::new();
    for venue in &programme.tournament.venues {
        let solver = solver_of(&venue.rules)?;
        if let Entry::Vacant(entry) = solutions.entry(solver.covers()) {
            entry.insert(solver.open()?);
        }
        covered.push(solver.covers());
    }

    let agents = &programme.plan.agents;
    let mut counts = vec![vec![Blunders::default(); agents.len()]; covered.len()];
    let mut forfeits = Forfeits::default();
    let task = Task::begin(programme.observer, "games", Some(programme.schedule.len()));
    programme.play_all(programme.schedule.games(), |records| {
        for record in records {
            forfeits.show(record, agents, programme.observer);
            let point = programme.schedule.point_of(record.fixture.id);
            let game = &programme.venue(record.fixture.id).rules.game;
            review(game, &*solutions[&covered[point]], record, &mut counts[point])?;
        }
        task.advance(records.len() as u64)?;
        Ok(ControlFlow::Continue(()))
    })?;
    for (grade, count) in grades.iter_mut().zip(counts.concat()) {
        grade.blunders = Some(count);
    }
    Ok(())
}

/// Adds a game's moves to its agents' `counts`.
fn review(
    game: &AnyGame,
    solution: &dyn Solution<AnyGame>,
    record: &Record,
    counts: &mut [Blunders],
) -> Result<(), Error> {
    let reviewed = Retrace::choices(game, record, |state, seat, played| {
        let count = &mut counts[record.fixture.seats[seat]];
        count.all_moves += 1;
        if let Some(moves) =
            ValuedMoves::of(solution, &game.view(state, seat), &moves_of(game, state))?
        {
            count.moves += u64::from(moves.allows_a_blunder());
            count.blunders += u64::from(moves.blunder(played).is_some());
        }
        Ok(())
    });
    reviewed.or_kind(ErrorKind::Game)
}

impl fmt::Display for Grades {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(first) = self.agents.first() else { return Ok(()) };
        let mut header = first.params.keys().map(String::as_str).collect_vec();
        header.push("agent");
        if first.best_response.is_some() {
            header.extend(["best response wins", "method"]);
        }
        if first.blunders.is_some() {
            header.extend(["blunders", "moves where one was possible", "rate"]);
        }
        f.write_str(&grid(header, &[first.params.len()], self.agents.iter().map(AgentGrade::cells)))
    }
}

impl AgentGrade {
    fn cells(&self) -> Vec<String> {
        let mut cells = self.params.values().map(show_value).collect_vec();
        cells.push(self.name.clone());
        if let Some(BestResponse { score, exact, low, high, .. }) = self.best_response {
            let method =
                if exact { "exact".into() } else { format!("sampled, {low:.3} to {high:.3}") };
            cells.extend([format!("{score:.4}"), method]);
        }
        if let Some(Blunders { moves, blunders, .. }) = self.blunders {
            let rate =
                if moves == 0 { "-".into() } else { percent(blunders as f64 / moves as f64) };
            cells.extend([thousands(blunders), thousands(moves), rate]);
        }
        cells
    }
}
