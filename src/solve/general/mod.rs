//! The methods for a game that is known only through [`Game`](crate::Game).
//!
//! | game | solved | graded |
//! |---|---|---|
//! | Small, with nothing hidden | `exhaustive` | By blunders too |
//! | Can be listed | `cfr` on its `listing` | Exactly, or by watching the agent |
//! | Larger, but its situations recur | `sampled_cfr` on its `walk` | By a response that is learnt in play |

mod account;
mod exhaustive;
mod grader;
mod habits;
mod learnt_response;
mod lister;
mod listing;
mod recall;
mod strategy;
mod walk;

pub(crate) use account::account;
pub(crate) use exhaustive::Exhaustive;
pub(crate) use grader::Grader;
pub(crate) use listing::Listing;
pub(crate) use strategy::{listed_solution, sound_agents};
