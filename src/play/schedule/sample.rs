//! Which tables a run of the format `sampled` has.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::block_design::{Design, tables_of_an_agent};
use super::seeds::Seeds;
use crate::core::rng::Rng;
use crate::play::plan::{Format, Plan};

/// For each number of seats, the agents of each table as their places in the config. Tables are in
/// the order in which they were added.
pub(crate) type Samples = BTreeMap<usize, Vec<Vec<usize>>>;

impl Plan {
    /// Changes the seed, and with it any sample.
    pub fn set_seed(&mut self, seed: u64) {
        if std::mem::replace(&mut self.seed, seed) != seed || self.samples.is_empty() {
            self.draw_tables(None);
        }
    }

    /// Draws the samples. Those of the `stored` plan are kept, as far as their agents are still here.
    /// Tables are added only for new agents, for a higher `tables`, or to keep all connected.
    pub fn draw_tables(&mut self, stored: Option<&Plan>) {
        self.samples.clear();
        let Some(wanted) = self.settings.tables.filter(|_| self.settings.format == Format::Sampled)
        else {
            return;
        };
        for players in self.points.iter().map(|point| point.players).unique().collect_vec() {
            let stored = stored.filter(|stored| stored.samples.contains_key(&players));
            let seats = players.min(self.agents.len());
            let mut kept = stored.map_or(Vec::new(), |stored| stored.tables_among(self, players));
            kept.retain(|table| table.len() == seats);
            let has_had_its_tables = |name: &String| {
                stored.is_some_and(|stored| {
                    stored.settings.tables >= Some(wanted) && stored.agents.contains(name)
                })
            };
            let minimums =
                self.agents.iter().map(|name| if has_had_its_tables(name) { 0 } else { wanted });
            let seed = Seeds::new(self.seed, "tables").get(kept.len() as u64, players as u8);
            let design = Design::new(self.agents.len(), seats, kept, Rng::new(seed));
            self.samples.insert(players, design.complete(&minimums.collect_vec()));
        }
    }

    /// The sampled tables whose agents are all in `other`, with the places that they have there.
    pub fn tables_among(&self, other: &Plan, players: usize) -> Vec<Vec<usize>> {
        let place = |name| other.agents.iter().position(|own| own == name);
        let places = self.agents.iter().map(place).collect_vec();
        let moved = |table: &Vec<usize>| {
            let agents: Option<Vec<_>> = table.iter().map(|&agent| places[agent]).collect();
            Some(agents?.into_iter().sorted().collect())
        };
        self.samples.get(&players).into_iter().flatten().filter_map(moved).collect()
    }

    /// The share of all possible tables that the sample leaves out.
    pub(super) fn undrawn_share(&self, players: usize) -> f64 {
        let Some(sample) = self.samples.get(&players) else { return 0.0 };
        let (agents, seats) = (self.agents.len(), players.min(self.agents.len()));
        let tables_per_agent = (sample.len() * seats) as f64 / agents as f64;
        1.0 - tables_per_agent / tables_of_an_agent(agents, seats) as f64
    }
}
