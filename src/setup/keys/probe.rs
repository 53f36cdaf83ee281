//! Finds a type's keys by letting it deserialize itself from made-up values.

use std::cell::Cell;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::error::KeyError;
use super::table::{SINGLE_VALUE_KEY, from_single_value};
use crate::spec::ReadSpec;

/// The keys that a spec's type accepts, and those that it requires.
pub struct SpecKeys<T: ?Sized> {
    pub keys: &'static [&'static str],
    pub required: Vec<&'static str>,
    /// A spec with made-up values for the required keys, unless the type refuses those.
    pub example: Option<Box<T>>,
}

/// Finds the keys of the type that `read` reads. `inner_type` is the type to name where a key holds
/// another spec.
pub fn probe<T: ?Sized>(read: ReadSpec<T>, inner_type: Option<&str>) -> SpecKeys<T> {
    let mut required = Vec::new();
    loop {
        let probe = KeyProbe {
            required: &required,
            dummy: DummyValue { inner_type },
            keys: Cell::new(&[]),
            missing: Cell::new(None),
        };
        let example = read(&mut <dyn erased_serde::Deserializer>::erase(&probe)).ok();
        let keys = probe.keys.get();
        match probe.missing.get() {
            Some(key) if !required.contains(&key) => required.push(key),
            _ => return SpecKeys { keys, required, example },
        }
    }
}

/// A deserializer that offers the keys known to be required, and records what the type asks for.
struct KeyProbe<'a> {
    required: &'a [&'static str],
    dummy: DummyValue<'a>,
    keys: Cell<&'static [&'static str]>,
    missing: Cell<Option<&'static str>>,
}

impl<'a> KeyProbe<'a> {
    fn single_value(&self) -> Result<DummyValue<'a>, KeyError> {
        self.keys.set(&[SINGLE_VALUE_KEY]);
        self.missing.set(Some(SINGLE_VALUE_KEY));
        Ok(self.dummy)
    }
}

impl<'de> Deserializer<'de> for &KeyProbe<'_> {
    type Error = KeyError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        let result = self.dummy.table(self.required, visitor);
        if let Err(KeyError::Missing(key)) = result {
            self.missing.set(Some(key));
        }
        result
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        self.keys.set(keys);
        self.deserialize_any(visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_none()
    }

    from_single_value!();

    forward_to_deserialize_any!(map enum ignored_any);
}

/// A deserializer that makes up a plain value of whatever type is asked for.
#[derive(Clone, Copy)]
struct DummyValue<'a> {
    inner_type: Option<&'a str>,
}

impl<'de> DummyValue<'_> {
    fn table<V: Visitor<'de>>(self, keys: &[&str], visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_map(MapDeserializer::new(keys.iter().map(|&key| (key, self))))
    }
}

macro_rules! answer {
    ($visit:ident($value:expr) to $($method:ident)*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
            visitor.$visit($value)
        })*
    };
}

impl<'de> Deserializer<'de> for DummyValue<'_> {
    type Error = KeyError;

    answer!(visit_u64(1) to deserialize_any);
    answer!(visit_bool(false) to deserialize_bool);
    answer!(visit_str("1") to deserialize_char deserialize_str deserialize_string);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_none()
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        self.deserialize_tuple(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(self, length)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        let entries = self.inner_type.map(|name| ("type", name));
        visitor.visit_map(MapDeserializer::new(entries.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        keys: &[&str],
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        self.table(keys, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        visitor.visit_enum(variants.first().copied().unwrap_or_default().into_deserializer())
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 bytes byte_buf unit unit_struct
        tuple_struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, KeyError> for DummyValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
