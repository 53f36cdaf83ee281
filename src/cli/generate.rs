//! `tournoi generate`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::forfeits::Forfeits;
use super::load::Games;
use super::terminal::{note, progress, warn};
use crate::core::erased::AnyGame;
use crate::core::features::Features;
use crate::core::game::Game;
use crate::learn::dataset::{Lesson, Row, Writer};
use crate::play::record::Record;
use crate::play::replay::Replay;
use crate::setup::config::no_such_agent;
use crate::util::files::{is_same, write_with};
use crate::util::text::count;

/// Write training data from a config's games
#[derive(clap::Args)]
#[command(after_help = "CONFIG may also be a game, for 2,000 games between random players:\n  \
                        tournoi generate three-pebbles:players=5,pebbles=2 --out data.csv")]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// The CSV file to write
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// Label rows with this agent's moves, instead of with hindsight
    #[arg(long, value_name = "NAME")]
    teacher: Option<String>,
}

fn features(game: &AnyGame) -> Result<&dyn Features<AnyGame>> {
    game.features().context("this game supplies no features to learn from")
}

impl Args {
    pub fn run(self) -> Result<()> {
        ensure!(!is_same(&self.out, &self.games.config.config), "--out would overwrite the config");
        let loaded = self.games.load(None, None)?;
        loaded.announce_seed();
        let mut tournament = loaded.tournament;
        tournament.keeps_moves = true;
        let agents = &tournament.plan.agents;
        let find = |name: &String| {
            agents
                .iter()
                .position(|agent| agent == name)
                .with_context(|| no_such_agent(name, agents))
        };
        let teacher = self.teacher.as_ref().map(find).transpose()?;
        let names: Vec<_> = tournament
            .rules
            .iter()
            .map(|rules| features(&rules.game).map(Features::names))
            .try_collect()?;
        ensure!(names.iter().all_equal(), "the swept games have different features");

        let (bar, mut forfeits) = (progress(tournament.schedule.len(), "games"), 0);
        let mut reasons = Forfeits::default();
        let rows = write_with(&self.out, |file| {
            let mut writer = Writer::new(file, names[0])?;
            tournament.play_all(tournament.schedule.games(), |records| {
                for record in records {
                    if record.forfeit.is_some() {
                        forfeits += 1;
                        reasons.show(record, agents);
                        continue;
                    }
                    let (id, game) =
                        (record.fixture.id, &tournament.rules_of(record.fixture.id).game);
                    writer.add(
                        &features(game)?.rules(),
                        id.number,
                        rows(game, record, teacher)?,
                    )?;
                }
                bar.inc(records.len() as u64);
                anyhow::Ok(ControlFlow::Continue(()))
            })?;
            writer.finish()
        })?;
        drop(bar);
        if forfeits > 0 {
            warn(&format!("left out {}", count(forfeits, "forfeited game")));
        }
        let games = count(tournament.schedule.len() - forfeits, "game");
        note(&format!("Wrote {} from {games} to {}.", count(rows, "row"), self.out.display()));
        Ok(())
    }
}

fn rows(
    game: &AnyGame,
    record: &Record,
    teacher: Option<usize>,
) -> Result<impl Iterator<Item = Row>> {
    let mut lesson = Lesson::new(game, features(game)?);
    Replay::choices(game, record, |state, seat, mv| {
        match teacher {
            None => lesson.judge(state, seat, mv),
            Some(teacher) if record.fixture.seats[seat] == teacher => lesson.copy(state, seat, mv),
            Some(_) => {}
        }
        Ok(())
    })?;
    Ok(lesson.finish(record.winner()))
}
