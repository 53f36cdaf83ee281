//! What an earlier release stored must open in this one. The fixtures are frozen: a change of
//! format adds a folder beside `format-1`, and never edits it.

use std::path::Path;

use crate::{Desk, assert_has};

/// A desk with a copy of the fixtures.
pub fn frozen() -> Desk {
    frozen_in("format-1")
}

pub fn frozen_in(folder: &str) -> Desk {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let target = to.join(entry.file_name());
            if entry.path().is_dir() {
                copy(&entry.path(), &target);
            } else {
                std::fs::copy(entry.path(), target).unwrap();
            }
        }
    }
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(folder), &desk.path(""));
    desk
}

/// Whether `new` holds everything that `old` does. Later releases may add fields, and correct
/// how sure a result is.
fn holds(new: &serde_json::Value, old: &serde_json::Value) -> bool {
    match (old.as_object(), old.as_array(), old.as_f64()) {
        (Some(fields), ..) => fields.iter().all(|(key, old)| {
            let is_sureness = key.ends_with("_low")
                || key.ends_with("_high")
                || ["margin", "los"].contains(&key.as_str());
            holds(&new[key], old) || is_sureness && new[key].is_number()
        }),
        (_, Some(items), _) => items.iter().enumerate().all(|(index, old)| holds(&new[index], old)),
        (.., Some(number)) => new.as_f64().is_some_and(|new| (new - number).abs() < 1e-3),
        _ => new == old,
    }
}

#[test]
fn the_config_and_models_play_as_they_did() {
    let desk = frozen();
    let summary = serde_json::from_str(&desk.read("run/summary.json")).unwrap();
    assert!(holds(&desk.json("run config.toml"), &summary));
    assert_has(&desk.ok("check every-key.toml"), &["is valid"]);
}

#[test]
fn the_run_folder_reports_replays_and_extends() {
    let desk = frozen();
    let (summary, games) = (
        serde_json::from_str(&desk.read("run/summary.json")).unwrap(),
        desk.read("run/games.jsonl"),
    );
    assert!(holds(&desk.json("report run"), &summary));
    for number in 1..=games.lines().count() {
        assert_has(&desk.ok(&format!("replay run {number}")), &["Verified"]);
    }
    desk.write("config.toml", desk.read("config.toml").replace("games = 2", "games = 3"));
    desk.ok("run config.toml --out run");
    assert!(
        desk.read("run/games.jsonl")
            .strip_prefix(&games)
            .is_some_and(|new| new.lines().count() == 10)
    );
}

/// These runs have an unfinished cycle, forfeits by an agent that holds several seats, a swept
/// float, and an SVM that is trained on the spot. `extended.jsonl` is what the same program stored
/// after `games` was raised.
#[test]
fn each_format_of_run_keeps_its_own_seatings_and_forfeits() {
    for format in ["format-1-uneven", "format-2"] {
        let desk = frozen_in(format);
        let summary = serde_json::from_str(&desk.read("run/summary.json")).unwrap();
        assert!(holds(&desk.json("report run"), &summary), "{format}");
        let games = desk.read("run/games.jsonl");
        for number in 1..=games.lines().count() {
            assert_has(&desk.ok(&format!("replay run {number}")), &["Verified"]);
        }
        desk.write("run/games.jsonl", games.split_inclusive('\n').next().unwrap());
        desk.ok("run config.toml --out run");
        assert_eq!(desk.read("run/games.jsonl"), games);
        desk.write("config.toml", desk.read("config.toml").replace("games = 3", "games = 7"));
        desk.ok("run config.toml --out run");
        assert_eq!(desk.read("run/games.jsonl"), desk.read("extended.jsonl"));

        let notes = desk.both("run svm.toml --out svm").1;
        assert!(
            notes.contains("Resuming")
                && notes.contains("differs slightly") == (format != "format-2"),
            "{notes}"
        );
    }
}

#[test]
fn a_search_whose_evaluation_has_changed_resumes_with_a_notice() {
    let desk = frozen_in("format-1-bobail");
    let games = desk.read("run/games.jsonl");
    let run = "run config.toml --out run --set match.games=4";
    for _ in 0..2 {
        let notes = desk.both(run).1;
        assert_has(&notes, &["the play of `mcts` has changed", "--redo mcts"]);
        assert!(!notes.contains("`textbook`") && desk.read("run/games.jsonl").starts_with(&games));
    }
    desk.ok(&format!("{run} --redo mcts"));
    assert!(!desk.both(run).1.contains("has changed"));
    let between_the_others = games.lines().last().unwrap().split_once("\"seats\"").unwrap().1;
    assert!(desk.read("run/games.jsonl").contains(between_the_others));
}

#[test]
fn shards_with_two_evaluations_are_joined_with_a_warning() {
    let desk = frozen_in("format-1-bobail");
    desk.ok("run config.toml --shard 1/2 --out one");
    desk.ok("run config.toml --shard 2/2 --out two");
    assert!(!desk.both("report one two").1.contains("alike"));
    let earlier = desk.read("two/run.json").replace("\"evaluation\": 1", "\"evaluation\": 0");
    desk.write("two/run.json", earlier);
    let notes = desk.both("report one two").1;
    assert_has(&notes, &["`mcts` does not play alike in all shards"]);
    assert!(!notes.contains("`textbook`"));
}

#[test]
fn shards_of_two_formats_are_not_joined_where_their_rules_differ() {
    let desk = frozen_in("format-1-uneven");
    desk.ok("run config.toml --shard 2/2 --out shard-2");
    assert_has(&desk.fails("report shard-1 shard-2"), &["begin all shards with one release"]);
}

#[test]
fn the_data_set_trains() {
    let desk = frozen();
    let report = desk.ok("train data.csv --model tree --holdout 0 --out new.json");
    let rows = desk.read("data.csv").matches(",guess,").count();
    assert_has(&report, &[&format!("guess: tree trained on {rows} rows")]);
}

#[test]
fn the_solved_table_opens() {
    let findings = frozen().json("analyze bobail '1..../.B.../...../...../..2.. 2 b'");
    assert_eq!([&findings["values"]["B2-A2"], &findings["values"]["B2-B1"]], [-1, -2]);
}

#[test]
fn a_stored_class_keeps_its_names_and_its_working_folder() {
    let desk = frozen_in("format-2-class");
    let games = desk.read("run/games.jsonl");
    desk.shell("mkdir class/0; cp class/a/* class/0; sed -i.old s,/a/,/0/, class/0/bot.py");
    let summary = desk.json("run config.toml --out run --set match.games=4");
    assert!(desk.read("run/games.jsonl").starts_with(&games));
    let standings = summary["points"][0]["standings"].as_array().unwrap();
    for name in ["0", "bot", "bot.py"] {
        let standing = standings.iter().find(|agent| agent["name"] == name).unwrap();
        assert_eq!([&standing["games"], &standing["forfeits"]], [8, 0], "{name}");
    }
    desk.ok("report run --agent 0");
    assert!(!desk.read("run/feedback/0.html").contains("bot.py"));
}

#[test]
fn a_stored_class_is_anchored_under_its_old_names() {
    let desk = frozen_in("format-2-class");
    let summary = desk.json("run config.toml --out run --set match.anchor=a");
    let standings = summary["points"][0]["standings"].as_array().unwrap();
    assert_eq!(summary["anchor"], "bot");
    assert!(standings.iter().any(|agent| agent["name"] == "bot" && agent["elo"] == 0.0));
}

/// This run is a sample with an anchor, a sweep, hand-ins that run in their folders, and marks.
#[test]
fn a_run_of_format_3_reports_resumes_and_extends() {
    let desk = frozen_in("format-3");
    let summary = serde_json::from_str(&desk.read("run/summary.json")).unwrap();
    let (games, marks) = (desk.read("run/games.jsonl"), desk.read("run/marks.csv"));
    assert!(holds(&desk.json("report run"), &summary));
    desk.write("run/games.jsonl", games.split_inclusive('\n').next().unwrap());
    desk.ok("run config.toml --out run");
    assert_eq!(desk.read("run/games.jsonl"), games);
    let extend = "run config.toml --out run --set match.games=2 --set match.tables=3";
    desk.ok(extend);
    assert_eq!(desk.read("run/games.jsonl"), desk.read("extended.jsonl"));
    assert_ne!(desk.read("run/marks.csv"), marks);
    desk.write("class/bo/own.txt", "changed");
    assert_has(&desk.fails(extend), &["--redo bo"]);
}
