//! Plays games one at a time, and shows each step to a spectator.

use std::sync::Mutex;

use super::result_sink::ResultSink;
use super::scene::{SceneEmitter, SceneHandler};
use crate::core::agent::Fault;
use crate::play::lineup::Party;
use crate::play::record::{Fixture, GameId, Record};
use crate::play::replay::seat_names;
use crate::play::schedule::in_series;
use crate::setup::programme::Programme;
use crate::util::error::Error;
use crate::util::parallel::lock;

pub fn play_watched(
    programme: &Programme,
    games: impl Iterator<Item = GameId>,
    sink: &Mutex<ResultSink>,
    on_scene: &mut SceneHandler,
) -> Result<(), Error> {
    let _span = programme.span().entered();
    for games in in_series(games) {
        let mut records = programme.play_series(&games, |party, fixture| {
            play_with_scenes(programme, party, fixture, on_scene)
        })?;
        records.iter_mut().for_each(|record| programme.settle(record));
        if lock(sink).accept(&records)?.is_break() || programme.observer.is_cancelled() {
            break;
        }
    }
    Ok(())
}

fn play_with_scenes(
    programme: &Programme,
    party: &mut dyn Party,
    fixture: Fixture,
    on_scene: &mut SceneHandler,
) -> Result<Record, Fault> {
    let venue = programme.venue(fixture.id);
    let game = venue.rules.game_for(&fixture).map_err(Fault::abort)?;
    let names = seat_names(&fixture.names(&programme.plan.agents));
    let is_person = |&seat: &usize| venue.entries[fixture.seats[seat]].traits.is_person;
    let people: Vec<_> = (0..names.len()).filter(is_person).collect();
    let may_undo = if programme.plan.is_open_ended { &people[..] } else { &[] };
    let mut emitter =
        SceneEmitter::start(&game, &fixture, &names, people.clone(), false, on_scene)?;
    let record =
        programme.play(party, fixture, Some(&mut |step| emitter.follow(step)), may_undo)?;
    emitter.end(&record)?;
    Ok(record)
}
