//! Counts the blunders in a tournament's games.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;

use super::forfeits::Forfeits;
use crate::core::erased::AnyGame;
use crate::core::game::{Game, moves_of};
use crate::core::solution::Solution;
use crate::play::record::Record;
use crate::play::replay::Retrace;
use crate::setup::programme::Programme;
use crate::solve::ValuedMoves;
use crate::solve::general::Exhaustive;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::Task;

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

type Values = Arc<dyn Solution<AnyGame>>;

/// For each point, the exact values of its moves, if it has any.
pub fn find_values(programme: &Programme) -> Result<Vec<Option<Values>>, Error> {
    // Points that agree in what their solution covers share it.
    let mut opened: BTreeMap<String, Values> = BTreeMap::new();
    let mut values_of = |game: &AnyGame| {
        if !game.perfect_information() {
            return Ok(None);
        }
        let Some(solver) = game.solver() else {
            let solved = Exhaustive::solve(game, programme.observer)?;
            return Ok(solved.has_values.then(|| solved.boxed().into()));
        };
        solver.check()?;
        Ok(Some(match opened.entry(solver.covers()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(entry) => entry.insert(solver.open()?.into()).clone(),
        }))
    };
    programme.tournament.venues.iter().map(|venue| values_of(&venue.rules.game)).collect()
}

/// Plays the games of the points that have `values`. The result is by point, and then by agent.
pub fn count(
    programme: &Programme,
    values: &[Option<Values>],
) -> Result<Vec<Vec<Blunders>>, Error> {
    let agents = &programme.plan.agents;
    let mut counts = vec![vec![Blunders::default(); agents.len()]; values.len()];
    let valued_points = values.iter().flatten().count() as u64;
    if valued_points == 0 {
        return Ok(counts);
    }
    let mut forfeits = Forfeits::default();
    let task = Task::begin(
        programme.observer,
        "games",
        Some(programme.schedule.len() * valued_points / values.len() as u64),
    );
    let games =
        programme.schedule.games().filter(|&id| values[programme.schedule.point_of(id)].is_some());
    programme.play_all(games, |records| {
        for record in records {
            forfeits.show(record, agents, programme.observer);
            let point = programme.schedule.point_of(record.fixture.id);
            if let Some(solution) = &values[point] {
                review(
                    &programme.venue(record.fixture.id).rules.game_for(&record.fixture)?,
                    &**solution,
                    record,
                    &mut counts[point],
                )?;
            }
        }
        task.advance(records.len() as u64)?;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(counts)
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
