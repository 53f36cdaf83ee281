//! The docs' examples. `sh` blocks are run in an empty folder; `console` blocks are for reading.

use std::path::Path;

use crate::tutorials::blocks;
use crate::{Desk, assert_has, text};

fn pages() -> impl Iterator<Item = (String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths =
        docs.chain([root.join("README.md")]).filter(|path| path.extension().unwrap() == "md");
    paths.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()))
}

#[test]
#[ignore = "slow"]
fn every_command_and_config_in_the_docs_works() {
    for (name, page) in pages() {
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
    assert_has(&Desk::new().ok("run round-robin"), &[shown]);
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
fn shells_get_completions() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Desk::new().ok(&format!("completions {shell}")), &["replay", "shard"]);
    }
}
