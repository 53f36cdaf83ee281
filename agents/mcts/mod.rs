//! `mcts`: Monte Carlo tree search with UCT (Kocsis and Szepesvári, 2006).
//!
//! With hidden information or chance, each playout starts from a new determinization: a state drawn
//! at random to fit the view. All playouts share one tree, so this is a form of information set
//! MCTS, or ISMCTS (Cowling, Powley and Whitehouse, 2012). Unlike the paper, it keeps separate
//! children for each list of legal moves, and so needs no availability counts.
//!
//! Three keys turn on known extensions:
//!
//! - `solver`: MCTS-Solver (Winands, Björnsson and Saito, 2008).
//! - `minimax`: implicit minimax backups (Lanctot et al., 2014).
//! - `threads`: root parallelization (Chaslot, Winands and van den Herik, 2008).

mod player;
mod search;
mod tree;

use serde::{Deserialize, Serialize};

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::play::playout::{MAX_PLAYOUTS, check_can_search};
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::SpecError;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Rollout {
    /// Random moves to the end of the game.
    Uniform,
    /// Random moves until the game can estimate the position.
    Evaluated,
}

/// The keys as a config gives them. Some defaults depend on others.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    playouts: Option<u32>,
    time_ms: Option<u32>,
    exploration: Option<f64>,
    rollout: Option<Rollout>,
    cutoff: Option<u32>,
    minimax: Option<f64>,
    solver: Option<bool>,
    reuse: Option<bool>,
    beliefs: Option<bool>,
    threads: Option<usize>,
    memory_mb: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Keys")]
pub struct Mcts {
    playouts: u32,
    time_ms: Option<u32>,
    exploration: f64,
    rollout: Rollout,
    cutoff: u32,
    minimax: f64,
    solver: bool,
    reuse: bool,
    beliefs: bool,
    threads: usize,
    memory_mb: usize,
}

impl From<Keys> for Mcts {
    fn from(keys: Keys) -> Self {
        let rollout = keys.rollout.unwrap_or(Rollout::Evaluated);
        let evaluates = rollout == Rollout::Evaluated;
        let beliefs = keys.beliefs.unwrap_or(false);
        Self {
            playouts: keys.playouts.unwrap_or(if keys.time_ms.is_some() {
                MAX_PLAYOUTS
            } else {
                1000
            }),
            time_ms: keys.time_ms,
            exploration: keys.exploration.unwrap_or(if beliefs { 0.3 } else { 1.0 }),
            rollout,
            cutoff: keys.cutoff.unwrap_or(0),
            minimax: keys.minimax.unwrap_or(if evaluates { 0.7 } else { 0.0 }),
            solver: keys.solver.unwrap_or(true),
            reuse: keys.reuse.unwrap_or(evaluates),
            beliefs,
            threads: keys.threads.unwrap_or(1),
            memory_mb: keys.memory_mb.unwrap_or(256),
        }
    }
}

#[typetag::serde(name = "tournoi/mcts")]
impl AgentSpec for Mcts {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.compile(self)
    }

    fn about(&self) -> &'static str {
        "Monte Carlo tree search; more `threads` make it no stronger"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(game.can_sample())
    }
}

impl GenericSpec for Mcts {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError> {
        SpecError::check_range("playouts", self.playouts, 1..=MAX_PLAYOUTS)?;
        SpecError::check_range("time_ms", self.time_ms.unwrap_or(1), 1..=86_400_000)?;
        SpecError::check_range("exploration", self.exploration, 0.0..=100.0)?;
        SpecError::check_range("cutoff", self.cutoff, 0..=1_000_000)?;
        SpecError::check_range("minimax", self.minimax, 0.0..=1.0)?;
        SpecError::check_range("threads", self.threads, 1..=256)?;
        SpecError::check_range("memory_mb", self.memory_mb, 1..=65_536)?;
        check_can_search(game, "mcts")?;
        if self.rollout == Rollout::Evaluated {
            slot.rely_on_evaluation();
        }
        slot.fill::<G>(player::MctsPlayer::new(game, *self));
        Ok(())
    }
}
