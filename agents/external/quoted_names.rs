//! Finds the names of files that a script has in quotes.

use std::collections::BTreeSet;

use itertools::Itertools;

/// A line writes its files if it has a word that begins so, or one of the modes.
const WRITING_WORDS: [&str; 6] = ["write", "save", "dump", "appendfile", "logging", "filehandler"];
const WRITING_MODES: [&str; 6] = ["w", "wb", "w+", "a", "ab", "a+"];

pub fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// The relative names in a script that may be of files, but for those that it seems to write.
pub fn files_read_by(script: &str) -> Vec<&str> {
    let written_words: BTreeSet<_> =
        script.lines().filter(|line| writes(line)).flat_map(words).collect();
    let names_output = |line: &&str| {
        let variable = line.split_once('=').and_then(|(left, _)| words(left).last());
        writes(line) || variable.is_some_and(|name| written_words.contains(name))
    };
    let written: BTreeSet<_> = script.lines().filter(names_output).flat_map(quoted).collect();
    let names = script.lines().flat_map(quoted).filter(|name| !written.contains(name));
    names.filter(|name| name.contains('.') && !name.starts_with('/')).unique().collect()
}

fn writes(line: &str) -> bool {
    let is_writing =
        |word: &str| WRITING_WORDS.iter().any(|own| word.to_lowercase().starts_with(own));
    words(line).any(is_writing) || quoted(line).any(|text| WRITING_MODES.contains(&text))
}

/// The words of a line that are not in quotes.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split(['"', '\'']).step_by(2);
    let words =
        code.flat_map(|part| part.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    words.filter(|word| !word.is_empty())
}
