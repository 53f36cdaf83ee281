//! Small helpers for what people read.

use std::time::Duration;

use itertools::Itertools;

/// `text` with control characters escaped, so that it cannot send commands to a terminal.
pub(crate) fn printable(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() && c != '\n' { c.escape_debug().to_string() } else { c.to_string() }
    };
    without_bidi(&text.chars().map(escape).collect::<String>())
}

/// `text` with the characters that reorder what follows them escaped, in a way that JSON reads back.
pub(crate) fn without_bidi(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                safe += &format!("\\u{:04x}", u32::from(c))
            }
            _ => safe.push(c),
        }
    }
    safe
}

/// The start of `text`, fit to quote on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 80;
    let start: String = text.chars().take(LENGTH).collect();
    let more = if start.len() < text.len() { "…" } else { "" };
    printable(&start).replace('\n', "\\n") + more
}

/// What to say after an unknown name: the nearest known one, or else all of them.
pub(crate) fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let unknown = excerpt(unknown).to_lowercase();
    let known: Vec<_> = known.into_iter().collect();
    let similarity = |name: &str| {
        let name = name.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&unknown, &name);
        (spelling + strsim::jaro_winkler(&unknown, &name)) / 2.0
    };
    match known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b))) {
        Some(name) if similarity(name) >= 0.6 => format!("did you mean `{name}`?"),
        Some(_) => format!("expected {}", known.iter().map(|name| format!("`{name}`")).join(", ")),
        None => "there are none".into(),
    }
}

/// Writes `1234567` as `1,234,567`.
pub(crate) fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A number with its noun, as in `1 game` or `2 games`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// A share as a percentage.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A mean payoff with so many decimals, or else a share as a percentage.
pub(crate) fn score(mean: f64, decimals: Option<usize>) -> String {
    let Some(decimals) = decimals else { return percent(mean) };
    let text = format!("{mean:.decimals$}");
    if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
}

/// The words as a command to paste into a shell.
pub(crate) fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,".contains(c);
    let quote = |word: &'a str| {
        if !word.is_empty() && word.chars().all(is_plain) {
            return word.into();
        }
        shlex::try_quote(word).unwrap_or_default()
    };
    words.into_iter().map(quote).join(" ")
}

/// A time in milliseconds, with fewer decimals the longer it is.
pub(crate) fn milliseconds(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        ms @ ..1.0 => format!("{ms:.3} ms"),
        ms @ ..100.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}

/// `text` without what it quotes in backticks, so that similar messages become the same.
pub(crate) fn without_quotes(text: &str) -> String {
    text.split('`').step_by(2).join("…")
}

/// The text with each accent joined to its letter (NFC), so that equal names have equal bytes.
pub(crate) fn composed(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}
