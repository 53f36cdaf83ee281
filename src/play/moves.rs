//! A game's moves in their notation, packed so that a game of millions of them stays small.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::hash::{BuildHasher, Hash};
use std::io::{self, Write};
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// This byte follows each move, since no UTF-8 text holds it.
const END: u8 = 0xFF;
const RECENT_MOVES: usize = 16;
const USUAL_BYTES: usize = 256;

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

    /// Writes the moves as a JSON list. It gives what serializing does, several times faster.
    pub fn write_json(&self, json: &mut impl Write) -> io::Result<()> {
        let needs_escape = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\';
        if self.bytes.iter().fold(self.count == 0, |is_rare, &byte| is_rare | needs_escape(byte)) {
            return Ok(serde_json::to_writer(json, self)?);
        }
        json.write_all(b"[\"")?;
        for &byte in &self.bytes[..self.bytes.len() - 1] {
            if byte == END { json.write_all(b"\",\"")? } else { json.write_all(&[byte])? }
        }
        json.write_all(b"\"]")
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

/// Writes down the moves of one game. Formatting a move takes longer than playing it, so the text
/// of a move that was made recently is copied instead.
pub(crate) struct MoveRecorder<M> {
    pub moves: Moves,
    /// Recent moves by their hash, each with the place of its text.
    recent: Vec<Option<(M, Range<usize>)>>,
}

impl<M: Copy + Eq + Hash + Display> MoveRecorder<M> {
    pub fn new() -> Self {
        Self { moves: Moves::default(), recent: Vec::new() }
    }

    #[inline(never)]
    pub fn push(&mut self, mv: M) {
        if self.recent.is_empty() {
            self.recent.resize(RECENT_MOVES, None);
            self.moves.bytes.reserve(USUAL_BYTES);
        }
        let recent = &mut self.recent[FxBuildHasher.hash_one(mv) as usize % RECENT_MOVES];
        match recent {
            Some((known, text)) if *known == mv => {
                text.clone().for_each(|place| self.moves.bytes.push(self.moves.bytes[place]));
                self.moves.count += 1;
            }
            _ => {
                let start = self.moves.bytes.len();
                self.moves.push(mv);
                *recent = Some((mv, start..self.moves.bytes.len()));
            }
        }
    }

    pub fn truncate(&mut self, count: usize) {
        self.moves.truncate(count);
        self.recent.clear();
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
        /// Text that needs no allocation unless it has an escape.
        #[derive(Deserialize)]
        struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

        self.bytes.reserve(USUAL_BYTES);
        while let Some(Text(mv)) = list.next_element()? {
            self.bytes.extend(mv.as_bytes());
            self.bytes.push(END);
            self.count += 1;
        }
        Ok(self)
    }
}
