//! Recognises the errors that a sandbox causes, in the words of C, Python, Java and Node.

use super::{MAX_PROCESSES, SCRATCH_FOLDER, SCRATCH_MB};

/// What the sandbox may have denied a bot that failed with this `output`, and the key that allows it.
pub fn explain_denial(output: &str) -> Option<String> {
    let output = output.to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| output.contains(sign));
    let limit = if says(&[
        "network is unreachable",
        "enetunreach",
        "name resolution",
        "eai_again",
        "unknownhost",
    ]) {
        "it has no network".into()
    } else if says(&["read-only file system"]) {
        format!("it can write only to {SCRATCH_FOLDER}")
    } else if says(&["no space left"]) {
        format!("{SCRATCH_FOLDER} holds {SCRATCH_MB} MB")
    } else if says(&[
        "temporarily unavailable",
        " eagain",
        "start new thread",
        "cannot fork",
        "native thread",
    ]) {
        format!("it may have {MAX_PROCESSES} processes and threads")
    } else if says(&["no such process", " esrch"]) {
        "it sees no processes but its own".into()
    } else if says(&[
        "no such file",
        "nosuchfile",
        ": not found",
        "command not found",
        "no module named",
        "cannot find module",
        "can't open file",
        "could not find or load",
    ]) {
        return Some("in its sandbox, it finds only the system, its own hand-in and what the key `files` names".into());
    } else if says(&["permission denied", "not permitted", "function not implemented"]) {
        "it has fewer rights than you".into()
    } else {
        return None;
    };
    Some(format!("in its sandbox, {limit}; `sandbox = false` lifts that"))
}
