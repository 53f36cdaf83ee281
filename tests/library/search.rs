//! The search against exact answers.

use tournoi::games::{Bobail, ThreePebbles};
use tournoi::{Game, Reasoning, Rng, Turn, build_agent};

use crate::{BOBAIL, legal, run, standing};

pub const VALUES: &str = include_str!("../data/bobail-values.tsv");
pub const HARD: &str = include_str!("../data/bobail-hard.tsv");
const TEXTBOOK: &str = "mcts:rollout=uniform,solver=false";

pub fn think<G: Game>(game: &G, agent: &str) -> (G::Move, Reasoning<G::Move>) {
    let (mut agent, mut rng) = (build_agent(game, agent).unwrap(), Rng::new(1));
    let state = game.start(&mut rng);
    let seat = game.mover(&state).unwrap();
    let mv = agent.choose(Turn::new(
        game,
        seat,
        &game.view(&state, seat),
        &legal(game, &state),
        &mut rng,
    ));
    (mv.unwrap(), agent.explain().unwrap())
}

/// Games from the reference positions, each with its value and the moves that keep the result.
fn references(table: &'static str) -> impl Iterator<Item = (Bobail, i32, &'static str)> {
    table.lines().skip(1).map(|line| {
        let cells: Vec<_> = line.split('\t').collect();
        (
            Bobail::default().with_start(cells[0].parse().unwrap()),
            cells[1].parse().unwrap(),
            cells[2],
        )
    })
}

pub fn share_kept(table: &'static str, agent: &str) -> f64 {
    references(table)
        .filter(|(game, _, keeping)| keeping.contains(&think(game, agent).0.to_string()))
        .count() as f64
        / 1000.0
}

#[test]
fn textbook_uct_keeps_the_reference_share_of_results() {
    let kept = share_kept(VALUES, &format!("{TEXTBOOK},playouts=1000"));
    assert!((kept - 0.83).abs() < 0.025, "{kept}");
}

#[test]
#[ignore = "slow"]
fn the_default_search_keeps_nearly_all_results() {
    let kept = share_kept(VALUES, "mcts:playouts=200");
    assert!(kept > 0.97, "{kept}");
}

#[test]
#[ignore = "slow"]
fn proofs_are_true_and_short_wins_are_proven() {
    for agent in
        ["mcts:playouts=3000", "mcts:playouts=3000,rollout=uniform", "mcts:playouts=3000,threads=2"]
    {
        for (game, value, keeping) in references(VALUES).take(300) {
            let reasoning = think(&game, agent).1;
            for candidate in reasoning.candidates.iter().filter(|candidate| candidate.proven) {
                let keeps = keeping.contains(&candidate.mv.to_string());
                assert_eq!(
                    (candidate.value == 1.0, candidate.value == 0.0),
                    (keeps && value > 0, !keeps),
                    "{game:?} {candidate:?}"
                );
            }
            assert!(
                value != 1 || reasoning.candidates[0].proven && reasoning.playouts < 3000,
                "{game:?}"
            );
        }
    }
}

#[test]
fn playouts_are_the_total_for_a_decision() {
    for agent in [
        "flat-mc:playouts=1000",
        &format!("{TEXTBOOK},playouts=1000"),
        &format!("{TEXTBOOK},playouts=1000,threads=3"),
    ] {
        let reasoning = think(&Bobail::default(), agent).1;
        assert_eq!(
            (
                reasoning.playouts,
                reasoning.candidates.iter().map(|candidate| candidate.visits).sum()
            ),
            (1000, 1000),
            "{agent}"
        );
    }
    assert!(
        think(&Bobail::default(), "flat-mc")
            .1
            .candidates
            .iter()
            .all(|candidate| matches!(candidate.visits, 76 | 77))
    );
}

#[test]
fn a_time_budget_ends_the_search_and_so_do_playouts() {
    assert!((1..1_000_000_000).contains(&think(&Bobail::default(), "mcts:time_ms=20").1.playouts));
    assert_eq!(think(&Bobail::default(), "mcts:time_ms=600000,playouts=50").1.playouts, 50);
}

#[test]
fn a_kept_tree_holds_only_legal_moves_and_its_visits() {
    let (game, mut rng) = (Bobail::default(), Rng::new(2));
    let mut agents =
        [0, 1].map(|_| build_agent(&game, "mcts:rollout=uniform,solver=false,reuse=true").unwrap());
    let (mut state, mut most_visits) = (game.start(&mut rng), 0);
    while let Some(seat) = game.mover(&state) {
        let moves = legal(&game, &state);
        let mv = agents[seat].choose(Turn::new(&game, seat, &state, &moves, &mut rng)).unwrap();
        let candidates = agents[seat].explain().unwrap().candidates;
        assert!(
            candidates.len() == moves.len()
                && candidates.iter().all(|candidate| moves.contains(&candidate.mv))
        );
        most_visits = most_visits.max(candidates.iter().map(|candidate| candidate.visits).sum());
        game.play(&mut state, mv, &mut rng);
    }
    assert!(most_visits > 1200, "{most_visits}");
}

#[test]
#[ignore = "slow"]
fn the_default_search_beats_textbook_uct_with_fewer_playouts() {
    let textbook =
        "type = 'mcts', name = 'textbook', rollout = 'uniform', solver = false, playouts = 2000";
    assert!(standing(&run(BOBAIL, 100, &["type = 'mcts'", textbook]), "mcts").score > 0.75);
}

#[test]
fn the_largest_game_of_three_pebbles_is_searched_in_full() {
    let game = ThreePebbles::new(&[100; 32]).unwrap();
    for agent in ["mcts", TEXTBOOK, "flat-mc"] {
        assert_eq!(think(&game, agent).1.playouts, 1000);
    }
}
