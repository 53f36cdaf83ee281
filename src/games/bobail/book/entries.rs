//! The book's file: a sorted list of eight-byte entries, each a position's key and then its turns.

use crate::games::bobail::Position;

/// The low bits of an entry, which a position's key leaves free.
const TURN_BITS: u32 = 7;

pub struct Entries(&'static [[u8; 8]]);

impl Entries {
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    /// The number of turns in which the mover loses, if the book has the position. The position
    /// must be at the start of a turn.
    pub fn turns_to_lose(&self, position: &Position) -> Option<u16> {
        let key_of = |entry: &[u8; 8]| u64::from_be_bytes(*entry) >> TURN_BITS;
        let place = self.0.binary_search_by_key(&key(position), key_of).ok()?;
        Some((u64::from_be_bytes(self.0[place]) % (1 << TURN_BITS)) as u16)
    }
}

/// A position and its mirror image share one entry.
pub fn key(position: &Position) -> u64 {
    position.key().min(position.mirrored().key())
}

#[cfg(feature = "tools")]
pub fn to_bytes(turns_by_key: &std::collections::BTreeMap<u64, u16>) -> Vec<u8> {
    let entries = turns_by_key.iter().map(|(&key, &turns)| key << TURN_BITS | u64::from(turns));
    entries.flat_map(u64::to_be_bytes).collect()
}
