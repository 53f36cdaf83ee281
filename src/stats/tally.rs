//! The running totals of one table.

use super::curve::CurveTotals;
use super::openings::OpeningTotals;
use super::repetition::Repetition;
use super::scale::ShareScale;
use super::variance::{GroupSums, PayoffSum, PayoffVariance};
use crate::play::record::Record;
use crate::play::schedule::ScheduledTable;
use crate::play::timing::Clock;

#[derive(Clone, Copy, Default)]
pub struct ResultCounts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub clock: Clock,
}

impl ResultCounts {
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

/// The games of a table that divide the seats among its members in the same numbers. Both lists
/// have an entry for each member.
pub struct SeatAllocation {
    /// The seats held in each game.
    pub held: Vec<f64>,
    /// The payoffs of all games together.
    pub paid: Vec<f64>,
}

/// One agent's totals at one table.
#[derive(Clone, Default)]
pub struct MemberTotals {
    pub counts: ResultCounts,
    /// Whether the agent has lost a game here unplayed, since it was retired.
    pub is_retired: bool,
    /// The number of games that count for the agent.
    pub counted_games: u64,
    pub games: GroupSums,
    closed_clusters: GroupSums,
    open_cluster: PayoffSum,
    open_game: PayoffSum,
}

impl MemberTotals {
    /// The variance of the member's total. `expected` is its mean payoff at all tables.
    pub fn variance(&self, expected: f64) -> PayoffVariance {
        let mut clusters = self.closed_clusters;
        clusters.add(self.open_cluster);
        PayoffVariance::new(&clusters, &self.games, expected)
    }
}

/// The running totals of one table, whose agents are called its members.
pub struct TableTally<'a> {
    pub table: &'a ScheduledTable,
    /// The scale of all sums of payoffs here.
    pub scale: ShareScale,
    pub games: u64,
    pub draws: u64,
    /// The games that were lost unplayed, which have no length.
    pub walkovers: u64,
    pub length: u64,
    pub seat_wins: Vec<u64>,
    pub seat_payoffs: Vec<PayoffSum>,
    pub members: Vec<MemberTotals>,
    /// For each allocation of seats that has been played, its number and what each member was paid.
    paid: Vec<(usize, Vec<f64>)>,
    cluster_games: u64,
    /// The number of the cluster that is being played.
    cluster: u64,
    /// How many games may go the same way because they share an opening or a series.
    pub correlated_games: f64,
    pub repetition: Repetition,
    /// These totals exist only if the games share openings.
    pub openings: Option<OpeningTotals>,
    /// These totals exist only if the games are played in series.
    pub curves: Option<CurveTotals>,
}

impl<'a> TableTally<'a> {
    pub fn new(table: &'a ScheduledTable, shares_openings: bool) -> Self {
        let seating = &table.seating;
        let balanced_games = if shares_openings { seating.cycle() } else { seating.round() };
        Self {
            table,
            scale: ShareScale::of(table),
            games: 0,
            draws: 0,
            walkovers: 0,
            length: 0,
            seat_wins: vec![0; seating.players],
            seat_payoffs: vec![PayoffSum::default(); seating.players],
            members: vec![MemberTotals::default(); seating.members],
            paid: Vec::with_capacity(1),
            cluster_games: cluster_size(balanced_games, table.series),
            cluster: 0,
            correlated_games: table.series.max(if shares_openings { seating.cycle() } else { 1 })
                as f64,
            repetition: Repetition::default(),
            openings: shares_openings.then(OpeningTotals::default),
            curves: (table.series > 1).then(|| CurveTotals::new(table.series)),
        }
    }

    pub fn add(&mut self, record: &Record) {
        let Record { fixture, outcome, .. } = record;
        let mut is_drawn = false;
        for (seat, agent) in fixture.seats.iter().enumerate() {
            let Some(payoff) = record.payoff(seat) else { continue };
            let paid = PayoffSum { paid: self.scale.share(payoff), seats: 1.0 };
            let member = &mut self.members
                [self.table.agents.iter().take_while(|&other| other != agent).count()];
            let won = outcome.winner == Some(seat);
            let drew = record.is_draw_for(seat);
            is_drawn |= drew;
            let forfeited = record.forfeit.as_ref().is_some_and(|forfeit| forfeit.seat == seat);
            member.is_retired |= forfeited && record.is_walkover();
            self.seat_wins[seat] += u64::from(won);
            self.seat_payoffs[seat].add(paid);
            member.open_game.add(paid);
            member.counts.add(&ResultCounts {
                wins: u64::from(won),
                draws: u64::from(drew),
                losses: u64::from(!won && !drew),
                forfeits: u64::from(forfeited),
                clock: record.times.get(seat).map(|time| time.clock).unwrap_or_default(),
            });
        }
        self.close_game(record);
        self.games += 1;
        self.draws += u64::from(is_drawn);
        self.walkovers += u64::from(record.is_walkover());
        self.length += record.length;
        self.repetition.add(record);
        if let Some(openings) = &mut self.openings {
            openings.add(fixture.id.index / self.table.seating.cycle(), record, self.scale);
        }
        if let Some(curves) = &mut self.curves {
            curves.add(record, self.scale);
        }
    }

    /// The agents that have been retired at this table or before it.
    pub fn retired(&self) -> impl Iterator<Item = usize> {
        let members = self.members.iter().zip(&self.table.agents);
        members.filter(|(member, _)| member.is_retired).map(|(_, &agent)| agent)
    }

    fn close_game(&mut self, record: &Record) {
        let id = record.fixture.id;
        let cluster = id.ordinal / self.cluster_games;
        let opens_cluster = std::mem::replace(&mut self.cluster, cluster) != cluster;
        let deal = self.table.seating.deal(id.index);
        let place =
            self.paid.binary_search_by_key(&deal, |&(own, _)| own).unwrap_or_else(|place| {
                self.paid.insert(place, (deal, vec![0.0; self.members.len()]));
                place
            });
        for (member, paid) in self.members.iter_mut().zip(&mut self.paid[place].1) {
            if opens_cluster {
                member.closed_clusters.add(std::mem::take(&mut member.open_cluster));
            }
            let game = std::mem::take(&mut member.open_game);
            member.counted_games += u64::from(game.seats > 0.0);
            member.games.add(game);
            member.open_cluster.add(game);
            *paid += game.paid;
        }
    }

    /// The allocations of seats that have been played, or the first one if there has been no game.
    pub fn allocations(&self) -> Vec<SeatAllocation> {
        let allocation = |index: usize, paid: Vec<f64>| SeatAllocation {
            held: self.table.seats_held(index),
            paid,
        };
        if self.paid.is_empty() {
            return vec![allocation(0, vec![0.0; self.members.len()])];
        }
        self.paid.iter().map(|(index, paid)| allocation(*index, paid.clone())).collect()
    }
}

/// The size of a cluster that never splits a series. Short series are taken together, until they
/// hold whole groups of `balanced_games`.
pub fn cluster_size(balanced_games: u64, series: u64) -> u64 {
    if series >= balanced_games {
        return series;
    }
    (1..=balanced_games)
        .map(|count| count * series)
        .find(|games| games.is_multiple_of(balanced_games))
        .unwrap_or(series)
}
