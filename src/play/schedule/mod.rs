//! Which games a plan holds, in which order, and with which seeds.

mod block_design;
mod sample;
mod seating;
mod seeds;
mod shard;
mod stage;
mod table;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

pub(crate) use block_design::{connected_groups, tables_of_an_agent};
pub(crate) use sample::Samples;
pub(crate) use seating::Seating;
use seeds::{CHANCE_STREAM, ORDER_STREAM, Seeds};
pub(crate) use shard::Shard;
pub(crate) use stage::Stage;
pub(crate) use table::ScheduledTable;

use crate::play::plan::{Edition, Format, Opening, Plan};
use crate::play::record::{Fixture, GameId};

/// Consecutive games of one table. They begin with a series.
struct Stretch {
    table: usize,
    ordinals: Range<u64>,
    /// How many games of the whole run come before these.
    games_before: u64,
    series_before: u64,
}

#[derive(Clone, Copy, Default)]
struct OpeningOffset {
    /// Each point's openings begin this many cycles later than those of the point before.
    cycles: u64,
    /// The number of points in the earlier rounds of a tuning.
    points_before: u64,
}

pub(crate) struct Schedule {
    pub tables: Vec<ScheduledTable>,
    stretches: Vec<Stretch>,
    series: u64,
    book: Vec<Arc<Opening>>,
    opening_moves: u32,
    openings: Seeds,
    /// In a tuning, each point has openings of its own.
    opening_offset: OpeningOffset,
    edition: Edition,
}

/// The agents of each table that a sample does not limit. There may be far too many to list.
pub(crate) fn groups(
    format: Format,
    agents: Vec<usize>,
    players: usize,
) -> impl Iterator<Item = Vec<usize>> {
    let seats = players.min(agents.len());
    let all = agents.into_iter().combinations(seats);
    all.take_while(move |group| format != Format::Gauntlet || group[0] == 0)
}

/// The games of one series, or what became of them.
pub(crate) type Series<T> = SmallVec<[T; 1]>;

/// `games` must begin with a series' first.
pub(crate) fn in_series(
    mut games: impl Iterator<Item = GameId>,
) -> impl Iterator<Item = Series<GameId>> {
    std::iter::from_fn(move || {
        let first = games.next()?;
        let mut series = Series::from_buf([first]);
        series.extend(games.by_ref().take(first.rest as usize));
        Some(series)
    })
}

impl Schedule {
    /// The games of the `earlier` stages come first, so that they keep their numbers.
    pub fn new(plan: &Plan, earlier: &[Stage]) -> Self {
        let settings = &plan.settings;
        let mut tables = Vec::new();
        for (index, point) in plan.points.iter().enumerate() {
            let groups = match plan.samples.get(&point.players) {
                Some(sample) => sample.clone(),
                None => groups(settings.format, plan.playing_at(point), point.players).collect(),
            };
            tables
                .extend(groups.into_iter().map(|agents| ScheduledTable::new(plan, index, agents)));
        }
        let mut schedule = Self {
            stretches: Vec::new(),
            tables,
            series: settings.series,
            book: plan.book.clone(),
            opening_moves: settings.opening_moves,
            openings: Seeds::new(plan.seed, "openings"),
            opening_offset: OpeningOffset::default(),
            edition: plan.edition,
        };
        let mut scheduled = vec![0; schedule.tables.len()];
        for stage in earlier.iter().chain([&Stage::of(plan)]) {
            schedule.add_stage(plan, stage, &mut scheduled);
        }
        schedule
    }

    /// Gives each point openings of its own, as if `first` points had come before these.
    pub fn with_openings_by_point(mut self, first: u64) -> Self {
        let cycles = self.stretches[0].ordinals.end.div_ceil(self.tables[0].seating.cycle());
        self.opening_offset = OpeningOffset { cycles, points_before: first };
        self
    }

    /// Adds the games that the stage has beyond those that are `scheduled` at each table.
    fn add_stage(&mut self, plan: &Plan, stage: &Stage, scheduled: &mut [u64]) {
        let drawn_start = Seeds::new(plan.seed, "starts").get(0, ORDER_STREAM) >> 32;
        let place = |name| stage.agents.iter().position(|other| other == name);
        let places = plan.agents.iter().map(place).collect_vec();
        let games = stage.games.min(plan.settings.games);
        for point in stage.points_in(plan) {
            let first = self.tables.partition_point(|table| table.point < point);
            let end = self.tables.partition_point(|table| table.point <= point);
            let sampled = stage.sample_sizes.get(&plan.points[point].players);
            let tables = (first..end).zip(&mut scheduled[first..end]);
            for (index, scheduled) in tables.take(sampled.copied().unwrap_or(usize::MAX)) {
                let table = &mut self.tables[index];
                let sum_of_places: Option<usize> =
                    table.agents.iter().map(|&agent| places[agent]).sum();
                let Some(sum_of_places) = sum_of_places.filter(|_| *scheduled < games) else {
                    continue;
                };
                if plan.edition != Edition::First {
                    // As an agent's rivals go down the list, its seat goes round the table.
                    table.start.get_or_insert(drawn_start + sum_of_places as u64);
                }
                self.add_stretch(index, *scheduled..games);
                *scheduled = games;
            }
        }
    }

    fn add_stretch(&mut self, table: usize, ordinals: Range<u64>) {
        let series_before = self.stretches.last().map_or(0, |last| {
            last.series_before + (last.ordinals.end - last.ordinals.start).div_ceil(self.series)
        });
        self.stretches.push(Stretch { table, ordinals, games_before: self.len(), series_before });
    }

    pub fn len(&self) -> u64 {
        self.stretches
            .last()
            .map_or(0, |last| last.games_before + last.ordinals.end - last.ordinals.start)
    }

    /// How many of the games are this shard's.
    pub fn share(&self, shard: Shard) -> u64 {
        if self.series == 1 || shard == Shard::WHOLE {
            return shard.share_of_pairs(self.len());
        }
        let first_games = self.stretches.iter().flat_map(|stretch| {
            let ordinals = stretch.ordinals.clone().step_by(self.series as usize);
            ordinals.map(|ordinal| self.game(stretch, ordinal))
        });
        first_games.filter(|&id| shard.holds(id)).map(|id| u64::from(id.rest) + 1).sum()
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> + Send {
        self.stretches.iter().flat_map(move |stretch| {
            stretch.ordinals.clone().map(move |ordinal| self.game(stretch, ordinal))
        })
    }

    /// The game with this number, if there is one.
    pub fn find(&self, number: u64) -> Option<GameId> {
        let earlier = self.stretches.partition_point(|stretch| stretch.games_before < number);
        let stretch = &self.stretches[earlier.checked_sub(1)?];
        let offset = number - 1 - stretch.games_before;
        (number <= self.len()).then(|| self.game(stretch, stretch.ordinals.start + offset))
    }

    /// The number of the first game from `number` on whose table is wanted.
    pub fn next_at(&self, number: u64, is_wanted: impl Fn(&ScheduledTable) -> bool) -> Option<u64> {
        let current = self
            .stretches
            .partition_point(|stretch| stretch.games_before < number)
            .saturating_sub(1);
        let stretch = self.stretches[current..]
            .iter()
            .find(|stretch| is_wanted(&self.tables[stretch.table]))?;
        Some(number.max(stretch.games_before + 1)).filter(|&number| number <= self.len())
    }

    /// The game with this index at each table that has one.
    pub fn games_with_index(&self, index: u64) -> impl Iterator<Item = GameId> {
        self.stretches.iter().filter_map(move |stretch| {
            // Games change their order only within a cycle.
            let cycle = self.tables[stretch.table].seating.cycle();
            let first = index - index % cycle;
            let end = first.saturating_add(cycle).min(stretch.ordinals.end);
            let ordinals = first.max(stretch.ordinals.start)..end;
            ordinals.map(|ordinal| self.game(stretch, ordinal)).find(|id| id.index == index)
        })
    }

    /// A table's game, in a run that has never been extended: each table is then one stretch.
    pub fn at_table(&self, table: usize, ordinal: u64) -> Option<GameId> {
        let stretch = &self.stretches[table];
        stretch.ordinals.contains(&ordinal).then(|| self.game(stretch, ordinal))
    }

    /// All games of a table, in a run that has never been extended.
    pub fn games_at(&self, table: usize) -> impl Iterator<Item = GameId> + Send {
        (0..).map_while(move |ordinal| self.at_table(table, ordinal))
    }

    fn game(&self, stretch: &Stretch, ordinal: u64) -> GameId {
        let offset = ordinal - stretch.ordinals.start;
        let before = stretch.games_before + offset;
        let index = self.tables[stretch.table].index(ordinal, &stretch.ordinals);
        let id = GameId {
            number: before + 1,
            table: stretch.table,
            ordinal,
            index,
            place: 0,
            rest: 0,
            shard_group: before / 2,
        };
        if self.series == 1 {
            return id;
        }
        let place = offset % self.series;
        GameId {
            place: place as u32,
            rest: ((self.series - place).min(stretch.ordinals.end - ordinal) - 1) as u32,
            shard_group: stretch.series_before + offset / self.series,
            ..id
        }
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
        self.opening_moves > 0 || !self.book.is_empty()
    }

    pub fn fixture(&self, id: GameId) -> Fixture {
        let table = &self.tables[id.table];
        let seeds = table.seeds;
        let seats = table.seats(id.index);
        let earlier =
            (self.opening_offset.points_before + table.point as u64) * self.opening_offset.cycles;
        let cycle = || earlier + id.index / table.seating.cycle();
        Fixture {
            id,
            seat_seeds: (0..seats.len()).map(|seat| seeds.get(id.index, seat as u8)).collect(),
            seats,
            chance_seed: if self.shares_openings() {
                self.openings.get(cycle(), CHANCE_STREAM)
            } else {
                seeds.get(id.index, CHANCE_STREAM)
            },
            opening: (!self.book.is_empty())
                .then(|| self.book[(cycle() % self.book.len() as u64) as usize].clone()),
            opening_moves: self.opening_moves,
            has_series: self.series > 1,
            edition: self.edition,
            payoff_range: table.payoff_range,
        }
    }
}
