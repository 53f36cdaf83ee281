//! `human`: a person at the keyboard.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{COACHING_NODES, analyst};
use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::{AnyGame, AnyState};
use crate::core::game::{Game, find_move};
use crate::solve::{Analyst, Coach};
use crate::spec::{AgentSpec, Console, Slot};
use crate::util::error::SpecError;
use crate::util::observer::Quiet;

/// What a person may type besides a move.
pub fn commands(allows_undo: bool) -> String {
    let undo = if allows_undo { "`undo`, " } else { "" };
    format!("At any prompt: `help`, `moves` for the legal moves, `hint`, {undo}or `quit`.")
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Human {}

#[typetag::serde(name = "tournoi/human")]
impl AgentSpec for Human {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        let console = slot.context.console.clone();
        let console =
            console.ok_or_else(|| SpecError::new("type", "a human cannot take part here"))?;
        // Hints are not part of a person's play, so what the analyst depends on is not recorded.
        let mut inner = slot.inner();
        let analyst = analyst(slot.game(), COACHING_NODES, |text| inner.build_agent("type", text))?;
        slot.info.is_person = true;
        slot.fill::<AnyGame>(Person { console, analyst });
        Ok(())
    }

    fn about(&self) -> &'static str {
        "A person at the keyboard"
    }
}

#[derive(Clone)]
struct Person {
    console: Arc<dyn Console>,
    analyst: Analyst,
}

impl Person {
    /// `state` is any state that fits the person's view.
    fn hint(&self, game: &AnyGame, state: &AnyState) -> String {
        let coach = Coach::open(game, self.analyst.clone(), &Quiet);
        match coach.and_then(|coach| coach.hint(game, state)) {
            Ok(advice) => advice.text,
            Err(why) => format!("No hint: {why}."),
        }
    }
}

impl Agent<AnyGame> for Person {
    fn choose(&mut self, turn: Turn<AnyGame>) -> Result<<AnyGame as Game>::Move, Fault> {
        let console = &self.console;
        let presentation = turn.game.presentation();
        let state = turn.game.sample(turn.view, turn.rng);
        let hidden = console.is_shared() && turn.game.next_move_is_secret(&state);
        let private = !console.is_shared() || turn.game.hides_nothing();
        if let Some(reminder) = presentation.reminder(turn.view).filter(|_| private) {
            console.say(&reminder);
        }
        let note = if hidden { ", typed unseen" } else { "" };
        let prompt =
            format!("{}, {}{note}: ", console.name(turn.seat), presentation.prompt(turn.view));
        loop {
            let line = console.ask(&prompt, hidden).ok_or(Fault::Quit)?;
            let text = line.trim();
            if let Some(mv) = find_move(turn.legal, text) {
                return Ok(mv);
            }
            match text.to_lowercase().as_str() {
                "" => {}
                "quit" | "q" | "exit" => return Err(Fault::Quit),
                "help" | "h" | "?" => console.say(&format!(
                    "{}\n{}",
                    presentation.help(),
                    commands(console.allows_undo())
                )),
                "undo" | "u" if console.allows_undo() => return Err(Fault::Undo),
                "undo" => console.say("No move can be taken back in a tournament."),
                "hint" if !private => {
                    console.say("No hint: on a shared screen it would give your secrets away.")
                }
                "hint" => console.say(&self.hint(turn.game, &state)),
                "moves" | "m" | "legal" => console.say(&turn.legal.iter().join(" ")),
                _ => match presentation.interpret(turn.view, text) {
                    Ok(mv) if turn.legal.contains(&mv) => return Ok(mv),
                    Ok(_) => console.say("That is not a legal move."),
                    Err(why) => console.say(&why),
                },
            }
        }
    }
}
