//! Collects the types that `#[typetag::serde]` registers.
//!
//! typetag's own look-up disables a name that is registered twice, and reports only in prose. So
//! the spec traits take typetag's registrations themselves, and `setup/registry.rs` looks names up.

/// A function that deserializes one type's keys.
pub type ReadSpec<T> = fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<Box<T>>;

pub struct Registration<T: ?Sized> {
    pub(crate) name: &'static str,
    pub(crate) read: ReadSpec<T>,
}

/// Gives a spec trait the items that typetag's attribute on an `impl` refers to. They are hidden
/// in typetag, which is why its version is pinned.
macro_rules! collect_registrations {
    ($spec:ident) => {
        impl dyn $spec {
            #[doc(hidden)]
            pub const fn typetag_register(
                name: &'static str,
                read: $crate::spec::ReadSpec<dyn $spec + Send + Sync>,
            ) -> $crate::spec::Registration<dyn $spec + Send + Sync> {
                $crate::spec::Registration { name, read }
            }
        }

        impl typetag::__private23::Strictest for dyn $spec {
            type Object = dyn $spec + Send + Sync;
        }

        inventory::collect!($crate::spec::Registration<dyn $spec + Send + Sync>);
    };
}

pub(crate) use collect_registrations;
