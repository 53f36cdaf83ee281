//! Recognises the authors' pages in a run's `feedback` folder, which may hold other files too.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::util::files;
use crate::util::guard::FileKind;

pub(crate) const FEEDBACK: &str = "feedback";

/// The pages that Tournoi has written for the run in `folder`.
pub(crate) fn pages_of(folder: &Path) -> Vec<PathBuf> {
    let mut paths = files::contents(&folder.join(FEEDBACK));
    paths.retain(|path| {
        path.extension().is_some_and(|ending| ending == "html")
            && FileKind::of(path) == Some(FileKind::Feedback)
    });
    paths
}

/// Returns the file name of each agent's page. No two agents get the same name, even on a file
/// system that ignores letter case.
pub(crate) fn page_names(agents: &[String]) -> Vec<String> {
    let sanitize = |name: &String| -> String {
        let is_safe = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let letters = name.trim_start_matches('.').nfc().take(50);
        letters.map(|c| if is_safe(c) { c } else { '_' }).collect()
    };
    let uses = agents.iter().counts_by(|name| sanitize(name).to_lowercase());
    let page_name = |name: &String| {
        let own = sanitize(name);
        if !own.is_empty() && uses[&own.to_lowercase()] == 1 {
            return format!("{own}.html");
        }
        format!("{own}-{}.html", &files::checksum(name.as_bytes())[..8])
    };
    agents.iter().map(page_name).collect()
}
