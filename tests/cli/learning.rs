use std::fmt::Write;

use itertools::{Itertools, iproduct};

use crate::{Desk, assert_has};

const KINDS: [&str; 5] = ["tree", "naive-bayes", "knn", "svm", "auto"];

fn config(game: &str, games: u32, agents: &str) -> String {
    format!(
        "seed = 1\ngame = {{ {game} }}\nmatch = {{ games = {games}, fill = 'random' }}\nagents = [{agents} {{ type = 'random' }}]"
    )
}

/// A desk with `data.csv`, from random games of Three Pebbles with these keys.
fn with_data(keys: &str, games: u32) -> Desk {
    let desk = Desk::with_config(&config(&format!("type = 'three-pebbles'{keys}"), games, ""));
    desk.ok("generate config.toml --out data.csv");
    desk
}

fn score(desk: &Desk, keys: &str, agent: &str) -> f64 {
    desk.write(
        "play.toml",
        config(&format!("type = 'three-pebbles'{keys}"), 40_000, &format!("{{ {agent} }},")),
    );
    let best = &desk.json("run play.toml")["points"][0]["standings"][0];
    assert_ne!(best["name"], "random");
    best["score"].as_f64().unwrap()
}

/// The tree that `data` trains.
fn tree_from(desk: &Desk, data: impl AsRef<[u8]>) -> String {
    desk.write("variant.csv", data);
    desk.ok("train variant.csv --model tree --out variant.json") + &desk.read("variant.json")
}

#[test]
#[ignore = "slow"]
fn three_commands_lead_from_random_games_to_a_strong_player() {
    let desk = with_data("", 500);
    for kind in KINDS {
        let report = desk.ok(&format!("train data.csv --model {kind} --out a.json"));
        assert_has(&report, &["accuracy", "baseline", "Confusion matrix", "guess:", "hand:"]);
        assert!(score(&desk, "", "type = 'model', model = 'a.json'") > 0.72, "{kind}");
        desk.ok(&format!("train data.csv --model {kind} --out b.json"));
        assert_eq!(desk.read("a.json"), desk.read("b.json"), "{kind} fits differ");
    }
}

#[test]
#[ignore = "slow"]
fn a_tree_learns_five_player_games() {
    let keys = ", players = 5, pebbles = 2";
    let desk = with_data(keys, 5000);
    desk.ok("train data.csv --model tree --out tree.json");
    assert!(score(&desk, keys, "type = 'tree', model = 'tree.json'") >= 0.3);
}

#[test]
fn data_is_the_same_at_any_thread_count() {
    let desk = with_data("", 300);
    desk.ok("generate config.toml --out again.csv --threads 1");
    assert_eq!(desk.read("data.csv"), desk.read("again.csv"));
}

#[test]
fn a_tree_fits_a_noiseless_sum_exactly() {
    let mut data = String::from("format,game,game_number,decision,a,b,c,label\n");
    for (game, a, b, c) in iproduct!(0..10, 0..5, 0..5, 0..5) {
        writeln!(data, "1,toy,{game},sum,{a},{b},{c},{}", a + b + c).unwrap();
    }
    let desk = Desk::new();
    assert_has(&tree_from(&desk, data), &["tree     100.0%"]);
    assert_has(&desk.ok("inspect variant.json"), &["a <= 1:", "12 (100%)"]);
}

#[test]
fn a_teacher_is_copied_move_for_move() {
    let desk = Desk::with_config(&config("type = 'bobail'", 20, "{ type = 'tree' },"));
    desk.ok("generate config.toml --teacher tree --out data.csv --log-file log");
    let chosen = desk.read("data.csv").lines().filter(|row| row.ends_with(",1")).count();
    assert_eq!(chosen, desk.read("log").matches("agent=\"tree\"").count());
    assert_has(
        &desk.fails("generate config.toml --teacher tre --out data.csv"),
        &["did you mean `tree`?"],
    );
}

#[test]
fn data_saved_by_a_spreadsheet_gives_the_same_model() {
    let desk = with_data("", 40);
    let data = desk.read("data.csv");
    let each_row = |change: &dyn Fn(&str) -> String| data.lines().map(change).join("\n");
    let variants = [
        data.replace(',', ";"),
        data.replace(',', "\t"),
        data.replace('\n', "\r\n"),
        data.replace('\n', "\r"),
        format!("\u{feff}{data}"),
        data.replace('\n', "\n\n,,,\n"),
        format!("My game data, by label\n\n{data}"),
        data.to_uppercase(),
        each_row(&|row| row.rsplit(',').join(",")),
        each_row(&|row| format!("\"{}\",", row.replace(',', "\",\""))),
    ];
    let clean = tree_from(&desk, &data);
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(tree_from(&desk, variant), clean, "variant {index}");
    }
}

#[test]
fn a_bad_cell_is_reported_by_row_and_column() {
    let desk = Desk::new();
    for (cell, why) in [
        ("x", "`x`"),
        ("", "empty"),
        ("1.5", "`1.5`"),
        ("1.000", "`1.000`"),
        ("99999999999", "range"),
    ] {
        for end in ["\n", "\r\n"] {
            let rows = [
                "Title",
                "format,game,game_number,decision,Size,label",
                "1,g,1,d,2,1",
                "",
                &format!("1,g,2,d,{cell},1"),
                "",
            ];
            desk.write("bad.csv", rows.join(end));
            assert_has(
                &desk.fails("train bad.csv --out m.json"),
                &["bad.csv", "row 5, column `Size`", why],
            );
        }
    }
    assert!(!desk.path("m.json").exists());
}

#[test]
fn both_layouts_of_the_original_program_are_read() {
    let desk = Desk::new();
    let mut rng = tournoi::Rng::new(3);
    let mut long = String::from(
        "winnerRound nbCaillouxJ1 nbCaillouxJ2 choixJ1 choixJ2 predictionJ1 predictionJ2\r\n",
    );
    let mut short = String::from("nbCaillouxJ1 nbCaillouxJ2 choixJ1 predictionJ1 predictionJ2\n");
    for _ in 0..2000 {
        let mut left = [3, 3];
        while !left.contains(&0) {
            let hands = left.map(|pebbles| rng.below(pebbles + 1));
            let mut guesses = (0..=left[0] + left[1]).collect_vec();
            rng.shuffle(&mut guesses);
            let winner = guesses[..2].iter().position(|&guess| guess == hands[0] + hands[1]);
            winner.inspect(|&seat| left[seat] -= 1);
            let (left, guesses) = (left.iter().join(" "), guesses[..2].iter().join(" "));
            write!(
                long,
                "{} {left} {} {} {guesses}\r\n",
                winner.map_or(0, |seat| seat + 1),
                hands[0],
                hands[1]
            )
            .unwrap();
            writeln!(short, "{left} {} {guesses}", hands[usize::from(winner != Some(0))]).unwrap();
        }
    }
    for data in [&long, &short] {
        tree_from(&desk, data);
        assert!(score(&desk, "", "type = 'tree', model = 'variant.json'") >= 0.74);
    }
    desk.write(
        "bad.csv",
        "nbCaillouxJ1 nbCaillouxJ2 choixJ1 predictionJ1 predictionJ2\n3 3 0 5 1\n1 3 0 2 1\n",
    );
    assert_has(&desk.fails("train bad.csv --out m.json"), &["row 3, column `nbCaillouxJ1`"]);
}

#[test]
fn an_unfit_or_damaged_model_is_refused_with_commands_that_work() {
    let desk = with_data("", 50);
    desk.ok("train data.csv --model tree --out model.json");
    let model = desk.read("model.json");
    let refusal = |game: &str, kind: &str| {
        desk.write(
            "play.toml",
            config(game, 2, &format!("{{ type = '{kind}', model = 'model.json' }},")),
        );
        desk.fails("run play.toml")
    };
    assert_has(&refusal("type = 'three-pebbles'", "svm"), &["a `tree` model"]);
    assert_has(
        &refusal("type = 'bobail'", "tree"),
        &["trained for `three-pebbles", "tournoi generate bobail"],
    );
    for (damaged, why) in [
        (model[..model.len() / 2].to_owned(), "damaged"),
        (model.replacen("[0,", "[1,", 1), "checksum"),
        (model.replace("\"format\":1", "\"format\":2"), "format 1, not 2"),
    ] {
        desk.write("model.json", damaged);
        assert_has(&refusal("type = 'three-pebbles'", "tree"), &["play.toml:4: agents.model", why]);
    }
    desk.write("model.json", model);
    let message = refusal("type = 'three-pebbles', players = 3", "tree");
    message
        .lines()
        .filter_map(|line| line.strip_prefix("  tournoi "))
        .for_each(|command| drop(desk.ok(command)));
    desk.ok("run play.toml");
}

#[test]
fn the_bundled_files_are_what_the_rebuild_makes() {
    let (desk, root) = (Desk::new(), env!("CARGO_MANIFEST_DIR"));
    let committed = |path: &str| std::fs::read_to_string(format!("{root}/{path}")).unwrap();
    for name in ["three-pebbles-3", "bobail"] {
        desk.ok(&format!("generate '{root}/datasets/{name}.toml' --out data.csv"));
        assert!(desk.read("data.csv") == committed(&format!("datasets/{name}.csv")), "{name}");
        desk.ok("train data.csv --model tree --holdout 0 --out tree.json");
        assert_eq!(desk.read("tree.json"), committed(&format!("models/{name}-tree.json")));
    }
}

#[test]
fn columns_that_a_known_game_lacks_are_ignored_with_a_notice() {
    let desk = with_data("", 50);
    let data = desk.read("data.csv");
    let mut rows = data.lines();
    let mut annotated = format!("index,{},Notes\n", rows.next().unwrap());
    for (index, row) in rows.enumerate() {
        let scientific = |cell: &str| {
            cell.parse::<f64>()
                .map_or(cell.into(), |number| format!("{number:.6e}").replace('e', "e+0"))
        };
        writeln!(annotated, "{index},{},looks fine", row.split(',').map(scientific).join(","))
            .unwrap();
    }
    assert_eq!(tree_from(&desk, &annotated), tree_from(&desk, &data));
    desk.write("annotated.csv", annotated);
    assert_has(
        &desk.both("train annotated.csv --model tree --out m.json").1,
        &["ignored: `index`, `notes`"],
    );
}

#[test]
#[ignore = "slow"]
fn the_data_set_of_a_bare_game_stays_small_enough_to_train_on() {
    let desk = Desk::new();
    assert_has(
        &desk.both("generate three-pebbles:players=10,pebbles=10 --out data.csv").1,
        &["Wrote 500,000 rows"],
    );
    desk.ok("train data.csv --model naive-bayes --out model.json");
}

#[test]
fn an_svm_is_the_same_with_any_processors_arithmetic() {
    let desk = with_data("", 300);
    desk.ok("train data.csv --model svm --out usual.json");
    desk.shell("GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2 tournoi train data.csv --model svm --out plain.json");
    assert!(desk.read("usual.json") == desk.read("plain.json"));
}

#[test]
#[ignore = "slow"]
fn the_extra_features_make_a_better_learner() {
    let desk = Desk::new();
    let config = "extra-features --set game.players=4 --set match.games=3000";
    let [plain, extra] = ["", " --extra-features"].map(|option| {
        desk.ok(&format!("generate {config} --out data.csv{option}"));
        desk.ok("train data.csv --model tree --out pupil.json");
        let summary = desk.json(&format!("run {config} --set agents.pupil.model=pupil.json"));
        summary["points"][0]["standings"][0]["score"].as_f64().unwrap()
    });
    assert!(extra > plain + 0.04, "{plain} {extra}");
    assert_has(&desk.fails("generate bobail --extra-features --out x.csv"), &["no extra features"]);
}
