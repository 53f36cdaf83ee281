//! `external`: a bot in any language, spoken to in lines of JSON.

mod pool;
mod process;
mod warden;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;
use crate::util::files::checksum;
use crate::util::text::excerpt;
use pool::Pool;
use process::Process;

const PROTOCOL: u32 = 1;
const MAX_WAIT_MS: u64 = 86_400_000;

/// An interpreter starts happily without its script, so arguments with these endings must exist.
const SCRIPT_EXTENSIONS: [&str; 9] = ["py", "js", "mjs", "rb", "sh", "pl", "lua", "jar", "jl"];
/// Larger programs are not compared on resuming.
const MAX_CHECKSUMMED: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct External {
    command: Vec<String>,
    timeout_ms: u64,
    startup_ms: u64,
}

impl Default for External {
    fn default() -> Self {
        Self { command: Vec::new(), timeout_ms: 5000, startup_ms: 5000 }
    }
}

#[typetag::serde(name = "external")]
impl AgentSpec for External {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("timeout_ms", self.timeout_ms, 1..=MAX_WAIT_MS)?;
        SpecError::check_range("startup_ms", self.startup_ms, 0..=MAX_WAIT_MS)?;
        let blame = |why: String| SpecError::new("command", why);
        if self.command.is_empty() {
            return Err(blame(
                r#"give the program and its arguments, as in `command = ["python3", "bot.py"]`"#
                    .into(),
            ));
        }
        let folder = Path::new(".").join(slot.path(""));
        let checksums =
            slot.shared(&format!("files of {:?}", self.command), || self.checksums(&folder));
        for checksum in checksums.map_err(blame)?.iter() {
            slot.depend_on(checksum);
        }
        slot.request_trial();

        let pool = slot.shared("bots", || Ok::<_, SpecError>(Pool::default()))?;
        let bot = Arc::new(Bot {
            id: pool.new_id(),
            command: self.command.clone(),
            folder,
            timeout: Duration::from_millis(self.timeout_ms),
            startup: Duration::from_millis(self.startup_ms),
            rules: without_nulls(slot.rules()),
            pool,
        });
        // Starting it now shows that it can be started, and its first game uses that process.
        let start = || bot.start().map(|process| bot.pool.put(bot.id, process));
        slot.shared(&format!("start of {:?}", self.command), start).map_err(blame)?;
        slot.fill::<AnyGame>(Seat { bot, process: None });
        Ok(())
    }

    fn about(&self) -> &'static str {
        "A program of your own, in any language"
    }
}

impl External {
    /// Of the program or scripts that the command names.
    fn checksums(&self, folder: &Path) -> Result<Vec<String>, String> {
        let mut checksums = Vec::new();
        let first_operand =
            (1..self.command.len()).find(|&index| !self.command[index].starts_with('-'));
        for (index, argument) in self.command.iter().enumerate() {
            let path = folder.join(argument);
            let is_script = path
                .extension()
                .is_some_and(|ending| SCRIPT_EXTENSIONS.iter().any(|known| ending == *known));
            // Other arguments may be the bot's own output, and an interpreter may be upgraded.
            let is_code = is_script
                || index == 0 && (self.command.len() == 1 || Path::new(argument).is_relative());
            match path.metadata() {
                Ok(file) if is_code && file.is_file() && file.len() <= MAX_CHECKSUMMED => {
                    checksums.extend(std::fs::read(&path).ok().map(|bytes| checksum(&bytes)));
                }
                Err(why) if is_script && Some(index) == first_operand => {
                    return Err(format!("cannot start the script {}: {why}", path.display()));
                }
                _ => {}
            }
        }
        Ok(checksums)
    }
}

fn without_nulls(table: &Value) -> Value {
    let keys = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    keys.map(|(key, value)| (key.clone(), value.clone())).collect()
}

struct Bot {
    id: usize,
    command: Vec<String>,
    folder: PathBuf,
    timeout: Duration,
    startup: Duration,
    rules: Value,
    pool: Arc<Pool>,
}

impl Bot {
    fn start(&self) -> Result<Process, String> {
        Process::start(&self.command, &self.folder)
            .map_err(|why| format!("cannot start `{}`: {why}", excerpt(&self.command[0])))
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
        return Err(format!(
            r#"answered `{}`, which is not of the form {{"move": "{}"}}"#,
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
struct Seat {
    bot: Arc<Bot>,
    process: Option<Process>,
}

impl Clone for Seat {
    fn clone(&self) -> Self {
        Self { bot: self.bot.clone(), process: None }
    }
}

impl Agent<AnyGame> for Seat {
    fn choose(&mut self, turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        let bot = &self.bot;
        let (mut process, mut lines) = match self.process.take() {
            Some(process) => (process, String::new()),
            None => {
                let process =
                    bot.pool.take(bot.id).map_or_else(|| bot.start(), Ok).map_err(Fault::Abort)?;
                // 53 bits survive languages whose only number is a double.
                let seed = turn.rng.bits() >> 11;
                (
                    process,
                    Message::Start {
                        protocol: PROTOCOL,
                        game: &bot.rules,
                        seat: turn.seat + 1,
                        seed,
                    }
                    .line()?,
                )
            }
        };
        let legal: Vec<_> = turn.legal.iter().map(ToString::to_string).collect();
        lines += &Message::Move { view: turn.view, legal: &legal }.line()?;
        match process
            .ask(lines, bot.timeout, bot.startup)
            .and_then(|reply| read_reply(&reply, &legal))
        {
            Ok(index) => {
                self.process = Some(process);
                Ok(turn.legal[index])
            }
            Err(why) => Err(Fault::Forfeit(format!("{why}\n{}", process.kill()))),
        }
    }

    fn finish(&mut self, payoffs: &[f64]) {
        if let (Some(process), Ok(line)) = (self.process.take(), Message::End { payoffs }.line()) {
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
