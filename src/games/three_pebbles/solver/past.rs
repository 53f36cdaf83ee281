//! The facts about earlier rounds that an agent's moves may depend on.

use crate::games::three_pebbles::View;

/// The value of a fact that is not known yet.
pub const UNKNOWN: u8 = u8::MAX;

/// The place of the round's number among the facts.
pub const ROUND: usize = 0;

pub type Facts = [u8; FACTS.len()];

pub struct Fact {
    pub name: &'static str,
    /// Whether the fact is a number of pebbles that the agent might hold.
    pub is_a_hand: bool,
    /// Takes the past and the agent's seat.
    read: fn(&Past, usize) -> Option<usize>,
}

const fn hand(name: &'static str, read: fn(&Past, usize) -> Option<usize>) -> Fact {
    Fact { name, is_a_hand: true, read }
}

const fn number(name: &'static str, read: fn(&Past, usize) -> Option<usize>) -> Fact {
    Fact { name, is_a_hand: false, read }
}

pub const FACTS: [Fact; 18] = [
    number("the round, counted up to 6,", |past, _| Some(past.rounds.len().min(5) + 1)),
    number("the round modulo 12", |past, _| Some((past.rounds.len() + 1) % 12)),
    number("its seat", |_, seat| Some(seat + 1)),
    hand("its own last hand", |past, seat| past.hand(seat, 1)),
    hand("the next player's last hand", |past, seat| past.hand(seat + 1, 1)),
    hand("the previous player's last hand", |past, seat| past.hand(seat + past.players - 1, 1)),
    hand("its own hand of two rounds ago", |past, seat| past.hand(seat, 2)),
    hand("the next player's hand of two rounds ago", |past, seat| past.hand(seat + 1, 2)),
    hand("its own hand of three rounds ago", |past, seat| past.hand(seat, 3)),
    hand("the next player's hand of three rounds ago", |past, seat| past.hand(seat + 1, 3)),
    hand("its own first hand", |past, seat| past.hand(seat, past.rounds.len())),
    hand("the next player's first hand", |past, seat| past.hand(seat + 1, past.rounds.len())),
    hand("the next player's commonest hand", |past, seat| past.commonest_hand(seat + 1)),
    hand("the next player's mean hand", |past, seat| past.mean_hand(seat + 1)),
    number("its own last guess", |past, seat| past.guess(seat)),
    number("the next player's last guess", |past, seat| past.guess(seat + 1)),
    number("the last total", |past, _| past.total()),
    number("the last result (1 won, 2 lost, 0 stalled)", Past::result),
];

/// The rounds of one game so far.
#[derive(Clone, Default)]
pub struct Past {
    players: usize,
    /// The hands and the guesses of each round, by seat.
    rounds: Vec<(Vec<u8>, Vec<u16>)>,
    /// How often each seat has held each hand.
    hand_counts: Vec<Vec<usize>>,
}

impl Past {
    pub fn has_begun(&self) -> bool {
        self.players > 0
    }

    /// Takes one view from the start of each round.
    pub fn add(&mut self, view: &View) {
        let Some(last) = view.last_round().filter(|_| self.has_begun()) else {
            let counts = view.pebbles().iter().map(|&pile| vec![0; usize::from(pile) + 1]);
            *self = Self {
                players: view.pebbles().len(),
                rounds: Vec::new(),
                hand_counts: counts.collect(),
            };
            return;
        };
        self.rounds.push((last.hands.into(), last.guesses.into()));
        for (counts, &hand) in self.hand_counts.iter_mut().zip(last.hands) {
            counts[usize::from(hand)] += 1;
        }
    }

    pub fn facts(&self, seat: usize) -> Facts {
        FACTS.map(|fact| (fact.read)(self, seat).map_or(UNKNOWN, |value| value.min(254) as u8))
    }

    fn hand(&self, seat: usize, rounds_ago: usize) -> Option<usize> {
        let (hands, _) = self.rounds.get(self.rounds.len().checked_sub(rounds_ago)?)?;
        Some(hands[seat % self.players].into())
    }

    fn commonest_hand(&self, seat: usize) -> Option<usize> {
        let counts = &self.hand_counts[seat % self.players];
        let most = counts.iter().max().filter(|&&most| most > 0)?;
        counts.iter().position(|count| count == most)
    }

    fn mean_hand(&self, seat: usize) -> Option<usize> {
        let counts = self.hand_counts[seat % self.players].iter().enumerate();
        let sum: usize = counts.map(|(hand, count)| hand * count).sum();
        (sum + self.rounds.len() / 2).checked_div(self.rounds.len())
    }

    fn guess(&self, seat: usize) -> Option<usize> {
        Some(self.rounds.last()?.1[seat % self.players].into())
    }

    fn total(&self) -> Option<usize> {
        Some(self.rounds.last()?.0.iter().map(|&hand| usize::from(hand)).sum())
    }

    fn result(&self, seat: usize) -> Option<usize> {
        let total = self.total()?;
        let right = (0..self.players).find(|&other| self.guess(other) == Some(total));
        Some(right.map_or(0, |right| if right == seat { 1 } else { 2 }))
    }
}
