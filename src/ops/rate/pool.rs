//! Puts the games of all sources at common tables, and counts each game once.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::csv_games;
use super::results_csv::Row;
use super::sources::{Agents, Games, Source};
use crate::core::payoffs::PayoffRange;
use crate::core::referee::PerSeat;
use crate::play::record::Record;
use crate::play::schedule::ScheduledTable;
use crate::runs::StoredRun;
use crate::stats::pooled::{PooledResults, PooledTable};
use crate::util::observer::{Observer, check_cancelled};

/// What tables have in common if their games are counted together.
#[derive(PartialEq, Eq, Hash)]
enum TableKey {
    OfRun {
        agents: Vec<usize>,
        seed: u64,
        filler: Option<usize>,
        rotates: bool,
        series: u64,
        shares_openings: bool,
    },
    /// The agent of each seat, in ascending order.
    OfCsv(PerSeat<usize>),
}

pub struct Pool<'a> {
    sources: &'a [Source],
    agents: &'a Agents<'a>,
    range: PayoffRange,
    tables: Vec<PooledTable>,
    places: HashMap<TableKey, usize>,
    /// The seeds of the tables that several runs have. Only their games can come twice.
    shared_seeds: HashSet<u64>,
}

impl<'a> Pool<'a> {
    pub fn new(sources: &'a [Source], agents: &'a Agents, range: PayoffRange) -> Self {
        let tables = sources.iter().filter_map(Source::run).flat_map(|run| &run.schedule.tables);
        let shared_seeds = tables.map(ScheduledTable::seed).duplicates().collect();
        let mut pool = Self {
            sources,
            agents,
            range,
            tables: Vec::new(),
            places: HashMap::new(),
            shared_seeds,
        };
        for (index, source) in sources.iter().enumerate() {
            match &source.games {
                Games::Run(run) => {
                    for table in &run.schedule.tables {
                        let (key, pooled) = pool.table_of_run(index, run, table);
                        pool.add_table(key, || pooled);
                    }
                }
                Games::Csv(file) => {
                    for game in file.games() {
                        let seats = pool.seats_of(index, game);
                        let table = || ScheduledTable::of_seats(&seats, range);
                        pool.add_table(key_of(&seats), || PooledTable {
                            table: table(),
                            shares_openings: false,
                            has_moves: false,
                        });
                    }
                }
            }
        }
        pool
    }

    fn add_table(&mut self, key: TableKey, make: impl FnOnce() -> PooledTable) {
        self.places.entry(key).or_insert_with(|| {
            self.tables.push(make());
            self.tables.len() - 1
        });
    }

    fn table_of_run(
        &self,
        source: usize,
        run: &StoredRun,
        own: &ScheduledTable,
    ) -> (TableKey, PooledTable) {
        let mut table = own.clone();
        table
            .agents
            .iter_mut()
            .for_each(|agent| *agent = self.agents.place(source, own.point, *agent));
        let shares_openings = run.schedule.shares_openings();
        let key = TableKey::OfRun {
            agents: table.agents.clone(),
            seed: own.seed(),
            filler: own.seating.filler,
            rotates: own.seating.rotates,
            series: own.series,
            shares_openings,
        };
        (key, PooledTable { table, shares_openings, has_moves: true })
    }

    fn seats_of(&self, source: usize, game: &[Row]) -> PerSeat<usize> {
        game.iter().map(|row| self.agents.place(source, 0, row.agent)).collect()
    }

    /// Reads all games. Also returns how many of them had come in an earlier source.
    pub fn results(&self, observer: &dyn Observer) -> Result<(PooledResults<'_>, u64)> {
        let mut results = PooledResults::new(&self.tables);
        let (mut seen, mut duplicates) = (HashSet::new(), 0);
        let mut ordinals = vec![0; self.tables.len()];
        for (index, source) in self.sources.iter().enumerate() {
            if let Some(run) = source.run() {
                self.read_run(index, run, observer, |record, is_shared| {
                    if is_shared && !seen.insert(identity(record)) {
                        duplicates += 1;
                    } else {
                        results.add(record);
                    }
                })?;
            }
            let Some(file) = source.csv() else { continue };
            for game in file.games() {
                check_cancelled(observer)?;
                let seats = self.seats_of(index, game);
                let table = self.places[&key_of(&seats)];
                let record = csv_games::record(game, seats, (table, ordinals[table]), self.range);
                let unfit = |why| {
                    anyhow!(
                        "{}: game {} does not fit the run folders' game: {why}",
                        source.label,
                        file.label(game)
                    )
                };
                results.add(&record.map_err(unfit)?);
                ordinals[table] += 1;
            }
        }
        Ok((results, duplicates))
    }

    /// Gives `take` each record as one of the pool's, and whether another run may have it too.
    fn read_run(
        &self,
        source: usize,
        run: &StoredRun,
        observer: &dyn Observer,
        mut take: impl FnMut(&Record, bool),
    ) -> Result<()> {
        let pooled = |table: &ScheduledTable| {
            let place = self.places[&self.table_of_run(source, run, table).0];
            (place, self.shared_seeds.contains(&table.seed()))
        };
        let tables = run.schedule.tables.iter().map(pooled).collect_vec();
        let mut checker = run.checker();
        Ok(run.for_each(observer, |id, reader| {
            let mut record = checker.read(id, reader)?;
            let (point, (table, is_shared)) = (run.schedule.point_of(id), tables[id.table]);
            record.fixture.id.table = table;
            for agent in &mut record.fixture.seats {
                *agent = self.agents.place(source, point, *agent);
            }
            take(&record, is_shared);
            Ok(())
        })?)
    }
}

fn key_of(seats: &[usize]) -> TableKey {
    TableKey::OfCsv(seats.iter().copied().sorted().collect())
}

/// Two games are one if the same agents have made the same moves from the same seeds.
fn identity(Record { fixture, moves, .. }: &Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&fixture.seats, &fixture.seat_seeds, fixture.chance_seed).hash(&mut hasher);
    moves.iter().for_each(|mv| mv.hash(&mut hasher));
    hasher.finish()
}
