//! Confines a bot with Linux's namespaces and seccomp, which need no root.
//!
//! The bot gets a file system, processes and a network of its own, in which nothing else exists.

mod denied_access;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod unsupported;

pub use denied_access::explain_denial;
#[cfg(target_os = "linux")]
pub use linux::{Confinement, Sandbox};
#[cfg(not(target_os = "linux"))]
pub use unsupported::{Confinement, Sandbox};

use crate::util::error::{Error, ErrorKind, SpecError};

const SCRATCH_FOLDER: &str = "/tmp";
const SCRATCH_MB: u64 = 100;
/// Threads count too.
const MAX_PROCESSES: u64 = 256;

/// What a bot needs from its sandbox.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub struct Needs<'a> {
    /// The command, whose paths start from the config's folder.
    pub command: &'a [String],
    /// The patterns of the key `files`.
    pub files: &'a [String],
    /// The other files and folders that Tournoi itself knows the bot to need.
    pub paths: Vec<std::path::PathBuf>,
    pub memory_mb: Option<u64>,
    pub may_use_bundled_agents: bool,
}

fn unavailable(why: impl std::fmt::Display) -> SpecError {
    let message = format!(
        "this system cannot confine a bot: {why}. To run it with all your own rights, set `sandbox = false`"
    );
    SpecError::caused_by("sandbox", Error::new(ErrorKind::Unsupported, message))
}
