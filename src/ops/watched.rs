//! Plays games one at a time, and shows each step to a spectator.

use std::sync::Mutex;

use super::executor::Executor;
use super::result_sink::ResultSink;
use super::scene::{SceneEmitter, SceneHandler};
use crate::core::agent::Fault;
use crate::play::lineup::SeriesAgents;
use crate::play::record::{Fixture, GameId, Record};
use crate::play::replay::seat_names;
use crate::play::schedule::in_series;
use crate::util::error::Error;
use crate::util::parallel::lock;

pub fn play_watched(
    executor: &Executor,
    games: impl Iterator<Item = GameId>,
    sink: &Mutex<ResultSink>,
    on_scene: &mut SceneHandler,
) -> Result<(), Error> {
    let _span = executor.span().entered();
    for games in in_series(games) {
        let mut records = Vec::new();
        executor.play_series(&games, &mut records, |agents, fixture| {
            play_with_scenes(executor, agents, fixture, on_scene)
        })?;
        records.iter_mut().for_each(|record| executor.settle(record));
        if lock(sink).accept(&records)?.is_break() || executor.observer.is_cancelled() {
            break;
        }
    }
    Ok(())
}

fn play_with_scenes(
    executor: &Executor,
    agents: &mut dyn SeriesAgents,
    fixture: Fixture,
    on_scene: &mut SceneHandler,
) -> Result<Record, Fault> {
    let setup = executor.setup(fixture.id);
    let game = setup.rules.game_for(&fixture).map_err(Fault::abort)?;
    let names = seat_names(&fixture.names(&executor.plan.agents));
    let is_person = |&seat: &usize| setup.entries[fixture.seats[seat]].info.is_person;
    let people: Vec<_> = (0..names.len()).filter(is_person).collect();
    let may_undo = if executor.plan.is_open_ended { &people[..] } else { &[] };
    let mut emitter =
        SceneEmitter::start(&game, &fixture, &names, people.clone(), false, on_scene)?;
    let record =
        executor.play(agents, fixture, Some(&mut |step| emitter.follow(step)), may_undo)?;
    emitter.end(&record)?;
    Ok(record)
}
