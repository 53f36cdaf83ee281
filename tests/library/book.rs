//! Bobail's book, as `alpha-beta` plays it with next to no search of its own.

use std::collections::HashMap;

use tournoi::games::Bobail;
use tournoi::games::bobail::{Move, Phase, Position, State};
use tournoi::{Agent, Game, Rng, Turn, build_agent};

use crate::{legal, run_config, standing};

struct Check {
    game: Bobail,
    agent: Box<dyn Agent<Bobail>>,
    rng: Rng,
    /// The longest defence, in moves, from each position in which the second player begins a turn.
    longest: HashMap<Position, u32>,
}

impl Check {
    /// The most moves that the game can still last. It panics unless the first player always wins.
    fn moves_left(&mut self, state: State) -> u32 {
        let Some(mover) = self.game.mover(&state) else {
            assert_eq!(self.game.winner(&state), Some(0), "{}", state.position());
            return 0;
        };
        let moves = legal(&self.game, &state);
        if mover == 0 {
            let turn = Turn::new(&self.game, mover, &state, &moves, &mut self.rng);
            let mv = self.agent.choose(turn).unwrap();
            assert!(moves.contains(&mv));
            return 1 + self.moves_left(self.after(state, mv));
        }
        if let Some(&known) = self.longest.get(state.position()) {
            return known;
        }
        let defences = moves.into_iter().map(|mv| self.moves_left(self.after(state, mv)));
        let longest = 1 + defences.max().unwrap();
        if state.position().phase() == Phase::Bobail {
            self.longest.insert(*state.position(), longest);
        }
        longest
    }

    fn after(&self, mut state: State, mv: Move) -> State {
        self.game.play(&mut state, mv, &mut Rng::new(0));
        state
    }
}

#[test]
#[ignore = "slow"]
fn the_first_player_wins_against_every_defence() {
    let game = Bobail::default();
    let agent = build_agent(&game, "alpha-beta:book=true,nodes=1").unwrap();
    let start = game.start(&mut Rng::new(0));
    let mut check = Check { game, agent, rng: Rng::new(0), longest: HashMap::new() };
    // The first of the 31 turns has no step of the bobail, and the last may need a slide.
    let moves = check.moves_left(start);
    assert!([60, 61].contains(&moves), "{moves}");
    println!("The second player can reach {} positions.", check.longest.len());
}

#[test]
#[ignore = "slow"]
fn the_book_beats_a_stronger_search_and_is_off_unless_asked_for() {
    let wins = |keys: &str| {
        let point = run_config(&format!(
            "seed = 1
             game = {{ type = 'bobail', max_turns = 31 }}
             match = {{ games = 10, seats = 'fixed' }}
             agents = [{{ name = 'first', type = 'alpha-beta', {keys} }}, {{ type = 'mcts' }}]"
        ));
        standing(&point, "first").wins
    };
    assert_eq!(wins("nodes = 1, book = true"), 10);
    assert!(wins("nodes = 1") < 10);
}
