//! What the agents of one config share.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::spec::console::Console;

#[derive(Default)]
pub(crate) struct Context {
    /// The config's folder, which its paths are relative to.
    pub folder: PathBuf,
    /// Whether the config is built in, and so are the bots that it names.
    pub is_bundled: bool,
    pub console: Option<Arc<dyn Console>>,
    shared: RefCell<BTreeMap<String, Arc<dyn Any + Send + Sync>>>,
}

impl Context {
    /// The context of the config file at `path`.
    pub fn beside(path: &Path) -> Self {
        Self { folder: path.parent().unwrap_or(path).into(), ..Self::default() }
    }

    pub fn bundled() -> Self {
        Self { is_bundled: true, ..Self::default() }
    }

    pub fn with_console(self, console: Option<Arc<dyn Console>>) -> Self {
        Self { console, ..self }
    }

    /// Something costly, such as a model, made once however many agents and points need it.
    pub fn shared<T: Any + Send + Sync, E>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let known = self.shared.borrow().get(&key).cloned();
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        self.shared.borrow_mut().insert(key, value.clone());
        Ok(value)
    }
}
