//! A sample of a round robin's tables.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::{Desk, assert_has, json_lines};

const RUN: &str = "run config.toml --out run";

fn config(agents: impl IntoIterator<Item = usize>, players: usize, tables: usize) -> String {
    let agents = agents.into_iter().map(|name| format!("{{ type = 'random', name = 'a{name}' }}"));
    format!(
        "seed = 1\nagents = [{}]\ngame = {{ type = 'three-pebbles', players = {players} }}
        match = {{ format = 'sampled', tables = {tables}, games = 2 }}",
        agents.format(", ")
    )
}

/// The names at each table of the stored run.
fn tables(desk: &Desk) -> BTreeSet<BTreeSet<String>> {
    let names = |game: &serde_json::Value| serde_json::from_value(game["seats"].clone()).unwrap();
    json_lines(&desk.read("run/games.jsonl")).iter().map(names).collect()
}

fn tables_of(tables: &BTreeSet<BTreeSet<String>>, agent: usize) -> usize {
    tables.iter().filter(|table| table.contains(&format!("a{agent}"))).count()
}

#[test]
#[ignore = "slow"]
fn a_class_that_is_too_large_for_all_tables_plays_a_sample() {
    let desk = Desk::with_config(&config(0..80, 4, 30));
    desk.ok(RUN);
    let drawn = tables(&desk);
    assert!((0..80).all(|agent| tables_of(&drawn, agent) == 30));

    desk.ok("run config.toml --out other --seed 2");
    desk.shell("rm -r run; mv other run");
    assert!(tables(&desk).intersection(&drawn).count() < 10);

    desk.write("config.toml", config(0..80, 4, 30).replace("format = 'sampled', ", ""));
    assert_has(&desk.fails("check config.toml"), &["sampled"]);
}

#[test]
fn the_folder_keeps_its_tables_when_agents_come_and_go() {
    let desk = Desk::with_config(&config(1..13, 3, 6));
    desk.ok(RUN);
    let (first, games) = (tables(&desk), desk.read("run/games.jsonl"));

    desk.write("config.toml", config(0..13, 3, 6));
    desk.ok(RUN);
    let second = tables(&desk);
    assert!(desk.read("run/games.jsonl").starts_with(&games));
    assert_eq!((second.len(), tables_of(&second, 0)), (first.len() + 6, 6));

    desk.ok(&format!("{RUN} --redo a3"));
    assert_eq!(tables(&desk), second);

    desk.write("config.toml", config((0..13).filter(|&agent| agent != 5), 3, 6));
    desk.ok(&format!("{RUN} --redo a5"));
    let third = tables(&desk);
    assert_eq!(third, second.into_iter().filter(|table| !table.contains("a5")).collect());
    assert_eq!(desk.json(RUN), desk.json("report run"));
    desk.ok("report run/replaced/2");

    let summary = desk.json(&format!("{RUN} --set match.tables=9 --set match.games=3"));
    let fourth = tables(&desk);
    assert!(fourth.is_superset(&third) && summary["points"][0]["games"] == 3 * fourth.len());
    assert!((0..13).all(|agent| agent == 5 || tables_of(&fourth, agent) >= 9));
    assert_has(&desk.fails(&format!("{RUN} --set match.games=3")), &["tables"]);
}

#[test]
fn shards_and_a_resumed_run_give_the_games_of_a_whole_one() {
    let desk = Desk::with_config(&(config(0..9, 3, 4) + "\nsweep.game.players = [2, 3]"));
    desk.ok(RUN);
    let games = desk.read("run/games.jsonl");
    desk.write("run/games.jsonl", &games[..games.len() / 3]);
    desk.ok(RUN);
    assert!(desk.read("run/games.jsonl") == games);

    desk.ok("run config.toml --shard 1/2 --out one");
    desk.ok("run config.toml --shard 2/2 --out two");
    desk.ok("report one two --out joined");
    assert!(desk.read("joined/games.jsonl") == games);
}

#[test]
fn a_drawn_seed_resumes_with_its_own_tables() {
    let desk = Desk::with_config(&config(0..9, 3, 4).replace("seed = 1", ""));
    assert_eq!(desk.json(RUN), desk.json(RUN));
}

#[test]
fn a_sample_of_one_agent_resumes() {
    let desk = Desk::with_config(&config(0..1, 2, 3));
    assert_eq!(desk.ok("run config.toml --out run"), desk.ok("run config.toml --out run"));
}
