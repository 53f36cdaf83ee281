//! `tournoi run`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::forfeits::Forfeits;
use super::load::Games;
use super::spectator::watch;
use super::terminal::{Terminal, note, print, print_json, progress, warn};
use crate::agent::Fault;
use crate::output::{remarks, tables};
use crate::plan::Format;
use crate::stats::Results;

/// Play the games that a config declares, and print the standings
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let terminal = Arc::new(Terminal { on_stderr: self.json, ..Terminal::default() });
        let tournament = self.games.load(Some(terminal.clone()), None)?.tournament;
        let (plan, schedule) = (&tournament.plan, &tournament.schedule);
        let mut results = Results::new(plan, schedule);
        if tournament.has_people() || plan.settings.format == Format::Single {
            let _span = tournament.span().entered();
            for id in schedule.games() {
                match watch(&tournament, id, &terminal, Duration::ZERO) {
                    Ok(record) if results.add(&record).is_continue() => {}
                    Ok(_) | Err(Fault::Quit) => break,
                    Err(fault) => return Err(fault.into()),
                }
            }
        } else {
            let mut forfeits = Forfeits::default();
            let bar = progress(schedule.len(), "games");
            tournament.play_all(schedule.games(), |records| {
                bar.inc(records.len() as u64);
                records.iter().for_each(|record| forfeits.show(record, &plan.agents));
                anyhow::Ok(records.iter().try_for_each(|record| results.add(record)))
            })?;
        }
        let summary = results.summary();
        if self.json {
            print_json(&summary)?;
        } else {
            print(tables::summary(plan, &summary))?;
        }
        tables::timing(plan, &summary).inspect(|timing| note(timing));
        remarks::warnings(plan, &summary).iter().for_each(|warning| warn(warning));
        Ok(())
    }
}
