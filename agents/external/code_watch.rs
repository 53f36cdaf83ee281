//! Checksums a bot's files, and notices if its code changes while a run goes on.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;

use super::sources::Sources;
use super::working_folder::in_own_folder;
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
    /// The canonical path of the bot's hand-in, if it is one.
    hand_in: Option<PathBuf>,
}

impl CodeWatch {
    /// Makes the files that `command` leads to part of the slot's agent.
    pub fn record(command: &[String], slot: &mut Slot) -> Result<Arc<Self>, SpecError> {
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
        let (command, start) =
            in_own_folder(command, slot).unwrap_or_else(|| (command.into(), folder.clone()));
        let sources = Sources::find(&command, &start, &is_another_hand_in);
        // All files of a hand-in count already, and it must not make another's file its own.
        let opened = sources.opened.iter().filter(|_| slot.entry().is_none());
        let config = slot.context.file.as_ref().and_then(|file| file.canonicalize().ok());
        let opened = opened.filter(|&path| Some(path) != config.as_ref());
        // A file that cannot be read here is left to the bot, which may have other rights.
        let version = |path: &PathBuf| {
            let read = || FileVersion::read(path, &folder).or_kind(ErrorKind::Io);
            slot.shared(&path.to_string_lossy(), read).ok()
        };
        Self {
            code: sources.code.iter().filter_map(version).collect(),
            data: sources.data.iter().chain(opened).filter_map(version).collect(),
            hand_in: slot.own_hand_in(),
        }
    }

    /// Fails if games from now on would be those of another bot. One hand-in must not stop a whole
    /// class, so it only forfeits, unless the file is the teacher's.
    pub fn check(&self) -> Result<(), Fault> {
        let is_own = |file: &FileVersion| self.hand_in.iter().any(|own| file.path.starts_with(own));
        let changed = self.code.iter().filter(|file| file.has_changed());
        let Some(file) = changed.min_by_key(|file| is_own(file)) else { return Ok(()) };
        let why = format!("{} has changed while the games were being played", file.name);
        Err(if is_own(file) { Fault::Forfeit(why) } else { Fault::Abort(why) })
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
