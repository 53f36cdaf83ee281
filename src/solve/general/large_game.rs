//! Adapts a game whose tree cannot be listed to Monte Carlo CFR.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::game_tree::log10_tree_size;
use super::info_set_key::{HistoryHash, chain, view_key};
use crate::core::erased::{AnyGame, AnyMove, AnyState};
use crate::core::game::Game;
use crate::core::outcome::normalised_payoffs;
use crate::core::referee::{PerSeat, checked_moves};
use crate::core::rng::Rng;
use crate::solve::cache::{PolicyTable, weights};
use crate::solve::sampled_cfr::{DecisionPoint, SampledGame};
use crate::solve::sequence_form::normalise;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Task};
use crate::util::text::thousands;

/// The number of random moves that are played to see whether information sets recur.
const SURVEY_MOVES: u64 = 200_000;
const MAX_GAME_MOVES: u64 = 5000;
const EXAMPLE_GAMES: usize = 2000;
const MAX_EXAMPLES: usize = 10_000;

pub struct LargeGame<'a> {
    game: &'a AnyGame,
    /// Whether the key of an information set includes the past. If not, the key is that of the
    /// view.
    pub remembers: bool,
    /// Whether different pasts are merged because there were too many of them (imperfect recall).
    pub forgets: bool,
    /// A hash that changes with almost any change of the rules.
    pub fingerprint: u64,
}

#[derive(Clone)]
pub struct LargeGameNode {
    state: AnyState,
    histories: PerSeat<HistoryHash>,
    decision: Option<DecisionPoint>,
    view_key: u64,
    legal: Vec<AnyMove>,
    payoffs: PerSeat<f64>,
    moves: u64,
}

/// Counts the different keys that a survey meets.
#[derive(Default)]
struct KeyCounter {
    seen: FxHashSet<u64>,
    new_in_second_half: u64,
}

impl KeyCounter {
    fn add(&mut self, key: u64, is_late: bool) {
        self.new_in_second_half += u64::from(self.seen.insert(key) && is_late);
    }

    fn recurs(&self) -> bool {
        self.new_in_second_half < SURVEY_MOVES / 4
    }
}

impl<'a> LargeGame<'a> {
    /// Plays random games, to decide how information sets are keyed.
    ///
    /// # Errors
    /// When even views hardly ever recur, so that nothing could be learnt about them.
    pub fn survey(game: &'a AnyGame, observer: &dyn Observer) -> Result<Self, Error> {
        let task = Task::begin(observer, "sizing up the game", None);
        let mut large_game = Self { game, remembers: true, forgets: false, fingerprint: 0 };
        let mut rng = Rng::new(0);
        let mut info_sets = KeyCounter::default();
        let mut views = KeyCounter::default();
        let mut moves = 0;
        while moves < SURVEY_MOVES {
            task.advance(1)?;
            let mut node = large_game.start(&mut rng)?;
            while let Some(decision) = node.decision {
                let is_late = moves + node.moves > SURVEY_MOVES / 2;
                info_sets.add(decision.key, is_late);
                views.add(node.view_key, is_late);
                large_game.fingerprint = chain(large_game.fingerprint, decision.key);
                large_game.play(&mut node, rng.below(decision.moves), &mut rng)?;
            }
            large_game.fingerprint = node
                .payoffs
                .iter()
                .map(|payoff| payoff.to_bits())
                .fold(large_game.fingerprint, chain);
            moves += node.moves.max(1);
        }
        if !views.recurs() {
            let seen = thousands(views.seen.len() as u64);
            return Err(too_large(
                game,
                &format!("{} random moves met {seen} different views", thousands(moves)),
            ));
        }
        let past_matters = info_sets.seen.len() > views.seen.len();
        Ok(Self {
            remembers: past_matters && info_sets.recurs(),
            forgets: past_matters && !info_sets.recurs(),
            ..large_game
        })
    }

    /// The table's policies, for the first information sets that are met in games played by it.
    pub fn examples(&self, table: &PolicyTable) -> Result<Vec<Value>, Error> {
        let mut rng = Rng::new(0);
        let mut seen = FxHashSet::default();
        let mut examples = Vec::new();
        for _ in 0..EXAMPLE_GAMES {
            let mut node = self.start(&mut rng)?;
            while let Some(DecisionPoint { seat, key, moves }) = node.decision {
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

    fn update_node(&self, node: &mut LargeGameNode) -> Result<(), Error> {
        let Some(seat) = self.game.mover(&node.state) else {
            node.decision = None;
            node.payoffs = normalised_payoffs(self.game, &node.state)?;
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
            node.histories[seat].info_set(node.view_key)
        } else {
            node.view_key
        };
        node.decision = Some(DecisionPoint { seat, key, moves });
        Ok(())
    }
}

pub fn too_large(game: &AnyGame, size: &str) -> Error {
    let message = format!(
        "this game is too large to solve or grade: it can go some 10^{:.0} ways, and {size}. \
         Try it with smaller rules, or use `mcts` as the player to measure against",
        log10_tree_size(game)
    );
    Error::new(ErrorKind::Unsupported, message)
}

impl SampledGame for LargeGame<'_> {
    type Node = LargeGameNode;

    fn players(&self) -> usize {
        self.game.players()
    }

    fn start(&self, rng: &mut Rng) -> Result<LargeGameNode, Error> {
        let mut node = LargeGameNode {
            state: self.game.start(rng),
            histories: PerSeat::from_elem(HistoryHash::default(), self.players()),
            decision: None,
            view_key: 0,
            legal: Vec::new(),
            payoffs: PerSeat::new(),
            moves: 0,
        };
        self.update_node(&mut node)?;
        Ok(node)
    }

    fn decision_point(&self, node: &LargeGameNode) -> Option<DecisionPoint> {
        node.decision
    }

    fn play(&self, node: &mut LargeGameNode, mv: usize, rng: &mut Rng) -> Result<(), Error> {
        if let Some(decision) = node.decision {
            node.histories[decision.seat] = HistoryHash::after(decision.key, mv);
        }
        self.game.play(&mut node.state, node.legal[mv], rng);
        node.moves += 1;
        self.update_node(node)
    }

    fn payoff(&self, node: &LargeGameNode, seat: usize) -> f64 {
        node.payoffs[seat]
    }
}
