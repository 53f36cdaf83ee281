//! Finds a type's keys by letting it deserialize itself from made-up values.

use std::cell::Cell;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::Mistake;
use super::table::{LONE_KEY, from_lone_value};
use crate::spec::ReadSpec;

pub struct Shape<T: ?Sized> {
    pub keys: &'static [&'static str],
    pub required: Vec<&'static str>,
    /// A spec with made-up values for the required keys, unless the type refuses those.
    pub example: Option<Box<T>>,
}

/// `inner_type` is a type to name where a key holds another spec.
pub fn probe<T: ?Sized>(read: ReadSpec<T>, inner_type: Option<&str>) -> Shape<T> {
    let mut required = Vec::new();
    loop {
        let probe = Probe {
            required: &required,
            filler: Filler { inner_type },
            keys: Cell::new(&[]),
            missing: Cell::new(None),
        };
        let example = read(&mut <dyn erased_serde::Deserializer>::erase(&probe)).ok();
        let keys = probe.keys.get();
        match probe.missing.get() {
            Some(key) if !required.contains(&key) => required.push(key),
            _ => return Shape { keys, required, example },
        }
    }
}

/// A table with the keys that are known to be required, which notes what the type asks for.
struct Probe<'a> {
    required: &'a [&'static str],
    filler: Filler<'a>,
    keys: Cell<&'static [&'static str]>,
    missing: Cell<Option<&'static str>>,
}

impl<'a> Probe<'a> {
    fn lone_value(&self) -> Result<Filler<'a>, Mistake> {
        self.keys.set(&[LONE_KEY]);
        self.missing.set(Some(LONE_KEY));
        Ok(self.filler)
    }
}

impl<'de> Deserializer<'de> for &Probe<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let result = self.filler.table(self.required, visitor);
        if let Err(Mistake::Missing(key)) = result {
            self.missing.set(Some(key));
        }
        result
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.keys.set(keys);
        self.deserialize_any(visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_none()
    }

    from_lone_value!();

    forward_to_deserialize_any!(map enum ignored_any);
}

/// A plain value of whatever type is asked for.
#[derive(Clone, Copy)]
struct Filler<'a> {
    inner_type: Option<&'a str>,
}

impl<'de> Filler<'_> {
    fn table<V: Visitor<'de>>(self, keys: &[&str], visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_map(MapDeserializer::new(keys.iter().map(|&key| (key, self))))
    }
}

macro_rules! answer {
    ($visit:ident($value:expr) to $($method:ident)*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
            visitor.$visit($value)
        })*
    };
}

impl<'de> Deserializer<'de> for Filler<'_> {
    type Error = Mistake;

    answer!(visit_u64(1) to deserialize_any);
    answer!(visit_bool(false) to deserialize_bool);
    answer!(visit_str("1") to deserialize_char deserialize_str deserialize_string);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_none()
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.deserialize_tuple(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(self, length)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let entries = self.inner_type.map(|name| ("type", name));
        visitor.visit_map(MapDeserializer::new(entries.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        keys: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.table(keys, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_enum(variants.first().copied().unwrap_or_default().into_deserializer())
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 bytes byte_buf unit unit_struct
        tuple_struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Mistake> for Filler<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
