//! `tournoi check`.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::forfeits::describe;
use super::load::Config;
use super::terminal::{Terminal, print, warn};
use crate::agents::{external, random::Random};
use crate::play::record::{Fixture, GameId};
use crate::play::runner::Notes;
use crate::setup::config::Seed;
use crate::setup::tournament::Tournament;
use crate::spec::Slot;
use crate::spec::context::Context;
use crate::util::text::{count, printable};

/// Validate a config, try out its bots, and say how many games it would play
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    config: Config,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (source, context) = self.config.open()?;
        let context = context.with_console(Some(Arc::new(Terminal::default())));
        let mut tournament = source.prepare(&context, Seed::default())?;
        try_bots(&mut tournament, &context)?;
        let (plan, schedule) = (&tournament.plan, &tournament.schedule);
        Ok(print(format!(
            "{} is valid: {}{} game{} ({}, {}, {}).",
            printable(&source.name),
            if plan.sprt.is_some() { "at most " } else { "" },
            schedule.len(),
            if schedule.len() == 1 { "" } else { "s" },
            count(plan.agents.len() as u64, "agent"),
            count(schedule.tables.len() as u64, "table"),
            count(plan.points.len() as u64, "point"),
        ))?)
    }
}

/// Plays each bot two games against `random`, at the first point where it has each set of keys.
fn try_bots(tournament: &mut Tournament, context: &Context) -> Result<()> {
    let names = [&tournament.plan.agents[..], &["random".into()]].concat();
    let (mut tried, mut failures) = (BTreeSet::new(), 0);
    for (point, rules) in tournament.plan.points.iter().zip(&mut tournament.rules) {
        rules.lineup.enter(&Random {}, &mut Slot::new(&rules.game, &point.game, context))?;
        for (bot, entrant) in point.agents.iter().enumerate() {
            if entrant.spec["type"] != external::TYPE
                || !tried.insert((bot, entrant.spec.to_string()))
            {
                continue;
            }
            let fixture = Fixture {
                id: GameId { number: 0, table: 0, index: 0 },
                seats: (0..point.players)
                    .map(|seat| if seat == 0 { bot } else { names.len() - 1 })
                    .collect(),
                seat_seeds: (1..=point.players as u64).collect(),
                chance_seed: 0,
                opening_moves: 0,
            };
            let notes = || Notes {
                agents: &names,
                moves: 0,
                time: false,
                log_secrets: true,
                watcher: None,
            };
            let play = || rules.lineup.play(fixture.clone(), notes()).map(|record| record.forfeit);
            // The second game shows whether it survives the end of the first.
            match play()?.map_or_else(play, |forfeit| Ok(Some(forfeit)))? {
                None => print(format!("{} finished a trial game.", names[bot]))?,
                Some(forfeit) => {
                    warn(&describe(&names[bot], &forfeit));
                    failures += 1;
                }
            }
        }
    }
    ensure!(failures == 0, "{} failed a trial game", count(failures, "bot"));
    Ok(())
}
