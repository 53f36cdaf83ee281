//! Which files exist in a sandbox. Each has the path that it has outside.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Hidden,
    Shown,
    /// A folder of the sandbox's own, which the bot may write to.
    Scratch,
}

#[derive(Clone, Default)]
pub struct FileView {
    /// A rule holds for a canonical path and all below it, down to the next rule.
    pub rules: BTreeMap<PathBuf, Access>,
    /// The symbolic links that lead to what is shown, each with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The folders that must exist even if nothing in them is shown.
    pub empty_folders: Vec<PathBuf>,
}

impl FileView {
    /// Shows an absolute path, if it exists. This replaces an earlier rule for the same path.
    pub fn show(&mut self, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        // A sandbox has processes and devices of its own.
        let is_special =
            path.starts_with("/proc") || real.starts_with("/proc") || real == Path::new("/dev");
        if (real.is_file() || real.is_dir()) && !is_special {
            self.add_links(path);
            self.set(real, Access::Shown);
        }
    }

    pub fn hide(&mut self, path: &Path) {
        if let Ok(real) = path.canonicalize() {
            self.set(real, Access::Hidden);
        }
    }

    pub fn set(&mut self, real: PathBuf, access: Access) {
        if real.parent().is_some() && self.rules.get(&real) != Some(&Access::Scratch) {
            self.rules.insert(real, access);
        }
    }

    fn add_links(&mut self, path: &Path) {
        for part in path.ancestors() {
            if let Ok(target) = part.read_link()
                && let (Some(folder), Some(name)) = (part.parent(), part.file_name())
                && let Ok(folder) = folder.canonicalize()
                && self.links.insert(folder.join(name), target.clone()).is_none()
            {
                self.add_links(&folder.join(target));
            }
        }
    }

    pub fn shows(&self, real: &Path) -> bool {
        self.access_to(real) == Access::Shown
    }

    pub fn access_to(&self, real: &Path) -> Access {
        real.ancestors().find_map(|part| self.rules.get(part).copied()).unwrap_or(Access::Hidden)
    }
}
