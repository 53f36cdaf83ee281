//! The files that an agent's play depends on, beyond those that it loads.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Slot;
use crate::util::error::{ErrorKind, OrKind, SpecError};
use crate::util::text::excerpt;
use crate::util::{files, wildcards};

/// More files than this share one checksum, so a refusal cannot say which of them changed.
const MAX_NAMED: usize = 100;

impl Slot<'_> {
    /// The file or folder that `each` matched for this agent, relative to the config.
    pub fn entry(&self) -> Option<&Path> {
        self.entry.as_deref()
    }

    /// Whether this agent is a hand-in, and the canonical `path` belongs to a different one.
    pub(crate) fn is_in_another_entry(&self, path: &Path) -> bool {
        let Some(own) =
            self.entry().and_then(|own| self.context.folder.join(own).canonicalize().ok())
        else {
            return false;
        };
        let entries = self.context.entries.borrow();
        !path.starts_with(own) && path.ancestors().any(|part| entries.contains(part))
    }

    /// States a version for an agent whose moves do not follow from its seed, as under a time limit.
    /// A stored run then trusts the version, instead of having the agent play its games again.
    pub fn state_version(&mut self, version: impl Into<String>) {
        self.info.evidence.version = Some(version.into());
    }

    /// Gives the checksums of an interpreted agent's `source`, and of its `objects` as they are now.
    #[doc(hidden)]
    pub fn depend_on_source(&mut self, source: &str, objects: &str) {
        self.info.evidence.source = Some(source.into());
        self.info.evidence.objects = Some(objects.into());
    }

    /// Says that the agent's play depends on the files that `pattern` matches, and on those in the
    /// folders that it matches. A run is not resumed after any of them has changed.
    ///
    /// # Errors
    /// When nothing matches, which for an [entry](Self::entry) is only a warning, or
    /// when a file cannot be read. The error is blamed on `key`.
    pub fn depend_on_files(&mut self, key: &str, pattern: &str) -> Result<(), SpecError> {
        // A folder stands for all that it holds, so a closing `**` would only repeat files.
        let tidy = pattern.strip_suffix("/**").unwrap_or(pattern);
        let find = || wildcards::find(&self.context.folder, tidy).or_kind(ErrorKind::Input);
        let found = self.shared(&format!("matches of {tidy}"), find);
        let paths = found.map_err(|why| SpecError::caused_by(key, why))?;
        if paths.is_empty() {
            let message = format!("nothing matches `{}`", excerpt(pattern));
            if self.entry.is_none() {
                return Err(SpecError::new(key, message));
            }
            // Not every student hands in every file.
            self.shared(&message, || {
                self.observer().warn(&format!("{key}: {message}"));
                Ok::<_, SpecError>(())
            })?;
        }
        self.depend_on_paths(key, pattern, &paths)
    }

    /// `name` stands for all the `paths`, which are relative to the config.
    pub(crate) fn depend_on_paths(
        &mut self,
        key: &str,
        name: &str,
        paths: &[PathBuf],
    ) -> Result<(), SpecError> {
        let read = || self.versions(name, paths).or_kind(ErrorKind::Io);
        let versions = self.shared(&format!("versions of {name}"), read);
        let versions = versions.map_err(|why| SpecError::caused_by(key, why))?;
        self.info.checksums.extend(versions.iter().cloned());
        Ok(())
    }

    /// The version of each file, which is its path, a space and its checksum.
    fn versions(&self, name: &str, paths: &[PathBuf]) -> anyhow::Result<Vec<String>> {
        let mut versions = Vec::new();
        for path in paths {
            for file in wildcards::files_in(&self.context.folder, path)? {
                let checksum = files::checksum_of(&self.path(&file))?;
                let portable = file.iter().map(|part| part.to_string_lossy()).join("/");
                versions.push(format!("{portable} {checksum}"));
            }
        }
        if versions.len() > MAX_NAMED {
            return Ok(vec![format!("{name} {}", files::checksum(versions.concat().as_bytes()))]);
        }
        Ok(versions)
    }
}
