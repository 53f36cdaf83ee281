//! `alpha-beta`: minimax search with alpha-beta pruning, for two players with perfect information.
//! The search itself is in `src/solve/alpha_beta/`.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Fault, Reasoning, Turn};
use crate::core::erased::AnyGame;
use crate::core::game::{Game, known_legal_win};
use crate::core::payoffs::PayoffRange;
use crate::core::referee::guard_rules;
use crate::solve::alpha_beta::{Limits, MAX_DEPTH, iterative_deepening, supports};
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::{Error, ErrorKind, SpecError};
use crate::util::observer::Observer;

const DEFAULT_NODES: u64 = 10_000;
const MAX_NODES: u64 = 1_000_000_000_000;

/// The keys as a config gives them. The default of `nodes` depends on the other keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    depth: Option<u32>,
    nodes: Option<u64>,
    time_ms: Option<u32>,
    all_moves: Option<bool>,
    book: Option<bool>,
    memory_mb: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Keys")]
pub struct AlphaBeta {
    depth: Option<u32>,
    nodes: Option<u64>,
    time_ms: Option<u32>,
    all_moves: bool,
    book: bool,
    memory_mb: usize,
}

impl From<Keys> for AlphaBeta {
    fn from(keys: Keys) -> Self {
        let has_other_limit = keys.depth.is_some() || keys.time_ms.is_some();
        Self {
            depth: keys.depth,
            nodes: if has_other_limit { keys.nodes } else { keys.nodes.or(Some(DEFAULT_NODES)) },
            time_ms: keys.time_ms,
            all_moves: keys.all_moves.unwrap_or(false),
            book: keys.book.unwrap_or(false),
            memory_mb: keys.memory_mb.unwrap_or(256),
        }
    }
}

#[typetag::serde(name = "tournoi/alpha-beta")]
impl AgentSpec for AlphaBeta {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.compile(self)
    }

    fn about(&self) -> &'static str {
        "Minimax with pruning, for two players with nothing hidden"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(supports(game))
    }
}

impl GenericSpec for AlphaBeta {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("depth", self.depth.unwrap_or(1), 1..=MAX_DEPTH.into())?;
        SpecError::check_range("nodes", self.nodes.unwrap_or(1), 1..=MAX_NODES)?;
        SpecError::check_range("time_ms", self.time_ms.unwrap_or(1), 1..=86_400_000)?;
        SpecError::check_range("memory_mb", self.memory_mb, 1..=65_536)?;
        if !supports(game) {
            let need = if game.payoff_range().sum.is_none() {
                "payoffs with a constant sum, and this is a general-sum game"
            } else {
                "two players and nothing hidden"
            };
            let why = format!("`alpha-beta` does not play this game: it needs {need}");
            return Err(Error::new(ErrorKind::Unsupported, why).into());
        }
        slot.rely_on_evaluation();
        slot.fill::<G>(AlphaBetaPlayer { keys: *self, reasoning: None });
        Ok(())
    }
}

impl AlphaBeta {
    /// The limits for a decision that begins now.
    fn limits<'a>(&self, observer: &'a dyn Observer) -> Limits<'a> {
        Limits {
            observer,
            depth: self.depth.map_or(MAX_DEPTH, |depth| depth as u8),
            nodes: self.nodes.unwrap_or(u64::MAX),
            deadline: self.time_ms.map(|ms| Instant::now() + Duration::from_millis(ms.into())),
            memory: self.memory_mb << 20,
            // A user who sets a depth expects every move to be searched to that depth.
            is_selective: self.depth.is_none(),
            values_all: self.all_moves,
        }
    }
}

#[derive(Clone)]
struct AlphaBetaPlayer<M> {
    keys: AlphaBeta,
    reasoning: Option<Reasoning<M>>,
}

impl<G: Game> Agent<G> for AlphaBetaPlayer<G::Move> {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        if self.keys.book
            && let Some(win) = known_legal_win(turn.game, turn.view, turn.legal)
        {
            let reasoning = Reasoning { depth: Some(0), ..Reasoning::new(0, vec![win.into()]) };
            self.reasoning = Some(reasoning.in_units(PayoffRange::of(turn.game)));
            return Ok(win.mv);
        }
        let limits = self.keys.limits(turn.observer);
        let state = turn.game.sample(turn.view, turn.rng);
        // Ties are broken at random.
        let mut moves = turn.legal.to_vec();
        turn.rng.shuffle(&mut moves);
        let reasoning = guard_rules(|| iterative_deepening(turn.game, state, &moves, limits))?;
        if turn.observer.is_cancelled() {
            return Err(Fault::Quit);
        }
        Ok(self.reasoning.insert(reasoning).candidates[0].mv)
    }

    fn explain(&self) -> Option<Reasoning<G::Move>> {
        self.reasoning.clone()
    }
}
