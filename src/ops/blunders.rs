//! Counts the blunders in a tournament's games.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;

use super::executor::Executor;
use super::forfeit_warnings::ForfeitWarnings;
use crate::agents::analyst;
use crate::core::erased::{AnyGame, AnyMove};
use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::play::plan::Opening;
use crate::play::record::Record;
use crate::play::replay::Replayer;
use crate::setup::rules::Rules;
use crate::solve::general::{Exhaustive, SolvedPositions};
use crate::solve::{Assessment, Coach, alpha_beta};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::parallel::try_for_each;
use crate::util::text::excerpt;

/// So many games for each thread are judged together.
const GAMES_AT_ONCE: usize = 32;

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
    /// The games that it lost by failing to move. They are not among the blunders.
    pub forfeits: u64,
    /// Where search stood in for a solution: the blunders that it proved. The rest are estimates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proven_blunders: Option<u64>,
}

impl Blunders {
    /// The counts of one move, whose position may have been assessed.
    pub(super) fn of_move(
        assessment: Option<&Assessment>,
        played: AnyMove,
        by_search: bool,
    ) -> Self {
        let mistake = assessment.and_then(|assessment| assessment.mistake(played));
        Self {
            moves: assessment.is_some_and(Assessment::allows_a_mistake).into(),
            blunders: mistake.is_some().into(),
            all_moves: 1,
            forfeits: 0,
            proven_blunders: by_search
                .then(|| mistake.is_some_and(|mistake| mistake.is_proven).into()),
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.moves += other.moves;
        self.blunders += other.blunders;
        self.all_moves += other.all_moves;
        self.forfeits += other.forfeits;
        if let Some(proven) = other.proven_blunders {
            *self.proven_blunders.get_or_insert(0) += proven;
        }
    }
}

/// What a game's solver makes of it.
#[derive(Clone)]
enum Solvability {
    /// The game has secrets or chance, or more than two players.
    Undefined,
    Solved(Arc<dyn Solution<AnyGame>>),
    OutOfReach,
}

/// A coach for each point, if its moves have values. A search gets so many `nodes` for a move.
pub fn find_coaches<'a>(
    rules_of_points: impl IntoIterator<Item = &'a Rules>,
    book: &[Arc<Opening>],
    nodes: u64,
    observer: &dyn Observer,
) -> Result<Vec<Option<Coach>>, Error> {
    // Points that agree in what their solution covers share it.
    let mut known: BTreeMap<String, Solvability> = BTreeMap::new();
    let mut coaches = Vec::new();
    for rules in rules_of_points {
        let values = match rules.game.solver().map(|solver| known.entry(solver.covers())) {
            Some(Entry::Occupied(entry)) => entry.get().clone(),
            Some(Entry::Vacant(entry)) => {
                entry.insert(solvability_of(&rules.game, observer)?).clone()
            }
            None => solvability_of(&rules.game, observer)?,
        };
        coaches.push(match values {
            Solvability::Undefined => None,
            Solvability::Solved(solution)
                if covers_the_openings(&*solution, rules, book, observer)? =>
            {
                Some(Coach::by_solution(solution))
            }
            _ => {
                let build = |text: &str| rules.agent(text, observer);
                Some(Coach::by_search(analyst(&rules.game, nodes, build)?))
            }
        });
    }
    Ok(coaches)
}

fn solvability_of(game: &AnyGame, observer: &dyn Observer) -> Result<Solvability, Error> {
    if !game.perfect_information() {
        let solved = SolvedPositions::of(game, observer)?;
        return Ok(
            solved.map_or(Solvability::Undefined, |solved| Solvability::Solved(Arc::new(solved)))
        );
    }
    let solution = match game.solver() {
        Some(solver) => solver.check().and_then(|()| solver.open()).map(Some),
        None => Exhaustive::solve(game, observer)
            .map(|solved| solved.has_values.then(|| solved.boxed())),
    };
    let is_out_of_reach =
        |error: &Error| matches!(error.kind(), ErrorKind::Unsolved | ErrorKind::Unsupported);
    match solution {
        Err(error) if is_out_of_reach(&error) && alpha_beta::supports(game) => {
            observer.note(&format!(
                "Search judges the moves. A solution would make the counts exact, but {error}."
            ));
            Ok(Solvability::OutOfReach)
        }
        other => {
            Ok(other?
                .map_or(Solvability::Undefined, |solution| Solvability::Solved(solution.into())))
        }
    }
}

/// An opening's position may have other pieces, or be out of reach from the game's start.
fn covers_the_openings(
    solution: &dyn Solution<AnyGame>,
    rules: &Rules,
    book: &[Arc<Opening>],
    observer: &dyn Observer,
) -> Result<bool, Error> {
    let covered = |game: &AnyGame| game.solver().map(|solver| solver.covers());
    for opening in book {
        let Opening::Position(position) = &**opening else { continue };
        let game = rules.game_at(position)?;
        let start = game.start(&mut Rng::new(0));
        let view = game.view(&start, game.mover(&start).unwrap_or_default());
        let known = || Assessment::by_solution(&game, solution, &view, &moves_of(&game, &start));
        if covered(&game) != covered(&rules.game)
            || !matches!(known()?, Some(Assessment::Exact(_) | Assessment::Expected(_)))
        {
            observer.note(&format!(
                "Search judges the moves, since the game's solution lacks the opening `{}`.",
                excerpt(position)
            ));
            return Ok(false);
        }
    }
    Ok(true)
}

/// Plays the games of the points that have `coaches`. The result is by point, and then by agent.
pub fn count(executor: &Executor, coaches: &[Option<Coach>]) -> Result<Vec<Vec<Blunders>>, Error> {
    let Executor { schedule, observer, tournament, .. } = executor;
    let agents = &executor.plan.agents;
    let mut counts = vec![vec![Blunders::default(); agents.len()]; coaches.len()];
    let coached_points = coaches.iter().flatten().count() as u64;
    if coached_points == 0 {
        return Ok(counts);
    }
    let task = Task::begin(
        *observer,
        "games",
        Some(schedule.len() * coached_points / coaches.len() as u64),
    );
    let mut judge_all = |records: Vec<Record>| {
        let judge = |record: Record| (review(executor, coaches, &record), record);
        try_for_each(records.into_iter(), tournament.threads, judge, |(seats, record)| {
            for (count, &agent) in seats?.into_iter().zip(&record.fixture.seats) {
                counts[schedule.point_of(record.fixture.id)][agent].add(count);
            }
            task.advance(1)
        })
    };
    let mut forfeits = ForfeitWarnings::default();
    let mut waiting = Vec::new();
    let games = schedule.games().filter(|&id| coaches[schedule.point_of(id)].is_some());
    executor.play_all(games, |records| {
        records.iter().for_each(|record| forfeits.show(record, agents, *observer));
        waiting.extend_from_slice(records);
        if waiting.len() >= GAMES_AT_ONCE * tournament.threads {
            judge_all(std::mem::take(&mut waiting))?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    judge_all(waiting)?;
    Ok(counts)
}

/// The counts of each seat in one game.
fn review(
    executor: &Executor,
    coaches: &[Option<Coach>],
    record: &Record,
) -> Result<Vec<Blunders>, Error> {
    let fixture = &record.fixture;
    let mut counts = vec![Blunders::default(); fixture.seats.len()];
    let Some(coach) = &coaches[executor.schedule.point_of(fixture.id)] else { return Ok(counts) };
    if coach.searches(&executor.setup(fixture.id).rules.game) {
        counts.iter_mut().for_each(|count| count.proven_blunders = Some(0));
    }
    if let Some(forfeit) = &record.forfeit {
        counts[forfeit.seat].forfeits = 1;
    }
    let game = executor.setup(fixture.id).rules.game_for(fixture)?;
    let reviewed = Replayer::choices(&game, record, |state, seat, played| {
        check_cancelled(executor.observer)?;
        let has_choice = moves_of(&game, state).len() > 1;
        let assessment = if has_choice { coach.assess(&game, state)? } else { None };
        counts[seat].add(Blunders::of_move(assessment.as_ref(), played, coach.searches(&game)));
        Ok(())
    });
    reviewed.or_kind(ErrorKind::Game)?;
    Ok(counts)
}
