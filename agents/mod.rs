//! The bundled agents. A new one needs its `mod`, and its place in the lists below that it belongs to.

mod adaptive;
mod alpha_beta;
mod analyst;
mod best_response;
mod cfr;
mod external;
mod flat_mc;
mod human;
mod inference;
mod learner;
mod levels;
mod mcts;
mod perfect;
mod random;

pub use analyst::{COACHING_NODES, analyst};
pub use human::commands;
pub use levels::LEVELS;

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::spec::Compiled;
use crate::util::error::ErrorKind;

/// The type that plays when only a game is named, and that `check` tests bots against.
pub const BASELINE: &str = "random";
/// The type of a person.
pub const PERSON: &str = "human";
/// The opponent that a menu offers first.
pub const DEFAULT_OPPONENT: &str = "medium";

/// The types that start no program and read no file of the user's, with their default keys.
pub const SELF_CONTAINED: [&str; 12] = [
    "random",
    "flat-mc",
    "mcts",
    "alpha-beta",
    "tree",
    "naive-bayes",
    "knn",
    "svm",
    "perfect",
    "cfr",
    "adaptive",
    "inference",
];

/// The generic types, compiled for `G`. A test in `setup/registry.rs` fails if one is missing.
pub fn compiled_for<G: Game>() -> Compiled {
    let mut compiled = Compiled::default();
    compiled.add::<G, random::Random>();
    compiled.add::<G, flat_mc::FlatMc>();
    compiled.add::<G, mcts::Mcts>();
    compiled.add::<G, alpha_beta::AlphaBeta>();
    compiled.add::<G, perfect::Perfect>();
    compiled.add::<G, learner::Tree>();
    compiled.add::<G, learner::NaiveBayes>();
    compiled.add::<G, learner::Knn>();
    compiled.add::<G, learner::Svm>();
    compiled.add::<G, learner::AnyModel>();
    compiled
}

/// Whether a bundled agent cannot play a game until `tournoi solve` has been run.
pub fn lacks_its_table(agent: &str, game: &AnyGame) -> bool {
    let solver = game.solver().filter(|_| agent == "perfect" && game.perfect_information());
    solver.is_some_and(|solver| solver.open().is_err_and(|why| why.kind() == ErrorKind::Unsolved))
}
