//! The bundled games.

pub mod bobail;
pub mod three_pebbles;

pub use bobail::Bobail;
pub use three_pebbles::ThreePebbles;
