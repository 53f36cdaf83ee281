//! Finds the habits that make an agent lose rounds, by watching it play.
//!
//! The cost of a habit is about how much easier it makes the agent to predict, or how much less
//! likely it makes its guess to be right. Equilibrium play has some such habits too, so only the
//! cost beyond theirs counts.

use std::collections::BTreeMap;
use std::mem::discriminant;

use itertools::Itertools;

use super::observed::ObservedPlay;
use crate::util::text::{count, percent};

const MAX_HABITS: usize = 5;
const MAX_OF_A_KIND: usize = 3;
/// A number must be this many standard errors more common than usual to count as a habit.
const MIN_Z_SCORE: f64 = 4.0;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum HabitKind {
    RevealingGuess { pile: usize, in_play: usize, guess: usize },
    Bet { pile: usize, in_play: usize, position: usize, previous_guess: usize },
    Hand { pile: usize },
    ImpossibleGuess,
}

struct Habit {
    kind: HabitKind,
    /// The cost, in rounds.
    cost: f64,
    is_significant: bool,
    text: String,
}

/// The most common of some numbers.
#[derive(Clone, Copy)]
struct MostCommon {
    number: usize,
    times: f64,
    of: f64,
    /// How often the number would have occurred by chance.
    expected: f64,
}

impl MostCommon {
    fn among(numbers: impl Iterator<Item = usize>, usual_share: impl Fn(usize) -> f64) -> Self {
        let counts: BTreeMap<_, _> = numbers.counts().into_iter().collect();
        let of = counts.values().sum::<usize>() as f64;
        let (number, times) =
            counts.into_iter().max_by_key(|&(_, times)| times).unwrap_or_default();
        Self { number, times: times as f64, of, expected: of * usual_share(number) }
    }

    fn habit(&self, kind: HabitKind, text: String) -> Habit {
        Habit {
            kind,
            cost: self.times - self.expected,
            is_significant: self.is_significant(),
            text,
        }
    }

    fn share(&self) -> String {
        percent(self.times / self.of)
    }

    fn is_significant(&self) -> bool {
        self.times - self.expected
            > MIN_Z_SCORE * (self.expected * (1.0 - self.expected / self.of)).sqrt().max(1.0)
    }
}

/// Describes the most costly habits, the worst first. `baseline` comes from the same number of
/// games of a player that is close to the equilibrium.
pub fn most_costly(plays: &[ObservedPlay], baseline: &[ObservedPlay]) -> Vec<String> {
    let scale = plays.len() as f64 / baseline.len() as f64;
    let usual: BTreeMap<_, _> =
        all(baseline).map(|habit| (habit.kind, scale * habit.cost)).collect();
    let excess =
        |habit: &Habit| habit.cost - usual.get(&habit.kind).map_or(0.0, |cost| cost.max(0.0));
    let significant =
        all(plays).filter(|habit| habit.is_significant && excess(habit) > habit.cost / 2.0);
    // One kind of habit would otherwise hide all others.
    let mut kinds = Vec::new();
    let mut texts = Vec::new();
    for habit in significant.sorted_by(|a, b| excess(b).total_cmp(&excess(a))) {
        kinds.push(discriminant(&habit.kind));
        if kinds.iter().filter(|&&kind| kind == discriminant(&habit.kind)).count() <= MAX_OF_A_KIND
        {
            texts.push(habit.text);
        }
    }
    texts.truncate(MAX_HABITS);
    texts
}

fn all(plays: &[ObservedPlay]) -> impl Iterator<Item = Habit> {
    revealing_guesses(plays)
        .into_iter()
        .chain(bets(plays))
        .chain(frequent_hands(plays))
        .chain([impossible_guesses(plays)])
}

fn grouped<'a, Key: Ord>(
    plays: impl IntoIterator<Item = &'a ObservedPlay>,
    key: impl Fn(&ObservedPlay) -> Key,
) -> BTreeMap<Key, Vec<&'a ObservedPlay>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    plays.into_iter().for_each(|play| groups.entry(key(play)).or_default().push(play));
    groups
}

fn revealing_guesses(plays: &[ObservedPlay]) -> Vec<Habit> {
    let openings = plays.iter().filter(|play| play.position == 0);
    let mut habits = Vec::new();
    for ((pile, in_play), alike) in grouped(openings, |play| (play.pile, play.in_play)) {
        let share = |hand| {
            alike.iter().filter(|play| play.hand == hand).count() as f64 / alike.len() as f64
        };
        for (guess, group) in grouped(alike.iter().copied(), |play| play.guess) {
            let most_common = MostCommon::among(group.iter().map(|play| play.hand), share);
            let text = format!(
                "opening with guess {guess} shows a hand of {} ({} of the time, when it has {pile} of the {in_play} pebbles)",
                most_common.number,
                most_common.share(),
            );
            habits
                .push(most_common.habit(HabitKind::RevealingGuess { pile, in_play, guess }, text));
        }
    }
    habits
}

/// Finds predictable bets. A guess minus the guesser's hand is a bet on what the others hold.
fn bets(plays: &[ObservedPlay]) -> Vec<Habit> {
    let replies = plays.iter().filter(|play| play.position > 0 && play.guess >= play.hand);
    let habit = |((pile, in_play, position, previous_guess), group): (_, Vec<&ObservedPlay>)| {
        let bets = group.iter().map(|play| play.guess - play.hand);
        let most_common = MostCommon::among(bets, |_| 1.0 / (in_play - pile + 1) as f64);
        let text = format!(
            "after guess {previous_guess} it bets that the others hold {} ({} of the time, as guesser {} with {pile} of the {in_play} pebbles)",
            most_common.number,
            most_common.share(),
            position + 1,
        );
        most_common.habit(HabitKind::Bet { pile, in_play, position, previous_guess }, text)
    };
    grouped(replies, |play| (play.pile, play.in_play, play.position, play.previous_guess))
        .into_iter()
        .map(habit)
        .collect()
}

fn frequent_hands(plays: &[ObservedPlay]) -> Vec<Habit> {
    let habit = |(pile, group): (usize, Vec<&ObservedPlay>)| {
        let most_common =
            MostCommon::among(group.iter().map(|play| play.hand), |_| 1.0 / (pile + 1) as f64);
        let pebbles = count(pile as u64, "pebble");
        let text = format!(
            "with {pebbles} left it holds {} too often ({} of the time)",
            most_common.number,
            most_common.share()
        );
        most_common.habit(HabitKind::Hand { pile }, text)
    };
    grouped(plays, |play| play.pile).into_iter().map(habit).collect()
}

fn impossible_guesses(plays: &[ObservedPlay]) -> Habit {
    let others = |play: &ObservedPlay| play.in_play - play.pile;
    let impossible = plays
        .iter()
        .filter(|play| !(play.hand..=play.hand + others(play)).contains(&play.guess))
        .collect_vec();
    let share = impossible.len() as f64 / plays.len() as f64;
    Habit {
        kind: HabitKind::ImpossibleGuess,
        cost: impossible.iter().map(|play| 1.0 / (others(play) + 1) as f64).sum(),
        is_significant: share >= 0.01,
        text: format!("{} of its guesses cannot be right, given its own hand", percent(share)),
    }
}
