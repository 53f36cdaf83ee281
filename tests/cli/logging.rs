use tournoi::games::Bobail;
use tournoi::{Game, Rng};

use crate::{Desk, assert_has, json_lines, text};

const OPENINGS: &str = "seed = 2
game.type = 'bobail'
match = { games = 4, opening_moves = 3 }
agents = [{ type = 'random', name = 'a' }, { type = 'random', name = 'b' }, { type = 'random', name = 'c' }]";

fn events_of_game(log: &[serde_json::Value], number: u64) -> Vec<&serde_json::Value> {
    log.iter().filter(|event| event["span"]["number"] == number).collect()
}

#[test]
fn a_game_can_be_followed_from_its_log() {
    let desk = Desk::with_config(OPENINGS);
    desk.ok("run config.toml --log-file log.json --log-format json");
    let log = json_lines(&desk.read("log.json"));
    for number in 1..=12 {
        let events = events_of_game(&log, number);
        let [start, moves @ .., result] = &events[..] else { panic!("game {number} is missing") };
        assert_eq!(
            (&start["spans"][0]["name"], &start["spans"][0]["seed"]),
            (&"run".into(), &2.into())
        );
        let (game, mut rng) = (Bobail::default(), Rng::new(0));
        let mut state = game.start(&mut rng);
        for event in moves {
            assert_eq!(event["seat"], game.mover(&state).unwrap() + 1);
            game.play(&mut state, event["move"].as_str().unwrap().parse().unwrap(), &mut rng);
        }
        assert_eq!(game.mover(&state), None);
        assert_eq!(
            result["payoffs"],
            format!("{:?}", [0, 1].map(|seat| game.payoff(&state, seat)))
        );
    }
}

#[test]
fn openings_are_the_same_for_every_table_and_seating() {
    let desk = Desk::with_config(OPENINGS);
    let log = json_lines(
        desk.both("run config.toml -vv --log-format json").1.split("Time per").next().unwrap(),
    );
    let opening = |number| {
        events_of_game(&log, number)[1..4].iter().map(|event| &event["move"]).collect::<Vec<_>>()
    };
    assert!([2, 5, 6, 9, 10].iter().all(|&number| opening(number) == opening(1)));
    assert!([4, 7, 8, 11, 12].iter().all(|&number| opening(number) == opening(3)));
    assert_ne!(opening(1), opening(3));
}

#[test]
fn verbosity_selects_results_or_moves() {
    let desk = Desk::with_config(OPENINGS);
    assert!(!desk.both("run config.toml").1.contains("INFO"));
    let results = desk.both("run config.toml -v").1;
    assert!(results.contains("game{number=12}: result") && !results.contains("DEBUG"));
    let moves = desk.command("run config.toml").env("RUST_LOG", "tournoi=debug").output().unwrap();
    assert_has(&text(&moves.stderr), &["DEBUG", "slides"]);
}

#[test]
fn the_log_shows_a_person_no_hand_before_its_reveal() {
    let output =
        Desk::new().typed("play three-pebbles:starter=1 random human -vv --log-format json", "");
    let log = json_lines(&text(&output.stderr));
    assert_eq!((&log[1]["story"], log[1].get("move")), (&"random hides a hand.".into(), None));
}
