//! Strong play at Three Pebbles with three or more players.

use tournoi::games::ThreePebbles;
use tournoi::{Agent, Fault, Tournament, Turn};

/// Holds any hand, and guesses that plus half of the others' pebbles, or the nearest free total.
#[derive(Clone)]
struct PlainGuesser;

impl Agent<ThreePebbles> for PlainGuesser {
    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        let Some(hand) = turn.view.hand() else { return Ok(turn.rng.pick(turn.legal)) };
        let piles = turn.view.pebbles();
        let others =
            piles.iter().map(|&pile| u16::from(pile)).sum::<u16>() - u16::from(piles[turn.seat]);
        let twice = 2 * u16::from(hand) + others;
        Ok(*turn.legal.iter().min_by_key(|&&guess| (2 * guess).abs_diff(twice)).unwrap())
    }
}

/// What one seat of `hero` scores against a table of `rival`.
fn score(players: usize, games: u64, hero: &str, rival: &str) -> f64 {
    let builder = Tournament::builder().game(&format!("three-pebbles:players={players}"));
    let builder = match rival {
        "plain" => builder.agent_value("table", PlainGuesser),
        _ => builder.agent("table", rival),
    };
    let summary =
        builder.agent("hero", hero).fill("table").games(games).seed(1).build().unwrap().run();
    let score = summary.unwrap().points[0].standing("hero").unwrap().score;
    println!("{hero} v {rival} at {players}: {score:.3}");
    score
}

#[test]
#[ignore = "slow"]
fn inference_reads_honest_guessers_and_is_not_fooled_by_others() {
    for (players, trees, plain) in [(3, 0.48, 0.45), (4, 0.40, 0.40), (6, 0.24, 0.27)] {
        assert!(score(players, 7200, "inference", "tree") > trees);
        assert!(score(players, 7200, "inference", "plain") > plain);
        let learner = score(players, 3600, "tree", "random");
        assert!(score(players, 3600, "inference", "random") > learner - 0.04);
    }
    for (players, share_of_fair) in [(2, 0.9), (3, 0.85)] {
        assert!(
            score(players, 7200, "inference", "cfr:effort=0.2") > share_of_fair / players as f64
        );
    }
}

#[test]
#[ignore = "slow"]
fn inference_plays_at_a_large_table() {
    let game = "three-pebbles:players=32,pebbles=8";
    let builder =
        Tournament::builder().game(game).agent("hero", "inference").agent("table", "random");
    let summary = builder.fill("table").games(32).seed(1).build().unwrap().run().unwrap();
    assert!(summary.points[0].standing("hero").unwrap().score > 0.5, "{summary}");
}

#[test]
fn a_search_with_beliefs_beats_a_table_of_trees() {
    assert!(score(3, 300, "mcts:playouts=300,beliefs=true", "tree") > 1.0 / 3.0);
}
