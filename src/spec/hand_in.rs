//! A student's work, as `each` has found it.

use std::path::{Path, PathBuf};

use super::Slot;

/// Both paths are relative to the config.
#[derive(Clone)]
pub(crate) struct HandIn {
    /// The file or folder that the pattern matched.
    pub entry: PathBuf,
    /// All that is the student's own: the entry, or the folder that holds it.
    pub path: PathBuf,
}

impl HandIn {
    /// The entry as a command's argument. A bare file name could be taken for an option, or for a
    /// program on the `PATH`.
    pub fn argument(&self) -> String {
        let text = self.entry.to_string_lossy();
        if self.entry.iter().count() == 1 || text.starts_with('-') {
            return Path::new(".").join(&self.entry).display().to_string();
        }
        text.into()
    }

    /// Whether a word of a command is only what `{name}` stood for. The student has chosen that, so
    /// it must not be taken for a path.
    pub fn is_named(&self, word: &str) -> bool {
        let names = [self.path.file_name(), self.path.file_stem()];
        self.path != Path::new(word) && names.contains(&Some(word.as_ref()))
    }
}

impl Slot<'_> {
    /// The file or folder that `each` matched for this agent, relative to the config.
    pub fn entry(&self) -> Option<&Path> {
        Some(&self.hand_in.as_ref()?.entry)
    }

    /// The canonical path of this agent's hand-in.
    pub(crate) fn own_hand_in(&self) -> Option<PathBuf> {
        self.context.folder.join(&self.hand_in.as_ref()?.path).canonicalize().ok()
    }

    /// Whether `path` lies in any hand-in, or follows a link in one.
    pub(crate) fn leads_through_a_hand_in(&self, path: &Path) -> bool {
        let hand_ins = self.context.hand_ins.borrow();
        let mut parts = path.ancestors().filter_map(|part| part.canonicalize().ok());
        parts.any(|real| real.ancestors().any(|part| hand_ins.contains(part)))
    }

    /// Whether the canonical `path` belongs to a hand-in that is not this agent's.
    pub(crate) fn is_in_another_hand_in(&self, path: &Path) -> bool {
        let hand_ins = self.context.hand_ins.borrow();
        let nearest = path.ancestors().find(|part| hand_ins.contains(*part));
        nearest.is_some_and(|nearest| self.own_hand_in().as_deref() != Some(nearest))
    }
}
