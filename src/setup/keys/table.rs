//! The deserializer of a whole table.

use std::cell::Cell;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{Deserializer, Visitor};
use serde::forward_to_deserialize_any;
use toml::Table;

use super::error::KeyError;
use super::value::ValueReader;

/// A spec that is not a struct, such as `struct Depth(u32)`, has its content under this key.
pub const SINGLE_VALUE_KEY: &str = "value";

/// Deserializes a table. It accepts the same shapes of spec as typetag's own deserializer.
#[derive(Clone, Copy)]
pub struct TableReader<'a, 'k> {
    pub table: &'a Table,
    /// The key that is being read, which any error is about.
    pub key: &'k Cell<Option<&'a str>>,
}

impl<'a> TableReader<'a, '_> {
    fn entries<'de>(
        self,
    ) -> MapDeserializer<'de, impl Iterator<Item = (&'a str, ValueReader<'a>)>, KeyError> {
        let mut entries = self.table.iter();
        MapDeserializer::new(std::iter::from_fn(move || {
            let entry = entries.next();
            self.key.set(entry.map(|(key, _)| key.as_str()));
            entry.map(|(key, value)| (key.as_str(), ValueReader(value)))
        }))
    }

    fn single_value(self) -> Result<ValueReader<'a>, KeyError> {
        let value = self.table.get(SINGLE_VALUE_KEY).ok_or(KeyError::Missing(SINGLE_VALUE_KEY))?;
        self.key.set(Some(SINGLE_VALUE_KEY));
        Ok(ValueReader(value))
    }
}

/// The methods of a deserializer that read its `single_value`.
macro_rules! from_single_value {
    () => {
        from_single_value! { @
            deserialize_bool deserialize_char deserialize_str deserialize_string deserialize_identifier
            deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
            deserialize_f32 deserialize_f64 deserialize_bytes deserialize_byte_buf deserialize_seq
            deserialize_tuple(length: usize) deserialize_tuple_struct(name: &'static str, length: usize)
        }
    };
    (@ $($method:ident$(($($argument:ident: $type:ty),*))?)*) => {
        $(fn $method<V: Visitor<'de>>(self, $($($argument: $type,)*)? visitor: V) -> Result<V::Value, KeyError> {
            self.single_value()?.$method($($($argument,)*)? visitor)
        })*
    };
}

pub(super) use from_single_value;

impl<'de> Deserializer<'de> for TableReader<'_, '_> {
    type Error = KeyError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_map(self.entries()).map_err(|error| {
            if self.key.get().is_some() {
                return error;
            }
            let (key, error) = error.find_misspelling(self.table);
            self.key.set(key);
            error
        })
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_unit()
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

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        _variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        visitor.visit_enum(MapAccessDeserializer::new(self.entries()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        if self.table.is_empty() {
            return visitor.visit_none();
        }
        visitor.visit_some(self.single_value()?)
    }

    from_single_value!();

    forward_to_deserialize_any!(map struct ignored_any);
}
