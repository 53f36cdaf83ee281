//! Recognises the file that starts a bot, under the names that students give it.

const ARCHIVES: [&str; 6] = ["zip", "rar", "7z", "tar", "gz", "tgz"];

/// The ending of a file's name in lower case, or nothing.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

/// Whether a file is of the entry's kind.
pub fn is_script(name: &str, entry: &str) -> bool {
    extension(name) == extension(entry)
}

pub fn is_archive(name: &str) -> bool {
    ARCHIVES.contains(&extension(name).as_str())
}

/// Splits off the number that a browser gives to a copy: `bot (2).py` is `bot.py` and 2.
pub fn copy_number(name: &str) -> (String, u32) {
    let split = || {
        let (stem, rest) = name.rsplit_once('(')?;
        let (number, ending) = rest.split_once(')')?;
        Some((format!("{}{ending}", stem.trim_end()), number.parse().ok()?))
    };
    split().unwrap_or((name.into(), 0))
}

/// Whether `name` is the entry, but for its letter case, a copy's number or an ending too many.
pub fn is_version_of(entry: &str, name: &str) -> bool {
    let plain = copy_number(name).0.to_lowercase();
    let surplus = plain.strip_prefix(&entry.to_lowercase());
    surplus.is_some_and(|rest| ["", ".txt", &format!(".{}", extension(entry))].contains(&rest))
}
