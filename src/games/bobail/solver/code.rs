//! Encodes a value as one byte of the table.

use crate::core::value::ExactValue;

/// The code of a value whose distance is kept in a list beside the table.
pub const LONG: u8 = 255;
const FIRST_LOSS: u8 = 128;

pub fn encode(value: ExactValue) -> u8 {
    match value {
        ExactValue::Draw => 0,
        ExactValue::Win(turns @ ..=127) => turns as u8,
        ExactValue::Loss(turns @ ..=126) => FIRST_LOSS + turns as u8,
        _ => LONG,
    }
}

/// Decodes a byte. Returns `None` for [`LONG`].
pub fn decode(code: u8) -> Option<ExactValue> {
    match code {
        0 => Some(ExactValue::Draw),
        LONG => None,
        FIRST_LOSS.. => Some(ExactValue::Loss((code - FIRST_LOSS).into())),
        _ => Some(ExactValue::Win(code.into())),
    }
}
