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

/// Whether two names may be of one person: a word of either is in the other, which may have lost
/// its spaces.
pub(crate) fn have_a_word_in_common(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(plain_words);
    let has_any = |name: &[String], words: &[String]| {
        let is_long = |word: &&String| word.len() > 2;
        words.iter().any(|word| name.contains(word))
            || words.iter().filter(is_long).any(|word| name.concat().contains(word))
    };
    has_any(&one, &other) || has_any(&other, &one)
}
