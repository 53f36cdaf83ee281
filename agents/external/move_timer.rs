//! Holds one move to its limits.

use std::time::Duration;

use super::failure::LimitPassed;
use super::limits::{Clock, Limits};
use super::usage::Usage;
use super::wall_timer::WallTimer;
use crate::core::agent::MoveTime;

pub struct MoveTimer {
    limits: Limits,
    /// The time that is left for the rest of the game.
    left: Option<Duration>,
    pub wall: WallTimer,
    /// The processor time that had been used when the question was asked.
    cpu_before: Duration,
    usage: Usage,
    /// Whether this is the first move of its process.
    is_first: bool,
    /// A start-up lasts until the first question has been read.
    read_after: Option<Duration>,
}

impl MoveTimer {
    /// `before` is what the process has used so far, unless this is its first move.
    pub fn start(limits: Limits, left: Option<Duration>, before: Option<Usage>) -> Self {
        let usage = before.unwrap_or_default();
        let startup = if before.is_none() { limits.startup() } else { Duration::ZERO };
        let longest = limits.per_move() + startup;
        let longest = match (limits.clock, left) {
            (Clock::Cpu, Some(left)) => longest.min(left + startup),
            _ => longest,
        };
        Self {
            limits,
            left,
            wall: WallTimer::new(limits.wall_clock_limit(longest)),
            cpu_before: usage.cpu,
            usage,
            is_first: before.is_none(),
            read_after: None,
        }
    }

    /// Whether the moment at which the question is read still has to be noted.
    pub fn is_starting_up(&self) -> bool {
        self.is_first && self.read_after.is_none()
    }

    pub fn update(&mut self, usage: Usage, has_read_question: bool) {
        self.usage = usage;
        if has_read_question && self.read_after.is_none() {
            self.read_after = Some(self.spent());
        }
    }

    pub fn time(&self) -> MoveTime {
        let spent = self.spent();
        let startup = self.read_after.unwrap_or(spent).min(self.extra());
        MoveTime {
            thinking: spent - startup,
            startup: self.is_first.then_some(startup),
            move_limit: Some(self.limits.per_move()),
            game_limit: self.limits.per_game(),
        }
    }

    /// A limit that is passed even if the answer has come by now.
    pub fn limit_passed(&self) -> Option<LimitPassed> {
        let Limits { clock, memory_mb, clock_ms, .. } = self.limits;
        if let Some(mb) = memory_mb.filter(|&mb| self.usage.memory_kb > mb << 10) {
            return Some(LimitPassed::Memory { mb });
        }
        if let Some((ms, left)) = clock_ms.zip(self.left)
            && self.time().thinking > left
        {
            return Some(LimitPassed::Game { ms, clock });
        }
        let is_late = clock == Clock::Cpu && self.spent() > self.limits.per_move() + self.extra();
        is_late.then(|| self.timeout(clock))
    }

    /// The limit that is passed when the wait is over.
    pub fn limit_of_wait(&self) -> LimitPassed {
        match self.limits.clock {
            Clock::Wall => self.timeout(Clock::Wall),
            Clock::Cpu => LimitPassed::WallClockCap,
        }
    }

    fn timeout(&self, clock: Clock) -> LimitPassed {
        LimitPassed::Move { timeout: self.limits.per_move(), startup: self.extra(), clock }
    }

    fn extra(&self) -> Duration {
        if self.is_first { self.limits.startup() } else { Duration::ZERO }
    }

    fn spent(&self) -> Duration {
        match self.limits.clock {
            Clock::Wall => self.wall.used,
            Clock::Cpu => self.usage.cpu.saturating_sub(self.cpu_before),
        }
    }
}
