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
        self.error(why, "The stored games do not fit that, so use a new folder", &["--out", &other])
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
        self.error(reasons.join(";\n  "), "To set those games aside and keep the rest", &words)
    }

    fn error(&self, why: impl Display, advice: &str, words: &[&str]) -> Error {
        let command =
            command_line(self.command.iter().map(String::as_str).chain(words.iter().copied()));
        let message = format!(
            "{} holds a different run: {why}.\n{advice}:\n  {command}",
            self.folder.display()
        );
        Error::new(ErrorKind::Conflict, message)
    }
}
