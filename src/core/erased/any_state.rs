//! The states and views of any game.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dyn_clone::DynClone;
use serde::Serialize;

use crate::core::game::Game;

/// The state of an [`AnyGame`](super::AnyGame).
#[derive(Clone)]
pub struct AnyState(Box<dyn ErasedState>);

/// A view of an [`AnyGame`](super::AnyGame). It compares and serializes as the real view does, and
/// hashes by its JSON, so it can key a table whatever the game.
#[derive(Clone, Debug)]
pub struct AnyView(Arc<dyn ErasedView>);

trait ErasedState: Any + DynClone + Send {}
impl<S: Any + Clone + Send> ErasedState for S {}
dyn_clone::clone_trait_object!(ErasedState);

impl AnyState {
    pub(super) fn new<G: Game>(state: G::State) -> Self {
        Self(Box::new(state))
    }

    pub(crate) fn typed<S: Any>(&self) -> &S {
        (&*self.0 as &dyn Any).downcast_ref().expect("a state of another game")
    }

    pub(super) fn typed_mut<S: Any>(&mut self) -> &mut S {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("a state of another game")
    }
}

trait ErasedView: Any + Debug + erased_serde::Serialize + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<V: Any + Debug + PartialEq + Serialize + Send + Sync> ErasedView for V {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl AnyView {
    pub(crate) fn new<G: Game>(view: G::View) -> Self {
        Self(Arc::new(view))
    }

    pub(crate) fn typed<V: Any>(&self) -> &V {
        (&*self.0 as &dyn Any).downcast_ref().expect("a view of another game")
    }
}

/// The view of the erased game that stands for one of `G`.
pub fn erase_view<G: Game>(view: G::View) -> AnyView {
    AnyView::new::<G>(view)
}

/// The reverse of [`erase_view`].
pub fn typed_view<G: Game>(view: &AnyView) -> &G::View {
    view.typed()
}

impl PartialEq for AnyView {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Serialize for AnyView {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        erased_serde::serialize(&*self.0, serializer)
    }
}

impl Eq for AnyView {}

impl Hash for AnyView {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        serde_json::to_value(self).unwrap_or_default().hash(hasher);
    }
}
