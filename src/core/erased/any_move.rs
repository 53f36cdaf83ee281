//! A move of any game that is still `Copy`.

use std::any::Any;
use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::mem::MaybeUninit;

type Storage = MaybeUninit<[u128; 2]>;

/// A move of an [`AnyGame`](super::AnyGame). It compares, hashes and prints as the real move does.
#[derive(Clone, Copy)]
pub struct AnyMove {
    storage: Storage,
    read: unsafe fn(&Storage) -> &dyn Erased,
}

pub(super) trait Erased: Any + Debug + Display {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<M: Any + Debug + Display + Eq + Hash> Erased for M {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

const TOO_LARGE: &str = "a move has at most 32 bytes";

const fn fits<M>() -> bool {
    size_of::<M>() <= size_of::<Storage>() && align_of::<M>() <= align_of::<Storage>()
}

/// Whether `M` may be `AnyMove` itself, since types cannot be compared at compile time.
const fn has_own_layout<M>() -> bool {
    size_of::<M>() == size_of::<AnyMove>() && align_of::<M>() == align_of::<AnyMove>()
}

impl AnyMove {
    /// A move that is erased already stays as it is.
    pub(crate) fn new<M>(mv: M) -> Self
    where
        M: Any + Copy + Debug + Display + Eq + Hash + Send + Sync,
    {
        const { assert!(fits::<M>() || has_own_layout::<M>(), "{}", TOO_LARGE) }
        if let Some(&erased) = (&mv as &dyn Any).downcast_ref::<Self>() {
            return erased;
        }
        assert!(fits::<M>(), "{TOO_LARGE}");
        let mut storage = Storage::uninit();
        // SAFETY: `M` fits the storage in size and alignment, as asserted above.
        unsafe { storage.as_mut_ptr().cast::<M>().write(mv) };
        // SAFETY: `read` is only given this storage or a copy, which holds an `M` as `M: Copy`.
        Self { storage, read: |storage| unsafe { &*storage.as_ptr().cast::<M>() } }
    }

    fn erased(&self) -> &dyn Erased {
        // SAFETY: `new` made `read` for this storage.
        unsafe { (self.read)(&self.storage) }
    }

    pub(crate) fn typed<M: Any + Copy>(self) -> M {
        if let Some(&erased) = (&self as &dyn Any).downcast_ref() {
            return erased;
        }
        *(self.erased() as &dyn Any).downcast_ref().expect("a move of another game")
    }
}

impl PartialEq for AnyMove {
    fn eq(&self, other: &Self) -> bool {
        self.erased().equals(other.erased())
    }
}

impl Eq for AnyMove {}

impl Hash for AnyMove {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.erased().feed(hasher);
    }
}

impl Debug for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Debug::fmt(self.erased(), f)
    }
}

impl Display for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self.erased(), f)
    }
}
