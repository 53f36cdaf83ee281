//! The bundled agents. A new one needs its `mod`, and its place in the lists below.

mod adaptive;
mod alpha_beta;
mod analyst;
mod best_response;
mod cfr;
mod external;
mod flat_mc;
mod human;
mod learner;
mod levels;
mod mcts;
mod perfect;
mod random;

use std::any::Any;

pub use analyst::{COACHING_NODES, analyst};
pub use human::commands;
pub use levels::LEVELS;

use crate::core::game::Game;
use crate::spec::Compiled;

/// The type that plays when only a game is named, and that `check` tests bots against.
pub const BASELINE: &str = "random";
/// The type of a person.
pub const PERSON: &str = "human";
/// The opponent that a menu offers first.
pub const FAVOURITE: &str = "mcts";

/// The types that start no program and read no file of the user's, with their default keys.
pub const SELF_CONTAINED: [&str; 11] = [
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
];

/// Defines the functions that need the list of bundled types. A test in `setup/registry.rs` fails
/// if a registered type is missing here, or is in `plain` although it asks to be compiled.
macro_rules! bundled {
    (generic: $($generic:ty),*; plain: $($plain:ty),*;) => {
        pub fn is_bundled(spec: &dyn Any) -> bool {
            $(spec.is::<$generic>())||* || $(spec.is::<$plain>())||*
        }

        /// The generic types, compiled for `G`.
        pub fn compiled_for<G: Game>() -> Compiled {
            let mut compiled = Compiled::default();
            $(compiled.add::<G, $generic>();)*
            compiled
        }
    };
}

bundled! {
    generic: random::Random, flat_mc::FlatMc, mcts::Mcts, alpha_beta::AlphaBeta, perfect::Perfect,
        learner::Tree, learner::NaiveBayes, learner::Knn, learner::Svm, learner::AnyModel;
    plain: adaptive::Adaptive, best_response::BestResponse, cfr::Cfr, external::External,
        external::python::Python, human::Human;
}
