use tournoi::games::Bobail;
use tournoi::games::bobail::{Move, Position, Square, State};
use tournoi::{Game, Rng, conformance};

use crate::{BOBAIL, RANDOM, legal, payoffs, run};

fn play(game: &Bobail, moves: &str) -> State {
    let mut rng = Rng::new(0);
    let mut state = game.start(&mut rng);
    for mv in moves.split_whitespace().map(|mv| mv.parse().unwrap()) {
        assert!(
            game.mover(&state).is_some() && legal(game, &state).contains(&mv),
            "{mv} is illegal"
        );
        game.play(&mut state, mv, &mut rng);
    }
    state
}

/// The same position and moves with the seats swapped and the board upside down.
fn swapped(position: &str, moves: &str) -> (String, String) {
    let swap = |text: &str, from: &str, to: &str| -> String {
        text.chars().map(|c| from.find(c).map_or(c, |at| to.as_bytes()[at].into())).collect()
    };
    let (board, rest) = position.split_once(' ').unwrap();
    let board = board.rsplit('/').collect::<Vec<_>>().join("/");
    (swap(&format!("{board} {rest}"), "12", "21"), swap(moves, "ABDE", "EDBA"))
}

/// Checks an ending as given, and again from the other seat.
fn check_ending(
    position: &str,
    max_turns: u32,
    moves: &str,
    first_seat_gets: f64,
    why: &str,
    turns: u64,
) {
    let twin = swapped(position, moves);
    for (position, moves, paid) in
        [(position, moves, first_seat_gets), (&twin.0, &twin.1, 1.0 - first_seat_gets)]
    {
        let game = Bobail::default()
            .with_start(position.parse().unwrap())
            .with_max_turns(max_turns)
            .unwrap();
        let state = play(&game, moves);
        assert_eq!(payoffs(&game, &state), [paid, 1.0 - paid], "{position}");
        assert!(game.ending(&state).contains(why), "{position}: {}", game.ending(&state));
        assert_eq!(game.length(&state), Some(turns));
    }
}

#[test]
fn the_bobail_wins_on_its_movers_row() {
    check_ending("11.11/..B../1..../...../22222 1 b", 200, "B3-A3", 1.0, "home row", 1);
}

#[test]
fn a_bobail_forced_onto_the_opponents_row_loses() {
    let position = "...../1...2/11.../B1..1/.2222 1 b";
    let game = Bobail::default().with_start(position.parse().unwrap());
    assert_eq!(legal(&game, &play(&game, "")), ["D1-E1".parse().unwrap()]);
    check_ending(position, 200, "D1-E1", 0.0, "home row", 1);
}

const TRAP: &str = "11.../B...1/11.../...../22222 1 p";

#[test]
fn a_trapped_bobail_loses_for_the_player_to_move() {
    check_ending(TRAP, 200, "B5-B2", 1.0, "trapped", 1);
}

#[test]
fn having_no_pawn_move_loses() {
    check_ending("11111/22.22/..B../...../2.... 1 b", 200, "C3-B3", 0.0, "no pawn", 1);
}

#[test]
fn the_last_allowed_turn_can_still_win() {
    check_ending(TRAP, 1, "B5-B2", 1.0, "trapped", 1);
    check_ending("11.11/..B../1..../...../22222 2 p", 2, "E5-B5 B3-A3", 1.0, "home row", 2);
}

#[test]
fn the_turn_limit_draws() {
    check_ending("11111/...../..B../...../22222 1 p", 2, "A1-D1 C3-D3 E5-B5", 0.5, "turn limit", 2);
}

#[test]
fn it_conforms() {
    conformance::check_game(&Bobail::default()).unwrap();
    conformance::check_game(&Bobail::default().with_max_turns(3).unwrap()).unwrap();
}

#[test]
#[ignore = "slow"]
fn the_first_player_wins_the_reference_share_of_random_games() {
    let point = run(BOBAIL, 400_000, &[RANDOM]);
    let share = point.seat_wins[0] as f64 / point.games as f64;
    assert!((share - 0.5083).abs() < 0.0026, "{share}");
}

#[test]
fn the_quick_random_move_picks_as_the_list_would() {
    let (game, mut rng) = (Bobail::default(), Rng::new(3));
    for _ in 0..2000 {
        let mut state = game.start(&mut rng);
        while game.mover(&state).is_some() {
            let listed = rng.clone().pick(&legal(&game, &state));
            assert_eq!(game.random_move(&state, &mut Vec::new(), &mut rng), listed);
            game.play(&mut state, listed, &mut rng);
        }
    }
}

#[test]
fn a_typed_move_is_accepted_exactly_when_it_is_legal() {
    let (game, mut rng) = (Bobail::default(), Rng::new(5));
    let squares = || (0..25).map(|index| Square::new(index / 5, index % 5).unwrap());
    for _ in 0..20 {
        let mut state = game.start(&mut rng);
        while game.mover(&state).is_some() {
            let moves = legal(&game, &state);
            for mv in squares().flat_map(|from| squares().map(move |to| Move { from, to })) {
                let typed = game.presentation().interpret(&state, &mv.to_string());
                assert_eq!(typed.ok(), moves.contains(&mv).then_some(mv), "{mv} in {state:?}");
            }
            assert_eq!(
                state.position().to_string().parse::<Position>().as_ref(),
                Ok(state.position())
            );
            game.play(&mut state, rng.pick(&moves), &mut rng);
        }
    }
}

#[test]
fn moves_are_read_as_people_type_them() {
    let game = Bobail::default();
    let read = |moves, text| game.presentation().interpret(&play(&game, moves), text);
    for text in ["a1 d1", "A1-D1", "a1d1", "A 1 D 1"] {
        assert_eq!(read("", text), Ok("A1-D1".parse().unwrap()));
    }
    assert_eq!(read("A1-D1", "d3"), Ok("C3-D3".parse().unwrap()));
    for (text, why) in [
        ("a1 c1", "stops on D1"),
        ("a3 d3", "C3 is in the way"),
        ("a2 a1", "A1 is in the way"),
        ("e1 b1", "not yours"),
        ("b1 c1", "no pawn on B1"),
        ("a1 c2", "row, column or diagonal"),
        ("f1 a1", "`F1` is not a square"),
    ] {
        assert!(read("", text).unwrap_err().contains(why), "{text}: {:?}", read("", text));
    }
}
