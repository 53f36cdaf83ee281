//! Lets a hand-in run in its own folder, though its command's paths start from the config's.

use std::path::{Path, PathBuf};

use crate::spec::{HandIn, Slot};
use crate::util::files::relative_path;

/// The command of a hand-in as it is run in its own folder, and that folder. A hand-in stays in the
/// config's folder if it has none, or if its command has paths that cannot be rewritten.
pub fn in_own_folder(command: &[String], slot: &Slot) -> Option<(Vec<String>, PathBuf)> {
    let hand_in = slot.hand_in.as_ref()?;
    let own_folder = slot.own_hand_in().filter(|path| path.is_dir())?;
    let config_folder = slot.absolute_folder();
    let is_shell_line_with_paths = |word: &String| {
        let rest = word.replace(&hand_in.argument(), "");
        let is_path = |part: &str| {
            !part.is_empty() && Path::new(part).is_relative() && config_folder.join(part).exists()
        };
        rest.contains(' ') && !is_path(word) && rest.split([' ', '\'', '"']).any(is_path)
    };
    // A module such as `class.ann.bot` is found only from the config's folder.
    let names_the_folder = |word: &String| word.contains(&*hand_in.path.to_string_lossy());
    if command.iter().any(is_shell_line_with_paths) || !command.iter().any(names_the_folder) {
        return None;
    }
    Some((rewrite(command, hand_in, &config_folder, &own_folder), own_folder))
}

/// Rewrites the paths in `command` to start from `own_folder`. Both folders are canonical.
fn rewrite(
    command: &[String],
    hand_in: &HandIn,
    config_folder: &Path,
    own_folder: &Path,
) -> Vec<String> {
    let entry = &hand_in.argument();
    // A relative way has no spaces, which would split a word of a shell line.
    let way_back = relative_path(config_folder, own_folder);
    let from_own_folder = |path: &str| Path::new(&way_back).join(path).display().to_string();
    let is_path = |text: &str| {
        !text.is_empty() && !hand_in.is_named(text) && config_folder.join(text).exists()
    };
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
