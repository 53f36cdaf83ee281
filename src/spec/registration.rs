//! The types that typetag has collected.
//!
//! typetag's own look-up disables a name that is registered twice, and reports only in prose. So
//! configs are read with the same registrations, taken from `inventory` directly.

/// Deserializes one type's keys.
pub(crate) type ReadSpec<T> =
    fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<Box<T>>;

pub(crate) struct Registration<T: ?Sized> {
    pub name: &'static str,
    pub read: ReadSpec<T>,
}

/// All that was submitted through a trait's `typetag_register`, whose result type has no name.
pub(crate) fn submitted<Read, Entry: inventory::Collect>(
    _register: fn(&'static str, Read) -> Entry,
) -> impl Iterator<Item = &'static Entry> {
    inventory::iter::<Entry>.into_iter()
}
