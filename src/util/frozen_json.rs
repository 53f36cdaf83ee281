//! JSON whose text never changes, since seeds and checksums depend on it.
//!
//! serde_json promises the values that it writes but not their text, and has changed how it
//! writes floats before.

use std::fmt::LowerExp;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

pub(crate) fn to_string(value: &impl Serialize) -> String {
    let mut text = Vec::new();
    value
        .serialize(&mut Serializer::with_formatter(&mut text, FrozenFormatter))
        .expect("plain data is JSON");
    String::from_utf8(text).expect("JSON is text")
}

/// Serializes a value with the keys of its maps in order, whatever serde_json's features are.
pub(crate) fn sorted(value: &impl Serialize) -> serde_json::Value {
    let mut value = serde_json::to_value(value).expect("plain data is JSON");
    value.sort_all_objects();
    value
}

struct FrozenFormatter;

impl Formatter for FrozenFormatter {
    fn write_f32<W: Write + ?Sized>(&mut self, writer: &mut W, number: f32) -> io::Result<()> {
        writer.write_all(float(number, -6..=12).as_bytes())
    }

    fn write_f64<W: Write + ?Sized>(&mut self, writer: &mut W, number: f64) -> io::Result<()> {
        writer.write_all(float(number, -5..=15).as_bytes())
    }
}

/// The fewest digits that read back as `number`, with an exponent unless that is within `plain`.
fn float<F: LowerExp + FromStr + PartialEq>(number: F, plain: RangeInclusive<i32>) -> String {
    let scientific = shortest(number);
    let (mantissa, exponent) = scientific.split_once('e').expect("the form has an exponent");
    let exponent: i32 = exponent.parse().expect("an exponent is a number");
    if !plain.contains(&exponent) {
        return format!("{mantissa}e{exponent:+}");
    }
    let sign = if mantissa.starts_with('-') { "-" } else { "" };
    let digits = mantissa.replace(['-', '.'], "");
    if exponent < 0 {
        return format!("{sign}0.{}{digits}", "0".repeat((-exponent - 1) as usize));
    }
    let whole = exponent as usize + 1;
    let padded = format!("{digits:0<width$}", width = whole + 1);
    format!("{sign}{}.{}", &padded[..whole], &padded[whole..])
}

/// The shortest scientific form. Of two that are equally short and near, it gives the even one.
fn shortest<F: LowerExp + FromStr + PartialEq>(number: F) -> String {
    let short = format!("{number:e}");
    let digits = short.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    let rounded = format!("{number:.*e}", digits - 1);
    if rounded.parse().is_ok_and(|read: F| read == number) { rounded } else { short }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::rng::Rng;

    #[test]
    fn floats_keep_their_text() {
        let doubles = [0.0, -0.0, 2.0, -12.5, 1e15, 1e16, 1.5e300, 1e-5, 1.25e-6, 0.1 + 0.2];
        assert_eq!(
            to_string(&doubles),
            "[0.0,-0.0,2.0,-12.5,1000000000000000.0,1e+16,1.5e+300,0.00001,1.25e-6,0.30000000000000004]"
        );
        let singles = [1e12_f32, 1e13, 1e-6, 1e-7, 1.0 / 4096.0];
        assert_eq!(to_string(&singles), "[1000000000000.0,1e+13,0.000001,1e-7,0.00024414062]");
    }

    #[test]
    fn floats_read_back_the_same() {
        let mut rng = Rng::new(1);
        for _ in 0..20_000 {
            let numbers = (f64::from_bits(rng.bits()), f32::from_bits(rng.bits() as u32));
            if numbers.0.is_finite() && numbers.1.is_finite() {
                assert_eq!(
                    serde_json::from_str::<(f64, f32)>(&to_string(&numbers)).unwrap(),
                    numbers
                );
            }
        }
    }
}
