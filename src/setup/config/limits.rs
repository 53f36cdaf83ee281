//! How large a config may be.

use super::Problem;
use crate::play::plan::{Match, Sprt};
use crate::play::schedule::groups;
use crate::util::error::SpecError;
use crate::util::text::thousands;

pub const MAX_MIB: u64 = 1;
pub const MAX_NAME: usize = 100;
pub const MAX_POINTS: usize = 10_000;
const MAX_AGENTS: usize = 200;
const MAX_TABLES: usize = 100_000;
const MAX_GAMES: u64 = 10_000_000_000;
const MAX_OPENING_MOVES: u32 = 1000;

pub fn check_agents(agents: usize) -> Result<(), Problem> {
    if (1..=MAX_AGENTS).contains(&agents) {
        return Ok(());
    }
    Err(Problem::at("agents", format!("there must be 1 to {MAX_AGENTS} agents, not {agents}")))
}

pub fn check_match(settings: &Match) -> Result<(), SpecError> {
    SpecError::check_range("games", settings.games, 1..=MAX_GAMES)?;
    SpecError::check_range("opening_moves", settings.opening_moves, 0..=MAX_OPENING_MOVES)
}

pub fn check_sprt(sprt: &Sprt) -> Result<(), SpecError> {
    SpecError::check_range("elo0", sprt.elo0, -1000.0..=1000.0)?;
    SpecError::check_range("elo1", sprt.elo1, -1000.0..=1000.0)?;
    SpecError::check_range("alpha", sprt.alpha, 1e-9..=0.49)?;
    SpecError::check_range("beta", sprt.beta, 1e-9..=0.49)?;
    if sprt.elo1 <= sprt.elo0 {
        return Err(SpecError::new("elo1", format!("must be above elo0, which is {}", sprt.elo0)));
    }
    Ok(())
}

/// The tables of the points read so far, so that an oversized schedule is refused early.
#[derive(Default)]
pub struct Budget {
    tables: usize,
}

impl Budget {
    pub fn spend(
        &mut self,
        settings: &Match,
        agents: usize,
        players: usize,
    ) -> Result<(), Problem> {
        self.tables += groups(settings.format, agents, players).take(MAX_TABLES + 1).count();
        if self.tables > MAX_TABLES {
            let limit = thousands(MAX_TABLES as u64);
            let message = format!(
                "{agents} agents at {players} seats pass the limit of {limit} tables in a run"
            );
            return Err(Problem::at("agents", message));
        }
        if self.tables as u64 * settings.games > MAX_GAMES {
            let message = format!(
                "all tables together pass the limit of {} games in a run",
                thousands(MAX_GAMES)
            );
            return Err(Problem::at("games", message).within("match"));
        }
        Ok(())
    }
}
