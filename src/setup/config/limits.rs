//! How large a config may be, and which of its parts fit together.

use itertools::Itertools;

use crate::core::game::MAX_PLAYERS;
use crate::play::plan::{Format, Match, Plan, Point, Sprt};
use crate::play::schedule::{groups, tables_of_an_agent};
use crate::setup::problem::Problem;
use crate::util::error::SpecError;
use crate::util::text::thousands;

pub const MAX_MIB: u64 = 1;
pub const MAX_NAME: usize = 100;
pub const MAX_POINTS: usize = 10_000;
const MAX_AGENTS: usize = 200;
const MAX_TABLES: usize = 100_000;
const MAX_GAMES: u64 = 10_000_000_000;
const MAX_SERIES: u64 = 100_000;
const MAX_OPENING_MOVES: u32 = 1000;

pub fn check_agents(agents: usize) -> Result<(), Problem> {
    if (1..=MAX_AGENTS).contains(&agents) {
        return Ok(());
    }
    Err(Problem::at("agents", format!("there must be 1 to {MAX_AGENTS} agents, not {agents}")))
}

pub fn check_match(settings: &Match) -> Result<(), SpecError> {
    SpecError::check_range("games", settings.games, 1..=MAX_GAMES)?;
    SpecError::check_range("tables", settings.tables.unwrap_or(1), 1..=MAX_TABLES)?;
    SpecError::check_range("series", settings.series, 1..=MAX_SERIES)?;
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

/// Counts the tables of the points read so far, so that an oversized schedule is refused early.
#[derive(Default)]
pub struct ScheduleSize {
    tables: usize,
}

impl ScheduleSize {
    pub fn add_point(
        &mut self,
        settings: &Match,
        agents: usize,
        players: usize,
    ) -> Result<(), Problem> {
        let seats = players.min(agents);
        self.tables += match settings.tables {
            Some(wanted) => {
                (agents * wanted.min(tables_of_an_agent(agents, seats))).div_ceil(seats)
            }
            None => {
                groups(settings.format, (0..agents).collect(), players).take(MAX_TABLES + 1).count()
            }
        };
        if self.tables > MAX_TABLES {
            let limit = thousands(MAX_TABLES as u64);
            let remedy = match settings.tables {
                Some(_) => "lower `match.tables`",
                None => "`format = \"sampled\"` in `[match]` plays only some",
            };
            let message = format!(
                "{agents} agents at {players} seats pass the limit of {limit} tables in a run; {remedy}"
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

/// Checks a plan that was stored, and so may have been damaged.
pub(crate) fn check_plan(plan: &Plan) -> Result<(), Problem> {
    check_agents(plan.agents.len())?;
    check_match(&plan.settings)?;
    if let Some(sprt) = &plan.sprt {
        check_sprt(sprt)?;
    }
    let keys = |point: &Point| point.params.iter().map(|(key, _)| key.clone()).collect_vec();
    let is_sampled = plan.settings.format == Format::Sampled;
    if plan.settings.tables.is_some() != is_sampled || !has_valid_samples(plan) {
        return Err(Problem::here("its tables do not fit its agents"));
    }
    let fits = |point: &Point| {
        (2..=MAX_PLAYERS).contains(&point.players)
            && point.payoff_range.validate(point.players).is_ok()
            && point.agents.len() == plan.agents.len()
            && plan.samples.contains_key(&point.players) == is_sampled
    };
    if !plan.points.iter().all(fits) || plan.points.iter().map(keys).all_equal_value().is_err() {
        return Err(Problem::here("its points do not fit together"));
    }
    let mut schedule_size = ScheduleSize::default();
    for point in &plan.points {
        schedule_size.add_point(&plan.settings, plan.agents.len(), point.players)?;
    }
    check_shape(plan)
}

fn has_valid_samples(plan: &Plan) -> bool {
    let agents = plan.agents.len();
    let is_valid = |(&players, sample): (&usize, &Vec<Vec<usize>>)| {
        let fits = |table: &Vec<usize>| {
            table.len() == players.min(agents)
                && table.iter().chain([&agents]).is_sorted_by(|a, b| a < b)
        };
        !sample.is_empty() && sample.iter().all(fits) && sample.iter().all_unique()
    };
    plan.samples.iter().all(is_valid)
}

/// Checks what depends on both the number of agents and the number of seats.
pub fn check_shape(plan: &Plan) -> Result<(), Problem> {
    let agents = plan.agents.len();
    let seats = plan.points.iter().map(|point| point.players).min().unwrap_or_default();
    if plan.settings.format == Format::Single && agents > seats {
        let message = format!("a single game has {seats} seats, too few for {agents} agents");
        return Err(Problem::at("format", message).within("match"));
    }
    if plan.sprt.is_some() && (agents, seats, plan.points.len()) != (2, 2, 1) {
        return Err(Problem::at(
            "sprt",
            "an SPRT needs two agents, a two-player game and no sweep",
        ));
    }
    for point in plan.points.iter().filter(|point| point.sitting_out().next().is_some()) {
        let why = match (plan.settings.format, plan.playing_at(point).first()) {
            (_, None) => "at one point of the sweep, every agent would sit out",
            (Format::Gauntlet, Some(1..)) => "the agent that runs the gauntlet cannot sit out",
            (Format::Sampled, _) => "a sample needs all its agents at every point",
            _ => continue,
        };
        return Err(Problem::at("sit_out", why).within("match"));
    }
    let has_ratings = plan.points.iter().any(|point| point.payoff_range.sum.is_some());
    if plan.settings.anchor.is_some() && !has_ratings {
        let why = "an anchor fixes the zero of Elo, which a general-sum game does not have";
        return Err(Problem::at("anchor", why).within("match"));
    }
    if plan.sprt.is_some() && !has_ratings {
        let why = "an SPRT tests a lead in Elo, which a general-sum game does not have";
        return Err(Problem::at("sprt", why));
    }
    Ok(())
}
