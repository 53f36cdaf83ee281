//! `tournoi check`.

use std::sync::Arc;

use anyhow::Result;

use super::load::Config;
use super::terminal::{Terminal, print};
use crate::config::Seed;
use crate::text::{count, printable};

/// Validate a config, and say how many games it would play
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    config: Config,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (source, context) = self.config.open()?;
        let context = context.with_console(Some(Arc::new(Terminal::default())));
        let tournament = source.prepare(&context, Seed::default())?;
        let (plan, schedule) = (&tournament.plan, &tournament.schedule);
        Ok(print(format!(
            "{} is valid: {}{} games ({}, {}, {}).",
            printable(&source.name),
            if plan.sprt.is_some() { "at most " } else { "" },
            schedule.len(),
            count(plan.agents.len() as u64, "agent"),
            count(schedule.tables.len() as u64, "table"),
            count(plan.points.len() as u64, "point"),
        ))?)
    }
}
