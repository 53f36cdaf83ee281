//! Lets a hand-in run in its own folder, though its command's paths start from the config's.

use std::path::Path;

use crate::util::files::relative_path;

/// Rewrites the paths in `command` to start from `own_folder`. `entry` is the text that `{file}`
/// stood for, and both folders are canonical.
pub fn rewrite(
    command: &[String],
    entry: &str,
    config_folder: &Path,
    own_folder: &Path,
) -> Vec<String> {
    // A relative way has no spaces, which would split a word of a shell line.
    let way_back = relative_path(config_folder, own_folder);
    let from_own_folder = |path: &str| Path::new(&way_back).join(path).display().to_string();
    let is_path = |text: &str| !text.is_empty() && config_folder.join(text).exists();
    let rewrite_part = |part: &str| {
        let text = part.trim_end_matches(SEPARATORS);
        if is_path(text) {
            from_own_folder(part)
        } else {
            part.replace(entry, &from_own_folder(entry))
        }
    };
    let rewrite_word = |(index, word): (usize, &String)| {
        if index == 0 && !word.contains(std::path::is_separator) {
            word.clone()
        } else if is_path(word) {
            from_own_folder(word)
        } else {
            word.split_inclusive(SEPARATORS).map(rewrite_part).collect()
        }
    };
    command.iter().enumerate().map(rewrite_word).collect()
}

/// A path may be the value of an option, or part of a search path.
const SEPARATORS: [char; 2] = ['=', if cfg!(windows) { ';' } else { ':' }];
