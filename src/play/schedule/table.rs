//! One table of a run.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::Seating;
use super::seeds::{ORDER_STREAM, START_STREAM, Seeds};
use crate::core::payoffs::PayoffRange;
use crate::core::referee::PerSeat;
use crate::play::plan::{Edition, Plan, Seats};
use crate::util::frozen_json;
use crate::util::text::composed;

/// Some agents who play each other at one point of the sweep.
#[derive(Clone)]
pub(crate) struct ScheduledTable {
    pub point: usize,
    /// The agents, as their places in the config.
    pub agents: Vec<usize>,
    pub seating: Seating,
    pub series: u64,
    pub payoff_range: PayoffRange,
    /// The share of the point's possible tables that its sample leaves out, if it has one.
    pub undrawn_share: f64,
    /// The seats of each agent, at a table whose games were not dealt by its `seating`.
    held: Option<Vec<f64>>,
    pub(super) seeds: Seeds,
    /// This number picks the seating that an unfinished cycle begins with, or else that is the first.
    pub(super) start: Option<u64>,
}

impl ScheduledTable {
    /// A table for games that were played elsewhere, with these agents in some order.
    pub fn of_seats(seats: &[usize], payoff_range: PayoffRange) -> Self {
        let counted = seats.iter().sorted().dedup_with_count();
        let (held, agents): (Vec<_>, Vec<_>) =
            counted.map(|(held, &agent)| (held as f64, agent)).unzip();
        Self {
            point: 0,
            seating: Seating {
                players: seats.len(),
                members: agents.len(),
                filler: Some(0),
                rotates: true,
            },
            agents,
            series: 1,
            payoff_range,
            undrawn_share: 0.0,
            held: Some(held),
            seeds: Seeds::new(0, ""),
            start: None,
        }
    }

    /// How many seats each agent holds in a deal.
    pub fn seats_held(&self, deal: usize) -> Vec<f64> {
        self.held.clone().unwrap_or_else(|| self.seating.seats_held(deal))
    }

    pub fn mean_seats(&self, member: usize) -> f64 {
        self.held.as_ref().map_or_else(|| self.seating.mean_seats(member), |held| held[member])
    }

    /// A number that only tables with the same seeds share.
    pub fn seed(&self) -> u64 {
        self.seeds.get(0, START_STREAM)
    }

    /// The index of the `ordinal`-th game, when those of `stretch` are played in one go.
    pub(super) fn index(&self, ordinal: u64, stretch: &Range<u64>) -> u64 {
        let cycle = self.seating.cycle();
        let first = ordinal - ordinal % cycle;
        match self.start {
            Some(start) if first < stretch.start || first + cycle > stretch.end => {
                self.seating.index_from(start, ordinal)
            }
            // Otherwise the same agent would have the first seat whenever a series begins.
            _ if self.series > 1 => {
                let start = self.seeds.get(0, START_STREAM) >> 32;
                self.seating.index_from(start + first / self.series, ordinal)
            }
            _ => ordinal,
        }
    }

    /// The agent at each seat of a game.
    pub(super) fn seats(&self, index: u64) -> PerSeat<usize> {
        let cycle_seed = || self.seeds.get(index / self.seating.cycle(), ORDER_STREAM);
        let mut seats = self.seating.members(index, cycle_seed);
        seats.iter_mut().for_each(|member| *member = self.agents[*member]);
        seats
    }

    pub(super) fn new(plan: &Plan, point: usize, agents: Vec<usize>) -> Self {
        let params: BTreeMap<_, _> = plan.points[point].params.iter().cloned().collect();
        // Names, not places, identify a table: adding an agent changes no other table's seeds.
        let names = agents.iter().map(|&agent| &plan.agents[agent]).collect_vec();
        let identity = frozen_json::to_string(&frozen_json::sorted(&(params, &names)));
        let identity = if plan.edition >= Edition::Third { composed(&identity) } else { identity };
        let seeds = Seeds::new(plan.seed, &identity);
        let seating = Seating {
            players: plan.points[point].players,
            members: agents.len(),
            filler: names.iter().position(|&name| Some(name) == plan.settings.fill.as_ref()),
            rotates: plan.settings.seats == Seats::Rotate,
        };
        let (series, payoff_range) = (plan.settings.series, plan.points[point].payoff_range);
        let undrawn_share = plan.undrawn_share(seating.players);
        Self {
            point,
            agents,
            seating,
            series,
            payoff_range,
            undrawn_share,
            held: None,
            seeds,
            start: None,
        }
    }
}
