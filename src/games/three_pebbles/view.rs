//! What one seat knows of a game of Three Pebbles.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

use super::{LastRound, Public};
use crate::core::referee::PerSeat;

/// The public facts, and one seat's own hand. Slices are indexed by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "observation")]
pub struct View {
    pub(super) public: Public,
    pub(super) last: LastRound,
    pub(super) seat: u8,
    pub(super) hand: u8,
}

/// The two halves of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The players hide their hands.
    Hand,
    /// The players guess the total.
    Guess,
}

/// A finished round, by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Reveal<'a> {
    /// The guesses that were made.
    pub guesses: &'a [u16],
    /// The hands that were shown.
    pub hands: &'a [u8],
}

impl View {
    /// Whose view this is, from 0.
    #[inline]
    pub fn seat(&self) -> usize {
        self.seat.into()
    }

    /// Whether the next move is a hand or a guess.
    #[inline]
    pub fn phase(&self) -> Phase {
        if self.public.guessing { Phase::Guess } else { Phase::Hand }
    }

    /// The pebbles that each seat has left.
    #[inline]
    pub fn pebbles(&self) -> &[u8] {
        &self.public.pebbles[..self.public.players()]
    }

    /// The seat that guesses first in this round, from 0.
    #[inline]
    pub fn starter(&self) -> usize {
        self.public.starter.into()
    }

    /// This seat's hand, once it is chosen.
    #[inline]
    pub fn hand(&self) -> Option<u8> {
        self.public.has_hand(self.seat()).then_some(self.hand)
    }

    /// This round's guesses so far, from the starter on.
    #[inline]
    pub fn guesses(&self) -> impl Iterator<Item = u16> {
        let public = &self.public;
        public.acted().filter(|_| public.guessing).map(|seat| public.guesses[seat])
    }

    /// How the round of the view `before` has ended, if this view is of the next one's start.
    pub(crate) fn round_after(&self, before: &Self) -> Option<Reveal<'_>> {
        let is_next = self.phase() == Phase::Hand
            && self.public.starter == self.public.after(before.public.starter);
        self.last_round().filter(|_| is_next)
    }

    /// The round before this one, if any.
    pub fn last_round(&self) -> Option<Reveal<'_>> {
        let (public, players) = (&self.public, self.public.players());
        (public.rounds > 0).then(|| Reveal {
            hands: &self.last.hands[..players],
            guesses: &self.last.guesses[..players],
        })
    }
}

impl Serialize for View {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The fields stay in alphabetical order, since a bot may seed itself from the text.
        let mut json = serializer.serialize_map(Some(9))?;
        json.serialize_entry("guesses", &self.guesses().collect::<PerSeat<_>>())?;
        json.serialize_entry("hand", &self.hand())?;
        json.serialize_entry("last_round", &self.last_round())?;
        json.serialize_entry("pebbles", self.pebbles())?;
        json.serialize_entry("phase", &self.phase())?;
        json.serialize_entry("round", &(self.public.rounds + 1))?;
        json.serialize_entry("seat", &(self.seat() + 1))?;
        json.serialize_entry("stalled_rounds", &self.public.stalled)?;
        json.serialize_entry("starter", &(self.starter() + 1))?;
        json.end()
    }
}

#[derive(Deserialize)]
struct ViewJson {
    seat: u8,
    round: u64,
    pebbles: Vec<u8>,
    starter: u8,
    hand: Option<u8>,
    guesses: Vec<u16>,
    stalled_rounds: u32,
    last_round: Option<RevealJson>,
}

#[derive(Deserialize)]
struct RevealJson {
    hands: Vec<u8>,
    guesses: Vec<u16>,
}

impl View {
    /// Reads the mover's view from its JSON.
    pub(super) fn read(json: &serde_json::Value, players: usize) -> Option<Self> {
        let written = ViewJson::deserialize(json).ok()?;
        let from_zero = |seat: u8| seat.checked_sub(1).filter(|&seat| usize::from(seat) < players);
        let mut public = Public {
            players: players as u8,
            rounds: written.round.checked_sub(1)?,
            stalled: written.stalled_rounds,
            starter: from_zero(written.starter)?,
            mover: from_zero(written.seat)?,
            guessing: written.hand.is_some(),
            ..Public::default()
        };
        fill(&mut public.pebbles, &written.pebbles, players)?;
        public.in_play = written.pebbles.iter().map(|&pile| u16::from(pile)).sum();
        for (seat, guess) in public.clone().acted().zip(written.guesses) {
            public.set_guess(seat, guess);
        }
        let mut last = LastRound::default();
        if let Some(reveal) = written.last_round {
            fill(&mut last.hands, &reveal.hands, players)?;
            fill(&mut last.guesses, &reveal.guesses, players)?;
        }
        Some(Self { public, last, seat: public.mover, hand: written.hand.unwrap_or(0) })
    }
}

fn fill<T: Copy>(by_seat: &mut [T], written: &[T], players: usize) -> Option<()> {
    (written.len() == players).then(|| by_seat[..players].copy_from_slice(written))
}
