//! The bundled games.

// A game's folder holds everything that is specific to it. Outside the folder, only this file,
// `setup/games.rs` and the agents `adaptive` and `inference` name the game.

pub mod bobail;
pub mod three_pebbles;

pub use bobail::Bobail;
pub use three_pebbles::ThreePebbles;

use crate::learn::dataset::ForeignLayout;
use crate::spec::{GenericSpec, Slot};
use crate::util::error::SpecError;

/// The data sets of other programs that `train` reads.
pub(crate) const FOREIGN_LAYOUTS: &[ForeignLayout] = &[three_pebbles::ORIGINAL_LAYOUT];

impl Slot<'_> {
    /// Fills the slot with a generic agent, compiled for the game if that is a bundled one or its
    /// [rules](crate::Rules::compile) ask for it. Any other game is played through
    /// [`AnyGame`](crate::AnyGame), with a note that says so.
    ///
    /// # Errors
    /// Returns the errors of [`GenericSpec::build_for`].
    pub fn compile<S: GenericSpec>(&mut self, spec: &S) -> Result<(), SpecError> {
        if let Some(game) = self.game().downcast::<Bobail>() {
            return spec.build_for(game, self);
        }
        if let Some(game) = self.game().downcast::<ThreePebbles>() {
            return spec.build_for(game, self);
        }
        self.compile_for_other_game(spec)
    }
}
