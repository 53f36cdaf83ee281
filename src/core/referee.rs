//! Holds agents and games to their contracts.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use smallvec::SmallVec;

use super::agent::{Agent, Fault, Turn};
use super::game::{Game, is_among, list_moves};
use super::series::{Briefing, SeriesLabel};
use crate::util::text::excerpt;

/// One value for each seat. Small tables need no allocation.
pub(crate) type PerSeat<T> = SmallVec<[T; 4]>;

/// Asks an agent for its move, and turns a panic or an illegal answer into a forfeit.
#[inline(always)]
pub(crate) fn ask<G: Game>(agent: &mut dyn Agent<G>, turn: Turn<G>) -> Result<G::Move, Fault> {
    let legal = turn.legal;
    // A quick move costs less than passing a fault's bytes along.
    let mut fault = None;
    let answer = catch(|| agent.choose(turn).map_err(|why| fault = Some(why)).ok());
    match answer {
        Ok(Some(mv)) if is_among(mv, legal) => Ok(mv),
        Ok(Some(mv)) => Err(illegal(&mv)),
        Ok(None) => Err(fault.expect("an agent that gives no move gives a fault")),
        Err(panic) => Err(blame(&*panic)),
    }
}

/// Asks an agent for its policy, and turns a panic or weights that do not fit into a fault.
pub(crate) fn ask_policy<G: Game>(
    agent: &mut dyn Agent<G>,
    turn: Turn<G>,
) -> Result<Option<Vec<f64>>, Fault> {
    let Turn { view, legal, .. } = turn;
    let Some(policy) = catch(|| agent.policy(turn)).map_err(|panic| blame(&*panic))? else {
        return Ok(None);
    };
    let are_weights = policy.iter().all(|weight| (0.0..f64::INFINITY).contains(weight));
    if policy.len() != legal.len() || !are_weights {
        return Err(Fault::Forfeit(format!(
            "its policy {policy:?} is not a weight for each legal move in {view:?}"
        )));
    }
    Ok(Some(policy))
}

#[cold]
fn illegal(mv: &dyn std::fmt::Display) -> Fault {
    Fault::Forfeit(format!("played the illegal move `{mv}`"))
}

#[cold]
fn blame(panic: &(dyn Any + Send)) -> Fault {
    if let Some(Stopped(fault)) = panic.downcast_ref() {
        return fault.clone();
    }
    let message = match panic.downcast_ref::<String>() {
        Some(message) => message.as_str(),
        None => panic.downcast_ref::<&str>().copied().unwrap_or_default(),
    };
    Fault::Forfeit(format!("panicked: {}", excerpt(message)))
}

/// Tells an agent that a game begins. If it panics, it forfeits when it is to move.
pub(crate) fn brief<G: Game>(agent: &mut dyn Agent<G>, briefing: Briefing) -> Result<(), Fault> {
    catch(|| agent.begin(briefing)).map_err(|panic| blame(&*panic))
}

/// Tells an agent the result, which stands whatever the agent does on hearing it.
pub(crate) fn dismiss<G: Game>(agent: &mut dyn Agent<G>, view: Option<&G::View>, payoffs: &[f64]) {
    if let Some(view) = view {
        ignore_agents_panic(|| agent.see_end(view));
    }
    ignore_agents_panic(|| agent.finish(payoffs));
}

#[inline(always)]
fn ignore_agents_panic(work: impl FnOnce()) {
    if let Err(panic) = catch(work)
        && panic.is::<Stopped>()
    {
        resume_unwind(panic);
    }
}

/// Tells an agent that its series is over. A failure ends the run, since the games would otherwise be played for nothing.
pub(crate) fn release<G: Game>(agent: &mut dyn Agent<G>, label: SeriesLabel) -> Result<(), Fault> {
    let ended = catch(|| agent.end_series(label)).unwrap_or_else(|panic| Err(blame(&*panic)));
    ended.map_err(|fault| Fault::Abort(format!("an agent could not end its series: {fault}")))
}

const NO_MOVE: &str = "the game is not over, yet has no legal move";

/// The methods of a game have no way to return an error, so they unwind with this instead.
struct Stopped(Fault);

/// Leaves a method of a game, for [`guard_rules`] to return this fault.
#[cold]
pub fn stop_game(fault: Fault) -> ! {
    resume_unwind(Box::new(Stopped(fault)))
}

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

#[inline(always)]
fn catch<T>(work: impl FnOnce() -> T) -> std::thread::Result<T> {
    let was_catching = IS_CATCHING.replace(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result
}

/// Leaves a running game that has no move: silently if that will become an error.
#[cold]
pub(crate) fn dead_end() -> ! {
    if IS_CATCHING.get() {
        stop_game(Fault::BrokenGame(NO_MOVE.into()));
    }
    panic!("{NO_MOVE}")
}

/// Does `work`, which calls a game's methods.
///
/// # Errors
/// When the game [stops](stop_game) it, as one does that has no move to make.
#[inline(always)]
pub fn guard_rules<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch(work)
        .map_err(|panic| if panic.is::<Stopped>() { blame(&*panic) } else { resume_unwind(panic) })
}

/// The moves of `mover`, who must be a seat and have some.
#[inline(always)]
pub(crate) fn checked_moves<'a, G: Game>(
    game: &G,
    state: &G::State,
    mover: usize,
    buffer: &'a mut Vec<G::Move>,
) -> Result<&'a [G::Move], Fault> {
    if mover >= game.players() {
        return Err(Fault::BrokenGame(format!("the mover {mover} is not a seat")));
    }
    let legal = list_moves(game, state, buffer);
    if legal.is_empty() {
        return Err(Fault::BrokenGame(format!("{NO_MOVE} in {:?}", game.view(state, mover))));
    }
    Ok(legal)
}
