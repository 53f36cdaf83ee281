//! What an earlier release stored must open in this one. The fixtures are frozen: a change of
//! format adds a folder beside `format-1`, and never edits it.

use std::path::Path;

use crate::{Desk, assert_has};

/// A desk with a copy of the fixtures.
pub fn frozen() -> Desk {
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
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1"), &desk.path(""));
    desk
}

/// Whether `new` holds everything that `old` does. Later releases may add fields.
fn holds(new: &serde_json::Value, old: &serde_json::Value) -> bool {
    match (old.as_object(), old.as_array(), old.as_f64()) {
        (Some(fields), ..) => fields.iter().all(|(key, old)| holds(&new[key], old)),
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
