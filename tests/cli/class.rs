//! A folder of bots.

use serde_json::Value;

use crate::{Desk, assert_has, text};

pub const STARTER: &str = include_str!("../../configs/bots/starter.py");

/// A desk whose `class` folder has these bots, entered by `keys`.
pub fn class(keys: &str, bots: &[(&str, &str)]) -> Desk {
    let desk = Desk::with_config(&format!(
        "seed = 1\ngame.type = 'three-pebbles'\nmatch.games = 4\n[[agents]]\ntype = 'external'\n{keys}\n"
    ));
    for (name, code) in bots {
        let path = desk.path(&format!("class/{name}"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, code).unwrap();
    }
    desk
}

pub const EACH_FILE: &str = "each = 'class/*.py'\ncommand = ['python3', '{file}']";

/// Each agent's name with its forfeits, in the order of the names.
fn forfeits(summary: &Value) -> Vec<String> {
    let standings = summary["points"][0]["standings"].as_array().unwrap();
    let line = |agent: &Value| format!("{} {}", agent["name"].as_str().unwrap(), agent["forfeits"]);
    let mut lines: Vec<_> = standings.iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
#[ignore = "slow"]
fn a_students_random_py_breaks_nobody_and_helpers_are_still_found() {
    let with_helper = format!("from lib import helper\n{STARTER}");
    let desk = class(
        &format!("{EACH_FILE}\nfiles = ['class/lib']\n[[agents]]\ntype = 'random'"),
        &[
            ("random.py", STARTER),
            ("json.py", STARTER),
            ("my bot.PY", &with_helper),
            ("lib/helper.py", ""),
            ("._json.py", "?"),
        ],
    );
    assert_eq!(
        forfeits(&desk.json("run config.toml")),
        ["json 0", "my bot 0", "random 0", "random.py 0"]
    );
    assert_has(&desk.both("check config.toml").1, &["is named `random.py`"]);
}

#[test]
#[ignore = "slow"]
fn folders_are_entries_and_a_broken_one_does_not_stop_the_class() {
    let bots = [
        ("j.one/main.py", STARTER),
        ("two/main.py", "def ("),
        ("three/bot.py", STARTER),
        ("__pycache__/x", ""),
    ];
    let desk = class(
        "each = 'class/*'\ncommand = ['python3', '{file}/main.py']\nretire_after = 100",
        &bots,
    );
    let (summary, notes) = desk.both("run config.toml --json --out run");
    assert_eq!(forfeits(&serde_json::from_str(&summary).unwrap()), ["j.one 0", "three 5", "two 7"]);
    assert_has(&notes, &["`three` is broken", "class/three/main.py", "SyntaxError"]);
    assert_has(&desk.fails("check config.toml"), &["2 bots failed"]);

    desk.write("class/j.one/helper.py", "");
    assert_has(
        &desk.fails("run config.toml --out run"),
        &["class/j.one/helper.py", "--redo j.one"],
    );

    let desk = class(
        "each = 'class/*/main.py'\ncommand = ['python3', '{file}']\nname = 'a-{name}'",
        &bots,
    );
    assert_eq!(forfeits(&desk.json("run config.toml")), ["a-j.one 0", "a-two 4"]);
}

#[test]
fn a_folder_without_the_file_is_named_and_the_others_run_in_their_own() {
    let with_weights = format!("assert open('weights.json').read() == '7'\n{STARTER}");
    let bots = [("ann/bot.py", &*with_weights), ("ann/weights.json", "7"), ("bo/main.py", STARTER)];
    for sandbox in [true, false] {
        let keys = "each = 'class/*/bot.py'\ncommand = ['python3', '{file}']";
        let desk = class(&format!("{keys}\nsandbox = {sandbox}"), &bots);
        let (summary, notes) = desk.both("run config.toml --json");
        assert_eq!(forfeits(&serde_json::from_str(&summary).unwrap()), ["ann 0"]);
        assert_has(&notes, &["finds nothing there: class/bo"]);
    }
}

#[test]
fn agents_are_named_after_their_folders_and_a_late_entry_takes_nobodys_name() {
    let keys = "each = 'class/*/*.py'\ncommand = ['python3', '{file}']";
    let desk = class(keys, &[("bo/bot.py", STARTER), ("cy/bot.py", STARTER)]);
    assert_eq!(forfeits(&desk.json("run config.toml --out run")), ["bo 0", "cy 0"]);
    let before = desk.read("run/games.jsonl");
    desk.shell("cp -r class/bo class/ann");
    assert_eq!(forfeits(&desk.json("run config.toml --out run")), ["ann 0", "bo 0", "cy 0"]);
    assert!(desk.read("run/games.jsonl").starts_with(&before));
}

#[test]
fn a_mistake_in_the_table_itself_is_an_error() {
    for (keys, why) in [
        ("each = 'clas/*.py'\ncommand = ['python3', '{file}']", "nothing matches `clas/*.py`"),
        ("each = 'class/*.py'\ncommand = ['python3']", "no key says `{file}`"),
        ("each = 'class/[.py'\ncommand = ['{file}']", "is not a pattern"),
        ("each = 'class/*.py'\ncommand = ['pythn', '{file}']", "cannot start `pythn`"),
        (&format!("{EACH_FILE}\ntimout_ms = 5"), "did you mean `timeout_ms`?"),
        (&format!("{EACH_FILE}\nname = 'x'"), "must contain `{name}`"),
        ("command = ['python3', 'class/b.py']\nfiles = ['lbi/**']", "nothing matches `lbi/**`"),
    ] {
        let desk = class(keys, &[("one.py", STARTER), ("b.py", STARTER)]);
        assert_has(&desk.fails("check config.toml"), &["config.toml:", why]);
    }
}

#[test]
#[ignore = "slow"]
fn files_count_as_part_of_a_bot_but_caches_do_not() {
    let bots =
        [("one.py", STARTER), ("two.py", STARTER), ("lib/deep/weights.bin", "1"), ("two.txt", "")];
    let desk =
        class(&format!("{EACH_FILE}\nfiles = ['class/lib/**', 'class/{{name}}.txt']"), &bots);
    desk.ok("run config.toml --out run");
    desk.shell("mkdir class/lib/__pycache__; touch class/lib/__pycache__/x.pyc");
    desk.ok("run config.toml --out run");
    desk.write("class/two.txt", "new");
    assert_has(
        &desk.fails("run config.toml --out run"),
        &["(class/two.txt)", "--out run --redo two\n"],
    );
    desk.write("class/lib/deep/weights.bin", "2");
    assert_has(
        &desk.fails("run config.toml --out run"),
        &["class/lib/deep/weights.bin", "--redo one --redo two"],
    );
}

#[test]
#[ignore = "slow"]
fn a_large_class_needs_few_open_files() {
    let bot = r#"while read -r line; do case $line in *'"legal":['*)
        move=${line#*'"legal":['}; echo "{\"move\": ${move%%[],]*}}";; esac; done"#;
    let names: Vec<_> = (0..40).map(|number| format!("{number}.sh")).collect();
    let bots: Vec<_> = names.iter().map(|name| (name.as_str(), bot)).collect();
    let desk = class("each = 'class/*.sh'\ncommand = ['sh', '{file}']", &bots);
    let output = desk.shell("ulimit -n 256; tournoi run config.toml --set match.games=1 --set game.max_stalled_rounds=3 --json");
    assert!(output.status.success(), "{}", text(&output.stderr));
    let lines = forfeits(&serde_json::from_slice(&output.stdout).unwrap());
    assert!(lines.len() == 40 && lines.iter().all(|line| line.ends_with(" 0")), "{lines:?}");
}

#[test]
fn the_import_guard_and_a_users_own_sitecustomize_both_work() {
    let needs_setup = format!("import builtins; builtins.IS_SET_UP\n{STARTER}");
    let setup = "import builtins; builtins.IS_SET_UP = True";
    let desk = class(
        EACH_FILE,
        &[("a.py", &needs_setup), ("random.py", STARTER), ("site/sitecustomize.py", setup)],
    );
    let output = desk.shell("PYTHONPATH=$PWD/class/site tournoi run config.toml --json");
    assert_eq!(forfeits(&serde_json::from_slice(&output.stdout).unwrap()), ["a 0", "random 0"]);
}

#[test]
fn a_script_that_was_saved_with_crlf_starts() {
    let script = format!("#!/usr/bin/env python3\n{STARTER}").replace('\n', "\r\n");
    let desk =
        class("each = 'class/*'\ncommand = ['{file}']", &[("a", &script), ("b", "#!/no/python\n")]);
    desk.shell("chmod +x class/*");
    let (summary, notes) = desk.both("run config.toml --json");
    assert_eq!(forfeits(&serde_json::from_str(&summary).unwrap())[0], "a 0");
    assert_has(&notes, &["names /no/python, which is missing"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn memory_that_processes_share_counts_once() {
    for (before_forking, after, expected) in [
        ("data = b'x' * (120 << 20)", "pass", "external 0"),
        ("", "data = b'x' * (120 << 20)", "external 4"),
    ] {
        let forking = format!(
            "import os, time\n{before_forking}\nready, tell = os.pipe()\nfor _ in range(4):\n    if os.fork() == 0:\n        \
             {after}; os.write(tell, b'x'); time.sleep(600)\n    os.read(ready, 1)\n{STARTER}"
        );
        let keys = "command = ['python3', 'class/bot.py']\nmemory_mb = 300\nstartup_ms = 60000\n[[agents]]\ntype = 'random'";
        let desk = class(keys, &[("bot.py", &forking)]);
        assert_eq!(
            forfeits(&desk.json("run config.toml --threads 1 --set game.pebbles=1"))[0],
            expected
        );
    }
}

#[test]
fn hand_ins_in_folders_import_what_is_shared_which_is_no_agent() {
    let bot = |line| format!("{line}\n{STARTER}");
    let desk = class(
        "each = 'class/*'\ncommand = ['python3', '{file}/bot.py']\nfiles = ['./class/lib/*.py']",
        &[
            ("a/bot.py", &bot("import plan")),
            ("b/bot.py", &bot("from lib import plan; from queue import OWN")),
            ("b/queue.py", "OWN = 1"),
            ("lib/plan.py", ""),
        ],
    );
    assert_eq!(forfeits(&desk.json("run config.toml")), ["a 0", "b 0"]);
}

#[test]
fn a_command_whose_paths_cannot_be_rewritten_runs_in_the_configs_folder() {
    for command in ["'sh', '-c', 'python3 runner.py {file}'", "'python3', '-m', 'class.{name}.bot'"]
    {
        let keys = format!("each = 'class/*/bot.py'\ncommand = [{command}]");
        let desk = class(&keys, &[("a/bot.py", STARTER), ("b/bot.py", STARTER)]);
        desk.write("runner.py", "import runpy, sys; runpy.run_path(sys.argv[1], None, '__main__')");
        assert_eq!(forfeits(&desk.json("run config.toml")), ["a 0", "b 0"], "{command}");
    }
}

#[test]
fn only_a_student_that_no_table_enters_is_warned_of() {
    let table = |file| format!("each = 'class/*/{file}'\ncommand = ['python3', '{{file}}']");
    let keys = format!("{}\n[[agents]]\ntype = 'external'\n{}", table("bot.py"), table("main.py"));
    let desk = class(&keys, &[("a/bot.py", STARTER), ("b/main.py", STARTER), ("c/report", "")]);
    let notes = desk.both("run config.toml").1;
    assert!(
        notes.contains("there: class/c\n") && notes.matches("not entered").count() == 1,
        "{notes}"
    );
}
