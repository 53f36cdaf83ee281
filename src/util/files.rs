//! Reading and writing users' files.

use std::fs::{File, TryLockError};
use std::hash::Hasher;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use siphasher::sip::SipHasher13;

use super::error::{Error, ErrorKind};
use super::guard::{FileKind, LOCK};
use super::temporary::{FILE_PREFIX, Temporary, remove_abandoned};

pub(crate) const DAMAGED: &str = "the file is damaged, or is of another kind";

/// A text file of at most `max_mib` MiB, without its byte-order mark.
pub(crate) fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    Ok(decode(&read_bytes(path, max_mib)?))
}

/// Like [`read_text`], but refuses invalid UTF-8. Use it where a misread letter would matter.
pub(crate) fn read_utf8(path: &Path, max_mib: u64) -> Result<String> {
    let bytes = read_bytes(path, max_mib)?;
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    let line =
        1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
    ensure!(
        !has_errors,
        "{}:{line}: this line is not valid UTF-8; save the file as UTF-8",
        path.display()
    );
    Ok(text.into_owned())
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn read_bytes(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let limit = max_mib << 20;
    let too_large = || format!("{name} is larger than the limit of {max_mib} MiB");
    let mut bytes = Vec::new();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(file.metadata()?.len() <= limit, too_large());
    file.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    Ok(bytes)
}

/// A file of a format that this program does not know, which is no sign of damage.
#[derive(Debug, thiserror::Error)]
#[error("this Tournoi reads up to format {latest}, not {stored}; a later release wrote the file")]
pub(crate) struct LaterFormat {
    latest: u32,
    stored: u32,
}

/// Reads JSON whose `format` field is from 1 to `latest`. That is checked first, since a later
/// format would otherwise look like damage.
pub(crate) fn parse_versioned<T: DeserializeOwned>(text: &str, latest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let stored: Version = serde_json::from_str(text).context(DAMAGED)?;
    ensure!(stored.format <= latest, LaterFormat { latest, stored: stored.format });
    ensure!(stored.format > 0, DAMAGED);
    serde_json::from_str(text).context(DAMAGED)
}

/// Writes a file whole or not at all, unless it would replace content of another kind. A symbolic
/// link is written through, and a file keeps its permissions.
pub(crate) fn write_with<T>(
    path: &Path,
    content: FileKind,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    content.check_may_replace(path)?;
    let failure = || format!("cannot write {}", path.display());
    // Renaming over a device or a pipe would replace it.
    ensure!(!path.exists() || path.is_file(), "{}: it is not a regular file", failure());
    let target = destination(path);
    // The many files of a run or its feedback share one look at their folder.
    if !matches!(content, FileKind::Run | FileKind::Feedback | FileKind::Tuning) {
        remove_abandoned(folder_of(&target));
    }
    let (temporary, file) = create_temporary(&target).with_context(failure)?;
    let mut file = BufWriter::new(file);
    let result = write(&mut file).with_context(failure)?;
    move_into_place(file, &temporary, &target).with_context(failure)?;
    Ok(result)
}

pub(crate) fn write(path: &Path, content: FileKind, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, content, |file| Ok(file.write_all(bytes.as_ref())?))
}

fn create_temporary(target: &Path) -> io::Result<(Temporary, File)> {
    std::fs::create_dir_all(folder_of(target))?;
    let (temporary, file) =
        Temporary::new(folder_of(target), FILE_PREFIX, |path| File::create_new(path))?;
    // The lock shows that the file is not abandoned. Where there are no locks, none is removed.
    let _ = file.lock();
    if let Ok(old) = target.metadata() {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(old.permissions());
    }
    Ok((temporary, file))
}

fn move_into_place(file: BufWriter<File>, temporary: &Temporary, target: &Path) -> io::Result<()> {
    let file = file.into_inner()?;
    file.sync_all()?;
    std::fs::rename(temporary.path(), target)?;
    drop(file);
    sync_folder_of(target);
    Ok(())
}

/// Makes a new file name survive a power cut, on the systems that can sync a folder.
pub(crate) fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The paths in a folder, which are none if it cannot be read.
pub(crate) fn contents(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Where `path` leads if it is a symbolic link, whether or not there is a file yet.
pub(crate) fn destination(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// The folder where solved tables are kept.
pub(crate) fn data_folder() -> Result<PathBuf> {
    let chosen =
        std::env::var_os("TOURNOI_DATA").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::data_local_dir()?.join("tournoi")))
        .context("there is no home folder for solved tables; set TOURNOI_DATA")
}

/// Whether both paths lead to one file or folder that exists.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The way from `folder` to `path`, which are both canonical. It is the whole path if they have only
/// the root in common, since the two then do not move together.
pub(crate) fn relative_path(path: &Path, folder: &Path) -> String {
    let shared_parts = path.iter().zip(folder).take_while(|(a, b)| a == b).count();
    if shared_parts <= 1 {
        return path.display().to_string();
    }
    let steps_up = folder.iter().skip(shared_parts).map(|_| "..".into());
    steps_up.chain(path.iter().skip(shared_parts).map(|part| part.to_string_lossy())).join("/")
}

/// A checksum that detects changes and damage, but not deliberate tampering.
pub(crate) fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", SipHasher13::new().hash(bytes))
}

/// The [`checksum`] of a file, without holding the file in memory.
pub(crate) fn checksum_of(path: &Path) -> Result<String> {
    let read = || {
        let mut file = File::open(path)?;
        let mut hasher = SipHasher13::new();
        let mut buffer = [0; 1 << 16];
        while let read @ 1.. = file.read(&mut buffer)? {
            hasher.write(&buffer[..read]);
        }
        io::Result::Ok(format!("{:016x}", hasher.finish()))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Keeps other processes out of a folder, until it is dropped or the process dies.
pub(crate) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file is not enough, since a fork of this process may hold it open.
        self.release();
    }
}

impl Lock {
    pub fn release(&self) {
        let _ = self.0.unlock();
    }

    /// Whether a process has the folder's lock, if the system tells. Trying to take the lock would
    /// keep out a run that starts at that moment.
    #[cfg(target_os = "linux")]
    pub fn is_held(folder: &Path) -> Option<bool> {
        use std::os::unix::fs::MetadataExt;

        let Ok(file) = folder.join(LOCK).metadata() else { return Some(false) };
        // A lock of another machine or container is not listed, so only a listed one is certain.
        procfs::locks().ok()?.iter().any(|lock| lock.inode == file.ino()).then_some(true)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn is_held(_folder: &Path) -> Option<bool> {
        None
    }

    pub fn acquire(folder: &Path) -> Result<Self> {
        let failure = || format!("cannot write to {}", folder.display());
        std::fs::create_dir_all(folder).with_context(failure)?;
        // The user may have a file of this name, so it is never emptied.
        let file = File::options().create(true).append(true).read(true).open(folder.join(LOCK));
        let file = file.with_context(failure)?;
        remove_abandoned(folder);
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => {
                let message = format!("{} is in use by another process", folder.display());
                Err(Error::new(ErrorKind::Conflict, message).into())
            }
            Err(TryLockError::Error(why)) => {
                tracing::warn!(
                    "{} cannot be locked ({why}); use it from one process at a time",
                    folder.display()
                );
                Ok(Self(file))
            }
        }
    }
}
