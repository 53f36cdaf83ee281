use tournoi::games::{Bobail, ThreePebbles};
use tournoi::{Error, Game, conformance};

use crate::{BOBAIL, PEBBLES, run, score_against_random, standing};

/// The bundled agents that play every bundled game.
pub const GENERIC: &[&str] = &[
    "random",
    "flat-mc:playouts=30",
    "flat-mc:playouts=1",
    "mcts:playouts=60",
    "mcts:playouts=1",
    "mcts:playouts=60,rollout=uniform,solver=false",
    "mcts:playouts=60,rollout=uniform,reuse=true",
    "mcts:playouts=60,threads=3,cutoff=2",
    "tree",
    "naive-bayes",
    "knn",
    "svm",
];

fn check_agent<G: Game>(game: &G, agent: &str) -> Result<(), Error> {
    conformance::check_agent(game, agent)?;
    conformance::check_series(game, agent)
}

#[test]
fn every_agent_conforms() {
    for agent in GENERIC {
        check_agent(&Bobail::default(), agent).unwrap();
        check_agent(&ThreePebbles::new(&[3, 3]).unwrap(), agent).unwrap();
        check_agent(&ThreePebbles::new(&[2, 1, 2]).unwrap(), agent).unwrap();
    }
    check_agent(&ThreePebbles::new(&[3, 2]).unwrap(), "perfect").unwrap();
    crate::use_fresh_data_folder();
    for agent in ["cfr:effort=0.01", "best-response:to=tree", "tree:temperature=1"] {
        for pebbles in [&[3, 3][..], &[2, 1, 2], &[2; 8]] {
            check_agent(&ThreePebbles::new(pebbles).unwrap(), agent).unwrap();
        }
    }
    for pebbles in [&[3, 3][..], &[1, 1, 1]] {
        check_agent(&ThreePebbles::new(pebbles).unwrap(), "adaptive").unwrap();
        check_agent(&ThreePebbles::new(pebbles).unwrap(), "inference").unwrap();
    }
    let starter = r#"external:command=["python3","configs/bots/starter.py"]"#;
    check_agent(&Bobail::default(), starter).unwrap();
    check_agent(&ThreePebbles::new(&[2, 1, 2]).unwrap(), starter).unwrap();
}

#[test]
#[ignore = "slow"]
fn mcts_beats_random_and_flat_monte_carlo_at_bobail() {
    assert!(score_against_random(BOBAIL, 100, "type = 'mcts'") >= 0.99);
    let point = run(BOBAIL, 60, &["type = 'mcts'", "type = 'flat-mc'"]);
    assert!(standing(&point, "mcts").score >= 0.65, "{point:?}");
}

#[test]
#[ignore = "slow"]
fn mcts_beats_random_at_three_pebbles_without_passing_the_ceiling() {
    let score = score_against_random(PEBBLES, 2000, "type = 'mcts'");
    assert!((0.73..0.7559 + 0.03).contains(&score), "{score}");
}

#[test]
fn search_plays_for_its_own_seat_at_a_larger_table() {
    for agent in ["type = 'mcts', playouts = 200", "type = 'flat-mc', playouts = 200"] {
        let score =
            score_against_random(&format!("{PEBBLES}, players = 4, pebbles = 2"), 240, agent);
        assert!(score > 0.33, "{agent}: {score}");
    }
}
