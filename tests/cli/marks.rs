//! A roster, written back with results.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::class::{STARTER, class};
use crate::collect::zip;
use crate::{Desk, assert_has};

const RUN: &str = "run config.toml --out run";

/// A finished run of hand-ins from Moodle.
fn marked_class() -> Desk {
    let keys =
        "each = 'class/*/bot.py'\ncommand = ['python3', '{file}']\n[[agents]]\ntype = 'tree'";
    let desk = class(keys, &[]);
    let names = ["Ann Lee_1", "Ann Lee_2", "Zoé van Dijk_3", "Bo Wu_4"]
        .map(|student| format!("{student}_assignsubmission_file_/bot.py"));
    desk.write("download.zip", zip(&names.each_ref().map(|name| (&**name, STARTER.as_bytes()))));
    desk.ok("collect download.zip --out class");
    desk.ok(RUN);
    desk
}

fn marks(desk: &Desk) -> Vec<BTreeMap<String, String>> {
    let text = desk.read("run/marks.csv");
    let separator = text.as_bytes()[text.find("agent").unwrap() + "agent".len()];
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
    reader.deserialize().try_collect().unwrap()
}

/// The agent of each row, or else the first word of its note.
fn matches(desk: &Desk, roster: &str) -> String {
    desk.write("roster.csv", roster);
    desk.ok("report run --roster roster.csv");
    let word = |row: &BTreeMap<String, String>| {
        assert_eq!(row["agent"].is_empty(), row["score"].is_empty());
        row["agent"].clone() + row["note"].split(':').next().unwrap()
    };
    marks(desk).iter().map(word).join(" ")
}

#[test]
fn rows_are_joined_by_id_or_name_and_never_guessed() {
    let desk = marked_class();
    for (roster, expected) in [
        ("id\n2\n003\n4.0\n9", "ann-lee-2 zoe-van-dijk bo-wu unmatched"),
        (
            "Identifier,Full name\nParticipant 2,Ann Lee\nParticipant 1,Ann Lee\nParticipant 4,Bo Li",
            "ann-lee-2 ann-lee-1 bo-wu",
        ),
        (
            "Name\nAnn Lee\n\"VAN DIJK, Zoe\"\nBo\ntree",
            "ambiguous zoe-van-dijk unmatched unmatched",
        ),
        ("Surname,Group,First name\nWu,a,Bo\nvan Dijk,b,Zoe\u{301}", "bo-wu zoe-van-dijk"),
        ("Nr;Nachname;Vorname\n1;Wu;Bo\n2;van Dijk;Zoé\n3;Lee;Ann", "bo-wu zoe-van-dijk ambiguous"),
        (
            "Name,ID number\nBo Wu,7001\nBo Wu,7002\nZoé van Dijk,7003",
            "ambiguous ambiguous zoe-van-dijk",
        ),
        ("Name,id\nAnn Lee,1\nAnn Lee,2\nBo Wu,3", "ann-lee-1 ann-lee-2 ambiguous"),
        ("Name,id\nAnn Lee,1\nBo Wu,44\nZoé van Dijk,", "ann-lee-1 ambiguous zoe-van-dijk"),
        ("Name,Partner\nBo Wu,Zoé van Dijk\nCy,Bo Wu", "bo-wu unmatched"),
        ("Name,ID\nCarl Other,3\nBo Wu,4", "ambiguous bo-wu"),
        ("Name,Student ID\nBo Wu,5551\nDan Ek,3", "bo-wu unmatched"),
        ("Name,Points\nBo Wu,4\nDan Ek,3", "bo-wu ambiguous"),
        ("Name,Partner name\nBo Wu,Ann Lee\nDan Ek,Zoé van Dijk", "bo-wu unmatched"),
        ("Name,Absences\nCy,4\nDi,0", "unmatched unmatched"),
        ("\u{feff}Students of 2b\r\n\r\nNAME\tID\r\n\r\nBo Wu\t4\r\n\t\r\n", "bo-wu"),
    ] {
        assert_eq!(matches(&desk, roster), expected, "{roster}");
    }
    desk.write("roster.csv", "name\nBo Wu\nCy Nobody\nAnn Lee");
    let listed = desk.ok("report run --roster roster.csv");
    assert_has(&listed, &["1 of 3", "Cy Nobody", "ann-lee-1 or ann-lee-2", "zoe-van-dijk"]);
    assert!(!listed.contains("tree"));

    for (roster, why) in [
        (&b"Bo Wu,4\nAnn Lee,1"[..], "header"),
        (b"name\n", "no student"),
        (b"", "empty"),
        (b"name\nZo\xe9", "UTF-8"),
        (&zip(&[("sheet.xml", &[0xff; 9])]), "save the sheet as CSV"),
    ] {
        desk.write("roster.csv", roster);
        assert_has(&desk.fails("report run --roster roster.csv"), &[why]);
    }
}

#[test]
#[ignore = "slow"]
fn marks_follow_the_run_and_keep_what_the_teacher_wrote() {
    let desk = marked_class();
    let assert_current = || {
        let summary = desk.json("report run");
        let standings = summary["points"][0]["standings"].as_array().unwrap();
        let standing = standings.iter().find(|agent| agent["name"] == "bo-wu").unwrap();
        let row = &marks(&desk)[0];
        for key in ["rank", "score", "score_low", "score_high", "forfeits"] {
            let figure: f64 = row[&format!("tournoi_{key}")].parse().unwrap();
            assert!((figure - standing[key].as_f64().unwrap()).abs() < 1e-6, "{key}");
        }
        assert_eq!([&row["Score"], &row["remark"], &row["id"]], ["-2,5", "'=1+1", "04"]);
    };
    desk.write("roster.csv", "id,Score,remark\n04,\"-2,5\",=1+1\n");
    desk.ok("report run --roster roster.csv");
    assert_current();
    desk.ok(&format!("{RUN} --set match.games=10"));
    assert_current();

    let edited =
        desk.read("run/marks.csv").replace("remark,", "remark,grade,").replace("+1,", "+1,A,");
    desk.write("run/marks.csv", &edited);
    assert_has(&desk.both(&format!("{RUN} --set match.games=12")).1, &["has been edited"]);
    assert_eq!(desk.read("run/marks.csv"), edited);
    desk.ok("report run --roster run/marks.csv");
    assert_current();
    assert_eq!((marks(&desk)[0].len(), &*marks(&desk)[0]["grade"]), (12, "A"));
    assert_eq!(desk.read("run/marks-edited-1.csv"), edited);
}

#[test]
fn marks_keep_the_rosters_separator_and_the_teachers_notes() {
    let desk = marked_class();
    desk.write("roster.csv", "Name;Points\nBo Wu;1,5\nCy;2");
    desk.ok("report run --roster roster.csv");
    let row = &marks(&desk)[0];
    assert!(row["Points"] == "1,5" && row["score"].contains(',') && row["games"] == "16");
    desk.write("run/marks.csv", desk.read("run/marks.csv").replace(";16;\n", ";16;late\n"));
    desk.ok("report run --roster run/marks.csv");
    assert_eq!(marks(&desk).iter().map(|row| &row["own_note"]).collect_vec(), ["late", ""]);
}

#[test]
#[ignore = "slow"]
fn a_retired_bot_has_no_score_and_shards_get_a_folder_of_their_own() {
    let keys = "each = 'class/*.py'\ncommand = ['python3', '{file}']\nretire_after = 1";
    let desk = class(keys, &[("a.py", STARTER), ("b.py", STARTER), ("c.py", "")]);
    desk.write("roster.csv", "name\na\nc");
    desk.ok("run config.toml --shard 1/2 --out one");
    desk.ok("run config.toml --shard 2/2 --out two");
    assert_has(&desk.fails("report one two --roster roster.csv"), &["--out"]);
    desk.ok("report one two --roster roster.csv --out run");
    assert_eq!(marks(&desk).iter().map(|row| row["score"].is_empty()).collect_vec(), [false, true]);
}
