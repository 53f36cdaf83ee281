//! From a download to a folder for each student.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use itertools::Itertools;
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::class::{EACH_FILE, STARTER, class};
use crate::{Desk, assert_has};

/// A name that ends with `@2` is of a file that was saved on the second day.
pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let (name, day) = name.split_once('@').unwrap_or((name, "1"));
        let time = DateTime::from_date_and_time(2025, 3, day.parse().unwrap(), 0, 0, 0).unwrap();
        let options = SimpleFileOptions::default().last_modified_time(time);
        match name.split_once(" -> ") {
            Some((link, target)) => zip.add_symlink(link, target, options).unwrap(),
            None if name.ends_with('/') => zip.add_directory(name, options).unwrap(),
            None => zip.start_file(name, options).map(|()| zip.write_all(bytes).unwrap()).unwrap(),
        }
    }
    zip.finish().unwrap().into_inner()
}

fn collect(desk: &Desk, files: &[(&str, &[u8])]) -> BTreeMap<String, Value> {
    desk.write("download.zip", zip(files));
    students(desk, "download.zip")
}

fn students(desk: &Desk, download: &str) -> BTreeMap<String, Value> {
    let collected = desk.json(&format!("collect {download} --out class"));
    let by_folder = |student: &Value| (student["folder"].as_str().unwrap().into(), student.clone());
    collected["students"].as_array().unwrap().iter().map(by_folder).collect()
}

/// Each student's folder, id and number of problems, and what their `bot.py` says.
fn overview(desk: &Desk, students: &BTreeMap<String, Value>) -> Vec<String> {
    let line = |(folder, student): (&String, &Value)| {
        let bot = std::fs::read_to_string(desk.path(&format!("class/{folder}/bot.py")));
        let id = student["id"].as_str().unwrap_or("-");
        let problems = student["problems"].as_array().unwrap().len();
        format!("{folder} {id} {problems} {}", bot.unwrap_or("-".into()))
    };
    students.iter().map(line).collect()
}

#[test]
fn every_way_to_hand_in_on_moodle_gives_a_folder_with_the_entry() {
    let inner = zip(&[("project/src/bot.py", b"zipped"), ("project/src/weights.json", b"7")]);
    let twice = zip(&[("again.zip", &zip(&[("bot.py", b"twice")]))]);
    let weights = zip(&[("data", b"")]);
    let files: [(&str, &[u8]); 21] = [
        ("Ann Lee_1_assignsubmission_file_/Bot.py", b"first"),
        ("Ann Lee_2_assignsubmission_file/bot (1).py", b"second"),
        ("Zoe\u{308} Łuk-Müller_3_assignsubmission_file_/code/bot.py", b"nested"),
        ("Zoe\u{308} Łuk-Müller_3_assignsubmission_file_/code/tests/bot.py@9", b"a test"),
        ("Bo_4_assignsubmission_file_/work.zip", &inner),
        ("Cy_5_assignsubmission_file_my agent.py", b"lone"),
        ("Di_6_assignsubmission_file_/bot.py", b"old"),
        ("Di_6_assignsubmission_file_/bot (2).py", b"copy"),
        ("Ed_7_assignsubmission_file_/bot.py@5", b"later"),
        ("Ed_7_assignsubmission_file_/bot (2).py", b"old"),
        ("Flo_8_assignsubmission_onlinetext_/onlinetext.html", b"sorry"),
        ("Gil_9_assignsubmission_file_/a.py", b"a"),
        ("Gil_9_assignsubmission_file_/b.py", b"b"),
        ("Hal_10_assignsubmission_file_/", b""),
        ("Ida_11_assignsubmission_file_/bot.zip", b"damaged"),
        ("Jo_12_assignsubmission_file_/outer.zip", &twice),
        ("张伟_13_assignsubmission_file_/bot.py.txt", b"text"),
        ("张伟_13_assignsubmission_file_/helper.py", b""),
        ("张伟_13_assignsubmission_file_/model.zip", &weights),
        ("__MACOSX/._Bo", b""),
        ("grades.csv", b""),
    ];
    let desk = Desk::new();
    let students = collect(&desk, &files);
    let expected = [
        "ann-lee-1 1 1 first",
        "ann-lee-2 2 1 second",
        "bo 4 0 zipped",
        "cy 5 1 lone",
        "di 6 2 copy",
        "ed 7 2 later",
        "flo 8 1 -",
        "gil 9 1 -",
        "hal 10 1 -",
        "ida 11 2 -",
        "jo 12 0 twice",
        "zoe-luk-muller 3 0 nested",
        "张伟 13 0 text",
    ];
    assert_eq!(overview(&desk, &students), expected);
    assert_eq!(desk.read("class/bo/weights.json"), "7");
    assert_eq!(desk.read("class/di/.other/bot.py"), "old");
    assert_eq!(desk.names("class/张伟"), ["bot.py", "helper.py", "model.zip"]);
    assert_has(&desk.ok("collect download.zip --out class"), &["grades.csv", "13 unchanged"]);
}

#[test]
fn canvas_gives_the_latest_upload() {
    let files: [(&str, &[u8]); 8] = [
        ("submissions/leeann_LATE_51_1002_layer-1.npy", b""),
        ("submissions/leeann_LATE_51_1003_layer-2.npy", b""),
        ("submissions/leeann_LATE_51_1004_model-1.json", b""),
        ("submissions/leeann_51_900_bot.py@9", b"old"),
        ("submissions/leeann_LATE_51_1000_bot-1.py", b"new"),
        ("submissions/leeann_LATE_51_1001_my_helper-1.py", b"helper"),
        ("submissions/wubo_52_902_code.zip", &zip(&[("bot.py", b"zipped")])),
        ("submissions/xucy_53_text.html", b""),
    ];
    let desk = Desk::new();
    let students = collect(&desk, &files);
    assert_eq!(overview(&desk, &students), ["leeann 51 2 new", "wubo 52 0 zipped", "xucy 53 1 -"]);
    let names = ".other bot.py layer-1.npy layer-2.npy model-1.json model.json my_helper.py";
    assert_eq!(desk.names("class/leeann").join(" "), names);
}

#[test]
fn github_classroom_gives_logins_and_leaves_the_history_behind() {
    let desk = Desk::new();
    desk.shell(
        "for login in Ann-L ann-w; do
           mkdir -p three-p-submissions/three-p-$login/.git
           printf $login > three-p-submissions/three-p-$login/bot.py
         done
         mkdir -p late/three-p-bo; printf bo > late/three-p-bo/bot.py",
    );
    students(&desk, "three-p-submissions");
    let all = students(&desk, "late");
    assert_eq!(overview(&desk, &all), ["ann-l Ann-L 0 Ann-L", "ann-w ann-w 0 ann-w", "bo bo 0 bo"]);
    assert_eq!(desk.names("class/ann-l"), ["bot.py"]);
}

#[test]
fn a_second_download_says_who_changed_and_loses_nothing() {
    let desk = Desk::new();
    let [ann, bo, cy, other_ann] = ["Ann_1", "Bo_2", "Cy_3", "Ann_4"]
        .map(|student| format!("{student}_assignsubmission_file_/bot.py"));
    collect(&desk, &[(&ann, b"one"), (&bo, b"def ("), (&cy, b"cy")]);
    desk.write("class/bo/bot.py", "repaired");
    let students = collect(&desk, &[(&ann, b"two"), (&bo, b"def ("), (&other_ann, b"other")]);
    let statuses = students.values().map(|student| &student["status"]).collect_vec();
    assert_eq!(statuses, ["changed", "new", "unchanged", "absent"]);
    let expected = ["ann 1 1 two", "ann-4 4 1 other", "bo 2 0 repaired", "cy 3 0 cy"];
    assert_eq!(overview(&desk, &students), expected);
    collect(&desk, &[(&ann, b"three")]);
    let earlier = [1, 2].map(|number| desk.read(&format!("class/.earlier/ann/{number}/bot.py")));
    assert_eq!(earlier, ["one", "two"]);
}

#[test]
fn a_download_of_one_student_invents_nobody() {
    let desk = Desk::new();
    collect(&desk, &[("hw-team-red/bot.py", b"red"), ("hw-team-blue/bot.py", b"blue")]);
    collect(&desk, &[("hw-team-red/agent.py", b"new"), ("hw-team-red/util.py", b"")]);
    collect(&desk, &[("hw-team-blue/bot.py", b"blue"), ("hw-solo/bot.py", b"solo")]);
    collect(&desk, &[("cy/src/bot.py", b"cy"), ("cy/tests/test_bot.py", b"")]);
    desk.shell(
        "mkdir di Ed_5_assignsubmission_file; echo | tee di/bot.py Ed_5_assignsubmission_file/a.py",
    );
    students(&desk, "di");
    students(&desk, "Ed_5_assignsubmission_file");
    let all = collect(&desk, &[("Flo_5_assignsubmission_file_/bot.py", b"flo")]);
    assert_eq!(all.keys().collect_vec(), ["blue", "cy", "di", "ed", "flo", "red", "solo"]);

    let moodle = ["A_1_assignsubmission_file_bot.py", "B_2_assignsubmission_file_bot.py"];
    let packed = collect(&desk, &[("all.zip", &zip(&moodle.map(|name| (name, &b""[..]))))]);
    assert_has(&packed["all"].to_string(), &["collect it by itself"]);
}

#[test]
fn the_list_of_format_1_still_tells_who_is_who() {
    let desk = Desk::new();
    desk.shell("mkdir -p class/ann-lee-1 class/ann-lee-2");
    desk.write("class/.collected.json", include_str!("../data/collected-1.json"));
    let students = collect(&desk, &[("Ann Lee_2_assignsubmission_file_/bot.py", b"second")]);
    let statuses = ["ann-lee-1", "ann-lee-2"].map(|folder| &students[folder]["status"]);
    assert_eq!(statuses, ["absent", "unchanged"]);
}

#[test]
fn an_archive_writes_nothing_outside_its_students_folder() {
    let desk = Desk::new();
    let target = desk.path("absolute.py").display().to_string();
    let paths = ["../up.py", "..\\..\\back.py", &target, "link -> ..", "link/through.py", "bot.py"];
    let inner = zip(&paths.map(|path| (path, &b"x"[..])));
    let files: [(&str, &[u8]); 5] = [
        ("../top.py", b"x"),
        ("ann/../bo/bot.py", b"x"),
        ("ann/work.zip", &inner),
        ("bo/bot.py", b"bo"),
        ("bo/bot.py/clash", b""),
    ];
    let students = collect(&desk, &files);
    assert_eq!(overview(&desk, &students), ["ann - 1 x", "bo - 1 bo"]);
    assert_eq!(desk.names(""), ["class", "download.zip"]);
    assert_eq!(desk.names("class"), [".collected.json", ".lock", "ann", "bo"]);
    assert_eq!(desk.names("class/ann/link"), ["through.py"]);
}

/// A zip of one small file, which states another size.
fn with_stated_size(name: &str, size: u32) -> Vec<u8> {
    let mut bytes = zip(&[(name, &[b' '; 1000])]);
    let directory = bytes.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[test]
fn what_is_too_large_is_refused_without_being_unpacked() {
    let desk = Desk::new();
    desk.write("huge.zip", with_stated_size("ann/bot.py", 2 << 30));
    assert_has(&desk.fails("collect huge.zip --out class"), &["1,024 MiB"]);
    assert!(!desk.path("class").exists());

    let [large, lying] = [200 << 20, 10].map(|size| with_stated_size("bot.py", size));
    let students = collect(&desk, &[("ann.zip", &large), ("bo.zip", &lying), ("cy.py", b"cy")]);
    assert_eq!(overview(&desk, &students), ["ann - 2 -", "bo - 2 -", "cy - 1 cy"]);
    assert_has(&students["ann"].to_string(), &["100 MiB"]);
}

#[test]
fn a_pattern_that_misses_the_collected_folders_says_so() {
    let desk = class(EACH_FILE, &[("sample.py", STARTER)]);
    collect(&desk, &[("ann.py", STARTER.as_bytes()), ("bo/notes.txt", b"")]);
    assert_has(&desk.both("check config.toml").1, &["there: class/ann, class/bo\n"]);
    let both = desk.read("config.toml").replace("'class/*.py'", "['class/*.py', 'class/*/bot.py']");
    desk.write("config.toml", both);
    let (checked, notes) = desk.both("check config.toml");
    assert_has(&(checked + &notes), &["2 agents", "there: class/bo\n"]);
}

#[test]
fn a_wrong_argument_is_an_error() {
    let desk = Desk::new();
    desk.shell("mkdir -p empty download/ann; echo text > notes.zip");
    for (args, why) in [
        ("absent.zip --out class", "absent.zip"),
        ("notes.zip --out class", "not a zip"),
        ("empty --out class", "no folder, zip or script"),
        ("download --out download/class", "inside"),
        ("download --out .", "inside"),
        ("download --out class --entry ../bot.py", "a file's name"),
    ] {
        assert_has(&desk.fails(&format!("collect {args}")), &[why]);
    }
    assert!(!desk.path("class").exists());
}

#[test]
fn files_beside_a_bot_do_not_make_a_class_of_one_student() {
    let desk = Desk::new();
    for (name, other) in [("ann", "report.pdf"), ("bob", "data/weights.json")] {
        let [bot, other] = ["code/bot.py", other].map(|file| format!("{name}/{file}"));
        let students = collect(&desk, &[(&bot, name.as_bytes()), (&other, b"")]);
        assert_eq!(students[name]["status"], "new");
    }
    assert_eq!(desk.read("class/ann/bot.py"), "ann");
}

#[test]
fn numbers_in_names_are_not_taken_for_those_of_canvas() {
    let desk = Desk::new();
    let own = zip(&[("bot.py", b"a"), ("w_3_100_end.npy", b""), ("w_4_100_end.npy", b"")]);
    let students = collect(&desk, &[("Ann_1_assignsubmission_file_own.zip", &own)]);
    assert_eq!(overview(&desk, &students), ["ann 1 0 a"]);
    let folders: [(&str, &[u8]); 2] = [("hw_1_101_bo/bot.py", b"b"), ("hw_1_102_cy/bot.py", b"c")];
    assert_eq!(collect(&Desk::new(), &folders).len(), 2);
}

#[test]
fn what_had_to_be_guessed_is_named() {
    let flat: [(&str, &[u8]); 2] = [("ann.py", b""), ("bot.py", b"")];
    let wrapped: [(&str, &[u8]); 2] = [("hw/ann/bot.py", b""), ("hw/bob/report.pdf", b"")];
    let again: [(&str, &[u8]); 3] =
        [("lee_1_51_bot.py", b""), ("lee_1_41_w.json", b""), ("lee_1_52_w-1.json", b"")];
    for (files, expected) in
        [(&flat[..], "one hand-in"), (&wrapped, "one hand-in"), (&again, "a later version")]
    {
        let students = collect(&Desk::new(), files);
        assert_has(&students.values().next().unwrap()["problems"].to_string(), &[expected]);
    }
}

#[test]
fn the_bot_is_the_script_that_reads_its_input_and_may_come_again_by_mail() {
    let desk = Desk::new();
    let [main, helper] =
        ["main.py", "plan.py"].map(|name| format!("Ann Lee_1_assignsubmission_file_/{name}"));
    let students = collect(&desk, &[(&main, b"sys.stdin"), (&helper, b"import main")]);
    assert_eq!(overview(&desk, &students), ["ann-lee 1 1 sys.stdin"]);
    let students = collect(&desk, &[("Ann Lee.py", b"again")]);
    assert_eq!((students.len(), &*desk.read("class/ann-lee/bot.py")), (1, "again"));
    assert_has(&desk.read("class/.collected.json"), &["\"id\": \"1\""]);
}
