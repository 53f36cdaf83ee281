//! The habits by which an agent gives rounds away, from watching it play.
//!
//! A habit costs about as much as it makes the agent easier to foresee, or its guess less likely
//! to be right. Sound play has some such habits too, so only the excess over those counts.

use std::collections::BTreeMap;
use std::mem::discriminant;

use itertools::Itertools;

use super::observed::Showing;
use crate::util::text::{count, percent};

const MAX_HABITS: usize = 5;
const MAX_OF_A_KIND: usize = 3;
/// A number must be this many standard errors commoner than usual to count as a habit.
const CERTAINTY: f64 = 4.0;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Tell { pile: usize, in_play: usize, guess: usize },
    Bet { pile: usize, in_play: usize, position: usize, heard: usize },
    Hand { pile: usize },
    Hopeless,
}

struct Habit {
    kind: Kind,
    /// In rounds.
    cost: f64,
    is_certain: bool,
    text: String,
}

/// The commonest of some numbers.
#[derive(Clone, Copy)]
struct Favourite {
    number: usize,
    times: f64,
    of: f64,
    /// How often it would have come by chance.
    expected: f64,
}

impl Favourite {
    fn among(numbers: impl Iterator<Item = usize>, usual_share: impl Fn(usize) -> f64) -> Self {
        let counts: BTreeMap<_, _> = numbers.counts().into_iter().collect();
        let of = counts.values().sum::<usize>() as f64;
        let (number, times) =
            counts.into_iter().max_by_key(|&(_, times)| times).unwrap_or_default();
        Self { number, times: times as f64, of, expected: of * usual_share(number) }
    }

    fn habit(&self, kind: Kind, text: String) -> Habit {
        Habit { kind, cost: self.times - self.expected, is_certain: self.is_certain(), text }
    }

    fn share(&self) -> String {
        percent(self.times / self.of)
    }

    fn is_certain(&self) -> bool {
        self.times - self.expected
            > CERTAINTY * (self.expected * (1.0 - self.expected / self.of)).sqrt().max(1.0)
    }
}

/// `sound` is the same number of games of a sound player.
pub fn dearest(showings: &[Showing], sound: &[Showing]) -> Vec<String> {
    let scale = showings.len() as f64 / sound.len() as f64;
    let usual: BTreeMap<_, _> = all(sound).map(|habit| (habit.kind, scale * habit.cost)).collect();
    let excess =
        |habit: &Habit| habit.cost - usual.get(&habit.kind).map_or(0.0, |cost| cost.max(0.0));
    let telling =
        all(showings).filter(|habit| habit.is_certain && excess(habit) > habit.cost / 2.0);
    // One kind of habit would otherwise hide all others.
    let mut kinds = Vec::new();
    let mut texts = Vec::new();
    for habit in telling.sorted_by(|a, b| excess(b).total_cmp(&excess(a))) {
        kinds.push(discriminant(&habit.kind));
        if kinds.iter().filter(|&&kind| kind == discriminant(&habit.kind)).count() <= MAX_OF_A_KIND
        {
            texts.push(habit.text);
        }
    }
    texts.truncate(MAX_HABITS);
    texts
}

fn all(showings: &[Showing]) -> impl Iterator<Item = Habit> {
    tells(showings)
        .into_iter()
        .chain(bets(showings))
        .chain(favourite_hands(showings))
        .chain([hopeless_guesses(showings)])
}

fn grouped<'a, Key: Ord>(
    showings: impl IntoIterator<Item = &'a Showing>,
    key: impl Fn(&Showing) -> Key,
) -> BTreeMap<Key, Vec<&'a Showing>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    showings.into_iter().for_each(|showing| groups.entry(key(showing)).or_default().push(showing));
    groups
}

fn tells(showings: &[Showing]) -> Vec<Habit> {
    let openings = showings.iter().filter(|showing| showing.position == 0);
    let mut habits = Vec::new();
    for ((pile, in_play), alike) in grouped(openings, |showing| (showing.pile, showing.in_play)) {
        let share = |hand| {
            alike.iter().filter(|showing| showing.hand == hand).count() as f64 / alike.len() as f64
        };
        for (guess, group) in grouped(alike.iter().copied(), |showing| showing.guess) {
            let favourite = Favourite::among(group.iter().map(|showing| showing.hand), share);
            let text = format!(
                "opening with guess {guess} shows a hand of {} ({} of the time, when it has {pile} of the {in_play} pebbles)",
                favourite.number,
                favourite.share(),
            );
            habits.push(favourite.habit(Kind::Tell { pile, in_play, guess }, text));
        }
    }
    habits
}

/// A guess less the guesser's hand is a bet on what the others hold.
fn bets(showings: &[Showing]) -> Vec<Habit> {
    let replies =
        showings.iter().filter(|showing| showing.position > 0 && showing.guess >= showing.hand);
    let habit = |((pile, in_play, position, heard), group): (_, Vec<&Showing>)| {
        let bets = group.iter().map(|showing| showing.guess - showing.hand);
        let favourite = Favourite::among(bets, |_| 1.0 / (in_play - pile + 1) as f64);
        let text = format!(
            "after guess {heard} it bets that the others hold {} ({} of the time, as guesser {} with {pile} of the {in_play} pebbles)",
            favourite.number,
            favourite.share(),
            position + 1,
        );
        favourite.habit(Kind::Bet { pile, in_play, position, heard }, text)
    };
    grouped(replies, |showing| (showing.pile, showing.in_play, showing.position, showing.heard))
        .into_iter()
        .map(habit)
        .collect()
}

fn favourite_hands(showings: &[Showing]) -> Vec<Habit> {
    let habit = |(pile, group): (usize, Vec<&Showing>)| {
        let favourite =
            Favourite::among(group.iter().map(|showing| showing.hand), |_| 1.0 / (pile + 1) as f64);
        let pebbles = count(pile as u64, "pebble");
        let text = format!(
            "with {pebbles} left it holds {} too often ({} of the time)",
            favourite.number,
            favourite.share()
        );
        favourite.habit(Kind::Hand { pile }, text)
    };
    grouped(showings, |showing| showing.pile).into_iter().map(habit).collect()
}

fn hopeless_guesses(showings: &[Showing]) -> Habit {
    let others = |showing: &Showing| showing.in_play - showing.pile;
    let hopeless = showings
        .iter()
        .filter(|showing| !(showing.hand..=showing.hand + others(showing)).contains(&showing.guess))
        .collect_vec();
    let share = hopeless.len() as f64 / showings.len() as f64;
    Habit {
        kind: Kind::Hopeless,
        cost: hopeless.iter().map(|showing| 1.0 / (others(showing) + 1) as f64).sum(),
        is_certain: share >= 0.01,
        text: format!("{} of its guesses cannot be right, given its own hand", percent(share)),
    }
}
