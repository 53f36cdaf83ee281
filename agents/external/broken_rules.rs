//! Finds out whether the rules are to blame for a bot's failure.
//!
//! A bot that looks ahead runs the game's own code, and may meet a mistake in it. It then names the
//! moves that it had imagined. They are played again here, since a bot could say so falsely.

use serde::Deserialize;
use serde_json::Value;

use crate::core::agent::{Fault, Turn};
use crate::core::erased::AnyGame;
use crate::core::game::{Game, find_move, moves_of};
use crate::core::rng::Rng;

/// With secrets or chance, the same moves are tried with this many kinds of luck.
const TRIES: u64 = 200;

#[derive(Deserialize)]
struct Complaint {
    rules_failed_after: Vec<String>,
}

/// Ends the run if the bot has asked for rules that it really could not be given.
pub fn check_had_rules(reply: &str, rules: &Value, has_packed_view: bool) -> Result<(), Fault> {
    let has_asked =
        || serde_json::from_str(reply).is_ok_and(|reply: Value| reply["lacks_rules"] == true);
    if rules["type"] != "python" || (has_packed_view && !rules["file"].is_null()) || !has_asked() {
        return Ok(());
    }
    Err(Fault::BrokenGame(
        "a bot cannot look ahead in it. Define the game in a file of its own, with keys that a config \
         could hold and states that can be pickled"
            .into(),
    ))
}

/// If the reply blames the rules rightly, they stop the game with their own error.
pub fn follow_complaint(reply: &str, turn: &Turn<AnyGame>) {
    let Ok(complaint) = serde_json::from_str::<Complaint>(reply) else { return };
    let Turn { game, view, .. } = *turn;
    let tries = if game.perfect_information() { 1 } else { TRIES };
    for seed in (0..tries).filter(|_| game.can_sample()) {
        let mut rng = Rng::new(seed);
        let mut state = game.sample(view, &mut rng);
        for text in &complaint.rules_failed_after {
            let Some(mv) = find_move(&moves_of(game, &state), text) else { break };
            game.play(&mut state, mv, &mut rng);
        }
        for seat in 0..game.players() {
            // Writing a view is what runs the game's code for it.
            let _ = serde_json::to_writer(std::io::sink(), &game.view(&state, seat));
        }
    }
}
