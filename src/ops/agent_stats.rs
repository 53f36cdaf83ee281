//! Gathers one agent's results from a run's games.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::GameResult;
use crate::play::record::Record;
use crate::play::schedule::ScheduledTable;
use crate::report::html::ShownGames;
use crate::report::review::{Balance, ForfeitGroup};
use crate::runs::Incident;
use crate::util::text::without_quotes;

const MAX_LOSSES: usize = 12;
/// Forfeits get this many of the places for losses, and any that the other losses leave free.
const PLACES_FOR_FORFEITS: usize = 4;
const MAX_CAUSES: usize = 50;
const GAMES_PER_CAUSE: usize = 10;
const EXAMPLES_PER_CAUSE: usize = 3;
/// The most forfeits to keep for matching with `forfeits.jsonl`. That file's quota holds fewer.
const MAX_FORFEITS_MATCHED: usize = 50_000;

pub struct AgentStats {
    pub agent: usize,
    /// The results by table and seat. Here `score` is a sum, and not yet a mean.
    balances: BTreeMap<(usize, usize), Balance>,
    groups: BTreeMap<String, ForfeitGroup>,
    /// The first forfeits by game number, each with its details from `forfeits.jsonl`.
    incidents: BTreeMap<u64, Incident>,
    /// The lost games to show, from as many tables as possible.
    losses: Assortment<usize>,
    /// The forfeited games to show, with as many causes as possible.
    forfeited: Assortment<String>,
    /// The number of losses that are too long to show.
    pub too_long: u64,
}

/// Some games, in which the first of each kind comes before the second of any. Chance decides
/// between kinds, since the order of the tables would tell who the opponents are.
#[derive(Default)]
struct Assortment<Kind> {
    /// Each game has the number of earlier games of its kind.
    games: Vec<(u64, Record)>,
    counts: BTreeMap<Kind, u64>,
}

impl<Kind: Ord> Assortment<Kind> {
    fn add(&mut self, kind: Kind, record: &Record) {
        let earlier = self.counts.entry(kind).or_default();
        let key = |earlier: u64, record: &Record| (earlier, record.fixture.chance_seed);
        let place = self.games.partition_point(|own| key(own.0, &own.1) <= key(*earlier, record));
        if place < MAX_LOSSES {
            self.games.insert(place, (*earlier, record.clone()));
            self.games.truncate(MAX_LOSSES);
        }
        *earlier += 1;
    }
}

impl AgentStats {
    pub fn new(agent: usize) -> Self {
        Self {
            agent,
            balances: BTreeMap::new(),
            groups: BTreeMap::new(),
            incidents: BTreeMap::new(),
            losses: Assortment::default(),
            forfeited: Assortment::default(),
            too_long: 0,
        }
    }

    pub fn add(&mut self, record: &Record, names: &[String]) {
        let seats = &record.fixture.seats;
        for seat in seats.iter().positions(|&agent| agent == self.agent) {
            if record.payoff(seat).is_some() {
                let balance = self.balances.entry((record.fixture.id.table, seat)).or_default();
                count(balance, record, seat);
            }
        }
        let result = GameResult::of(record, self.agent);
        if result == Some(GameResult::Forfeit) {
            Incident::of(record, names).into_iter().for_each(|incident| self.add_forfeit(incident));
        }
        // A game that another agent forfeited is not shown, because the reason may quote that
        // agent's output.
        let may_be_shown = result == Some(GameResult::Forfeit) || record.forfeit.is_none();
        if may_be_shown && result.is_some_and(|result| result.counts_as(GameResult::Loss)) {
            self.add_loss(record);
        }
    }

    fn add_forfeit(&mut self, incident: Incident) {
        let cause = self.group_of(&incident.cause);
        let new = || ForfeitGroup {
            cause: cause.clone(),
            count: 0,
            games: Vec::new(),
            examples: Vec::new(),
        };
        let group = self.groups.entry(cause.clone()).or_insert_with(new);
        group.count += 1;
        let is_among_first = group.games.len() < GAMES_PER_CAUSE;
        if is_among_first {
            group.games.push(incident.game);
        }
        if is_among_first || self.incidents.len() < MAX_FORFEITS_MATCHED {
            self.incidents.insert(incident.game, incident);
        }
    }

    fn group_of(&self, cause: &str) -> String {
        let cause = without_quotes(cause);
        let has_room = self.groups.len() < MAX_CAUSES || self.groups.contains_key(&cause);
        if has_room { cause } else { "other causes".into() }
    }

    fn add_loss(&mut self, record: &Record) {
        match (record.moves.len(), &record.forfeit) {
            (0, _) => {}
            (moves, _) if moves > ShownGames::MAX_MOVES => self.too_long += 1,
            (_, Some(forfeit)) => self.forfeited.add(self.group_of(&forfeit.reason), record),
            (_, None) => self.losses.add(record.fixture.id.table, record),
        }
    }

    /// Adds the details from a line of `forfeits.jsonl`, if it matches one of this agent's stored
    /// forfeits.
    pub fn add_incident(&mut self, incident: &Incident) {
        let stored = self.incidents.get_mut(&incident.game);
        if let Some(stored) = stored
            .filter(|stored| (&stored.agent, &stored.cause) == (&incident.agent, &incident.cause))
        {
            *stored = incident.clone();
        }
    }

    /// The results against each opponent, at the tables that `counted` finds.
    pub fn opponents<'a>(
        &self,
        names: &[String],
        counted: impl Fn(usize) -> Option<&'a ScheduledTable>,
    ) -> Vec<Balance> {
        let mut sums = BTreeMap::new();
        for (&(table, _), balance) in &self.balances {
            let seated = counted(table).into_iter().flat_map(|table| &table.agents);
            for &opponent in seated.filter(|&&agent| agent != self.agent) {
                add(sums.entry(opponent).or_default(), balance);
            }
        }
        let balances =
            sums.iter().map(|(&agent, sums)| with_mean_score(sums, names[agent].clone()));
        balances.sorted_by(|a, b| a.score.total_cmp(&b.score)).collect()
    }

    /// The results from each seat, at the tables that count.
    pub fn seats(&self, counts: impl Fn(usize) -> bool) -> Vec<Balance> {
        let mut sums = BTreeMap::new();
        for (&(_, seat), balance) in self.balances.iter().filter(|((table, _), _)| counts(*table)) {
            add(sums.entry(seat).or_default(), balance);
        }
        sums.iter().map(|(seat, sums)| with_mean_score(sums, (seat + 1).to_string())).collect()
    }

    pub fn forfeits(&self) -> Vec<ForfeitGroup> {
        let by_cause =
            self.incidents.values().into_group_map_by(|incident| self.group_of(&incident.cause));
        let with_examples = |group: &ForfeitGroup| {
            let incidents = by_cause.get(&group.cause).into_iter().flatten();
            // Incidents without details, which did not fit in `forfeits.jsonl`, come last.
            let incidents = incidents.sorted_by_key(|incident| incident.view.is_none());
            let informative = incidents
                .enumerate()
                .filter(|(place, incident)| *place == 0 || !incident.stderr.is_empty());
            let different = informative
                .map(|(_, &incident)| incident)
                .unique_by(|incident| incident.stderr.lines().last());
            ForfeitGroup {
                examples: different.take(EXAMPLES_PER_CAUSE).cloned().collect(),
                ..group.clone()
            }
        };
        self.groups
            .values()
            .map(with_examples)
            .sorted_by_key(|group| std::cmp::Reverse(group.count))
            .collect()
    }

    pub fn losses(&self) -> Vec<Record> {
        let forfeits = PLACES_FOR_FORFEITS.max(MAX_LOSSES - self.losses.games.len());
        let shown = self.forfeited.games.iter().take(forfeits).chain(&self.losses.games);
        shown
            .take(MAX_LOSSES)
            .map(|(_, record)| record.clone())
            .sorted_by_key(|record| record.fixture.id.number)
            .collect()
    }
}

fn count(balance: &mut Balance, record: &Record, seat: usize) {
    balance.score += record.outcome.payoffs[seat];
    match record.outcome.winner {
        Some(winner) if winner == seat => balance.wins += 1,
        None if record.is_draw_for(seat) => balance.draws += 1,
        _ => balance.losses += 1,
    }
}

fn add(sums: &mut Balance, more: &Balance) {
    sums.wins += more.wins;
    sums.draws += more.draws;
    sums.losses += more.losses;
    sums.score += more.score;
}

fn with_mean_score(sums: &Balance, name: String) -> Balance {
    Balance { name, score: sums.score / sums.games() as f64, ..*sums }
}
