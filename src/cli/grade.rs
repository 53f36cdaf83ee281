//! `tournoi grade`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::forfeits::Forfeits;
use super::load::Games;
use super::terminal::{print, print_json, progress, warn};
use crate::games::bobail::State;
use crate::games::bobail::solver::Table;
use crate::games::three_pebbles::solver::{exploitability, solvable_pebbles};
use crate::games::{Bobail, ThreePebbles};
use crate::play::plan::show_value;
use crate::play::replay::Replay;
use crate::report::percent;
use crate::setup::tournament::Tournament;
use crate::util::grid::grid;
use crate::util::text::thousands;

/// Measure a config's agents against exact play
#[derive(clap::Args)]
#[command(
    after_help = "At two-player Three Pebbles, this is how often an opponent who knows the agent's strategy would win.\n\
                        At Bobail, the config's games are played and each agent's blunders are counted."
)]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// Three Pebbles: rounds to watch from each side of each state, where an agent cannot state its strategy
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(100..=10_000_000))]
    samples: u32,
    /// Print the grades as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Grade {
    Exploited { best_response_wins: f64, exact: bool, low: f64, high: f64 },
    Blunders(Blunders),
}

#[derive(Clone, Copy, Default, Serialize)]
struct Blunders {
    /// The moves where a blunder was possible.
    moves: u64,
    blunders: u64,
    all_moves: u64,
}

#[derive(Serialize)]
struct Graded<'a> {
    name: &'a str,
    params: BTreeMap<String, Value>,
    #[serde(flatten)]
    grade: Grade,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let loaded = self.games.load(None, None)?;
        loaded.announce_seed();
        let mut tournament = loaded.tournament;
        tournament.keeps_moves = true;
        let (grades, columns) = match &tournament.rules[0].game {
            game if game.downcast::<ThreePebbles>().is_some() => {
                (self.exploit(&tournament)?, &["best response wins", "method"][..])
            }
            game if game.downcast::<Bobail>().is_some() => (
                count_blunders(&tournament)?,
                &["blunders", "moves where one was possible", "rate"][..],
            ),
            _ => bail!("this game has no exact solution to grade against"),
        };
        let plan = &tournament.plan;
        let entries = plan.points.iter().cartesian_product(&plan.agents).zip(grades);
        let graded = entries
            .map(|((point, name), grade)| Graded {
                name,
                params: point.params.iter().cloned().collect(),
                grade,
            })
            .collect_vec();
        if self.json {
            return print_json(&json!({ "format": 1, "seed": plan.seed, "agents": graded }));
        }
        let keys = graded[0].params.keys().map(String::as_str).collect_vec();
        let row = |agent: &Graded| {
            agent
                .params
                .values()
                .map(show_value)
                .chain([agent.name.into()])
                .chain(cells(&agent.grade))
                .collect()
        };
        Ok(print(grid(
            [&keys[..], &["agent"], columns].concat(),
            &[keys.len()],
            graded.iter().map(row),
        ))?)
    }

    fn exploit(&self, tournament: &Tournament) -> Result<Vec<Grade>> {
        let sizes = tournament.rules.iter().map(|rules| {
            let game = rules.game.downcast::<ThreePebbles>().context(ONE_GAME)?;
            anyhow::Ok((rules, game, solvable_pebbles(game)?))
        });
        let points: Vec<_> = sizes.try_collect()?;
        if tournament.plan.points.iter().any(|point| !point.game["max_stalled_rounds"].is_null()) {
            warn("grades are for the game without `max_stalled_rounds`");
        }
        let mut grades = Vec::new();
        for (&(rules, game, most), (index, name)) in
            points.iter().cartesian_product(tournament.plan.agents.iter().enumerate())
        {
            let (agent, bar) =
                (|| rules.lineup.agent(index), progress((2 * most * most) as u64, "samples"));
            let found = exploitability(
                game,
                most,
                &agent,
                self.samples,
                tournament.plan.seed,
                tournament.threads,
                || bar.inc(1),
            );
            let found = found.with_context(|| format!("`{name}` cannot be graded"))?;
            let (low, high) = found.interval.unwrap_or((found.wins, found.wins));
            grades.push(Grade::Exploited {
                best_response_wins: found.wins,
                exact: found.interval.is_none(),
                low,
                high,
            });
        }
        Ok(grades)
    }
}

const ONE_GAME: &str = "a sweep over several games cannot be graded";

fn cells(grade: &Grade) -> Vec<String> {
    match *grade {
        Grade::Exploited { best_response_wins, exact, low, high } => {
            let method =
                if exact { "exact".into() } else { format!("sampled, {low:.3} to {high:.3}") };
            vec![format!("{best_response_wins:.4}"), method]
        }
        Grade::Blunders(Blunders { moves, blunders, .. }) => {
            let rate =
                if moves == 0 { "-".into() } else { percent(blunders as f64 / moves as f64) };
            vec![thousands(blunders), thousands(moves), rate]
        }
    }
}

fn count_blunders(tournament: &Tournament) -> Result<Vec<Grade>> {
    let mut tables = BTreeMap::new();
    for rules in &tournament.rules {
        let start = rules.game.downcast::<Bobail>().context(ONE_GAME)?.first_state();
        if let std::collections::btree_map::Entry::Vacant(entry) =
            tables.entry(start.position().pawns_each())
        {
            entry.insert(Table::for_position(start.position())?);
        }
    }
    let agents = &tournament.plan.agents;
    let mut counts = vec![Blunders::default(); tournament.rules.len() * agents.len()];
    let (bar, mut forfeits) = (progress(tournament.schedule.len(), "games"), Forfeits::default());
    tournament.play_all(tournament.schedule.games(), |records| {
        for record in records {
            let id = record.fixture.id;
            forfeits.show(record, agents);
            Replay::choices(&tournament.rules_of(id).game, record, |state, seat, mv| {
                let position = state.typed::<State>().position();
                let table = &tables[&position.pawns_each()];
                let (moves, played) =
                    (table.moves(position)?, table.value_of_move(position, mv.typed())?);
                let count = &mut counts[tournament.schedule.tables[id.table].point * agents.len()
                    + record.fixture.seats[seat]];
                count.all_moves += 1;
                count.moves +=
                    u64::from(moves.iter().any(|(_, value)| value.gives_away(moves[0].1)));
                count.blunders += u64::from(played.gives_away(moves[0].1));
                Ok(())
            })?;
        }
        bar.inc(records.len() as u64);
        anyhow::Ok(ControlFlow::Continue(()))
    })?;
    Ok(counts.into_iter().map(Grade::Blunders).collect())
}
