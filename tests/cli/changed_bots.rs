//! A bot that has changed never gets its old results, and an unchanged one always does.

use crate::class::{EACH_FILE, STARTER, class};
use crate::{Desk, assert_has};

const RUN: &str = "run config.toml --out run";

fn desk_with(command: &str, files: &[(&str, &str)]) -> Desk {
    class(&format!("command = {command}\n[[agents]]\ntype = 'random'"), files)
}

#[test]
fn every_file_that_a_bot_is_made_of_counts() {
    let imports = format!(
        "import os, sys; import near as n\nsys.path.append(os.path.join(os.path.dirname(__file__), 'lib'))\n\
         from pack import (\n    inner,\n)\nif True: import added\n{STARTER}"
    );
    let files = [
        ("bot.py", imports.as_str()),
        ("near.py", "def late():\n    import lazy"),
        (
            "lazy.py",
            "OWN = 'errors.txt'\ndef load():\n    logits = open('book.txt'), 'config.toml'\n    open(OWN, 'a')",
        ),
        ("book.txt", "1"),
        ("errors.txt", "some"),
        ("pack/__init__.py", ""),
        ("pack/inner.py", "from . import deep"),
        ("pack/deep.py", ""),
        ("lib/added.py", ""),
        ("weights.txt", "1"),
        ("go.sh", "exec python3 \"$(dirname \"$0\")/bot.py\""),
        ("unused.py", ""),
        ("__init__.py", ""),
        ("bot (1).py", "import runpy; runpy.run_path('class/bot.py', run_name='__main__')"),
        ("nested.sh", "sh -c 'python3 class/bot.py class/weights.txt'"),
    ];
    let modules = ["bot.py", "near.py", "lazy.py", "book.txt", "pack/deep.py", "lib/added.py"];
    for (command, parts) in [
        ("['python3', 'class/bot.py']", &modules[..]),
        (
            "['sh', '-c', 'cd class && python3 bot.py --weights=weights.txt 2>>errors.txt']",
            &["bot.py", "weights.txt"],
        ),
        ("['sh', 'class/go.sh']", &["go.sh", "lazy.py"]),
        ("['sh', 'class/nested.sh']", &["near.py", "weights.txt"]),
        (r#"['sh', '-c', 'python3 "class/bot (1).py"']"#, &["bot (1).py", "near.py"]),
    ] {
        let desk = desk_with(command, &files);
        assert!(!desk.ok(RUN).contains("forfeits"), "{command}");
        for part in parts {
            let path = format!("class/{part}");
            let before = desk.read(&path);
            desk.write(&path, format!("{before}\n# changed"));
            assert_has(&desk.fails(RUN), &[&path, "--redo external"]);
            desk.write(&path, before);
        }
        desk.write("class/unused.py", "# changed");
        desk.write("class/errors.txt", "more");
        desk.write("config.toml", desk.read("config.toml") + "# changed");
        desk.ok(RUN);
    }
}

#[test]
#[ignore = "slow"]
fn a_bots_own_output_and_other_hand_ins_do_not_count() {
    let writing = format!("import sys; open(sys.argv[1], 'a').write('x')\n{STARTER}");
    let desk = desk_with("['python3', 'class/bot.py', 'notes.txt']", &[("bot.py", &writing)]);
    for games in [4, 6, 8] {
        desk.ok(&format!("{RUN} --set match.games={games}"));
    }

    let logging = writing.replace("argv[1]", "argv[2]");
    let desk =
        desk_with("['python3', 'class/bot.py', '--log', 'moves.txt']", &[("bot.py", &logging)]);
    for command in ["check config.toml", RUN, RUN] {
        desk.ok(command);
    }

    let desk = class(EACH_FILE, &[("a.py", STARTER), ("random.py", STARTER)]);
    desk.ok(RUN);
    desk.write("class/random.py", format!("{STARTER}# changed"));
    assert_has(&desk.fails(RUN), &["--out run --redo random\n"]);
}

#[test]
fn a_script_that_is_edited_during_a_run_stops_it() {
    let edit = "games += 1\n            if games == 3: open(__file__, 'a').write('# changed')\n            rng.seed(";
    let editing =
        STARTER.replace("rng.seed(", edit).replace("rng = random", "games = 0; rng = random");
    let desk = desk_with("['python3', 'class/bot.py']", &[("bot.py", &editing)]);
    assert_has(&desk.fails(&format!("{RUN} --threads 1")), &["class/bot.py has changed while"]);
    assert_eq!(desk.read("run/games.jsonl").lines().count(), 2);
    assert_has(&desk.fails(RUN), &["--redo external"]);

    let keys = format!("{EACH_FILE}\nsandbox = false");
    let desk = class(&keys, &[("a.py", STARTER), ("b.py", &editing)]);
    assert_has(
        &desk.both(&format!("{RUN} --threads 1")).1,
        &["b forfeits: class/b.py has changed"],
    );
}

#[test]
fn a_file_after_an_option_that_only_looks_like_output_counts() {
    for option in ["-a", "--outcomes", "--logits"] {
        let command = format!("['python3', 'class/bot.py', '{option}', 'class/table.txt']");
        let desk = desk_with(&command, &[("bot.py", STARTER), ("table.txt", "1")]);
        desk.ok(RUN);
        desk.write("class/table.txt", "2");
        assert_has(&desk.fails(RUN), &["table.txt"]);
    }
}

#[test]
fn a_teachers_script_that_is_edited_during_a_run_costs_no_student_a_game() {
    let keys = "each = 'class/*.py'\ncommand = ['python3', 'runner.py', '{file}']\nsandbox = false";
    let desk = class(keys, &[("a.py", STARTER), ("b.py", STARTER)]);
    let runner = "import runpy, sys\nprint('#', file=open(__file__, 'a'), flush=True)\n\
        runpy.run_path(sys.argv[1], None, '__main__')\n";
    desk.write("runner.py", runner);
    assert_has(&desk.fails(RUN), &["runner.py has changed while"]);
    assert!(!desk.read("run/games.jsonl").contains("forfeit"));
}

#[test]
#[ignore = "slow"]
fn a_new_file_in_a_hand_in_counts_unless_the_bot_can_have_written_it() {
    let bot = format!("import utils\n{STARTER}");
    for is_confined in [false, true] {
        let keys = format!(
            "each = 'class/*/bot.py'\ncommand = ['python3', '{{file}}']\nsandbox = {is_confined}"
        );
        let desk = class(&keys, &[("a/bot.py", &bot), ("a/utils.py", ""), ("b/bot.py", STARTER)]);
        desk.write("utils.py", "# the teacher's");
        desk.ok(RUN);
        desk.write("utils.py", "# which no bot imports");
        desk.ok(RUN);
        desk.write("class/a/notes.txt", "1");
        for _ in 0..2 {
            assert_eq!(desk.typed(RUN, "").status.success(), !is_confined);
        }
    }
}
