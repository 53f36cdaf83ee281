//! The docs' examples. `sh` blocks are run in an empty folder; `console` blocks are for reading.
//! `tests/data/docs-0.1` has the examples of that release, which must keep working.

use std::path::Path;

use itertools::Itertools;

use crate::tutorials::blocks;
use crate::{Desk, assert_has, text};

fn pages_in(folder: &str) -> impl Iterator<Item = (String, String)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    paths.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()))
}

fn pages() -> impl Iterator<Item = (String, String)> {
    pages_in("").chain(pages_in("docs"))
}

#[test]
#[ignore = "slow"]
fn every_command_and_config_in_the_docs_works() {
    let examples = |page: &str| blocks(page, "toml").chain(blocks(page, "sh")).join("");
    let all = pages().chain(pages_in("tests/data/docs-0.1"));
    for (name, page) in all.unique_by(|(_, page)| examples(page)) {
        let desk = Desk::new();
        // The Python package's tests run the configs of its own games.
        let configs = blocks(&page, "toml").filter(|toml| toml.contains("[game]"));
        for config in configs.filter(|_| !name.ends_with("new-game.md")) {
            desk.write("my.toml", config);
            desk.ok("check my.toml");
        }
        for script in blocks(&page, "sh") {
            let output = desk.shell(script);
            assert!(output.status.success(), "{name}:\n{script}\n{}", text(&output.stderr));
            let after =
                page.split_once(&format!("{script}```\n\n```text\n")).map(|(_, after)| after);
            if let Some(after) = after.filter(|_| name.ends_with("class.md")) {
                assert_has(&text(&output.stdout), &[after.split("```").next().unwrap()]);
            }
        }
    }
}

#[test]
fn the_readme_shows_real_output() {
    let shown = blocks(include_str!("../../README.md"), "text").next().unwrap();
    assert_has(&Desk::new().ok("run three-players"), &[shown]);
}

#[test]
fn links_lead_to_files() {
    for (name, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("https:")) {
            assert!(Path::new(&name).parent().unwrap().join(target).exists(), "{name}: {target}");
        }
    }
}

#[test]
fn links_lead_to_headings() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    for (name, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for (file, wanted) in targets.filter_map(|target| target.split_once('#')) {
            let path = Path::new(&name).with_file_name(file);
            let text =
                std::fs::read_to_string(if file.is_empty() { Path::new(&name) } else { &path });
            let text = text.unwrap();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|heading| anchor(heading) == wanted), "{name}: {file}#{wanted}");
        }
    }
}

#[test]
fn shells_get_completions() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Desk::new().ok(&format!("completions {shell}")), &["replay", "shard"]);
    }
}
