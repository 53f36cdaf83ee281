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
    /// The lost games to show, each with the number of earlier losses at its table.
    losses: Vec<(u64, Record)>,
    losses_by_table: BTreeMap<usize, u64>,
}

impl AgentStats {
    pub fn new(agent: usize) -> Self {
        Self {
            agent,
            balances: BTreeMap::new(),
            groups: BTreeMap::new(),
            incidents: BTreeMap::new(),
            losses: Vec::new(),
            losses_by_table: BTreeMap::new(),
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
        let cause = self.group_of(&incident);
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

    fn group_of(&self, incident: &Incident) -> String {
        let cause = without_quotes(&incident.cause);
        let has_room = self.groups.len() < MAX_CAUSES || self.groups.contains_key(&cause);
        if has_room { cause } else { "other causes".into() }
    }

    /// Keeps the losses that teach the author most. Finished games come before forfeits, and a loss
    /// at a new table comes before another loss at the same table. Chance decides between tables,
    /// since their order would tell who the opponents are.
    fn add_loss(&mut self, record: &Record) {
        if !(1..=ShownGames::MAX_MOVES).contains(&record.moves.len()) {
            return;
        }
        let earlier = self.losses_by_table.entry(record.fixture.id.table).or_default();
        let key = |(earlier, record): &(u64, Record)| {
            (record.forfeit.is_some(), *earlier, record.fixture.chance_seed)
        };
        let loss = (*earlier, record.clone());
        *earlier += 1;
        let place = self.losses.partition_point(|other| key(other) <= key(&loss));
        self.losses.insert(place, loss);
        self.losses.truncate(MAX_LOSSES);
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
            self.incidents.values().into_group_map_by(|incident| self.group_of(incident));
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
        self.losses
            .iter()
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
