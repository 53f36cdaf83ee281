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

    fn hides_nothing(&self) -> bool {
        true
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
#[ignore = "slow"]
fn value_iteration_finds_the_first_players_chances() {
    for (target, chances) in [(30, 0.567_914_7), (50, 0.546_150_8)] {
        let rules = Rules::new(Pig { target });
        let account = tournoi::ops::Solve::new(&rules).execute(&tournoi::Quiet).unwrap();
        assert!((account.facts["value"].as_f64().unwrap() - chances).abs() < 1e-7, "{account:?}");
    }
}

#[test]
#[ignore = "slow"]
fn moves_are_judged_and_agents_graded_exactly() {
    use tournoi::ops::{Analyze, Grade};
    use tournoi::{Agent, Fault, Quiet, Tournament, Turn};

    #[derive(Clone)]
    struct HoldAt20 {
        states_its_policy: bool,
    }

    impl Agent<Pig> for HoldAt20 {
        fn choose(&mut self, turn: Turn<Pig>) -> Result<Move, Fault> {
            Ok(if turn.view.at_stake < 20 { Move::Roll } else { Move::Hold })
        }

        fn policy(&mut self, turn: Turn<Pig>) -> Option<Vec<f64>> {
            let rolls = turn.view.at_stake < 20;
            let weight = |&mv: &Move| f64::from(rolls == (mv == Move::Roll));
            self.states_its_policy.then(|| turn.legal.iter().map(weight).collect())
        }
    }

    let analysis = Analyze::new(&Rules::new(Pig { target: 30 })).execute(&Quiet).unwrap();
    assert!((analysis.expected_payoff.unwrap() - 0.567_914_7).abs() < 1e-7);

    let tournament = Tournament::builder()
        .game_spec(Pig::default())
        .agent_value("stated", HoldAt20 { states_its_policy: true })
        .agent_value("watched", HoldAt20 { states_its_policy: false })
        .agent("perfect", "perfect")
        .games(20)
        .seed(1);
    let grades = Grade::new(&tournament.build().unwrap()).execute(&Quiet).unwrap();
    let expected = [(0.596_615_2, true), (0.596_615_2, false), (0.5, true)];
    for (grade, (score, is_exact)) in grades.agents.iter().zip(expected) {
        let response = grade.best_response.as_ref().unwrap();
        assert!((response.high - score).abs() < 1e-7 && response.exact == is_exact, "{grade:?}");
        assert_eq!(grade.blunders.unwrap().blunders > 0, score > 0.5);
    }
}

#[test]
#[ignore = "slow"]
fn search_copes_with_dice() {
    let config = "seed = 1\ngame.type = 'pig'\nmatch.games = 300\nagents = [{ type = 'mcts' }, { type = 'random' }]";
    let summary = tournoi::Tournament::from_toml(config).unwrap().run().unwrap();
    let best = &summary.points[0].standings[0];
    assert!(best.name == "mcts" && best.score > 0.65, "{best:?}");
}
