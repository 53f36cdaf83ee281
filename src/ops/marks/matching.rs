//! Joins the rows of a roster to agents, by id or by name.
//!
//! Headings differ from school to school, so the columns are those whose cells fit the agents best.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, izip};

use super::roster::{Heading, Roster};
use crate::play::plan::Author;
use crate::util::personal_names::{have_a_word_in_common, plain_words};

const MAX_NAME_COLUMNS: usize = 12;
const MAX_NAME_WORDS: usize = 12;

/// Agents, by their places in the list that is matched.
type Agents = BTreeSet<usize>;

pub enum Match {
    Agent(usize),
    /// The row may stand for any of these, or another row may.
    Ambiguous(Agents),
    Nobody,
}

pub struct Matching {
    /// The match of each row.
    pub rows: Vec<Match>,
    /// The columns that tell who a row is.
    pub columns: Vec<usize>,
}

/// An id as it is compared. Moodle writes `Participant 12`, pandas `12.0`, and Excel drops zeros
/// at the start.
fn id_key(cell: &str) -> String {
    let cell = cell.to_lowercase();
    let id = cell.split('@').next().unwrap_or_default().trim_start_matches('\'');
    let last_word = id.rsplit(' ').next().unwrap_or_default();
    let number = last_word.strip_suffix(".0").unwrap_or(last_word).parse::<u128>();
    number.map_or(id.into(), |number| number.to_string())
}

/// The letters of a name, starting from each of its words: a surname may come first or last.
fn name_keys(name: &str) -> impl Iterator<Item = String> {
    let words = plain_words(name);
    let starts = if words.len() <= MAX_NAME_WORDS { words.len() } else { 0 };
    (0..starts).map(move |start| words[start..].concat() + &words[..start].concat())
}

pub struct Matcher<'a> {
    agents: &'a [(String, Author)],
    by_id: BTreeMap<String, Agents>,
    by_name: BTreeMap<String, Agents>,
}

impl<'a> Matcher<'a> {
    pub fn new(agents: &'a [(String, Author)]) -> Self {
        let mut by_id = BTreeMap::<_, Agents>::new();
        let mut by_name = BTreeMap::<_, Agents>::new();
        for (agent, (name, author)) in agents.iter().enumerate() {
            by_id.entry(id_key(author.id.as_ref().unwrap_or(name))).or_default().insert(agent);
            for name in author.name.iter().chain([name]) {
                by_name.entry(plain_words(name).concat()).or_default().insert(agent);
            }
        }
        by_id.remove("");
        by_name.retain(|name, _| name.chars().any(char::is_alphabetic));
        Self { agents, by_id, by_name }
    }

    /// Whether this text is the name or the id of an agent.
    pub fn knows(&self, cell: &str) -> bool {
        !self.with_name(cell).is_empty() || !self.with_id(cell).is_empty()
    }

    pub fn join(&self, roster: &Roster) -> Matching {
        let has_two_parts = self.columns(roster, Heading::PartOfName).len() > 1;
        let stands_alone =
            |column: &usize| !has_two_parts || roster.heading(*column) != Heading::PartOfName;
        let whole_columns = (0..roster.header.len()).filter(stands_alone).collect_vec();
        let name_columns = self.name_columns(roster, &whole_columns);
        let by_name = self.names_in(roster, &name_columns);
        let names = self.written_names(roster, &name_columns);
        let id_column = self.id_column(roster, &whole_columns, &by_name, &names);
        let ids = roster.rows.iter().map(|row| id_column.map_or("", |column| &row[column]));
        let by_id = ids.clone().map(|id| self.with_id(id)).collect_vec();
        let known_by_id: Agents = by_id.iter().flatten().copied().collect();

        // Each row has the agents that it may be, and whether anything speaks against them.
        let mut claims = Vec::new();
        for (id, by_id, by_name, name) in izip!(ids, by_id, by_name, &names) {
            claims.push(if by_id.is_empty() {
                let agents = &by_name - &known_by_id;
                let has_other_id = agents.iter().any(|&agent| self.agents[agent].1.id.is_some());
                (agents, !id.is_empty() && has_other_id)
            } else if self.may_be(name, &by_name, &by_id) {
                (by_id, false)
            } else {
                (&by_id | &by_name, true)
            });
        }
        let claimants = claims.iter().flat_map(|(agents, _)| agents).copied().counts();
        let decide = |(agents, is_in_doubt): (Agents, bool)| match Vec::from_iter(&agents)[..] {
            [] => Match::Nobody,
            [&agent] if !is_in_doubt && claimants[&agent] == 1 => Match::Agent(agent),
            _ => Match::Ambiguous(agents),
        };
        let columns = name_columns.into_iter().chain(id_column).sorted().dedup().collect();
        Matching { rows: claims.into_iter().map(decide).collect(), columns }
    }

    fn columns(&self, roster: &Roster, heading: Heading) -> Vec<usize> {
        (0..roster.header.len()).filter(|&column| roster.heading(column) == heading).collect()
    }

    /// Each row's name, from the `columns` that fit the agents or else from those headed as names.
    fn written_names(&self, roster: &Roster, columns: &[usize]) -> Vec<String> {
        let headed =
            [Heading::Name, Heading::PartOfName].map(|kind| self.columns(roster, kind)).concat();
        let columns = if columns.is_empty() { &headed } else { columns };
        roster.rows.iter().map(|row| columns.iter().map(|&column| &row[column]).join(" ")).collect()
    }

    /// Whether a row's `name`, which fits the agents `by_name`, allows it to be one of `by_id`.
    fn may_be(&self, name: &str, by_name: &Agents, by_id: &Agents) -> bool {
        let is_alike = |&agent: &usize| {
            let author = &self.agents[agent].1;
            let known =
                author.name.as_ref().filter(|_| author.id.is_some() && author.login().is_none());
            name.trim().is_empty() || known.is_none_or(|known| have_a_word_in_common(name, known))
        };
        if by_name.is_empty() { by_id.iter().any(is_alike) } else { !by_name.is_disjoint(by_id) }
    }

    fn with_id(&self, cell: &str) -> Agents {
        self.by_id.get(&id_key(cell)).cloned().unwrap_or_default()
    }

    fn with_name(&self, name: &str) -> Agents {
        name_keys(name).filter_map(|key| self.by_name.get(&key)).flatten().copied().collect()
    }

    /// For each row, the agents whose name is in these columns.
    fn names_in(&self, roster: &Roster, columns: &[usize]) -> Vec<Agents> {
        let name = |row: &Vec<String>| columns.iter().map(|&column| &row[column]).join(" ");
        roster.rows.iter().map(|row| self.with_name(&name(row))).collect()
    }

    /// The column, or the two, that name the most agents. Those that are headed as names come
    /// first, since another may hold a partner's or a tutor's.
    fn name_columns(&self, roster: &Roster, whole_columns: &[usize]) -> Vec<usize> {
        let has_letters = |column: &usize| {
            roster.rows.iter().any(|row| row[*column].chars().any(char::is_alphabetic))
        };
        let is_headed =
            |&column: &usize| matches!(roster.heading(column), Heading::Name | Heading::PartOfName);
        let texts =
            (0..roster.header.len()).filter(has_letters).sorted_by_key(|column| !is_headed(column));
        let texts = texts.take(MAX_NAME_COLUMNS).collect_vec();
        let singles = texts.iter().filter(|column| whole_columns.contains(column));
        let choices =
            singles.map(|&column| vec![column]).chain(texts.iter().copied().combinations(2));
        let with_count = |columns: Vec<usize>| {
            let named = self.names_in(roster, &columns).into_iter().flatten().unique().count();
            (named > 0).then_some((columns, named))
        };
        let best = choices.filter_map(with_count).min_by_key(|(columns, named)| {
            std::cmp::Reverse((columns.iter().all(is_headed), *named))
        });
        best.unwrap_or_default().0
    }

    /// The column that holds the most of the agents' ids. Numbers may be equal by chance, so the
    /// names or the heading must bear it out, or else most of the agents.
    fn id_column(
        &self,
        roster: &Roster,
        columns: &[usize],
        by_name: &[Agents],
        names: &[String],
    ) -> Option<usize> {
        let named: Agents = by_name.iter().flatten().copied().collect();
        let merit = |&column: &usize| {
            let (mut found, mut confirmed, mut contradicted) = (0, 0, 0);
            for (row, by_name, name) in izip!(&roster.rows, by_name, names) {
                let by_id = self.with_id(&row[column]);
                if by_id.is_empty() {
                    continue;
                }
                found += 1;
                if !by_id.is_disjoint(by_name) {
                    confirmed += 1;
                } else if !self.may_be(name, by_name, &by_id) || !by_id.is_disjoint(&named) {
                    contradicted += 1;
                }
            }
            let is_headed = roster.heading(column) == Heading::Id;
            let is_likely = is_headed || confirmed > 0 || 2 * found > self.agents.len();
            (found > 0 && contradicted <= confirmed && is_likely)
                .then_some((is_headed, found, column))
        };
        columns.iter().filter_map(merit).max().map(|(.., column)| column)
    }
}
