//! Which games a plan holds, in which order, and with which seeds.

mod seating;
mod seeds;
mod shard;
mod table;

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(crate) use seating::Seating;
use seeds::{CHANCE_STREAM, ORDER_STREAM, Seeds};
pub(crate) use shard::Shard;
pub(crate) use table::Table;

use crate::play::plan::{Edition, Format, Plan};
use crate::play::record::{Fixture, GameId};

/// The size that a run had before it was extended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub agents: Vec<String>,
    pub games: u64,
}

impl Stage {
    pub fn of(plan: &Plan) -> Self {
        Self { agents: plan.agents.clone(), games: plan.settings.games }
    }
}

/// Consecutive games of one table.
struct Stretch {
    table: usize,
    ordinals: Range<u64>,
}

pub(crate) struct Schedule {
    pub tables: Vec<Table>,
    stretches: Vec<Stretch>,
    opening_moves: u32,
    openings: Seeds,
    edition: Edition,
}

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
            let groups = groups(settings.format, plan.agents.len(), point.players);
            tables.extend(groups.map(|agents| Table::new(plan, index, agents)));
        }
        let drawn_start = Seeds::new(plan.seed, "starts").get(0, ORDER_STREAM) >> 32;
        let mut stretches = Vec::new();
        let mut scheduled = vec![0; tables.len()];
        for stage in earlier.iter().chain([&Stage::of(plan)]) {
            let place = |name| stage.agents.iter().position(|other| other == name);
            let places = plan.agents.iter().map(place).collect_vec();
            let games = stage.games.min(settings.games);
            for (index, table) in tables.iter_mut().enumerate() {
                let sum_of_places: Option<usize> =
                    table.agents.iter().map(|&agent| places[agent]).sum();
                let Some(sum_of_places) = sum_of_places.filter(|_| scheduled[index] < games) else {
                    continue;
                };
                if plan.edition != Edition::First {
                    // As an agent's rivals go down the list, its seat goes round the table.
                    table.start.get_or_insert(drawn_start + sum_of_places as u64);
                }
                stretches.push(Stretch { table: index, ordinals: scheduled[index]..games });
                scheduled[index] = games;
            }
        }
        Self {
            stretches,
            tables,
            opening_moves: settings.opening_moves,
            openings: Seeds::new(plan.seed, "openings"),
            edition: plan.edition,
        }
    }

    pub fn len(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.ordinals.end - stretch.ordinals.start).sum()
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> + Send {
        let ordinals = self
            .stretches
            .iter()
            .flat_map(|stretch| stretch.ordinals.clone().map(move |ordinal| (stretch, ordinal)));
        ordinals.zip(1..).map(|((&Stretch { table, ref ordinals }, ordinal), number)| GameId {
            number,
            table,
            ordinal,
            index: self.tables[table].index(ordinal, ordinals),
        })
    }

    /// Whether every edition would seat these games and pay their forfeits alike.
    pub fn suits_any_edition(&self) -> bool {
        self.stretches.iter().all(|stretch| {
            let seating = self.tables[stretch.table].seating;
            let is_whole = !seating.rotates || stretch.ordinals.end.is_multiple_of(seating.cycle());
            is_whole && [1, seating.players].contains(&seating.members)
        })
    }

    /// If tables of so many `games` give some agent one seat more often than another: the
    /// number of games that gives each seat its turn there.
    pub fn unbalanced_round(&self, games: u64) -> Option<u64> {
        self.tables.chunk_by(|a, b| a.point == b.point).find_map(|tables| {
            let Seating { players, rotates, .. } = tables[0].seating;
            let round = tables[0].seating.round();
            let mut held = BTreeMap::new();
            for table in tables.iter().filter(|_| rotates) {
                for ordinal in games - games % round..games {
                    for (seat, agent) in
                        table.seats(table.index(ordinal, &(0..games))).into_iter().enumerate()
                    {
                        held.entry(agent).or_insert_with(|| vec![0; players])[seat] += 1;
                    }
                }
            }
            held.values().any(|seats| !seats.iter().all_equal()).then_some(round)
        })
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
        let table = &self.tables[id.table];
        let seeds = table.seeds;
        let seats = table.seats(id.index);
        Fixture {
            id,
            seat_seeds: (0..seats.len()).map(|seat| seeds.get(id.index, seat as u8)).collect(),
            seats,
            chance_seed: if self.shares_openings() {
                self.openings.get(id.index / table.seating.cycle(), CHANCE_STREAM)
            } else {
                seeds.get(id.index, CHANCE_STREAM)
            },
            opening_moves: self.opening_moves,
            edition: self.edition,
        }
    }
}
