//! Checks that a game or an agent keeps its contract. Call them from your own tests.
//!
//! The checks play seeded random games, so a failure repeats.
//!
//! ```
//! use tournoi::{conformance, games::ThreePebbles};
//!
//! let game = ThreePebbles::new(&[3, 3, 2])?;
//! conformance::check_game(&game)?;
//! conformance::check_agent(&game, "mcts:playouts=20")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod game;

pub use agent::{check_agent, check_series};
pub use game::{check_game, check_secrets};
