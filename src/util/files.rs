//! Reading and writing users' files.

use std::fs::{File, TryLockError};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use siphasher::sip::SipHasher13;

use super::error::{Error, ErrorKind};

pub(crate) const DAMAGED: &str = "the file is damaged, or is of another kind";

/// A text file of at most `max_mib` MiB, without its byte-order mark.
pub(crate) fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    Ok(decode(&read_bytes(path, max_mib)?))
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

/// Writes a file whole or not at all.
pub(crate) fn write_with<T>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    let failure = || format!("cannot write {}", path.display());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).with_context(failure)?;
    // Renaming over a device or a pipe would replace it.
    ensure!(!path.exists() || path.is_file(), "{}: it is not a regular file", failure());
    let draft =
        tempfile::Builder::new().prefix(".tournoi-").make_in(folder, |path| File::create_new(path));
    let mut draft = BufWriter::new(draft.with_context(failure)?);
    let result = write(&mut draft).with_context(failure)?;
    let draft = draft.into_inner().map_err(|why| why.into_error()).with_context(failure)?;
    draft.as_file().sync_all().with_context(failure)?;
    draft.persist(path).map_err(|why| why.error).with_context(failure)?;
    Ok(result)
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(contents.as_ref())?))
}

/// Where solved tables are kept.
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

/// Detects changes and damage, not tampering.
pub(crate) fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", SipHasher13::new().hash(bytes))
}

/// Keeps other processes out of a folder, until it is dropped or the process dies.
pub(crate) struct Lock(#[expect(dead_code, reason = "holding the file is the lock")] File);

impl Lock {
    pub fn acquire(folder: &Path) -> Result<Self> {
        let failure = || format!("cannot write to {}", folder.display());
        std::fs::create_dir_all(folder).with_context(failure)?;
        let file = File::create(folder.join(".lock")).with_context(failure)?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => {
                let message = format!("{} is in use by another process", folder.display());
                Err(Error::new(ErrorKind::Conflict, message).into())
            }
            Err(TryLockError::Error(why)) => {
                Err(why).with_context(|| format!("cannot lock {}", folder.display()))
            }
        }
    }
}
