//! Checksums a bot's files, and notices if its code changes while a run goes on.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;

use super::sources::Sources;
use crate::core::agent::Fault;
use crate::spec::Slot;
use crate::util::error::{ErrorKind, OrKind, SpecError};
use crate::util::files::{checksum_of, relative_path};

/// A file as it was when the config was read.
struct FileVersion {
    path: PathBuf,
    /// The path from the config's folder, which a run folder keeps.
    name: String,
    /// The length and the time of the last change, which are quick to look at again.
    stamp: Option<(u64, SystemTime)>,
    checksum: String,
}

pub struct CodeWatch {
    code: Vec<Arc<FileVersion>>,
    data: Vec<Arc<FileVersion>>,
    is_hand_in: bool,
}

impl CodeWatch {
    /// Makes the files that `command` leads to part of the slot's agent.
    pub fn begin(command: &[String], slot: &mut Slot) -> Result<Arc<Self>, SpecError> {
        let watch = slot.shared(&format!("{command:?} {:?}", slot.entry()), || {
            Ok::<_, SpecError>(Self::new(command, slot))
        })?;
        let versions = |files: &[Arc<FileVersion>]| {
            files.iter().map(|file| (file.name.clone(), file.checksum.clone())).collect_vec()
        };
        slot.info.evidence.code.extend(versions(&watch.code));
        slot.info.evidence.data.extend(versions(&watch.data));
        Ok(watch)
    }

    fn new(command: &[String], slot: &Slot) -> Self {
        let folder = slot.absolute_folder();
        let is_another_hand_in =
            |path: &Path| slot.entry().is_some() && slot.is_in_another_hand_in(path);
        let sources = Sources::find(command, &folder, &is_another_hand_in);
        // A file that cannot be read here is left to the bot, which may have other rights.
        let version = |path: &PathBuf| {
            let read = || FileVersion::read(path, &folder).or_kind(ErrorKind::Io);
            slot.shared(&path.to_string_lossy(), read).ok()
        };
        Self {
            code: sources.code.iter().filter_map(version).collect(),
            data: sources.data.iter().filter_map(version).collect(),
            is_hand_in: slot.entry().is_some(),
        }
    }

    /// Fails if games from now on would be those of another bot. One hand-in must not stop a whole
    /// class, so it only forfeits.
    pub fn check(&self) -> Result<(), Fault> {
        let Some(file) = self.code.iter().find(|file| file.has_changed()) else { return Ok(()) };
        let why = format!("{} has changed while the games were being played", file.name);
        Err(if self.is_hand_in { Fault::Forfeit(why) } else { Fault::Abort(why) })
    }
}

impl FileVersion {
    fn read(path: &Path, folder: &Path) -> anyhow::Result<Self> {
        let name = relative_path(path, folder);
        Ok(Self { name, stamp: stamp_of(path), checksum: checksum_of(path)?, path: path.into() })
    }

    fn has_changed(&self) -> bool {
        stamp_of(&self.path) != self.stamp
            && !checksum_of(&self.path).is_ok_and(|checksum| checksum == self.checksum)
    }
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}
