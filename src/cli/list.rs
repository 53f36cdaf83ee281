//! `tournoi list`.

use anyhow::Result;
use itertools::Itertools;

use super::terminal::{BOLD, print};
use crate::ops::{self, Bundled, Key, TypeInfo};

/// List the games, the agent types with their keys, and the bundled configs and models
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let catalogue = ops::list();
        let sections = [
            section("Games", catalogue.games.iter().map(Entry::of_type)),
            section("Agents", catalogue.agents.iter().map(Entry::of_type)),
            section("Bundled configs", catalogue.configs.iter().map(Entry::of_file)),
            section("Bundled models", catalogue.models.iter().map(Entry::of_file)),
        ];
        Ok(print(sections.join("\n\n"))?)
    }
}

struct Entry<'a> {
    name: &'a str,
    text: String,
}

impl<'a> Entry<'a> {
    fn of_type(kind: &'a TypeInfo) -> Self {
        Self {
            name: &kind.name,
            text: format!("{}\n{}", kind.about, kind.keys.iter().map(key).join(", ")),
        }
    }

    fn of_file(file: &'a Bundled) -> Self {
        Self { name: &file.name, text: file.about.clone() }
    }
}

fn key(key: &Key) -> String {
    match &key.default {
        Some(default) => format!("{} = {default}", key.name),
        None if key.is_required => format!("{} (required)", key.name),
        None => key.name.clone(),
    }
}

fn section<'a>(title: &str, entries: impl Iterator<Item = Entry<'a>>) -> String {
    let entries = entries.collect_vec();
    let width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let next_line = format!("\n{:width$}      ", "");
    let mut lines = vec![format!("{BOLD}{title}{BOLD:#}")];
    for Entry { name, text } in entries {
        lines.push(format!("  {name:width$}  {}", text.trim().replace('\n', &next_line)));
    }
    lines.join("\n")
}
