//! The protocol: a bot's side of one game.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;

use super::failure::Failure;
use super::pool::Pool;
use super::process::{Process, Program};
use super::system::was_told_to_end;
use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::util::text::excerpt;

const PROTOCOL: u32 = 1;

/// How long after its bots a scheduler may signal Tournoi.
const SIGNAL_LAG: Duration = Duration::from_secs(2);

pub struct Bot {
    pub id: usize,
    pub program: Arc<Program>,
    pub timeout: Duration,
    pub startup: Duration,
    pub rules: Value,
    pub pool: Arc<Pool>,
    /// When a process that had been playing well first exited.
    pub first_exit: OnceLock<Instant>,
}

impl Bot {
    pub fn start(&self) -> Result<Process, String> {
        const TOO_MANY_FILES: i32 = 24;
        self.pool.start(&self.program).map_err(|why| {
            let is_full = cfg!(unix) && why.raw_os_error() == Some(TOO_MANY_FILES);
            let advice = if is_full { "; raise `ulimit -n`, or use fewer threads" } else { "" };
            format!("cannot start `{}`: {why}{advice}", excerpt(&self.program.command[0]))
        })
    }

    /// If the whole job is being ended, a bot's exit is no forfeit. Waiting lets Tournoi's own
    /// signal arrive, after which no game is stored.
    fn wait_for_own_signal(&self, failure: &Failure, process: &Process) {
        let Failure::Exited(status) = *failure else { return };
        if was_told_to_end(status) {
            std::thread::sleep(SIGNAL_LAG);
        } else if process.has_answered {
            // It may have caught the signal. A bot that keeps crashing is waited for only once.
            std::thread::sleep(
                SIGNAL_LAG.saturating_sub(self.first_exit.get_or_init(Instant::now).elapsed()),
            );
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Message<'a> {
    Start { protocol: u32, game: &'a Value, seat: usize, seed: u64 },
    Move { view: &'a AnyView, legal: &'a [String] },
    End { payoffs: &'a [f64] },
}

impl Message<'_> {
    fn line(&self) -> Result<String, Fault> {
        let json = serde_json::to_string(self)
            .map_err(|why| Fault::Abort(format!("the view is not JSON: {why}")))?;
        Ok(json + "\n")
    }
}

/// The index of the legal move that a bot's reply names.
fn read_reply(line: &str, legal: &[String]) -> Result<usize, String> {
    let reply: Value = serde_json::from_str(line).unwrap_or_default();
    let Some(mv) = reply["move"].as_str() else {
        let clue = if reply["move"].is_number() {
            ": a move is a string in quotes, not a number"
        } else {
            ""
        };
        return Err(format!(
            r#"answered `{}`, which is not of the form {{"move": "{}"}}{clue}"#,
            excerpt(line.trim()),
            legal[0]
        ));
    };
    legal
        .iter()
        .position(|text| text == mv)
        .ok_or_else(|| format!("played the illegal move `{}`", excerpt(mv)))
}

/// A bot at one seat of one game. It borrows a process from its first move to the game's end.
pub struct Seat {
    bot: Arc<Bot>,
    process: Option<Process>,
}

impl Clone for Seat {
    fn clone(&self) -> Self {
        Self::new(self.bot.clone())
    }
}

impl Seat {
    pub fn new(bot: Arc<Bot>) -> Self {
        Self { bot, process: None }
    }

    /// A process that has been told of the game's start.
    fn sit_down(&self, turn: &mut Turn<AnyGame>) -> Result<Process, Fault> {
        let bot = &self.bot;
        let mut process =
            bot.pool.take(bot.id).map_or_else(|| bot.start(), Ok).map_err(Fault::Abort)?;
        // 53 bits survive languages whose only number is a double.
        let seed = turn.rng.bits() >> 11;
        process.tell(
            Message::Start { protocol: PROTOCOL, game: &bot.rules, seat: turn.seat + 1, seed }
                .line()?,
        );
        Ok(process)
    }
}

impl Agent<AnyGame> for Seat {
    fn choose(&mut self, mut turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.sit_down(&mut turn)?,
        };
        let legal: Vec<_> = turn.legal.iter().map(ToString::to_string).collect();
        let question = Message::Move { view: turn.view, legal: &legal }.line()?;
        let choice = match process.ask(question, self.bot.timeout, self.bot.startup) {
            Ok(reply) => read_reply(&reply, &legal),
            Err(failure) => {
                self.bot.wait_for_own_signal(&failure, &process);
                Err(failure.to_string())
            }
        };
        match choice {
            Ok(index) => {
                self.process = Some(process);
                Ok(turn.legal[index])
            }
            Err(why) => Err(Fault::Forfeit(format!("{why}\n{}", process.kill()))),
        }
    }

    fn finish(&mut self, payoffs: &[f64]) {
        if let (Some(mut process), Ok(line)) =
            (self.process.take(), Message::End { payoffs }.line())
        {
            process.tell(line);
            self.bot.pool.put(self.bot.id, process);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::read_reply;

    proptest! {
        #![proptest_config(crate::util::testing::seeded())]

        #[test]
        fn only_a_legal_move_is_accepted(line in r#"\PC*|(\{|\}|\[|\]|"move"|:|,|"a"|"b"|"c"|1|null| )*"#) {
            let legal = ["a".to_owned(), "b".to_owned()];
            match read_reply(&line, &legal) {
                Ok(index) => prop_assert!(line.contains("move") && line.contains(&legal[index])),
                Err(why) => prop_assert!(why.len() < 1000 && !why.contains(char::is_control)),
            }
        }
    }
}
