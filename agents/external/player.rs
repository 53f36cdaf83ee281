//! The agent that passes a game's turns on to a bot.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::broken_rules::{check_had_rules, follow_complaint};
use super::code_watch::CodeWatch;
use super::failure::Failure;
use super::limits::Limits;
use super::params::Params;
use super::pool::Pool;
use super::process::Process;
use super::program::Program;
use super::protocol::{Message, PROTOCOL, Place, read_reply};
use super::sandbox::explain_denial;
use super::system::was_told_to_end;
use crate::core::agent::{Agent, Fault, MoveTime, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::Game;
use crate::core::series::Briefing;
use crate::util::text::excerpt;

/// How long after its bots a scheduler may signal Tournoi.
const SIGNAL_LAG: Duration = Duration::from_secs(2);

pub struct Bot {
    pub id: usize,
    pub program: Arc<Program>,
    /// The same, but for a stored run whose hand-ins have not run in their own folders.
    pub program_in_config_folder: Arc<Program>,
    pub code: Arc<CodeWatch>,
    pub limits: Limits,
    pub params: Params,
    pub rules: Value,
    /// Whether the Python package runs the bot, and so lets it use the game's own code.
    pub uses_package: bool,
    pub pool: Arc<Pool>,
    /// When a process that had been playing well first exited.
    pub first_exit: OnceLock<Instant>,
}

impl Bot {
    pub fn start(&self, program: &Arc<Program>) -> Result<Process, String> {
        const TOO_MANY_FILES: i32 = 24;
        self.pool.start(program).map_err(|why| {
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
            // The bot may have caught the signal. A bot that keeps crashing is waited for only once.
            std::thread::sleep(
                SIGNAL_LAG.saturating_sub(self.first_exit.get_or_init(Instant::now).elapsed()),
            );
        }
    }
}

/// A bot at one seat. It borrows a process from its first move to the game's end, or has one of
/// its own for a whole series.
pub struct BotPlayer {
    bot: Arc<Bot>,
    process: Option<Process>,
    has_series: bool,
    is_trial: bool,
    runs_in_config_folder: bool,
    place: Place,
    ids: Vec<usize>,
    /// The time that the bot has used in this game, once it has been told of the game.
    used: Option<Duration>,
    last_move: Option<MoveTime>,
    last_view: Option<AnyView>,
}

impl Clone for BotPlayer {
    fn clone(&self) -> Self {
        Self::new(self.bot.clone())
    }
}

impl BotPlayer {
    pub fn new(bot: Arc<Bot>) -> Self {
        Self {
            bot,
            process: None,
            has_series: false,
            is_trial: false,
            runs_in_config_folder: false,
            place: Place { game: 1, games: 1 },
            ids: Vec::new(),
            used: None,
            last_move: None,
            last_view: None,
        }
    }

    /// A process that has been told of the game's start.
    fn take_process(&mut self, turn: &mut Turn<AnyGame>) -> Result<Process, Fault> {
        let bot = &self.bot;
        let program =
            if self.runs_in_config_folder { &bot.program_in_config_folder } else { &bot.program };
        // A series needs a process that has not played. A trial needs a new one, to time its start.
        let is_fit = |process: &Process| {
            let is_needed_fresh =
                if process.has_answered { self.has_series } else { self.is_trial };
            !is_needed_fresh && Arc::ptr_eq(&process.program, program)
        };
        let process = self.process.take().or_else(|| bot.pool.take(bot.id).filter(is_fit));
        let mut process = process.map_or_else(|| bot.start(program), Ok).map_err(Fault::Abort)?;
        if self.used.is_none() {
            if self.ids.is_empty() {
                self.ids.extend(1..=turn.game.players());
            }
            let start = Message::Start {
                protocol: PROTOCOL,
                params: &self.bot.params,
                game: &bot.rules,
                seat: turn.seat + 1,
                // 53 bits survive languages whose only number is a double.
                seed: turn.rng.bits() >> 11,
                limits: bot.limits,
                series: self.place,
                ids: &self.ids,
            };
            process.tell(start.line()?);
        }
        Ok(process)
    }
}

impl Agent<AnyGame> for BotPlayer {
    fn begin(&mut self, briefing: Briefing) {
        self.has_series = briefing.has_series;
        self.is_trial = briefing.is_trial;
        self.runs_in_config_folder = briefing.bots_run_in_config_folder;
        self.place = Place { game: briefing.game, games: briefing.games };
        self.ids = briefing.ids.into();
    }

    fn choose(&mut self, mut turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        let mut process = self.take_process(&mut turn)?;
        let limits = self.bot.limits;
        let is_first_move = self.used.is_none();
        let used = self.used.take().unwrap_or_default();
        let left = limits.per_game().map(|clock| clock.saturating_sub(used));
        let time_left_ms = left.map_or(limits.timeout_ms, |left| left.as_millis() as u64);
        let legal: Vec<_> = turn.legal.iter().map(ToString::to_string).collect();
        let packed_view = if self.bot.uses_package {
            turn.game.presentation().pack_view(turn.view)
        } else {
            None
        };
        let has_packed_view = packed_view.is_some();
        let question =
            Message::Move { view: turn.view, legal: &legal, time_left_ms, packed_view }.line()?;
        let (answer, time) = process.ask(question, limits, left, turn.observer);
        self.last_move = Some(time);
        // By its first answer, a new process has loaded its code.
        if is_first_move || answer.is_err() {
            self.bot.code.check()?;
        }
        let choice = match answer {
            Ok(reply) => {
                let choice = read_reply(&reply, &legal);
                if choice.is_err() && self.bot.uses_package {
                    check_had_rules(&reply, &self.bot.rules, has_packed_view)?;
                    follow_complaint(&reply, &turn);
                }
                choice
            }
            Err(Failure::Cancelled) => {
                process.kill();
                return Err(Fault::Quit);
            }
            Err(failure) => {
                self.bot.wait_for_own_signal(&failure, &process);
                Err(failure.to_string())
            }
        };
        match choice {
            Ok(index) => {
                self.process = Some(process);
                self.used = Some(used + time.thinking);
                Ok(turn.legal[index])
            }
            Err(mut why) => {
                let stderr = process.kill();
                if self.bot.program.is_confined()
                    && let Some(denial) = explain_denial(&format!("{why}\n{stderr}"))
                {
                    why = format!("{why}; {denial}");
                }
                Err(Fault::Forfeit(format!("{why}\n{stderr}")))
            }
        }
    }

    fn last_move_time(&self) -> Option<MoveTime> {
        self.last_move
    }

    fn see_end(&mut self, view: &AnyView) {
        self.last_view = Some(view.clone());
    }

    fn finish(&mut self, payoffs: &[f64]) {
        let view = self.last_view.take();
        let has_played = self.used.take().is_some();
        let Some(process) = self.process.as_mut().filter(|_| has_played) else { return };
        if let Ok(line) = (Message::End { payoffs, view: view.as_ref() }).line() {
            process.tell(line);
        }
        if let Some(process) = self.process.take_if(|_| !self.has_series) {
            self.bot.pool.put(self.bot.id, process);
        }
    }
}
