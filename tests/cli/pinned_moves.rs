//! The moves of every bundled agent at each game that it plays, for a fixed seed. Stored runs are
//! resumed on the strength of them, so a hash changes only with a notice to users.

use crate::{Desk, json_lines};

const DUEL: &str = "type = 'three-pebbles'";
const TABLE: &str = "type = 'three-pebbles', players = 3, pebbles = 2";
const BOBAIL: &str = "type = 'bobail'";
const SMALL_BOBAIL: &str = "type = 'bobail', pawns = 1";
const STARTER: &str = "command = ['python3', 'bots/starter.py']";

/// The game, the agent's type, its other keys, and the CRC-32 of the moves.
const PINNED: &[(&str, &str, &str, u32)] = &[
    (DUEL, "random", "", 0x54a8_a03b),
    (TABLE, "random", "", 0x4c80_59aa),
    (BOBAIL, "random", "", 0x218e_5295),
    (DUEL, "flat-mc", "playouts = 50", 0xc55d_e82e),
    (TABLE, "flat-mc", "playouts = 50", 0x4095_2f17),
    (BOBAIL, "flat-mc", "playouts = 50", 0x2b03_ea4e),
    (DUEL, "mcts", "playouts = 50", 0x94f1_887c),
    (TABLE, "mcts", "playouts = 50", 0x8ef6_5003),
    (BOBAIL, "mcts", "playouts = 50", 0x6dfe_e702),
    (BOBAIL, "mcts", "playouts = 50, rollout = 'uniform', solver = false", 0x7331_8289),
    (BOBAIL, "alpha-beta", "nodes = 2000", 0x5677_5211),
    (BOBAIL, "alpha-beta", "depth = 2, book = true", 0x22f2_457b),
    (DUEL, "tree", "", 0xaeda_8457),
    (TABLE, "tree", "temperature = 0.5", 0x4b63_68d9),
    (BOBAIL, "tree", "", 0xd456_a526),
    (DUEL, "naive-bayes", "", 0xfdd4_5d46),
    (BOBAIL, "naive-bayes", "", 0x37b0_3418),
    (DUEL, "knn", "", 0xd462_0732),
    (BOBAIL, "knn", "", 0x21cc_695f),
    (DUEL, "svm", "", 0xad5f_2fda),
    (BOBAIL, "svm", "", 0xe496_6b0b),
    (DUEL, "model", "model = 'three-pebbles-3-pupil'", 0x9ba9_d421),
    (BOBAIL, "model", "model = 'bobail-knn'", 0x21cc_695f),
    (DUEL, "perfect", "", 0x663c_2b63),
    (SMALL_BOBAIL, "perfect", "", 0x1768_2cf2),
    (DUEL, "cfr", "effort = 0.01", 0xfcc4_4d6d),
    (TABLE, "cfr", "effort = 0.01", 0x22ae_8e56),
    (DUEL, "adaptive", "", 0x688f_f565),
    (TABLE, "adaptive", "", 0xfb6f_cea7),
    (TABLE, "inference", "", 0x3495_0e8c),
    (TABLE, "mcts", "playouts = 50, beliefs = true", 0x4dc2_5cb7),
    (DUEL, "best-response", "to = 'tree'", 0xc642_f90d),
    (TABLE, "best-response", "to = 'random'", 0xb92c_3dbd),
    (DUEL, "external", STARTER, 0x92f8_c5aa),
    (BOBAIL, "external", STARTER, 0x42d9_3e6b),
];

/// The hash of two series against `random`.
fn hash_of_moves(desk: &Desk, game: &str, kind: &str, keys: &str) -> u32 {
    let comma = if keys.is_empty() { "" } else { ", " };
    // `adaptive` plays as `perfect` does until it has seen enough of its rival.
    let series = if kind == "adaptive" { 40 } else { 4 };
    let count = 2 * series;
    let config = format!(
        "seed = 22\ngame = {{ {game} }}\nmatch = {{ games = {count}, series = {series} }}\n\
         agents = [{{ name = 'hero', type = '{kind}'{comma}{keys} }}, {{ type = 'random' }}]"
    );
    desk.write("config.toml", config);
    desk.ok("run config.toml --out run");
    let games = json_lines(&desk.read("run/games.jsonl"));
    std::fs::remove_dir_all(desk.path("run")).unwrap();
    assert!(
        games.len() == count && games.iter().all(|game| game["forfeit"].is_null()),
        "{games:?}"
    );
    let moves: String = games.iter().map(|game| game["moves"].to_string()).collect();
    crc32fast::hash(moves.as_bytes())
}

#[test]
fn every_bundled_agent_plays_its_pinned_moves() {
    let desk = Desk::new();
    desk.ok("copy bot");
    desk.ok("solve bobail pawns=1");
    let mut changes = Vec::new();
    for &(game, kind, keys, pinned) in PINNED {
        let hash = hash_of_moves(&desk, game, kind, keys);
        if hash != pinned {
            changes.push(format!("{kind} ({keys}) at {game}: {hash:#010x}"));
        }
    }
    assert!(changes.is_empty(), "{changes:#?}");
}

#[test]
fn every_bundled_agent_is_pinned() {
    // The moves of these two are a person's and a user's file's.
    let has_no_moves_of_its_own = ["human", "python"];
    for kind in tournoi::ops::list().agents {
        let name = kind.name.as_str();
        let is_pinned = PINNED.iter().any(|&(_, pinned, ..)| pinned == name);
        assert!(is_pinned || has_no_moves_of_its_own.contains(&name), "{name}");
    }
}
