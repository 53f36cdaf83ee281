//! Turns a bot's command into one that the system can start.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::util::files::decode;

/// The Python package sets this variable to its own interpreter.
pub const CHOSEN_INTERPRETER: &str = "TOURNOI_PYTHON";
const USUAL_INTERPRETER: &str = if cfg!(windows) { "python" } else { "python3" };
/// Linux reads no more of a `#!` line than this.
const SHEBANG_BYTES: u64 = 256;

pub fn interpreter() -> String {
    std::env::var(CHOSEN_INTERPRETER).unwrap_or(USUAL_INTERPRETER.into())
}

/// The command that starts `program` in `folder`, without its arguments.
pub fn command_for(program: &str, folder: &Path) -> io::Result<Command> {
    let path = locate(program, folder)?;
    let mut command = Command::new(&path);
    if let Some(line) = shebang(&path) {
        let (interpreter, argument) =
            line.trim().split_once([' ', '\t']).unwrap_or((line.trim(), ""));
        if !folder.join(interpreter).exists() {
            let why = format!("its `#!` line names {interpreter}, which is missing");
            return Err(io::Error::new(io::ErrorKind::NotFound, why));
        }
        // The system would take the carriage return for part of a name.
        if line.ends_with('\r') {
            command = Command::new(interpreter);
            command.args(Some(argument.trim()).filter(|argument| !argument.is_empty())).arg(path);
        }
    }
    command.current_dir(folder);
    Ok(command)
}

/// Platforms differ on which folder a relative program is looked for in.
fn locate(program: &str, folder: &Path) -> io::Result<PathBuf> {
    // On Windows, `python3` is usually only a link to the app store.
    if cfg!(windows) && program == "python3" {
        return Ok(interpreter().into());
    }
    if program.contains(std::path::is_separator) {
        return std::path::absolute(folder.join(program));
    }
    Ok(program.into())
}

/// What follows `#!` on the first line of a script that may be run.
pub fn shebang(path: &Path) -> Option<String> {
    if !path.is_absolute() || !is_executable(path) {
        return None;
    }
    let mut head = Vec::new();
    File::open(path).ok()?.take(SHEBANG_BYTES).read_to_end(&mut head).ok()?;
    Some(decode(&head).strip_prefix("#!")?.split_once('\n')?.0.into())
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"))
}
