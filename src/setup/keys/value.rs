//! The deserializer of one key's value.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use toml::{Table, Value};

use super::error::KeyError;

#[derive(Clone, Copy)]
pub struct ValueReader<'a>(pub &'a Value);

impl<'de> ValueReader<'_> {
    fn expect<V: Visitor<'de>>(self, expected: &str, visitor: V) -> Result<V::Value, KeyError> {
        self.deserialize_any(visitor).map_err(|error| error.expecting(expected))
    }

    fn whole<N: TryFrom<i64>, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        if let Value::Integer(number) = *self.0
            && N::try_from(number).is_err()
        {
            let is_signed = N::try_from(-1).is_ok();
            let expected = if is_signed {
                "a whole number that is not so large"
            } else {
                "a whole number that is neither negative nor so large"
            };
            return Err(KeyError::invalid_value(Unexpected::Signed(number), &expected));
        }
        self.expect("a whole number", visitor)
    }
}

fn entries<'de>(
    table: &Table,
) -> MapDeserializer<'de, impl Iterator<Item = (&str, ValueReader<'_>)>, KeyError> {
    MapDeserializer::new(table.iter().map(|(key, value)| (key.as_str(), ValueReader(value))))
}

macro_rules! whole_numbers {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
            self.whole::<$type, V>(visitor)
        })*
    };
}

macro_rules! expecting {
    ($($method:ident: $expected:literal),*) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
            self.expect($expected, visitor)
        })*
    };
}

impl<'de> Deserializer<'de> for ValueReader<'_> {
    type Error = KeyError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        match self.0 {
            Value::String(text) => visitor.visit_str(text),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Boolean(flag) => visitor.visit_bool(*flag),
            Value::Datetime(date) => visitor.visit_string(date.to_string()),
            Value::Array(list) => {
                SeqDeserializer::new(list.iter().map(ValueReader)).deserialize_any(visitor)
            }
            Value::Table(table) => entries(table).deserialize_any(visitor),
        }
    }

    whole_numbers! {
        deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64,
        deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64
    }

    expecting! {
        deserialize_f32: "a number", deserialize_f64: "a number",
        deserialize_str: "text in quotes", deserialize_string: "text in quotes"
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        if self.0.is_array() {
            return self.deserialize_any(visitor);
        }
        self.expect("a list in square brackets", visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        if self.0.is_table() {
            return self.deserialize_any(visitor);
        }
        self.expect("a table", visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_some(self)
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
        match self.0 {
            Value::String(text) => visitor.visit_enum(text.as_str().into_deserializer()),
            Value::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(table)))
            }
            _ => self.expect("text in quotes", visitor),
        }
    }

    forward_to_deserialize_any! {
        bool i128 u128 char bytes byte_buf unit unit_struct tuple tuple_struct struct identifier
        ignored_any
    }
}

impl IntoDeserializer<'_, KeyError> for ValueReader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
