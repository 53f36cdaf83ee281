//! What the agents of one config share.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::Console;
use crate::util::observer::Observer;

type Shared = BTreeMap<(TypeId, String), Arc<dyn Any + Send + Sync>>;

pub(crate) struct Context<'a> {
    /// The config's folder, which its paths are relative to.
    pub folder: PathBuf,
    /// The config's file, if it has one.
    pub file: Option<PathBuf>,
    pub console: Option<Arc<dyn Console>>,
    pub observer: &'a dyn Observer,
    /// The paths that specs have asked for.
    pub inputs: RefCell<BTreeSet<PathBuf>>,
    /// The canonical paths of all hand-ins, with those that `each` has found nothing in.
    pub hand_ins: RefCell<BTreeSet<PathBuf>>,
    shared: RefCell<Shared>,
}

impl<'a> Context<'a> {
    /// The context of a config in the working folder, which no person takes part in.
    pub fn new(observer: &'a dyn Observer) -> Self {
        Self {
            folder: PathBuf::new(),
            file: None,
            console: None,
            observer,
            inputs: RefCell::default(),
            hand_ins: RefCell::default(),
            shared: RefCell::default(),
        }
    }

    pub fn shared<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = self.shared.borrow().get(&key).cloned();
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        self.shared.borrow_mut().insert(key, value.clone());
        Ok(value)
    }
}
