//! The methods for a game that is known only through [`Game`](crate::Game).
//!
//! | game | solved | graded |
//! |---|---|---|
//! | Small, with nothing hidden | `exhaustive` | By blunders too |
//! | Its `positions` can be listed, with chance but nothing hidden | `value_iteration` | Exactly, or by sampling the agent's moves |
//! | Its tree can be listed | `cfr` on its `game_tree` | Exactly, or by sampling the agent's moves |
//! | Larger, but its information sets recur | `sampled_cfr` on a `large_game` | By a response that is learnt in play |

mod account;
mod exhaustive;
mod game_tree;
mod grader;
mod habits;
mod info_set_key;
mod large_game;
mod learnt_response;
mod position_grades;
mod positions;
mod strategy;
mod tree_builder;
mod value_iteration;

pub(crate) use account::account;
pub(crate) use exhaustive::{Exhaustive, QUICK_POSITIONS};
pub(crate) use game_tree::GameTree;
pub(crate) use grader::Grader;
pub(crate) use info_set_key::HistoryHash;
pub(crate) use positions::Positions;
pub(crate) use strategy::{equilibrium_agents, exact_solution, game_tree_solution};
pub(crate) use value_iteration::SolvedPositions;
