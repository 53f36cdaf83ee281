//! A game that cannot be listed, as sampling meets it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::listing::magnitude;
use super::recall::{Memory, chain, view_key};
use crate::core::erased::{AnyGame, AnyMove, AnyState};
use crate::core::game::Game;
use crate::core::referee::{Outcome, PerSeat, checked_moves};
use crate::core::rng::Rng;
use crate::solve::cache::{Table, weights};
use crate::solve::choices::normalise;
use crate::solve::sampled_cfr::{Fork, Sampled};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Task};
use crate::util::text::thousands;

/// The moves of random play that show whether situations recur.
const SURVEY: u64 = 200_000;
const MAX_GAME_MOVES: u64 = 5000;
const EXAMPLE_GAMES: usize = 2000;
const MAX_EXAMPLES: usize = 10_000;

pub struct Walk<'a> {
    game: &'a AnyGame,
    /// Whether situations are told apart by the past too. If not, views stand for them.
    pub remembers: bool,
    /// Whether views stand for situations although the past differs, since it was too varied.
    pub forgets: bool,
    /// Changes with almost any change of the rules.
    pub fingerprint: u64,
}

#[derive(Clone)]
pub struct Node {
    state: AnyState,
    memories: PerSeat<Memory>,
    fork: Option<Fork>,
    view_key: u64,
    legal: Vec<AnyMove>,
    payoffs: PerSeat<f64>,
    moves: u64,
}

/// How many different keys a survey met.
#[derive(Default)]
struct Variety {
    seen: FxHashSet<u64>,
    new_in_second_half: u64,
}

impl Variety {
    fn add(&mut self, key: u64, is_late: bool) {
        self.new_in_second_half += u64::from(self.seen.insert(key) && is_late);
    }

    fn recurs(&self) -> bool {
        self.new_in_second_half < SURVEY / 4
    }
}

impl<'a> Walk<'a> {
    /// # Errors
    /// When even views hardly ever recur, so that nothing could be learnt of them.
    pub fn survey(game: &'a AnyGame, observer: &dyn Observer) -> Result<Self, Error> {
        let task = Task::begin(observer, "sizing up the game", None);
        let mut walk = Self { game, remembers: true, forgets: false, fingerprint: 0 };
        let mut rng = Rng::new(0);
        let mut situations = Variety::default();
        let mut views = Variety::default();
        let mut moves = 0;
        while moves < SURVEY {
            task.advance(1)?;
            let mut node = walk.start(&mut rng)?;
            while let Some(fork) = node.fork {
                let is_late = moves + node.moves > SURVEY / 2;
                situations.add(fork.key, is_late);
                views.add(node.view_key, is_late);
                walk.fingerprint = chain(walk.fingerprint, fork.key);
                walk.play(&mut node, rng.below(fork.moves), &mut rng)?;
            }
            walk.fingerprint =
                node.payoffs.iter().map(|payoff| payoff.to_bits()).fold(walk.fingerprint, chain);
            moves += node.moves.max(1);
        }
        if !views.recurs() {
            let seen = thousands(views.seen.len() as u64);
            return Err(too_large(
                game,
                &format!("{} random moves met {seen} different views", thousands(moves)),
            ));
        }
        let past_matters = situations.seen.len() > views.seen.len();
        Ok(Self {
            remembers: past_matters && situations.recurs(),
            forgets: past_matters && !situations.recurs(),
            ..walk
        })
    }

    /// A table's policies in the first situations that play by it meets.
    pub fn examples(&self, table: &Table) -> Result<Vec<Value>, Error> {
        let mut rng = Rng::new(0);
        let mut seen = FxHashSet::default();
        let mut examples = Vec::new();
        for _ in 0..EXAMPLE_GAMES {
            let mut node = self.start(&mut rng)?;
            while let Some(Fork { seat, key, moves }) = node.fork {
                let mut policy = table.get(&key).map_or(vec![1.0; moves], |known| weights(known));
                normalise(&mut policy);
                if examples.len() < MAX_EXAMPLES && seen.insert(key) {
                    let named: BTreeMap<_, _> =
                        node.legal.iter().map(ToString::to_string).zip(&policy).collect();
                    examples.push(json!({ "seat": seat + 1, "view": self.game.view(&node.state, seat), "policy": named }));
                }
                self.play(&mut node, rng.weighted(&policy), &mut rng)?;
            }
        }
        Ok(examples)
    }

    fn settle(&self, node: &mut Node) -> Result<(), Error> {
        let Some(seat) = self.game.mover(&node.state) else {
            node.fork = None;
            node.payoffs = Outcome::of(self.game, &node.state)?.payoffs;
            return Ok(());
        };
        if node.moves > MAX_GAME_MOVES {
            return Err(too_large(
                self.game,
                &format!("a game can last more than {} moves", thousands(MAX_GAME_MOVES)),
            ));
        }
        let moves = checked_moves(self.game, &node.state, seat, &mut node.legal)?.len();
        node.view_key = view_key(seat, &self.game.view(&node.state, seat));
        let key = if self.remembers {
            node.memories[seat].situation(node.view_key)
        } else {
            node.view_key
        };
        node.fork = Some(Fork { seat, key, moves });
        Ok(())
    }
}

pub fn too_large(game: &AnyGame, size: &str) -> Error {
    let message = format!(
        "this game is too large to solve or grade: it can go some 10^{:.0} ways, and {size}. \
         Try it with smaller rules, or use `mcts` as the player to measure against",
        magnitude(game)
    );
    Error::new(ErrorKind::Unsupported, message)
}

impl Sampled for Walk<'_> {
    type Node = Node;

    fn players(&self) -> usize {
        self.game.players()
    }

    fn start(&self, rng: &mut Rng) -> Result<Node, Error> {
        let mut node = Node {
            state: self.game.start(rng),
            memories: PerSeat::from_elem(Memory::default(), self.players()),
            fork: None,
            view_key: 0,
            legal: Vec::new(),
            payoffs: PerSeat::new(),
            moves: 0,
        };
        self.settle(&mut node)?;
        Ok(node)
    }

    fn fork(&self, node: &Node) -> Option<Fork> {
        node.fork
    }

    fn play(&self, node: &mut Node, mv: usize, rng: &mut Rng) -> Result<(), Error> {
        if let Some(fork) = node.fork {
            node.memories[fork.seat] = Memory::after(fork.key, mv);
        }
        self.game.play(&mut node.state, node.legal[mv], rng);
        node.moves += 1;
        self.settle(node)
    }

    fn payoff(&self, node: &Node, seat: usize) -> f64 {
        node.payoffs[seat]
    }
}
