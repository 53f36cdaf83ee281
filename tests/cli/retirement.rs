//! Retiring a bot changes nothing about the others.

use serde_json::Value;

use crate::class::class;
use crate::{Desk, assert_has};

/// A quick bot that plays its first move, but forfeits the games whose seed ends in these digits.
fn bot(digits: &str) -> String {
    format!(
        r#"while read -r line; do case $line in
        *'"seed":'*) seed=${{line#*'"seed":'}}; seed=${{seed%%,*}};;
        *'"legal":['*) case $seed in *[x{digits}]) echo '{{"forfeit": "bug"}}'; continue;; esac
            move=${{line#*'"legal":['}}; echo "{{\"move\": ${{move%%[],]*}}}}";; esac; done"#
    )
}

fn desk_with(bots: &[(&str, &str)]) -> Desk {
    let keys = "each = 'class/*.sh'\ncommand = ['sh', '{file}']\nretire_after = 3\n\
        [[agents]]\ntype = 'random'\n[[agents]]\ntype = 'tree'";
    class(keys, bots)
}

fn standings(summary: &Value) -> &[Value] {
    summary["points"][0]["standings"].as_array().unwrap()
}

#[test]
#[ignore = "slow"]
fn the_others_have_the_figures_of_a_run_without_the_retired_bot() {
    for keys in ["", "--set match.series=2 --set match.opening_moves=2"] {
        let desk = desk_with(&[("a.sh", &bot("")), ("m.sh", &bot("012345")), ("z.sh", &bot(""))]);
        let run = format!("run config.toml --set match.games=12 {keys} --out");
        let with = desk.json(&format!("{run} with"));
        std::fs::remove_file(desk.path("class/m.sh")).unwrap();
        let without = desk.json(&format!("{run} without"));
        let (last, others) = standings(&with).split_last().unwrap();
        assert!(last["name"] == "m" && last["retired"] == true && last["rank"] == 5, "{last}");
        assert_eq!(others, standings(&without));
        let [with, without] =
            ["with", "without"].map(|run| desk.json(&format!("report {run} --agent z")));
        assert_eq!(
            [&with["opponents"], &with["seats"]],
            [&without["opponents"], &without["seats"]]
        );
        assert_has(&desk.ok("report with --agent m"), &["Rank 5 of 5: retired"]);
    }
}

#[test]
#[ignore = "slow"]
fn an_extended_run_retires_as_a_fresh_one_does() {
    let mut retirements = 0;
    for seed in 0..6 {
        let desk = desk_with(&[("b.sh", &bot("012")), ("c.sh", &bot("0123"))]);
        let run = |games, folder| {
            format!("run config.toml --seed {seed} --set match.games={games} --out {folder}")
        };
        desk.ok(&run(2, "grown"));
        desk.write("class/a.sh", bot("01"));
        let grown = desk.json(&run(6, "grown"));
        assert_eq!(grown, desk.json(&run(6, "fresh")), "seed {seed}");
        retirements += standings(&grown).iter().filter(|agent| agent["retired"] == true).count();
    }
    assert!((1..18).contains(&retirements), "{retirements}");
}

#[test]
fn agents_with_the_same_results_share_a_rank_everywhere() {
    let desk = class(
        "each = 'class/*.sh'\ncommand = ['sh', '{file}']",
        &[("a.sh", &bot("0-9")), ("b.sh", &bot("0-9"))],
    );
    let summary = desk.json("run config.toml --set game.starter=1 --out run");
    assert!(standings(&summary).iter().all(|agent| agent["rank"] == 1), "{summary}");
    assert_has(&desk.ok("report run"), &["1  a", "1  b"]);
    assert_has(&desk.ok("report run --agent b"), &["Rank 1 of 2"]);
    assert!(!desk.read("run/report.html").contains("<span class=\"rank\">2"));
}

#[test]
fn extended_shards_still_join() {
    let desk = desk_with(&[("bad.sh", &bot("0123456789"))]);
    for (games, shard) in itertools::iproduct!([2, 4], 1..=3) {
        desk.ok(&format!(
            "run config.toml --set match.games={games} --shard {shard}/3 --out {shard}"
        ));
    }
    assert_eq!(desk.json("report 1 2 3")["points"][0]["games"], 12);
}
