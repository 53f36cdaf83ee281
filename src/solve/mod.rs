//! The methods that solve games and grade agents.
//!
//! The files at this level are the methods. `general/` applies them to a game that is known only
//! through [`Game`](crate::Game), and a game's own solver may apply them in a better way.

pub(crate) mod alpha_beta;
mod analyst;
pub(crate) mod cache;
pub(crate) mod cfr;
mod coach;
pub(crate) mod examine;
pub(crate) mod general;
pub(crate) mod measuring;
mod player;
pub(crate) mod sampled_cfr;
pub(crate) mod sequence_form;
pub(crate) mod summary_text;
mod valued_moves;

pub(crate) use analyst::{Analyst, RankedMoves};
pub(crate) use coach::{
    Advice, advice, advised_policy, adviser, adviser_within, blunder, describe_policy, has_hints,
    hint, open_if_solved,
};
pub(crate) use player::SolutionPlayer;
pub(crate) use valued_moves::ValuedMoves;
