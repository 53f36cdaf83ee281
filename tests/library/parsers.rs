//! No text, however odd, makes a parser panic; and what is accepted reads back the same.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tournoi::games::bobail::{Move, Position};
use tournoi::games::{Bobail, ThreePebbles};
use tournoi::{Game, Rng, Tournament, build_agent};

use crate::legal;

const VALUE: &str = r#"-?[0-9]{1,22}|[0-3]|0\.[0-9]|nan|inf|1e400|true|'[a-z.-]{0,9}'|'uniform'|\[[0-9, ]{0,9}\]|\{\}|"\\u0000"|\PC{0,6}"#;
const KEY: &str = "type|name|playouts|exploration|threads|memory_mb|time_ms|rollout|cutoff|minimax|players|pebbles|starter|games|\\PC{0,4}";

fn typed_move_is_legal<G: Game>(game: &G, text: &str) -> bool {
    let state = game.start(&mut Rng::new(0));
    let view = game.view(&state, game.mover(&state).unwrap());
    game.presentation().interpret(&view, text).map_or(true, |mv| legal(game, &state).contains(&mv))
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn moves(text in "([a-fA-F] ?[0-6][ -]?){0,3}|[0-9]{0,7}|\\PC{0,8}") {
        if let Ok(mv) = text.parse::<Move>() {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
        prop_assert!(typed_move_is_legal(&Bobail::default(), &text));
        prop_assert!(typed_move_is_legal(&ThreePebbles::new(&[3, 3]).unwrap(), &text));
    }

    #[test]
    fn positions(squares in Just("1111122222B..............".chars().collect::<Vec<_>>()).prop_shuffle(),
                 tail in " [12] [bp]", place in 0..80_usize, noise in "\\PC{0,2}") {
        let rows: Vec<String> = squares.chunks(5).map(String::from_iter).collect();
        let mut text = rows.join("/") + &tail;
        prop_assert_eq!(text.parse::<Position>().map(|position| position.to_string()), Ok(text.clone()));
        if place < text.len() {
            text.replace_range(place..=place, &noise);
        }
        if let Ok(position) = text.parse::<Position>() {
            let game = Bobail::default().with_start(position);
            let state = game.start(&mut Rng::new(0));
            prop_assert!(game.mover(&state).is_none() || !legal(&game, &state).is_empty());
        }
    }

    #[test]
    #[ignore = "slow"]
    fn agent_strings(kind in "mcts|flat-mc|random|\\PC{0,5}", keys in prop::collection::vec((KEY, VALUE), 0..3)) {
        let keys: Vec<_> = keys.iter().map(|(key, value)| format!("{key}={value}")).collect();
        if let Err(why) = build_agent(&Bobail::default(), &format!("{kind}:{}", keys.join(","))) {
            prop_assert!(why.to_string().starts_with('`'));
        }
    }

    #[test]
    #[ignore = "slow"]
    fn configs_and_sweep_keys(table in "game|match|sprt|sweep|sweep.game|sweep.agents.mcts|sweep.agents|sweep.'(game|agents|mcts|\\.|é){0,5}'",
                              key in KEY, value in VALUE, listed: bool) {
        let value = if listed { format!("[{value}]") } else { value };
        let config = format!("game.type = 'three-pebbles'\nagents = [{{ type = 'mcts' }}, {{ type = 'random' }}]\n{table}.'{key}' = {value}");
        if let Err(why) = Tournament::from_toml(&config) {
            prop_assert!(why.to_string().starts_with("config:"));
        }
    }
}
