//! The files that an agent's play depends on, beyond those that it loads.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::{HandIn, Slot};
use crate::util::error::{ErrorKind, OrKind, SpecError};
use crate::util::text::excerpt;
use crate::util::{files, wildcards};

/// More files than this share one checksum, so a refusal cannot say which of them changed.
const MAX_NAMED: usize = 100;

/// The path and the checksum of each file.
type Versions = Vec<(String, String)>;

impl Slot<'_> {
    /// States a version for an agent whose moves do not follow from its seed, as under a time limit.
    /// A stored run then trusts the version, instead of having the agent play its games again.
    pub fn state_version(&mut self, version: impl Into<String>) {
        self.info.evidence.version = Some(version.into());
    }

    /// Gives the checksums of an interpreted agent's `source`, and of its `objects` as they are now.
    /// The `fingerprint` is of all that it can reach.
    #[doc(hidden)]
    pub fn depend_on_source(&mut self, source: &str, objects: &str, fingerprint: Option<&str>) {
        self.info.evidence.fingerprint = fingerprint.map(String::from);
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
        let tidy = wildcards::without_contents(pattern);
        let find = || wildcards::find(&self.context.folder, tidy).or_kind(ErrorKind::Input);
        let found = self.shared(&format!("matches of {tidy}"), find);
        let paths = found.map_err(|why| SpecError::caused_by(key, why))?;
        if paths.is_empty() {
            let message = format!("nothing matches `{}`", excerpt(pattern));
            if self.hand_in.is_none() {
                return Err(SpecError::new(key, message));
            }
            // Not every student hands in every file.
            self.warn_once(&format!("{key}: {message}"));
        }
        self.depend_on_paths(key, pattern, &paths)
    }

    /// Makes all files of a hand-in part of the agent. Run folders of every format have the entry's
    /// checksums, and the rest of its folder is evidence.
    pub(crate) fn depend_on_hand_in(&mut self, hand_in: &HandIn) -> Result<(), SpecError> {
        let HandIn { entry, path } = hand_in;
        let Some(name) = entry.to_str() else {
            let why = format!("the name of {} is not UTF-8; rename it", entry.display());
            return Err(SpecError::new("each", why));
        };
        self.depend_on_paths("each", name, std::slice::from_ref(entry))?;
        if path == entry {
            return Ok(());
        }
        match self.versions("each", &path.to_string_lossy(), std::slice::from_ref(path)) {
            Ok(versions) => self.info.evidence.hand_in.extend(versions.iter().cloned()),
            // A folder with a `venv` in it may be too large, and its bot still works.
            Err(why) => self.warn_once(&format!("only the scripts of {name} are checked: {why}")),
        }
        Ok(())
    }

    fn warn_once(&self, message: &str) {
        let Ok(_) = self.shared(message, || {
            self.observer().warn(message);
            Ok::<_, Infallible>(())
        });
    }

    /// `name` stands for all the `paths`, which are relative to the config.
    pub(crate) fn depend_on_paths(
        &mut self,
        key: &str,
        name: &str,
        paths: &[PathBuf],
    ) -> Result<(), SpecError> {
        let versions = self.versions(key, name, paths)?;
        let texts = versions.iter().map(|(file, checksum)| format!("{file} {checksum}"));
        self.info.checksums.extend(texts);
        Ok(())
    }

    fn versions(
        &self,
        key: &str,
        name: &str,
        paths: &[PathBuf],
    ) -> Result<Arc<Versions>, SpecError> {
        let read = || self.read_versions(name, paths).or_kind(ErrorKind::Io);
        self.shared(&format!("versions of {name}"), read)
            .map_err(|why| SpecError::caused_by(key, why))
    }

    fn read_versions(&self, name: &str, paths: &[PathBuf]) -> anyhow::Result<Versions> {
        let mut versions = Vec::new();
        for path in paths {
            for file in wildcards::files_in(&self.context.folder, path)? {
                let checksum = files::checksum_of(&self.path(&file))?;
                let portable = file.iter().map(|part| part.to_string_lossy()).join("/");
                versions.push((portable, checksum));
            }
        }
        if versions.len() > MAX_NAMED {
            let all = versions.iter().map(|(file, checksum)| format!("{file} {checksum}")).join("");
            return Ok(vec![(name.into(), files::checksum(all.as_bytes()))]);
        }
        Ok(versions)
    }
}
