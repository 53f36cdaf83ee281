//! Pig, a game with chance in mid-play: roll to add to the turn's points, but a 1 loses them;
//! hold to bank them.
//!
//! `cargo run --release --example pig -- play pig:target=30 human mcts`

use std::fmt;

use serde::{Deserialize, Serialize};
use tournoi::{Game, GameSpec, Rng, Rules, SpecError};

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Pig {
    target: u32,
}

impl Default for Pig {
    fn default() -> Self {
        Self { target: 50 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
struct Scores {
    banked: [u32; 2],
    at_stake: u32,
    #[serde(skip)]
    mover: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Move {
    Roll,
    Hold,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Move::Roll { "roll" } else { "hold" })
    }
}

impl Game for Pig {
    type State = Scores;
    type View = Scores;
    type Move = Move;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, _chance: &mut Rng) -> Scores {
        Scores::default()
    }

    fn mover(&self, scores: &Scores) -> Option<usize> {
        (scores.banked[scores.mover] + scores.at_stake < self.target).then_some(scores.mover)
    }

    fn legal_moves(&self, scores: &Scores, moves: &mut Vec<Move>) {
        // Holding nothing is not allowed, or two timid players would never finish.
        moves.push(Move::Roll);
        moves.extend((scores.at_stake > 0).then_some(Move::Hold));
    }

    fn play(&self, scores: &mut Scores, mv: Move, chance: &mut Rng) {
        match (mv, 1 + chance.below(6) as u32) {
            (Move::Roll, die @ 2..) => return scores.at_stake += die,
            (Move::Roll, _) => {}
            (Move::Hold, _) => scores.banked[scores.mover] += scores.at_stake,
        }
        scores.at_stake = 0;
        scores.mover = 1 - scores.mover;
    }

    fn payoff(&self, scores: &Scores, seat: usize) -> f64 {
        f64::from(seat == scores.mover)
    }

    fn view(&self, scores: &Scores, _seat: usize) -> Scores {
        *scores
    }

    fn sample(&self, view: &Scores, _rng: &mut Rng) -> Scores {
        *view
    }
}

#[typetag::serde(name = "pig")]
impl GameSpec for Pig {
    fn build(&self) -> Result<Rules, SpecError> {
        SpecError::check_range("target", self.target, 2..=1000)?;
        Ok(Rules::new(self.clone()))
    }

    fn about(&self) -> &'static str {
        "Roll or hold, and race to the target"
    }
}

fn main() -> std::process::ExitCode {
    tournoi::main()
}

#[test]
fn it_conforms() {
    tournoi::conformance::check_game(&Pig::default()).unwrap();
}

#[test]
fn search_copes_with_dice() {
    let config = "seed = 1\ngame.type = 'pig'\nmatch.games = 300\nagents = [{ type = 'mcts' }, { type = 'random' }]";
    let summary = tournoi::Tournament::from_toml(config).unwrap().run().unwrap();
    let best = &summary.points[0].standings[0];
    assert!(best.name == "mcts" && best.score > 0.65, "{best:?}");
}
