//! `tournoi solve`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use itertools::Itertools;
use serde_json::json;

use super::coach::{signed_values, value_grid};
use super::load::Threads;
use super::terminal::{note, print, print_json, progress, warn};
use crate::games::bobail::Position;
use crate::games::bobail::solver::{Needs, Solver, Table, data_folder};
use crate::games::three_pebbles::solver::{Equilibrium, Round, solvable_pebbles};
use crate::games::{Bobail, ThreePebbles};
use crate::setup::config::inline;
use crate::util::files::Lock;
use crate::util::grid::grid;
use crate::util::text::{count, thousands};

/// Compute a game's exact solution
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi solve three-pebbles pebbles=5\n  tournoi solve bobail\n  tournoi solve bobail pawns=3\n\n\
                        Bobail's table is kept in TOURNOI_DATA, or else in your data folder."
)]
pub struct Args {
    /// `three-pebbles` or `bobail`
    game: String,
    /// The game's keys
    #[arg(value_name = "KEY=VALUE")]
    keys: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    /// Print the solution as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let separator = if self.game.contains(':') { ',' } else { ':' };
        let game =
            inline::game(&format!("{}{separator}{}", self.game, self.keys.join(",")))?.1.game;
        if let Some(game) = game.downcast::<ThreePebbles>() {
            self.three_pebbles(solvable_pebbles(game)?)
        } else if let Some(game) = game.downcast::<Bobail>() {
            self.bobail(game.first_state().position())
        } else {
            bail!("`{}` has no solver; `three-pebbles` and `bobail` do", self.game)
        }
    }

    fn three_pebbles(&self, most: usize) -> Result<()> {
        let Equilibrium { values, strategy } = Equilibrium::solve(most)?;
        if self.json {
            let values: BTreeMap<_, _> =
                values.iter().map(|((a, b), value)| (format!("{a},{b}"), value)).collect();
            return print_json(&json!({ "values": values }));
        }
        let row = |a| {
            std::iter::once(format!("{a}"))
                .chain((1..=most).map(|b| format!("{:.7}", values[&(a, b)])))
                .collect()
        };
        let header =
            std::iter::once("first \\ second".into()).chain((1..=most).map(|b| b.to_string()));
        print(format!(
            "The chance that a round's first guesser wins the game, by pebbles left:\n{}",
            grid::<String>(header, &[], (1..=most).map(row))
        ))?;
        for ((a, b), round) in strategy.iter().rev() {
            print(format!(
                "\nFirst guesser with {}, second with {b}\n{}",
                count(*a as u64, "pebble"),
                describe(round)
            ))?;
        }
        Ok(())
    }

    fn bobail(&self, start: &Position) -> Result<()> {
        let (folder, pawns) = (data_folder()?, start.pawns_each());
        let sound =
            || Table::open(&folder, pawns).and_then(|table| table.check_all().map(|()| table));
        let table = match sound() {
            Ok(table) => table,
            Err(_) => self.build_table(&folder, pawns).and_then(|()| sound())?,
        };
        let (moves, value) = (table.moves(start)?, table.value(start)?);
        if self.json {
            let moves = signed_values(&moves);
            return print_json(
                &json!({ "position": start.to_string(), "value": value.signed(), "values": moves, "longest": table.longest() }),
            );
        }

        print(format!(
            "{start} is {value} for player {}.\n{}",
            start.mover() + 1,
            value_grid(&moves)
        ))?;
        Ok(print(format!(
            "The longest forced result takes {}.",
            count(table.longest().into(), "turn")
        ))?)
    }

    fn build_table(&self, folder: &std::path::Path, pawns: u32) -> Result<()> {
        let (needs, size) = (Needs::of(pawns), indicatif::DecimalBytes);
        note(&format!(
            "Solving {} positions needs {} of memory, and {} of disk in {}.\nIf it is stopped, the same command resumes it.",
            thousands(needs.positions),
            size(needs.memory),
            size(needs.disk),
            folder.display(),
        ));
        let _lock = Lock::acquire(folder)?;
        if Table::open(folder, pawns).is_ok() {
            warn("the table there is damaged, and will be replaced");
        }
        let mut solver = Solver::open(folder, pawns, self.threads.count())?;
        while !solver.is_complete() {
            let (turns, bar) = (solver.passes(), progress(solver.blocks() as u64, "blocks"));
            let decided = solver.step(|| bar.inc(1))?;
            drop(bar);
            note(&format!(
                "{} decided in {}",
                count(decided, "position"),
                count(turns.into(), "turn")
            ));
        }
        Ok(())
    }
}

/// Options with their shares of `weights`, or the only one alone.
fn mix<'a>(weights: impl IntoIterator<Item = &'a f64>) -> String {
    let options =
        weights.into_iter().enumerate().filter(|(_, weight)| **weight > 0.0).collect_vec();
    let total: f64 = options.iter().map(|(_, weight)| *weight).sum();
    match options[..] {
        [(only, _)] => only.to_string(),
        _ => options
            .iter()
            .map(|(option, weight)| format!("{option} ({:.1}%)", 100.0 * *weight / total))
            .join(", "),
    }
}

fn describe(round: &Round) -> String {
    let hands: Vec<_> = round.first.rows().into_iter().map(|guesses| guesses.sum()).collect();
    let mut lines = vec![format!("  The first holds {}", mix(&hands))];
    for (hand, guesses) in
        round.first.rows().into_iter().enumerate().filter(|(hand, _)| hands[*hand] > 0.0)
    {
        lines.push(format!("    with {hand}, guesses {}", mix(guesses)));
    }
    lines.push(format!("  The second holds {}", mix(&round.second_hands())));
    for (hand, by_guess) in
        round.second.outer_iter().enumerate().filter(|(_, by_guess)| by_guess.sum() > 0.0)
    {
        for (replies, guesses) in
            &by_guess.rows().into_iter().enumerate().chunk_by(|(_, replies)| mix(replies))
        {
            lines.push(format!(
                "    with {hand}, after {}, guesses {replies}",
                guesses.map(|(guess, _)| guess).format(" or ")
            ));
        }
    }
    lines.join("\n")
}
