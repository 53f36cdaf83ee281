//! The methods for a game that is known only through [`Game`](crate::Game).
//!
//! | game | solved | graded |
//! |---|---|---|
//! | Small, with nothing hidden | `exhaustive` | By blunders too |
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
mod strategy;
mod tree_builder;

pub(crate) use account::account;
pub(crate) use exhaustive::Exhaustive;
pub(crate) use game_tree::GameTree;
pub(crate) use grader::Grader;
pub(crate) use strategy::{equilibrium_agents, game_tree_solution};
