use tournoi::games::ThreePebbles;
use tournoi::games::three_pebbles::State;
use tournoi::{AnyGame, Game, Quiet, Rng, Rules, Session, conformance};

use crate::{PEBBLES, RANDOM, legal, payoffs, run};

fn game(pebbles: &[usize], starter: usize) -> ThreePebbles {
    ThreePebbles::new(pebbles).unwrap().with_starter(starter).unwrap()
}

fn play(game: &ThreePebbles, moves: &[u16]) -> State {
    let mut rng = Rng::new(0);
    let mut state = game.start(&mut rng);
    for &mv in moves {
        assert!(game.mover(&state).is_some() && legal(game, &state).contains(&mv));
        game.play(&mut state, mv, &mut rng);
    }
    state
}

#[test]
fn it_conforms() {
    for pebbles in [&[3, 3][..], &[1, 1], &[1, 5, 2], &[2; 32], &[100, 1]] {
        conformance::check_game(&ThreePebbles::new(pebbles).unwrap()).unwrap();
    }
}

#[test]
fn any_seat_wins_from_any_place_in_the_round() {
    for starter in 0..3 {
        for total in 0..3 {
            let game = game(&[1, 1, 1], starter);
            let state = play(&game, &[u16::from(total > 0), u16::from(total > 1), 0, 0, 1, 2]);
            let winner = (starter + total) % 3;
            assert_eq!(payoffs(&game, &state), [0, 1, 2].map(|seat| f64::from(seat == winner)));
            assert_eq!(game.length(&state), Some(1));
        }
    }
}

#[test]
fn guesses_may_bluff_but_not_repeat() {
    let game = game(&[2, 1], 0);
    assert_eq!(legal(&game, &play(&game, &[2, 1])), [0, 1, 2, 3]);
    assert_eq!(legal(&game, &play(&game, &[2, 1, 1])), [0, 2, 3]);
}

#[test]
fn the_next_seat_starts_whoever_was_right() {
    let game = game(&[2, 2, 2], 0);
    let view = game.view(&play(&game, &[1, 0, 2, 0, 1, 3]), 0);
    assert_eq!((view.starter(), view.pebbles(), view.hand()), (1, &[2, 2, 1][..], None));
    let last = view.last_round().unwrap();
    assert_eq!((last.hands, last.guesses), (&[1, 0, 2][..], &[0, 1, 3][..]));
}

#[test]
fn only_stalled_rounds_in_a_row_draw() {
    let game = game(&[2, 2, 2], 1).with_max_stalled_rounds(2).unwrap();
    let (miss, hit) = ([0, 0, 0, 1, 2, 3], [0, 0, 0, 0, 1, 2]);
    assert!(game.mover(&play(&game, &[miss, hit, miss].concat())).is_some());
    assert_eq!(payoffs(&game, &play(&game, &[miss, hit, miss, miss].concat())), [1.0 / 3.0; 3]);
}

#[test]
#[ignore = "slow"]
fn random_games_last_the_reference_number_of_rounds() {
    let references = [
        (2, 1, 1.5),
        (2, 2, 5.25),
        (2, 3, 11.0625),
        (2, 4, 18.90625),
        (2, 5, 28.76953),
        (3, 3, 13.18930),
        (4, 3, 15.20261),
        (6, 3, 18.90677),
    ];
    for (players, pebbles, rounds) in references {
        let point =
            run(&format!("{PEBBLES}, players = {players}, pebbles = {pebbles}"), 40_000, &[RANDOM]);
        assert!(
            (point.mean_length / rounds - 1.0).abs() < 0.01,
            "{players}x{pebbles}: {}",
            point.mean_length
        );
        assert_eq!(point.draws, 0);
    }
}

#[test]
fn random_players_win_the_reference_share_with_unequal_piles() {
    for (pebbles, first_wins) in
        [("[1, 2]", 0.75), ("[2, 3]", 0.6875), ("[5, 3]", 0.2265625), ("[3, 3]", 0.5)]
    {
        let point = run(&format!("{PEBBLES}, starter = 1, pebbles = {pebbles}"), 40_000, &[RANDOM]);
        assert!((point.seat_wins[0] as f64 / 40_000.0 - first_wins).abs() < 0.008, "{pebbles}");
    }
}

#[test]
fn other_hands_change_no_view() {
    let game = game(&[3, 3, 3], 0);
    for seat in 0..3 {
        let mut rounds = [[0, 0, 0, 4, 5, 6], [3, 2, 1, 4, 5, 6]];
        rounds.iter_mut().for_each(|round| round[seat] = 2);
        for played in 0..6 {
            let states = rounds.map(|round| play(&game, &round[..played]));
            assert_eq!(game.view(&states[0], seat), game.view(&states[1], seat));
        }
    }
}

/// The first guesses of an agent that sits down once the `hands` are chosen, for several seeds.
fn first_guesses(agent: &str, hands: [u16; 2]) -> Vec<u16> {
    let game = game(&[3, 3], 0);
    let agents = Rules::new(game.clone()).agent(agent, &Quiet).unwrap();
    let guess = |seed| {
        let mut session = Session::new(AnyGame::new(game.clone()), seed).unwrap();
        for hand in hands {
            session.play_text(&hand.to_string()).unwrap();
        }
        session.seat(0, agents.make()).unwrap();
        session.step().unwrap().unwrap().to_string().parse().unwrap()
    };
    (0..20).map(guess).collect()
}

#[test]
fn a_guess_depends_on_the_agents_own_hand_and_not_on_the_other() {
    for agent in ["mcts:playouts=200", "flat-mc", "perfect", "tree", "naive-bayes", "knn", "svm"] {
        let guesses = first_guesses(agent, [0, 0]);
        assert_eq!(first_guesses(agent, [0, 3]), guesses, "{agent}");
        // An equilibrium's first guess gives nothing away.
        assert!(agent == "perfect" || first_guesses(agent, [3, 0]) != guesses, "{agent}");
    }
}
