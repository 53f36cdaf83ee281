//! Agents that cannot play every point of a sweep.

use crate::{Desk, assert_has};

const CONFIG: &str = "seed = 1\ngame.type = 'three-pebbles'\nsweep.game.players = [2, 3]
    agents = [{ type = 'tree' }, { type = 'perfect' }, { type = 'random' }]\nmatch.games = 12\n";

#[test]
#[ignore = "slow"]
fn an_agent_sits_out_the_points_where_it_cannot_play() {
    let desk = Desk::with_config(CONFIG);
    assert_has(&desk.fails("check config.toml"), &["match.sit_out"]);
    desk.write("config.toml", format!("{CONFIG}match.sit_out = ['perfect']"));
    assert_has(&desk.both("check config.toml").1, &["`perfect` sits out 1 of 2 points"]);
    let summary = desk.json("run config.toml --out run");
    assert_eq!(summary, desk.json("report run"));
    let [two, three] = [0, 1].map(|point| &summary["points"][point]);
    assert_eq!([&two["games"], &three["games"]], [36, 12]);
    assert_eq!(three["sitting_out"][0], "perfect");

    desk.write("without.toml", CONFIG.replace("{ type = 'perfect' }, ", ""));
    assert_eq!(three["standings"], desk.json("run without.toml")["points"][1]["standings"]);

    let longer = "--set match.games=24 --set 'sweep.game.players=[2,3,4]'";
    let extended = desk.json(&format!("run config.toml --out run {longer}"));
    assert_eq!(extended, desk.json(&format!("run config.toml {longer}")));
    desk.ok("report run --every-agent");
    let grades = desk.json("grade config.toml --set game.pebbles=1");
    assert_eq!(grades["agents"].as_array().unwrap().len(), 5);
}

#[test]
fn sitting_out_hides_no_mistake() {
    let desk = Desk::with_config(&format!("{CONFIG}match.sit_out = ['perfect']"));
    for (keys, why) in [
        ("agents.perfect.dpeth=3", "dpeth"),
        ("'match.sit_out=[\"prefect\"]'", "did you mean"),
        ("match.format=sampled", "a sample"),
    ] {
        assert_has(&desk.fails(&format!("check config.toml --set {keys}")), &[why]);
    }
}
