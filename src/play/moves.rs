//! A game's moves in their notation, packed so that a game of millions of them stays small.

use std::fmt::{self, Display};
use std::io::Write;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// This byte follows each move, since no UTF-8 text holds it.
const END: u8 = 0xFF;

#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    bytes: Vec<u8>,
    count: usize,
}

impl Moves {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn push(&mut self, mv: impl Display) {
        write!(self.bytes, "{mv}").expect("writing to memory cannot fail");
        self.bytes.push(END);
        self.count += 1;
    }

    /// Drops all but the first `count` moves.
    pub fn truncate(&mut self, count: usize) {
        self.bytes.truncate(self.iter().take(count).map(|text| text.len() + 1).sum());
        self.count = self.count.min(count);
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let texts = self.bytes.split(|&byte| byte == END).take(self.count);
        texts.map(|text| str::from_utf8(text).expect("moves are written as text"))
    }
}

impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Moves {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Moves {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of moves")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(mv) = list.next_element::<String>()? {
            self.push(mv);
        }
        Ok(self)
    }
}
