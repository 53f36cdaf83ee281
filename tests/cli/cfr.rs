//! `cfr`, `best-response` and grades at any table of Three Pebbles.

use serde_json::Value;

use crate::fixtures::frozen_in;
use crate::{Desk, assert_has, text};

fn desk(keys: &str, agents: &str) -> Desk {
    Desk::with_config(&format!(
        "seed = 1\ngame = {{ type = 'three-pebbles', {keys} }}\nagents = [{agents}]"
    ))
}

fn grade(keys: &str, agent: &str) -> Value {
    desk(keys, &format!("{{ {agent} }}")).json("grade config.toml")["agents"][0].clone()
}

fn score(grade: &Value) -> f64 {
    grade["best_response_score"].as_f64().unwrap()
}

#[test]
#[ignore = "slow"]
fn random_play_has_the_reference_grades() {
    for (players, pebbles, expected) in
        [(3, 1, 0.513_825_4), (3, 3, 0.700_879_5), (4, 1, 0.402_189_7), (4, 2, 0.549_317_3)]
    {
        let grade = grade(&format!("players = {players}, pebbles = {pebbles}"), "type = 'random'");
        assert!(grade["exact"] == true && (score(&grade) - expected).abs() < 1e-7, "{grade}");
        assert!(
            (grade["exploitability"].as_f64().unwrap() - expected + 1.0 / f64::from(players)).abs()
                < 1e-7
        );
    }
    assert_has(
        &Desk::new().ok("grade three-pebbles:players=3"),
        &["0.7009", "With three or more players"],
    );
}

#[test]
#[ignore = "slow"]
fn cfr_comes_close_to_an_equilibrium() {
    for (keys, effort, most) in [
        ("players = 2", 1.0, 0.5001),
        ("players = 3", 0.2, 0.34),
        ("pebbles = [1, 3, 2], starter = 2", 0.2, 0.34),
        ("players = 5, pebbles = 1", 0.1, 0.215),
    ] {
        let grade = grade(keys, &format!("type = 'cfr', effort = {effort}"));
        assert!(grade["exact"] == true && score(&grade) <= most, "{keys}: {grade}");
    }
}

#[test]
#[ignore = "slow"]
fn the_best_response_scores_its_grade_in_play() {
    for (keys, agent) in [
        ("players = 2", "tree"),
        ("pebbles = [1, 3, 2]", "random"),
        ("players = 6, pebbles = 2", "random"),
    ] {
        let expected = score(&grade(keys, &format!("type = '{agent}'")));
        let desk = desk(
            keys,
            &format!(
                "{{ type = 'best-response', to = 'prey' }}, {{ type = '{agent}', name = 'prey' }}"
            ),
        );
        desk.write(
            "config.toml",
            desk.read("config.toml") + "\nmatch = { games = 12000, fill = 'prey' }",
        );
        let best = &desk.json("run config.toml")["points"][0]["standings"][0];
        let tolerance = if keys.contains('6') { 0.035 } else { 0.012 };
        assert!(
            best["name"] == "best-response"
                && (best["score"].as_f64().unwrap() - expected).abs() < tolerance,
            "{keys}: {best}, {expected}"
        );
    }
}

#[test]
fn a_response_that_could_stall_for_ever_goes_for_the_win() {
    for agent in ["knn", "svm", "naive-bayes"] {
        let agents =
            format!("{{ type = 'best-response', to = '{agent}' }}, {{ type = '{agent}' }}");
        let best =
            &desk("pebbles = 3", &agents).json("run config.toml")["points"][0]["standings"][0];
        assert!(best["draws"] == 0 && best["wins"].as_u64().unwrap() > 85, "{best}");
        assert!(score(&grade("pebbles = 3", &format!("type = '{agent}'"))) > 0.94, "{agent}");
    }
}

#[test]
fn a_best_response_needs_another_agent_that_is_no_person() {
    for (to, why) in [
        ("pray", "did you mean `prey`?"),
        ("best-response", "in a circle"),
        ("human", "a person's strategy"),
    ] {
        let desk = desk(
            "pebbles = 1",
            &format!(
                "{{ type = 'best-response', to = '{to}' }}, {{ type = 'random', name = 'prey' }}"
            ),
        );
        assert_has(&desk.fails("check config.toml"), &["agents.to", why]);
    }
}

#[test]
fn a_sampled_grade_brackets_the_truth_at_three_seats() {
    let grade = grade("players = 3, pebbles = 2", "type = 'flat-mc', playouts = 1");
    let truth = score(&self::grade("players = 3, pebbles = 2", "type = 'random'"));
    let [low, high] = ["low", "high"].map(|bound| grade[bound].as_f64().unwrap());
    assert!(
        grade["exact"] == false && low < truth && truth < high && high - low < 0.15,
        "{grade}, {truth}"
    );
}

#[test]
#[ignore = "slow"]
fn cfr_plays_at_any_size_and_says_when_it_abstracts() {
    for keys in ["players = 6", "players = 32, pebbles = 1", "pebbles = [100, 100]"] {
        let desk = desk(keys, "{ type = 'random' }, { type = 'cfr', effort = 0.02 }");
        let (summary, notes) = desk.both("run config.toml --json");
        assert_has(&notes, &["in outline"]);
        let summary: Value = serde_json::from_str(&summary).unwrap();
        let gap = &summary["points"][0]["gaps"][0];
        assert!(
            gap["ahead"] == "cfr" && (gap["too_close"] == false || keys.contains("32")),
            "{keys}: {gap}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn what_is_too_long_to_grade_is_refused_with_what_would_work() {
    for command in
        ["grade three-pebbles:players=32,pebbles=100", "solve three-pebbles players=32 pebbles=100"]
    {
        assert_has(&Desk::new().fails(command), &["a game lasts about", "`pebbles = "]);
    }
}

#[test]
fn a_strategy_is_kept_and_plays_the_same_however_it_was_come_by() {
    let desk =
        desk("players = 3, pebbles = 2", "{ type = 'cfr', effort = 0.05 }, { type = 'random' }");
    let fresh = desk.ok("run config.toml");
    let file = format!("data/{}", desk.names("data")[0]);
    let kept = desk.read(&file);
    assert_eq!(desk.ok("run config.toml --threads 1"), fresh);

    desk.write(&file, kept.replacen("65535,", "65534,", 1));
    let (again, notes) = desk.both("run config.toml");
    assert!(
        again == fresh && notes.contains("learning it again") && desk.read(&file) == kept,
        "{notes}"
    );
}

#[test]
fn a_strategy_of_format_1_is_used_as_it_is() {
    let desk = frozen_in("cfr-1");
    let (grades, notes) = desk.both("grade config.toml");
    assert_eq!((grades, notes), (desk.read("grades.txt"), String::new()));
    assert_eq!(desk.names("data").len(), 1);
}

#[test]
fn solve_shows_the_exploitability_falling_and_gives_the_strategy() {
    let desk = Desk::new();
    let command = "solve three-pebbles pebbles=[1,2,2] --effort 0.2";
    assert_has(&desk.ok(command), &["iterations  exploitability", "The value is"]);
    let facts = desk.json(command);
    let fall: Vec<_> = facts["progress"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["exploitability"].as_f64().unwrap())
        .collect();
    assert!(
        fall[0] > 0.05 && fall[fall.len() - 1] < 0.005 && facts["value"].as_f64().unwrap() > 0.5,
        "{fall:?}"
    );
    for facts in [facts, desk.json("solve three-pebbles")] {
        for entry in facts["strategy"].as_array().unwrap() {
            let total: f64 = entry["policy"]
                .as_object()
                .unwrap()
                .values()
                .map(|chance| chance.as_f64().unwrap())
                .sum();
            assert!((total - 1.0).abs() < 1e-3, "{entry}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn temperature_makes_a_pupil_sound_and_explain_names_the_tell() {
    let desk = Desk::new();
    let grades = desk.json("grade sound-tree --explain");
    let [self_taught, pupil, sound] = [0, 1, 2].map(|agent| score(&grades["agents"][agent]));
    assert!(self_taught > 0.96 && pupil > 0.7 && sound < 0.56, "{grades}");
    assert_has(&desk.ok("grade sound-tree --explain"), &["opening with guess 5 shows a hand of 3"]);
    assert_has(&desk.ok("grade three-pebbles --explain"), &["of its guesses cannot be right"]);
    assert_has(
        &self::desk("pebbles = 3", "{ type = 'perfect' }").ok("grade config.toml --explain"),
        &["no habit stands out"],
    );

    desk.ok("generate teacher --teacher perfect --out lessons.csv");
    desk.ok("train lessons.csv --model tree --holdout 0 --out pupil.json");
    assert!(desk.read("pupil.json") == include_str!("../../models/three-pebbles-3-pupil.json"));
}

#[test]
fn hints_and_analysis_give_the_sound_mix_but_not_on_a_shared_screen() {
    let desk = Desk::new();
    let hinted = |game: &str, agents: &str| {
        text(&desk.typed(&format!("play three-pebbles:{game},starter=1 {agents}"), "hint\n").stdout)
    };
    assert_has(&hinted("pebbles=3", "human random"), &["picks at random from"]);
    assert_has(&hinted("pebbles=1,players=3", "human random"), &["A sound strategy"]);
    assert_has(&hinted("pebbles=1", "human human"), &["No hint"]);
    // A guess of 2 shows a hand of 1.
    let analysis = desk.json("analyze three-pebbles:pebbles=1,starter=1 --moves 1,0,2");
    assert_eq!(analysis["policy"]["1"], 1.0);
}
