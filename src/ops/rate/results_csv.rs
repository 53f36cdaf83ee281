//! Reads results from a CSV file that has a row for each seat of each game.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::payoff_cells::PayoffCells;
use crate::core::game::MAX_PLAYERS;
use crate::util::csv_table::CsvTable;
use crate::util::text::{composed, count, excerpt};

const COLUMNS: [&str; 4] = ["game", "agent", "payoff", "seat"];

pub struct CsvResults {
    pub agents: Vec<String>,
    pub players: usize,
    pub has_seats: bool,
    /// What the file calls each game.
    labels: Vec<String>,
    /// The rows in the order of their games and seats.
    rows: Vec<Row>,
}

pub struct Row {
    game: usize,
    seat: u32,
    pub agent: usize,
    pub payoff: f64,
}

/// Numbers texts in the order in which they first come.
#[derive(Default)]
struct Numbering(HashMap<String, usize>);

impl Numbering {
    fn number(&mut self, text: &str) -> usize {
        let next = self.0.len();
        self.0.get(text).copied().unwrap_or_else(|| *self.0.entry(text.into()).or_insert(next))
    }

    fn into_texts(self) -> Vec<String> {
        self.0
            .into_iter()
            .sorted_unstable_by_key(|&(_, number)| number)
            .map(|(text, _)| text)
            .collect()
    }
}

impl CsvResults {
    pub fn parse(text: &str) -> Result<Self> {
        let advice = "results have the columns `game`, `agent` and `payoff`, and may have `seat`";
        let mut table = CsvTable::new(text, &COLUMNS, advice)?;
        let [game, agent, payoff, seat] = COLUMNS.map(|name| table.column(name));
        let (game, agent, payoff, seat) = (game?, agent?, payoff?, seat.ok());
        let (mut games, mut agents) = (Numbering::default(), Numbering::default());
        let mut cells = PayoffCells::default();
        let mut rows = Vec::new();
        while table.advance()? {
            rows.push(Row {
                game: games.number(table.text(game)?),
                seat: seat.map_or(Ok(0), |column| table.number(column))?,
                agent: agents.number(&composed(table.text(agent)?)),
                payoff: cells.read(&table, payoff)?,
            });
        }
        cells.check_is_unambiguous()?;
        let (labels, agents) = (games.into_texts(), agents.into_texts());
        // The figures must not depend on how a spreadsheet has sorted the rows.
        let number = |label: &String| label.parse::<f64>().map_or(u64::MAX, f64::to_bits);
        let order = labels.iter().map(|label| (number(label), label)).collect_vec();
        rows.sort_unstable_by_key(|row| (order[row.game], row.seat, &agents[row.agent]));
        let sizes = rows.chunk_by(|a, b| a.game == b.game).map(<[Row]>::len).counts();
        let usual = sizes.into_iter().map(|(size, games)| (games, size)).max();
        let (_, players) = usual.context("it has no row below its header")?;
        let results = Self { agents, players, has_seats: seat.is_some(), labels, rows };
        results.check_games()?;
        Ok(results)
    }

    fn check_games(&self) -> Result<()> {
        for game in self.games() {
            let (label, rows) = (self.label(game), count(game.len() as u64, "row"));
            if self.has_seats
                && let Some(seat) = game.iter().map(|row| row.seat).duplicates().next()
            {
                bail!("game {label} has seat {seat} twice; each game needs a number of its own");
            }
            ensure!(
                (2..=MAX_PLAYERS).contains(&game.len()),
                "game {label} has {rows}, but a game has one for each of its 2 to {MAX_PLAYERS} seats"
            );
            ensure!(
                game.len() == self.players,
                "game {label} has {rows}, but most have {}",
                self.players
            );
        }
        Ok(())
    }

    /// The rows of each game.
    pub fn games(&self) -> impl Iterator<Item = &[Row]> + Clone {
        self.rows.chunk_by(|a, b| a.game == b.game)
    }

    pub fn label(&self, game: &[Row]) -> String {
        excerpt(&self.labels[game[0].game])
    }

    /// An agent that had some seat far more often than chance would give it.
    pub fn agent_with_uneven_seats(&self) -> Option<&String> {
        let mut held = vec![vec![0.0_f64; self.players]; self.agents.len()];
        for game in self.games().filter(|_| self.has_seats) {
            game.iter().enumerate().for_each(|(seat, row)| held[row.agent][seat] += 1.0);
        }
        let is_uneven = |seats: &Vec<f64>| {
            let even = seats.iter().sum::<f64>() / self.players as f64;
            seats.iter().any(|count| (count - even).abs() > (4.0 * even.sqrt()).max(0.1 * even))
        };
        held.iter().position(is_uneven).map(|agent| &self.agents[agent])
    }
}
