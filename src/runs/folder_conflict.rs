//! Builds the error that says why a folder cannot take a run, and which command would work.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use itertools::Itertools;

use crate::util::error::{Error, ErrorKind};
use crate::util::text::{command_line, count};

const MAX_CHANGES_NAMED: usize = 20;

pub struct FolderConflict<'a> {
    pub folder: &'a Path,
    /// The words of the command that was given, without its `--out`. The list is empty in a call
    /// from the library.
    pub command: &'a [String],
}

impl FolderConflict<'_> {
    pub fn because(&self, why: impl Display) -> Error {
        let name = self.folder.components().as_path().display();
        let mut others = (2..).map(|number| format!("{name}-{number}"));
        let other = others.find(|other| !Path::new(other).exists()).unwrap_or_default();
        let advice = "The stored games do not fit that, so use a new folder";
        self.error(why, advice, &["--out", &other], &format!("such as {other}"))
    }

    /// Builds the error for agents that have changed. `changes` has the reason for each agent.
    pub fn of_agents(&self, changes: &BTreeMap<String, String>) -> Error {
        let mut reasons = changes.values().take(MAX_CHANGES_NAMED).cloned().collect_vec();
        if let Some(more @ 1..) = changes.len().checked_sub(MAX_CHANGES_NAMED) {
            reasons.push(format!("and {}", count(more as u64, "more change")));
        }
        let folder = self.folder.to_string_lossy();
        let mut words = vec!["--out", &folder];
        let flags = changes.keys().map(|name| format!("--redo={name}")).collect_vec();
        for (name, flag) in changes.keys().zip(&flags) {
            if name.starts_with('-') { words.push(flag) } else { words.extend(["--redo", name]) }
        }
        let in_code = format!("give `redo` the name `{}`", changes.keys().format("` and `"));
        self.error(
            reasons.join(";\n  "),
            "To set those games aside and keep the rest",
            &words,
            &in_code,
        )
    }

    /// The `advice` ends with the command and its new `words`, or for the library with `in_code`.
    fn error(&self, why: impl Display, advice: &str, words: &[&str], in_code: &str) -> Error {
        let command = self.command.iter().map(String::as_str).chain(words.iter().copied());
        let how = match self.command {
            [] => format!(", {in_code}."),
            _ => format!(":\n  {}", command_line(command)),
        };
        let message =
            format!("{} holds a different run: {why}.\n{advice}{how}", self.folder.display());
        Error::new(ErrorKind::Conflict, message)
    }
}
