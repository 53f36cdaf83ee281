//! The reference figures are OpenSpiel's, in chips.

use tournoi::conformance::{check_agent, check_game};
use tournoi::ops::{Grade, Solve};
use tournoi::{BestResponse, Game, Quiet, Rules, Tournament};

use crate::kuhn::Kuhn;
use crate::leduc::Leduc;

/// Keeps what `cfr` learns out of the user's data folder, and makes it learn anew in each run.
fn use_fresh_data_folder() {
    static DONE: std::sync::Once = std::sync::Once::new();
    DONE.call_once(|| {
        let folder = std::env::current_exe().unwrap().with_file_name("poker-data");
        let _ = std::fs::remove_dir_all(&folder);
        // SAFETY: only Rust code reads the environment here, and it takes the same lock.
        unsafe { std::env::set_var("TOURNOI_DATA", folder) };
    });
}

fn grade(game: &str, agent: &str) -> BestResponse {
    let tournament = Tournament::builder().game(game).agent("a", agent).seed(1).build().unwrap();
    Grade::new(&tournament)
        .explain()
        .execute(&Quiet)
        .unwrap()
        .agents
        .remove(0)
        .best_response
        .unwrap()
}

#[test]
fn the_games_and_their_solvers_agents_conform() {
    use_fresh_data_folder();
    check_game(&Kuhn { players: 2 }).unwrap();
    check_game(&Kuhn { players: 4 }).unwrap();
    check_game(&Leduc {}).unwrap();
    for agent in ["cfr", "best-response:to=random"] {
        check_agent(&Kuhn { players: 3 }, agent).unwrap();
        check_agent(&Leduc {}, agent).unwrap();
    }
}

#[test]
fn random_play_has_the_reference_grades() {
    for (game, all_chips, gains) in [
        ("kuhn", 4.0, &[0.375, 0.541_666_7][..]),
        ("kuhn:players=3", 6.0, &[0.546_875, 0.692_708_3, 0.822_916_7]),
        ("leduc", 26.0, &[2.165_625, 2.581_597_2]),
    ] {
        let players = gains.len() as f64;
        let response = grade(game, "random");
        let nash_conv = (response.score - 1.0 / players) * players * all_chips;
        assert!(response.exact && (nash_conv - gains.iter().sum::<f64>()).abs() < 1e-6, "{game}");
        assert_eq!(response.habits.len(), 5);
    }
}

#[test]
fn cfr_finds_the_reference_values_and_cannot_be_exploited() {
    use_fresh_data_folder();
    for (game, situations, all_chips, value) in [
        ("kuhn", 12, 4.0, Some(-1.0 / 18.0)),
        ("kuhn:players=3", 48, 6.0, None),
        ("leduc", 936, 26.0, Some(-0.0856)),
    ] {
        let rules = Rules::parse(game).unwrap();
        let facts = Solve::new(&rules).execute(&Quiet).unwrap().facts;
        assert!(
            facts["situations"] == situations
                && facts["strategy"].as_array().unwrap().len() == situations
        );
        let chips = (facts["value"].as_f64().unwrap() - 0.5) * all_chips;
        assert!(value.is_none_or(|value: f64| (chips - value).abs() < 1e-4), "{game}: {chips}");
        let response = grade(game, "cfr");
        let fair = 1.0 / rules.game().players() as f64;
        assert!(response.exact && response.score < fair + 1e-5, "{game}: {response:?}");
    }
}

#[test]
fn an_agent_that_states_no_policy_is_bracketed() {
    // With one playout, flat Monte Carlo is a random player that cannot say so.
    for game in ["kuhn", "kuhn:players=3", "leduc"] {
        let truth = grade(game, "random").score;
        let BestResponse { exact, low, high, .. } = grade(game, "flat-mc:playouts=1");
        assert!(
            !exact && low < truth && truth < high && high - low < 0.03,
            "{game}: {low} {truth} {high}"
        );
    }
}

#[test]
fn the_best_response_scores_its_grade_in_play() {
    let builder = Tournament::builder().game("leduc").agent("shark", "best-response:to=fish");
    let summary =
        builder.agent("fish", "random").games(40_000).seed(1).build().unwrap().run().unwrap();
    let shark = summary.points[0].standing("shark").unwrap();
    assert!((shark.score - grade("leduc", "random").score).abs() < 0.004, "{shark:?}");
}
