//! The running totals of one table.

use std::hash::BuildHasher;

use nalgebra::DMatrix;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::clusters::Clusters;
use crate::play::record::{Clock, Record};
use crate::play::schedule::Table;

/// Repetition is looked for in the first moves of a table's first games.
pub const COMPARED_GAMES: u64 = 48;
pub const COMPARED_MOVES: usize = 200;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub clock: Clock,
}

impl Counts {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn add(&mut self, other: &Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.forfeits += other.forfeits;
        self.clock.add(other.clock);
    }
}

/// The games of a table in which the seats were shared out alike. Both lists are by member.
pub struct Deal {
    /// The seats held in each game.
    pub held: Vec<f64>,
    /// The payoffs of all games together.
    pub paid: Vec<f64>,
}

pub struct Tally<'a> {
    pub table: &'a Table,
    pub games: u64,
    pub length: u64,
    pub seat_wins: Vec<u64>,
    pub members: Vec<Counts>,
    /// A cell for each deal and member, holding that member's payoffs.
    pub clusters: Clusters,
    cluster_games: u64,
    /// How many games may go the same way for one reason: their opening.
    pub dependent: f64,
    compared: u64,
    distinct: FxHashSet<u64>,
}

impl<'a> Tally<'a> {
    pub fn new(table: &'a Table, shares_openings: bool) -> Self {
        let seating = &table.seating;
        Self {
            table,
            games: 0,
            length: 0,
            seat_wins: vec![0; seating.players],
            members: vec![Counts::default(); seating.members],
            clusters: Clusters::new(seating.deals() * seating.members),
            cluster_games: if shares_openings { seating.cycle() } else { seating.round() },
            dependent: if shares_openings { seating.cycle() as f64 } else { 1.0 },
            compared: 0,
            distinct: FxHashSet::default(),
        }
    }

    pub fn add(&mut self, record: &Record) {
        let Record { fixture, outcome, .. } = record;
        self.games += 1;
        self.length += record.length;
        let first_cell = self.table.seating.deal(fixture.id.index) * self.members.len();
        let cells = &mut self.clusters.cells(fixture.id.index / self.cluster_games)[first_cell..];
        for (seat, (agent, &payoff)) in fixture.seats.iter().zip(&outcome.payoffs).enumerate() {
            let member = self.table.agents.partition_point(|other| other < agent);
            cells[member] += payoff;
            let won = outcome.winner == Some(seat);
            let drew = outcome.winner.is_none() && payoff > 0.0;
            self.seat_wins[seat] += u64::from(won);
            self.members[member].add(&Counts {
                wins: u64::from(won),
                draws: u64::from(drew),
                losses: u64::from(!won && !drew),
                forfeits: u64::from(
                    record.forfeit.as_ref().is_some_and(|forfeit| forfeit.seat == seat),
                ),
                clock: record.clocks.get(seat).copied().unwrap_or_default(),
            });
        }
        if fixture.id.ordinal < COMPARED_GAMES && record.forfeit.is_none() {
            let moves = Vec::from_iter(record.moves.iter().take(COMPARED_MOVES));
            self.compared += 1;
            self.distinct.insert(FxBuildHasher.hash_one(moves));
        }
    }

    /// How many different games there were among how many, if they mostly repeat each other.
    pub fn repetition(&self) -> Option<(u64, u64)> {
        let distinct = self.distinct.len() as u64;
        (self.compared >= 6 && 3 * distinct <= self.compared).then_some((distinct, self.compared))
    }

    pub fn deals(&self) -> Vec<Deal> {
        let totals = self.clusters.totals();
        let deal = |(deal, paid): (usize, &[f64])| Deal {
            held: self.table.seating.seats_held(deal),
            paid: paid.to_vec(),
        };
        totals.as_slice().chunks(self.members.len()).enumerate().map(deal).collect()
    }

    /// The covariance of the members' total payoffs, about the share of each game that
    /// `expected(deal, member)` gives them.
    pub fn covariance(&self, expected: impl Fn(usize, usize) -> f64) -> DMatrix<f64> {
        // A game's payoffs add up to 1, so the cells of a deal also count its games.
        let members = self.members.len();
        let weight = |member, cell: usize| {
            f64::from(cell % members == member) - expected(cell / members, member)
        };
        self.clusters.covariance(&DMatrix::from_fn(
            members,
            self.table.seating.deals() * members,
            weight,
        ))
    }
}
