//! The tutorials' code, used as a reader would.

use std::path::Path;

use itertools::Itertools;

use crate::{Desk, assert_has, text};

/// The fenced blocks of one language on a page.
pub fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(move |(tag, _)| tag.split(',').next() == Some(language)).map(|(_, code)| code)
}

#[test]
#[ignore = "slow"]
fn a_separate_crate_adds_an_agent_and_a_game() {
    let today = (include_str!("../../docs/new-agent.md"), include_str!("../../docs/new-game.md"));
    let released = (
        include_str!("../data/docs-0.1/new-agent.md"),
        include_str!("../data/docs-0.1/new-game.md"),
    );
    let code = |&(agent, game): &(&str, &str)| {
        blocks(agent, "toml").chain(blocks(agent, "rust")).chain(blocks(game, "rust")).join("")
    };
    for (agent_page, game_page) in [today, released].into_iter().unique_by(code) {
        follow_the_tutorials(agent_page, game_page);
    }
}

fn follow_the_tutorials(agent_page: &str, game_page: &str) {
    let (root, home) =
        (env!("CARGO_MANIFEST_DIR"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("my-agents"));
    let dependencies =
        blocks(agent_page, "toml").next().unwrap().replace("\"../tournoi\"", &format!("{root:?}"));
    let code: Vec<_> = blocks(agent_page, "rust").chain(blocks(game_page, "rust")).collect();
    let package = "[package]\nname = 'my-agents'\nedition = '2024'\n[workspace]\n[profile.dev]\ndebug = false\n";
    std::fs::create_dir_all(home.join("src")).unwrap();
    for (file, contents) in [
        ("Cargo.toml", format!("{package}{dependencies}")),
        ("Cargo.lock", include_str!("../../Cargo.lock").into()),
        ("src/greedy.rs", code[0].into()),
        ("src/main.rs", [code[1], code[3], code[5]].concat()),
        ("src/nim.rs", code[2].into()),
        ("src/pennies.rs", code[4].into()),
        ("sweep.toml", "seed = 1\ngame = { type = 'nim', sticks = 9 }\nagents = [{ type = 'greedy' }, { type = 'mcts' }]\nsweep.agents.greedy.oversight = [0, 0.5]".into()),
    ] {
        std::fs::write(home.join(file), contents).unwrap();
    }
    let typed = |args: &str, input: &str| {
        let mut command = assert_cmd::Command::new(env!("CARGO"));
        let output = command
            .arg("--offline")
            .args(args.split(' '))
            .current_dir(&home)
            .env("CARGO_TARGET_DIR", home.join("target"))
            .env("TOURNOI_DATA", home.join("data"))
            .write_stdin(input)
            .output()
            .unwrap();
        let errors = text(&output.stderr);
        assert!(output.status.success() && !errors.contains("warning:"), "{args}: {errors}");
        text(&output.stdout)
    };
    let cargo = |args: &str| typed(args, "");
    assert_has(&cargo("test"), &["3 passed"]);
    assert_has(&cargo("run -- list"), &["greedy", "oversight = 0.0", "nim", "sticks (required)"]);
    assert_has(&cargo("run -- run sweep.toml"), &["agents.greedy.oversight", "0.5"]);
    assert_has(&cargo("run -- play bobail greedy:oversight=0.1 random"), &["greedy slides"]);
    assert_has(&cargo("run -- play nim:sticks=21 human mcts"), &["\"sticks\":21"]);
    assert_has(
        &typed("run -- play pennies random human", "h\n"),
        &["random moves in secret", "wins"],
    );
    assert_has(
        &cargo("run -- analyze nim:sticks=9 --moves 3,1 --agent mcts"),
        &["The agent plays 1"],
    );

    let menus = typed("run -- play", "nim\n5\nagent\n\nhelp\nhint\n");
    assert_has(
        &menus,
        &["sticks = ", "greedy", "perfect", "\"sticks\":5", "a win in 3 turns: play 1"],
    );
    for lacking in ["A decision tree", "Bobail"] {
        assert!(!menus.contains(lacking), "{lacking}: {menus}");
    }
}

#[test]
fn the_improved_starter_bot_beats_the_plain_one() {
    let pages = [include_str!("../../docs/bots.md"), include_str!("../data/docs-0.1/bots.md")];
    pages
        .iter()
        .map(|page| blocks(page, "python").next().unwrap())
        .unique()
        .for_each(improve_the_starter);
}

fn improve_the_starter(choose: &str) {
    let desk = Desk::new();
    desk.ok("copy bot");
    desk.write(
        "bots/starter.py",
        desk.read("bots/starter.py").replace("def main", &format!("{choose}\n\ndef main")),
    );
    desk.write("bot.toml", desk.read("bot.toml").replace("type = \"tree\"", "type = \"random\""));
    let best = &desk.json("run bot.toml")["points"][0]["standings"][0];
    assert!(best["name"] == "starter" && best["score"].as_f64().unwrap() > 0.65, "{best}");
    assert_has(&desk.fails("copy bot"), &["already exists"]);
}
