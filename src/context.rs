//! What the agents of one config share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::console::Console;

#[derive(Default)]
pub(crate) struct Context {
    /// The config's folder, which its paths are relative to.
    pub folder: PathBuf,
    pub console: Option<Arc<dyn Console>>,
}

impl Context {
    /// The context of the config file at `path`.
    pub fn beside(path: &Path) -> Self {
        Self { folder: path.parent().unwrap_or(path).into(), ..Self::default() }
    }
}
