//! People's names, without the differences in how they are typed.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::text::composed;

/// The words of a name in lower case. Latin letters lose their accents, and other scripts are kept.
pub(crate) fn plain_words(name: &str) -> Vec<String> {
    let mut plain = String::new();
    for letter in name.to_lowercase().nfkd() {
        match letter {
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'þ' => plain += "th",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            '\'' | '’' => {}
            _ if is_combining_mark(letter) && plain.ends_with(|last: char| last.is_ascii()) => {}
            _ if letter.is_alphanumeric() || is_combining_mark(letter) => plain.push(letter),
            _ => plain.push(' '),
        }
    }
    composed(&plain).split_whitespace().map(String::from).collect()
}
