//! Counts the blunders in a tournament's games.

use std::ops::ControlFlow;

use serde::Serialize;

use super::executor::Executor;
use super::forfeit_warnings::ForfeitWarnings;
use crate::core::erased::AnyMove;
use crate::play::record::Record;
use crate::play::replay::Replayer;
use crate::solve::{Assessment, Coach};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Task, check_cancelled};
use crate::util::parallel::try_for_each;
use crate::util::text::percent;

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

    /// The share of blunders, as a table shows it.
    pub(super) fn rate(&self) -> String {
        if self.moves == 0 { "-".into() } else { percent(self.blunders as f64 / self.moves as f64) }
    }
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
        let assessment = coach.assess_choice(&game, state)?;
        counts[seat].add(Blunders::of_move(assessment.as_ref(), played, coach.searches(&game)));
        Ok(())
    });
    reviewed.or_kind(ErrorKind::Game)?;
    Ok(counts)
}
