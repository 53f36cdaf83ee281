//! Chooses some of all possible tables, so that the agents sit and meet as evenly as possible.
//!
//! This is a nearly balanced incomplete block design (Yates, 1936), found by local search: two agents
//! swap their tables, unless that raises the sum of squares of how often each pair meets.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::core::rng::Rng;

/// The search ends when so many swaps for each seat have brought no improvement.
const PATIENCE: usize = 100;
/// The most pairs of agents that the search looks at, which bounds its time.
const MAX_EFFORT: usize = 24_000_000;
const SWAPS_TO_CONNECT: usize = 20;

/// The agents of a table, in ascending order.
type Table = Vec<usize>;

/// A seat, as the index of its table and its agent.
type Seat = (usize, usize);

pub struct Design {
    agents: usize,
    seats: usize,
    tables: Vec<Table>,
    /// So many of the first tables were given, and stay as they are.
    kept: usize,
    copies: BTreeMap<Table, usize>,
    /// How often each agent meets each other one. The diagonal has its number of tables.
    meetings: Vec<Vec<i64>>,
    rng: Rng,
}

/// How many different tables an agent can sit at, up to a number that no run reaches.
pub fn tables_of_an_agent(agents: usize, seats: usize) -> usize {
    let chosen = (seats - 1).min(agents - seats) as u64;
    let binomial = (1..=chosen).fold(1, |ways: u64, taken| {
        (ways * (agents as u64 - 1 - chosen + taken) / taken).min(u32::MAX.into())
    });
    binomial as usize
}

/// The groups of agents that are linked by `tables`, directly or through others.
pub fn connected_groups<'a>(
    agents: usize,
    tables: impl IntoIterator<Item = &'a Table>,
) -> Vec<Vec<usize>> {
    let mut labels = (0..agents).collect_vec();
    for table in tables {
        for &agent in table {
            let (from, to) = (labels[agent], labels[table[0]]);
            if from != to {
                labels.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
            }
        }
    }
    let members = |&label| labels.iter().positions(|&own| own == label).collect();
    labels.iter().unique().map(members).collect()
}

impl Design {
    pub fn new(agents: usize, seats: usize, kept: Vec<Table>, rng: Rng) -> Self {
        let mut design = Self {
            agents,
            seats,
            tables: Vec::new(),
            kept: kept.len(),
            copies: BTreeMap::new(),
            meetings: vec![vec![0; agents]; agents],
            rng,
        };
        kept.into_iter().for_each(|table| design.add(table));
        design
    }

    /// Adds tables until each agent has its minimum or all that it can have, and all are connected.
    /// No table comes twice.
    pub fn complete(mut self, minimums: &[usize]) -> Vec<Table> {
        let most = tables_of_an_agent(self.agents, self.seats);
        let minimums = minimums.iter().map(|&minimum| minimum.min(most)).collect_vec();
        if most == 1 || minimums.iter().all(|&minimum| minimum == most) {
            let all = (0..self.agents).combinations(self.seats);
            self.tables.extend(all.filter(|table| !self.copies.contains_key(table)));
            return self.tables;
        }
        self.deal_seats(&minimums);
        self.balance_meetings();
        self.remove_copies();
        for (agent, &minimum) in minimums.iter().enumerate() {
            while self.tables_of(agent) < minimum {
                self.add_table_with(&[agent]);
            }
        }
        self.connect();
        self.tables
    }

    fn tables_of(&self, agent: usize) -> usize {
        self.meetings[agent][agent] as usize
    }

    /// Adds tables with the right number of seats for each agent, whoever it meets there.
    fn deal_seats(&mut self, minimums: &[usize]) {
        let lacking = |(agent, minimum): (_, &usize)| minimum.saturating_sub(self.tables_of(agent));
        let mut seats_left = minimums.iter().enumerate().map(lacking).collect_vec();
        let total: usize = seats_left.iter().sum();
        // Late entries should meet each other no more often than they meet the rest.
        let in_need = seats_left.iter().filter(|&&left| left > 0).count();
        let others = self.agents - 1;
        let count = (total * others)
            .div_ceil(others + in_need.saturating_sub(1) * (self.seats - 1))
            .max(seats_left.iter().copied().max().unwrap_or(0));
        let mut order = (0..self.agents).collect_vec();
        self.rng.shuffle(&mut order);
        for _ in total..count * self.seats {
            let with_room = order.iter().filter(|&&agent| seats_left[agent] < count);
            let least = with_room.min_by_key(|&&agent| self.tables_of(agent) + seats_left[agent]);
            least.into_iter().for_each(|&agent| seats_left[agent] += 1);
        }
        for _ in 0..count {
            self.rng.shuffle(&mut order);
            order.sort_by_key(|&agent| Reverse(seats_left[agent]));
            order[..self.seats].iter().for_each(|&agent| seats_left[agent] -= 1);
            self.add(order[..self.seats].iter().copied().sorted().collect());
        }
    }

    fn balance_meetings(&mut self) {
        let free_seats = (self.tables.len() - self.kept) * self.seats;
        let mut last_improvement = 0;
        for attempt in 0..MAX_EFFORT / (self.seats + 2) {
            if attempt >= last_improvement + PATIENCE * free_seats {
                break;
            }
            let Some([one, other]) = self.draw_swap() else { continue };
            let has_copies = self.copies.len() < self.tables.len();
            let is_copy = || has_copies && self.copies[&self.tables[one.0]] > 1;
            let cost = self.cost_of_swap(one, other);
            if (cost <= 0 || is_copy()) && self.swap(one, other) && cost < 0 {
                last_improvement = attempt;
            }
        }
    }

    /// Two seats at new tables, if their agents are not at each other's table already.
    fn draw_swap(&mut self) -> Option<[Seat; 2]> {
        let [one, other] = [(); 2].map(|()| {
            let table = self.kept + self.rng.below(self.tables.len() - self.kept);
            (table, self.rng.pick(&self.tables[table]))
        });
        let is_at = |table: usize, agent| self.tables[table].contains(agent);
        (!is_at(one.0, &other.1) && !is_at(other.0, &one.1)).then_some([one, other])
    }

    /// Half of what a swap adds to the sum of squares.
    fn cost_of_swap(&self, one: Seat, other: Seat) -> i64 {
        let at_one_table = |(table, leaving): Seat, (other_table, coming): Seat| -> i64 {
            let staying = self.tables[table].iter().filter(|&&agent| agent != leaving);
            // An agent at both tables meets the two as often as before.
            let affected = staying.filter(|agent| !self.tables[other_table].contains(agent));
            affected
                .map(|&agent| self.meetings[coming][agent] - self.meetings[leaving][agent] + 1)
                .sum()
        };
        at_one_table(one, other) + at_one_table(other, one)
    }

    /// Swaps two agents, or returns false if that would make a copy of a table.
    fn swap(&mut self, one: Seat, other: Seat) -> bool {
        let changed = [(one, other.1), (other, one.1)].map(|((table, leaving), coming)| {
            let staying = self.tables[table].iter().copied().filter(|&agent| agent != leaving);
            (table, staying.chain([coming]).sorted().collect_vec())
        });
        if changed.iter().any(|(_, table)| self.copies.contains_key(table)) {
            return false;
        }
        for (index, table) in changed {
            self.count(&table, 1);
            let before = std::mem::replace(&mut self.tables[index], table);
            self.count(&before, -1);
        }
        true
    }

    fn remove_copies(&mut self) {
        for index in (self.kept..self.tables.len()).rev() {
            if self.copies[&self.tables[index]] > 1 {
                let copy = self.tables.remove(index);
                self.count(&copy, -1);
            }
        }
    }

    /// Joins the groups by swaps, which change nobody's number of tables, or else by more tables.
    fn connect(&mut self) {
        let groups = |design: &Self| connected_groups(design.agents, &design.tables);
        let mut swaps_left =
            if self.kept < self.tables.len() { SWAPS_TO_CONNECT * self.agents } else { 0 };
        let mut count = groups(self).len();
        while count > 1 && swaps_left > 0 {
            swaps_left -= 1;
            let Some([one, other]) = self.draw_swap() else { continue };
            if !self.swap(one, other) {
                continue;
            }
            match groups(self).len() {
                fewer if fewer < count => count = fewer,
                _ => _ = self.swap((one.0, other.1), (other.0, one.1)),
            }
        }
        while let apart @ [_, _, ..] = &groups(self)[..] {
            let least_seated = |group: &Vec<usize>| {
                group.iter().copied().min_by_key(|&agent| self.tables_of(agent))
            };
            let links = apart.iter().filter_map(least_seated);
            let links = links.sorted_by_key(|&agent| self.tables_of(agent)).take(self.seats);
            self.add_table_with(&links.collect_vec());
        }
    }

    /// Adds a new table, whose other seats go to the agents with the fewest.
    fn add_table_with(&mut self, members: &[usize]) {
        let others = (0..self.agents).filter(|agent| !members.contains(agent));
        let mut candidates = others
            .sorted_by_key(|&agent| self.tables_of(agent))
            .combinations(self.seats - members.len())
            .map(|others| members.iter().copied().chain(others).sorted().collect_vec());
        let table = candidates.find(|table| !self.copies.contains_key(table));
        self.add(table.expect("these agents do not sit at all their possible tables"));
    }

    fn add(&mut self, table: Table) {
        self.count(&table, 1);
        self.tables.push(table);
    }

    /// Counts a table in or out.
    fn count(&mut self, table: &Table, change: i64) {
        for (&one, &other) in table.iter().cartesian_product(table) {
            self.meetings[one][other] += change;
        }
        let copies = self.copies.entry(table.clone()).or_default();
        *copies = copies.saturating_add_signed(change as isize);
        if *copies == 0 {
            self.copies.remove(table);
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    fn design_of(agents: usize, seats: usize, tables: Vec<Table>) -> Design {
        Design::new(agents, seats, tables, Rng::new(agents as u64))
    }

    /// The share of pairs that meet more often than the mean rounded up, or less than it rounded down.
    fn uneven_share(design: &Design) -> f64 {
        let pairs = (0..design.agents).array_combinations();
        let meetings = pairs.map(|[a, b]| design.meetings[a][b] as f64).collect_vec();
        let mean = meetings.iter().sum::<f64>() / meetings.len() as f64;
        let uneven = meetings.iter().filter(|&&count| (count - mean).abs() >= 1.0);
        uneven.count() as f64 / meetings.len() as f64
    }

    #[test]
    fn any_design_is_connected_and_has_each_agents_tables_once() {
        for (agents, seats, wanted) in iproduct!(2..14, 2..6, [1, 2, 3, 5, 9, 30]) {
            let seats = seats.min(agents);
            let tables = design_of(agents, seats, Vec::new()).complete(&vec![wanted; agents]);
            let case = format!("{agents} agents, {seats} seats, {wanted}: {tables:?}");
            let design = design_of(agents, seats, tables.clone());
            let least = wanted.min(tables_of_an_agent(agents, seats));
            let counts = (0..agents).map(|agent| design.tables_of(agent)).collect_vec();
            assert!(counts.iter().all(|count| (least..=least + 1).contains(count)), "{case}");
            assert!(wanted == 1 || tables.len() == (agents * least).div_ceil(seats), "{case}");
            assert!(tables.iter().all_unique(), "{case}");
            assert!(tables.iter().all(|table| table.iter().dedup().count() == seats), "{case}");
            assert_eq!(connected_groups(agents, &tables).len(), 1, "{case}");
        }
    }

    #[test]
    fn agents_meet_evenly_and_so_do_late_entries() {
        for (agents, seats, wanted, most) in [
            (7, 3, 3, 0.0),
            (80, 2, 30, 0.0),
            (80, 4, 30, 0.04),
            (200, 6, 30, 0.06),
            (30, 3, 50, 0.0),
        ] {
            let tables = design_of(agents, seats, Vec::new()).complete(&vec![wanted; agents]);
            let found = uneven_share(&design_of(agents, seats, tables.clone()));
            assert!(found <= most, "{agents} agents at {seats} seats: {found}");

            let minimums = [vec![0; agents], vec![wanted; 3]].concat();
            let more = design_of(agents + 3, seats, tables.clone()).complete(&minimums);
            assert!(more.starts_with(&tables));
            let design = design_of(agents + 3, seats, more);
            assert!((agents..agents + 3).all(|late| design.tables_of(late) >= wanted));
            let of_late_entry = design.meetings[agents][..agents].iter().minmax();
            let (fewest, most) = of_late_entry.into_option().unwrap();
            assert!(most - fewest <= 2, "{agents} and 3: from {fewest} to {most}");
        }
    }
}
