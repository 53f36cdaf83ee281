//! A few random games, played when a game is loaded. They meet the common mistakes before a run
//! begins, and show later whether the rules have changed.

use std::sync::Arc;

use pyo3::Python;
use serde_json::{Value, json};
use tournoi::{Game, Rng};

use super::position::Position;
use super::{PythonGame, or_stop};

/// Games are begun until so many positions have been looked at.
const POSITIONS: usize = 500;
/// Another library's game needs fewer, since it is not being written.
const ADAPTER_POSITIONS: usize = 40;
/// A start that takes its luck from the wrong place may give the same state twice by chance.
const STARTS: usize = 20;

/// Everything that happened in the games.
pub fn play(game: &PythonGame) -> Vec<Value> {
    let is_adapter = game.methods.declared.is_adapter;
    let mut rng = Rng::new(0);
    let mut steps = Vec::new();
    let positions = if is_adapter { ADAPTER_POSITIONS } else { POSITIONS };
    let mut events = Vec::new();
    while events.len() < positions {
        let mut position = game.start(&mut rng);
        loop {
            if events.len() < positions {
                events.push(look_at(game, &position, events.len() as u64));
            }
            if position.mover.is_none() {
                break;
            }
            let mv = rng.pick(&position.legal);
            let (before, chance) = (position.clone(), rng.clone());
            game.play(&mut position, mv, &mut rng);
            if !is_adapter && (events.len() < positions || position.mover.is_none()) {
                steps.push((before, mv, chance, position.clone()));
            }
        }
        events.push(json!([position.trail.len(), position.payoffs]));
    }
    for _ in (0..STARTS).filter(|_| !is_adapter) {
        game.start(&mut rng);
    }
    // After other games, each move must still do the same. It will not if the rules keep a secret.
    for (mut position, mv, mut chance, first) in steps {
        game.play(&mut position, mv, &mut chance);
        or_stop(Python::attach(|py| game.methods.check_same(py, &first, &position)));
    }
    events
}

/// Calls the optional methods, and returns what agents would be told.
fn look_at(game: &PythonGame, position: &Arc<Position>, seed: u64) -> Value {
    let declared = &game.methods.declared;
    let mut views = Vec::new();
    for seat in 0..game.players() {
        let view = game.view(position, seat);
        if declared.view.is_some() {
            views.push(json!(view));
        }
        if declared.draw.is_some() && (declared.hides || seat == 0) {
            or_stop(game.drawing(&view));
        }
        if let Some(encoding) = game.encoding() {
            or_stop(game.observation(&view));
            position.legal.iter().for_each(|&mv| _ = encoding.action(&view, mv));
        }
        if view.is_movers() && !declared.is_adapter {
            game.sample(&view, &mut Rng::new(seed));
        }
    }
    let legal: Vec<_> = position.legal.iter().map(ToString::to_string).collect();
    json!([position.mover, legal, views, game.next_move_is_secret(position)])
}
