//! Which games a plan holds, in which order, and with which seeds.

mod seating;
mod shard;

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

pub(crate) use seating::Seating;
pub(crate) use shard::Shard;

use crate::play::plan::{Format, Plan, Seats};
use crate::play::record::{Fixture, GameId};
use crate::util::frozen_json;

/// Some agents who play each other at one point of the sweep.
pub(crate) struct Table {
    pub point: usize,
    /// Places in the config.
    pub agents: Vec<usize>,
    pub seating: Seating,
    seeds: Seeds,
}

/// The size that a run had before it was extended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stage {
    agents: Vec<String>,
    games: u64,
}

impl Stage {
    pub fn of(plan: &Plan) -> Self {
        Self { agents: plan.agents.clone(), games: plan.settings.games }
    }
}

/// Consecutive games of one table.
struct Stretch {
    table: usize,
    indices: Range<u64>,
}

pub(crate) struct Schedule {
    pub tables: Vec<Table>,
    stretches: Vec<Stretch>,
    opening_moves: u32,
    openings: Seeds,
}

/// A family of seeds. SipHash keeps a seat's seed from giving away the others.
#[derive(Clone, Copy)]
struct Seeds(SipHasher13);

impl Seeds {
    fn new(run_seed: u64, family: &str) -> Self {
        let key = SipHasher13::new_with_keys(run_seed, 0).hash(family.as_bytes());
        Self(SipHasher13::new_with_keys(run_seed, key))
    }

    fn get(&self, index: u64, stream: u8) -> u64 {
        self.0.hash(&(index << 8 | u64::from(stream)).to_le_bytes())
    }
}

const CHANCE_STREAM: u8 = 255;
const ORDER_STREAM: u8 = 254;

/// The agents of each table, lazily, as there may be far too many.
pub(crate) fn groups(
    format: Format,
    agents: usize,
    players: usize,
) -> impl Iterator<Item = Vec<usize>> {
    let all = (0..agents).combinations(players.min(agents));
    all.take_while(move |group| format != Format::Gauntlet || group[0] == 0)
}

impl Schedule {
    /// The games of the `earlier` stages come first, so that they keep their numbers.
    pub fn new(plan: &Plan, earlier: &[Stage]) -> Self {
        let settings = &plan.settings;
        let mut tables = Vec::new();
        for (index, point) in plan.points.iter().enumerate() {
            let params: BTreeMap<_, _> = point.params.iter().cloned().collect();
            for agents in groups(settings.format, plan.agents.len(), point.players) {
                // Names, not places, identify a table: adding an agent changes no other game.
                let names: Vec<_> = agents.iter().map(|&agent| &plan.agents[agent]).collect();
                let identity = frozen_json::to_string(&frozen_json::sorted(&(&params, &names)));
                let seeds = Seeds::new(plan.seed, &identity);
                let seating = Seating {
                    players: point.players,
                    members: agents.len(),
                    filler: names.iter().position(|&name| Some(name) == settings.fill.as_ref()),
                    rotates: settings.seats == Seats::Rotate,
                };
                tables.push(Table { point: index, agents, seating, seeds });
            }
        }
        let (mut stretches, mut scheduled) = (Vec::new(), vec![0; tables.len()]);
        for stage in earlier.iter().chain([&Stage::of(plan)]) {
            let took_part =
                plan.agents.iter().map(|name| stage.agents.contains(name)).collect_vec();
            let games = stage.games.min(settings.games);
            for (index, table) in tables.iter().enumerate() {
                if scheduled[index] < games && table.agents.iter().all(|&agent| took_part[agent]) {
                    stretches.push(Stretch { table: index, indices: scheduled[index]..games });
                    scheduled[index] = games;
                }
            }
        }
        Self {
            stretches,
            tables,
            opening_moves: settings.opening_moves,
            openings: Seeds::new(plan.seed, "openings"),
        }
    }

    pub fn len(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.indices.end - stretch.indices.start).sum()
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> + Send {
        let games = self
            .stretches
            .iter()
            .flat_map(|stretch| stretch.indices.clone().map(|index| (stretch.table, index)));
        games.zip(1..).map(|((table, index), number)| GameId { number, table, index })
    }

    /// The point of the sweep that a game is played at.
    pub fn point_of(&self, id: GameId) -> usize {
        self.tables[id.table].point
    }

    /// Whether games in a cycle of seatings depend on each other, through their opening.
    pub fn shares_openings(&self) -> bool {
        self.opening_moves > 0
    }

    pub fn fixture(&self, id: GameId) -> Fixture {
        let Table { agents, seating, seeds, .. } = &self.tables[id.table];
        let cycle = || id.index / seating.cycle();
        let mut seats = seating.members(id.index, || seeds.get(cycle(), ORDER_STREAM));
        seats.iter_mut().for_each(|member| *member = agents[*member]);
        Fixture {
            id,
            seat_seeds: (0..seats.len()).map(|seat| seeds.get(id.index, seat as u8)).collect(),
            seats,
            chance_seed: if self.shares_openings() {
                self.openings.get(cycle(), CHANCE_STREAM)
            } else {
                seeds.get(id.index, CHANCE_STREAM)
            },
            opening_moves: self.opening_moves,
        }
    }
}
