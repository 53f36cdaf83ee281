//! The deserializer of a whole table.

use std::cell::Cell;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{Deserializer, Visitor};
use serde::forward_to_deserialize_any;
use toml::Table;

use super::Mistake;
use super::value::ValueReader;

/// A spec that is not a struct, such as `struct Depth(u32)`, has its content under this key.
pub const LONE_KEY: &str = "value";

/// It accepts the same shapes of spec as typetag's own deserializer.
#[derive(Clone, Copy)]
pub struct TableReader<'a, 'k> {
    pub table: &'a Table,
    /// The key that is being read, which any error is about.
    pub key: &'k Cell<Option<&'a str>>,
}

impl<'a> TableReader<'a, '_> {
    fn entries<'de>(
        self,
    ) -> MapDeserializer<'de, impl Iterator<Item = (&'a str, ValueReader<'a>)>, Mistake> {
        let mut entries = self.table.iter();
        MapDeserializer::new(std::iter::from_fn(move || {
            let entry = entries.next();
            self.key.set(entry.map(|(key, _)| key.as_str()));
            entry.map(|(key, value)| (key.as_str(), ValueReader(value)))
        }))
    }

    fn lone_value(self) -> Result<ValueReader<'a>, Mistake> {
        let value = self.table.get(LONE_KEY).ok_or(Mistake::Missing(LONE_KEY))?;
        self.key.set(Some(LONE_KEY));
        Ok(ValueReader(value))
    }
}

/// The methods of a deserializer that read its `lone_value`.
macro_rules! from_lone_value {
    () => {
        from_lone_value! { @
            deserialize_bool deserialize_char deserialize_str deserialize_string deserialize_identifier
            deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
            deserialize_f32 deserialize_f64 deserialize_bytes deserialize_byte_buf deserialize_seq
            deserialize_tuple(length: usize) deserialize_tuple_struct(name: &'static str, length: usize)
        }
    };
    (@ $($method:ident$(($($argument:ident: $type:ty),*))?)*) => {
        $(fn $method<V: Visitor<'de>>(self, $($($argument: $type,)*)? visitor: V) -> Result<V::Value, Mistake> {
            self.lone_value()?.$method($($($argument,)*)? visitor)
        })*
    };
}

pub(super) use from_lone_value;

impl<'de> Deserializer<'de> for TableReader<'_, '_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_map(self.entries()).map_err(|mistake| {
            if self.key.get().is_some() {
                return mistake;
            }
            let (key, mistake) = mistake.blame_misspelling(self.table);
            self.key.set(key);
            mistake
        })
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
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

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        _variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_enum(MapAccessDeserializer::new(self.entries()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.table.is_empty() {
            return visitor.visit_none();
        }
        visitor.visit_some(self.lone_value()?)
    }

    from_lone_value!();

    forward_to_deserialize_any!(map struct ignored_any);
}
