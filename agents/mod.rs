//! The bundled agents. Each registers itself, so a new one needs only its line here.

pub mod external;
pub mod flat_mc;
pub mod human;
pub mod learner;
pub mod mcts;
pub mod perfect;
pub mod random;
