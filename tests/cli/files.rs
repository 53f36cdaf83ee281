//! No command loses a user's files.

use std::fs::Permissions;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::fixtures::frozen;
use crate::{Desk, assert_has, text};

#[test]
fn no_write_replaces_a_file_of_another_kind() {
    let desk = frozen();
    desk.write("bot.py", "print()");
    symlink("run/games.jsonl", desk.path("link")).unwrap();
    let stored = [
        "run/games.jsonl",
        "run/run.json",
        "run/summary.json",
        "link",
        "config.toml",
        "data/bobail-1.values",
        "data/bobail-1.json",
    ];
    for (command, others) in [
        ("generate bobail --out", &["tree.json"][..]),
        ("train data.csv --model tree --out", &["data.csv", "original.csv"]),
        ("list --log-file", &["tree.json", "data.csv", "bot.py"]),
    ] {
        for file in stored.iter().chain(others) {
            let before = std::fs::read(desk.path(file)).unwrap();
            assert_has(&desk.fails(&format!("{command} {file}")), &["would overwrite", file]);
            assert_eq!(std::fs::read(desk.path(file)).unwrap(), before);
        }
    }
    desk.write(
        "bot.toml",
        "game.type = 'bobail'\nagents = [{ type = 'external', command = ['python3', 'bot.py'] }]",
    );
    assert_has(&desk.fails("generate bot.toml --out bot.py"), &["would overwrite"]);

    for _ in 0..2 {
        desk.ok("generate three-pebbles:pebbles=1 --out data.csv");
        desk.ok("train data.csv --model tree --out tree.json");
        desk.ok("run single --log-file game.txt");
        desk.ok("run single --log-file game.json --log-format json");
    }
}

#[test]
fn a_write_goes_through_a_link_and_keeps_permissions() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("store")).unwrap();
    symlink("store/data.csv", desk.path("link.csv")).unwrap();
    desk.ok("generate three-pebbles:pebbles=1 --out link.csv");
    std::fs::set_permissions(desk.path("store/data.csv"), Permissions::from_mode(0o640)).unwrap();
    desk.ok("generate three-pebbles:pebbles=2 --out link.csv");
    assert!(
        desk.path("link.csv").is_symlink() && desk.read("store/data.csv").contains("pebbles=2")
    );
    assert_eq!(desk.path("store/data.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn solving_keeps_a_table_that_it_cannot_read() {
    let desk = frozen();
    let index = desk.read("data/bobail-1.json");
    let values = std::fs::read(desk.path("data/bobail-1.values")).unwrap();
    desk.write("data/bobail-1.json", index.replace("\"format\":1", "\"format\":9"));
    for command in ["solve bobail pawns=1", "play bobail:pawns=1 perfect random"] {
        let refusal = desk.fails(command);
        assert!(
            refusal.contains("a later release") && !refusal.contains("builds it again"),
            "{refusal}"
        );
    }
    assert_eq!(desk.names("data"), ["bobail-1.json", "bobail-1.long", "bobail-1.values"]);

    desk.write("data/bobail-1.json", "{");
    assert_has(&desk.both("solve bobail pawns=1").1, &["set aside"]);
    assert_eq!(std::fs::read(desk.path("data/bobail-1.values.damaged")).unwrap(), values);
}

#[test]
fn a_limit_on_file_size_is_an_error_that_leaves_no_draft() {
    let desk = Desk::new();
    let output = desk.shell("ulimit -f 20; tournoi generate bobail --out data.csv");
    assert_has(&text(&output.stderr), &["cannot write data.csv"]);
    assert_eq!(desk.names(""), [""; 0]);
}

#[test]
fn a_report_leaves_the_files_to_a_run_that_holds_the_folder() {
    let desk = frozen();
    desk.write("run/summary.json", "the run's own");
    let lock = std::fs::File::create(desk.path("run/.lock")).unwrap();
    lock.lock().unwrap();
    let (standings, notes) = desk.both("report run");
    assert!(standings.contains("random") && notes.contains("A run is using"), "{notes}");
    assert_eq!(desk.read("run/summary.json"), "the run's own");
}

#[test]
fn a_file_of_the_wrong_kind_is_called_what_it_is() {
    let desk = frozen();
    desk.write("book.xlsx", b"PK\x03\x04\x14\0\xff");
    desk.write(
        "latin.toml",
        b"game.type = 'bobail'\nagents = [{ type = 'random', name = 'Zo\xe9' }]",
    );
    let original = desk.read("original.csv");
    let mut rows: Vec<_> = original.lines().collect();
    rows[1..].sort_unstable();
    desk.write("sorted.csv", rows.join("\n"));
    for (command, cause) in [
        ("train book.xlsx --out m.json", "save the sheet as CSV"),
        ("train tree.json --out m.json", "tree.json is a model, not a data set"),
        ("train sorted.csv --out m.json", "was the file sorted"),
        ("grade tree.json", "tree.json is a model, not a config"),
        ("run data.csv", "data.csv is a data set, not a config"),
        ("inspect run/run.json", "is a file of a stored run, not a model"),
        ("run latin.toml", "latin.toml:2: this line is not valid UTF-8"),
    ] {
        assert_has(&desk.fails(command), &[cause]);
    }
}

#[test]
fn the_slurm_script_checks_the_seed_and_keeps_the_join_small() {
    let desk = Desk::new();
    desk.write("sbatch", "#!/bin/sh\necho \"$*\" >> submitted; cat > /dev/null; echo 7");
    let submit = |config: &str| {
        desk.shell(&format!(
            "chmod +x sbatch; [ -e slurm.sh ] || tournoi copy slurm
             PATH=.:$PATH bash slurm.sh {config} out 4 --gres gpu:1 -p short --array=1-4%2 --account=class"
        ))
    };
    assert_has(&text(&submit("single").stderr), &["needs a seed"]);
    assert!(!desk.path("submitted").exists() && submit("round-robin").status.success());
    let submitted = desk.read("submitted");
    let (shards, join) = submitted.split_once('\n').unwrap();
    assert_has(shards, &["--gres gpu:1 -p short --array=1-4%2"]);
    assert_has(join, &["--export=ALL -p short --account=class --dependency=afterany:7"]);
}
