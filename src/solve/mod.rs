//! The methods that solve games and grade agents.
//!
//! The files at this level are the methods. `general/` applies them to a game that is known only
//! through [`Game`](crate::Game), and a game's own solver may apply them in a better way.

pub(crate) mod alpha_beta;
mod analyst;
mod assessment;
pub(crate) mod cache;
pub(crate) mod cfr;
mod coach;
pub(crate) mod examine;
mod expected_payoffs;
pub(crate) mod general;
pub(crate) mod goodness_of_fit;
pub(crate) mod measuring;
mod player;
mod regrets;
pub(crate) mod sampled_cfr;
pub(crate) mod sequence_form;
mod solutions;
pub(crate) mod summary_text;
mod valued_moves;
pub(crate) mod verify;

pub(crate) use analyst::{Analyst, LOST};
pub(crate) use assessment::Assessment;
pub(crate) use coach::Coach;
pub(crate) use player::SolutionPlayer;
pub(crate) use solutions::{quick_solution, solution_at_hand, solution_for_advice};
pub(crate) use valued_moves::ValuedMoves;
