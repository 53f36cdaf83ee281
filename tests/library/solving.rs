//! Solving and grading games that have only the required methods.

use serde::Serialize;
use tournoi::ops::{Analyze, Grade, Solve};
use tournoi::{
    Agent, BestResponse, ErrorKind, ExactValue, Fault, Game, Quiet, Rng, Rules, Session,
    Tournament, TournamentBuilder, Turn, build_agent,
};

use crate::proofs::RandomTree;
use crate::use_fresh_data_folder;

/// How a three-sided die is thrown.
#[derive(Clone, Copy, Debug)]
enum Die {
    Below,
    Shuffled,
    Weighted,
    Rejected,
    Fraction,
    FromAClone,
}

impl Die {
    fn throw(self, rng: &mut Rng) -> usize {
        match self {
            Self::Below => rng.below(3),
            Self::Shuffled => {
                let mut sides = [0, 1, 2];
                rng.shuffle(&mut sides);
                sides[0]
            }
            Self::Weighted => rng.weighted(&[2.0, 0.0, 2.0, 2.0]).saturating_sub(1),
            Self::Rejected => {
                std::iter::repeat_with(|| rng.below(4)).find(|&side| side < 3).unwrap()
            }
            Self::Fraction => (3.0 * rng.fraction()) as usize,
            Self::FromAClone => rng.clone().below(3),
        }
    }
}

/// Seat 1 is shown a die at its first turn, and must name it at its second, when its view no longer
/// holds it. It wins by that, unless seat 2 blocks the right side.
#[derive(Clone)]
struct Recital(Die);

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Stage {
    die: Option<usize>,
    turn: usize,
}

impl Game for Recital {
    /// The die, and the moves.
    type State = Vec<usize>;
    type View = Stage;
    type Move = usize;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, chance: &mut Rng) -> Vec<usize> {
        vec![self.0.throw(chance)]
    }

    fn mover(&self, state: &Vec<usize>) -> Option<usize> {
        [0, 1, 0].get(state.len() - 1).copied()
    }

    fn legal_moves(&self, state: &Vec<usize>, moves: &mut Vec<usize>) {
        moves.extend(0..if state.len() == 1 { 1 } else { 3 });
    }

    fn play(&self, state: &mut Vec<usize>, mv: usize, _: &mut Rng) {
        state.push(mv);
    }

    fn payoff(&self, state: &Vec<usize>, seat: usize) -> f64 {
        f64::from((state[3] == state[0] && state[2] != state[0]) == (seat == 0))
    }

    fn view(&self, state: &Vec<usize>, seat: usize) -> Stage {
        Stage { die: (seat == 0 && state.len() == 1).then_some(state[0]), turn: state.len() }
    }

    fn sample(&self, view: &Stage, rng: &mut Rng) -> Vec<usize> {
        let mut state: Vec<_> = (0..view.turn).map(|_| rng.below(3)).collect();
        state[0] = view.die.unwrap_or(state[0]);
        state
    }
}

fn at(game: impl Game) -> TournamentBuilder {
    use_fresh_data_folder();
    Tournament::builder().game_value(game).seed(1)
}

fn grade(builder: TournamentBuilder) -> BestResponse {
    Grade::new(&builder.build().unwrap())
        .execute(&Quiet)
        .unwrap()
        .agents
        .remove(0)
        .best_response
        .unwrap()
}

/// From seat 1 a response that remembers wins 2/3, and from seat 2 it wins 7/9.
const AGAINST_RANDOM: f64 = (2.0 / 3.0 + 7.0 / 9.0) / 2.0;

#[test]
fn chance_is_listed_exactly_however_it_is_drawn_and_the_response_remembers() {
    for die in [Die::Below, Die::Shuffled, Die::Weighted, Die::Rejected] {
        let response = grade(at(Recital(die)).agent("a", "random"));
        assert!(
            response.exact && (response.score - AGAINST_RANDOM).abs() < 1e-9,
            "{die:?}: {response:?}"
        );
    }
}

/// Plays at random, and states that with weights whose sum overflows.
#[derive(Clone)]
struct HugeWeights;

impl<G: tournoi::Game> tournoi::Agent<G> for HugeWeights {
    fn choose(&mut self, turn: tournoi::Turn<G>) -> Result<G::Move, tournoi::Fault> {
        Ok(turn.legal[turn.rng.weighted(&vec![1e308; turn.legal.len()])])
    }

    fn policy(&mut self, turn: tournoi::Turn<G>) -> Option<Vec<f64>> {
        Some(vec![1e308; turn.legal.len()])
    }
}

#[test]
fn only_the_ratios_of_weights_matter() {
    let builder = Tournament::builder().game("three-pebbles").seed(1).games(2000);
    let builder =
        builder.agent_value::<tournoi::AnyGame>("huge", HugeWeights).agent("random", "random");
    let tournament = builder.build().unwrap();
    let grades = tournoi::ops::Grade::new(&tournament).execute(&Quiet).unwrap().agents;
    assert_eq!(grades[0].best_response_score, grades[1].best_response_score);
    let point = &tournament.run().unwrap().points[0];
    assert!(point.gaps[0].too_close && (point.mean_length - 11.2).abs() < 0.5, "{point:?}");
}

#[test]
fn chance_that_cannot_be_listed_is_sampled_and_called_a_bound() {
    for die in [Die::Fraction, Die::FromAClone] {
        let response = grade(at(Recital(die)).agent("a", "random"));
        assert!(!response.exact && response.is_lower_bound && response.low < AGAINST_RANDOM);
        assert!((response.score - AGAINST_RANDOM).abs() < 0.03, "{die:?}: {response:?}");
    }
}

#[test]
#[ignore = "slow"]
fn cfr_remembers_what_its_view_forgets() {
    for die in [Die::Below, Die::Fraction] {
        let builder = || at(Recital(die)).agent("a", "cfr:effort=0.05");
        let point = builder().games(4000).build().unwrap().run().unwrap().points.remove(0);
        assert!(
            (point.seat_wins[0] as f64 / 4000.0 - 2.0 / 3.0).abs() < 0.03,
            "{die:?}: {point:?}"
        );
        assert!(grade(builder()).score < 0.53, "{die:?}");

        let facts =
            Solve::new(&Rules::new(Recital(die))).effort(0.05).execute(&Quiet).unwrap().facts;
        assert!((facts["value"].as_f64().unwrap() - 2.0 / 3.0).abs() < 0.03, "{die:?}: {facts:?}");
        assert!(facts["strategy"].as_array().unwrap().len() >= 7);
    }
}

#[derive(Clone, Default)]
struct Reciter(usize);

impl Agent<Recital> for Reciter {
    fn choose(&mut self, turn: Turn<Recital>) -> Result<usize, Fault> {
        self.0 = turn.view.die.unwrap_or(self.0);
        Ok(if turn.view.turn == 3 { self.0 } else { 0 })
    }
}

#[test]
fn an_agent_is_graded_with_its_memory() {
    let response = grade(at(Recital(Die::Below)).agent_value::<Recital>("a", Reciter::default()));
    assert!((response.score - 0.5).abs() < 1e-9, "{response:?}");
}

/// Take one to three sticks; the last one wins.
#[derive(Clone)]
struct Nim(u32);

impl Game for Nim {
    type State = (u32, usize);
    type View = (u32, usize);
    type Move = u32;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, _: &mut Rng) -> (u32, usize) {
        (self.0, 0)
    }

    fn mover(&self, &(sticks, seat): &(u32, usize)) -> Option<usize> {
        (sticks > 0).then_some(seat)
    }

    fn legal_moves(&self, &(sticks, _): &(u32, usize), moves: &mut Vec<u32>) {
        moves.extend(1..=sticks.min(3));
    }

    fn play(&self, state: &mut (u32, usize), taken: u32, _: &mut Rng) {
        *state = (state.0 - taken, 1 - state.1);
    }

    fn payoff(&self, &(_, next): &(u32, usize), seat: usize) -> f64 {
        f64::from(seat != next)
    }

    fn view(&self, state: &(u32, usize), _: usize) -> (u32, usize) {
        *state
    }

    fn sample(&self, view: &(u32, usize), _: &mut Rng) -> (u32, usize) {
        *view
    }

    fn perfect_information(&self) -> bool {
        true
    }
}

#[test]
fn a_small_game_with_nothing_hidden_has_values_and_blunders() {
    for (sticks, value) in
        [(1, ExactValue::Win(1)), (8, ExactValue::Loss(4)), (101, ExactValue::Win(51))]
    {
        assert_eq!(
            Analyze::new(&Rules::new(Nim(sticks))).execute(&Quiet).unwrap().value,
            Some(value)
        );
    }
    for (sticks, is_listed) in [(13, true), (101, false)] {
        let tournament = at(Nim(sticks))
            .agent("a", "perfect")
            .agent("b", "cfr")
            .agent("c", "random")
            .build()
            .unwrap();
        let grades = Grade::new(&tournament).execute(&Quiet).unwrap().agents;
        let errs: Vec<_> =
            grades.iter().map(|grade| grade.blunders.unwrap().blunders > 0).collect();
        assert_eq!(errs, [false, false, true]);
        let is_fair = grades[0].best_response_score.map(|score| (score - 0.5).abs() < 1e-9);
        assert_eq!(is_fair, is_listed.then_some(true));
    }
}

#[test]
#[ignore = "slow"]
fn perfect_play_among_three_reaches_a_result_that_nobody_would_leave() {
    for game in (0..50).map(RandomTree) {
        let mut session = Session::new(game.clone(), 0).unwrap();
        (0..3).for_each(|seat| session.seat(seat, build_agent(&game, "perfect").unwrap()).unwrap());
        session.advance().unwrap();
        assert!(
            game.results((game.0, 0)).iter().any(|paid| paid == session.payoffs().unwrap()),
            "{game:?}"
        );
        assert!(grade(at(game).agent("a", "perfect")).score < 1.0 / 3.0 + 1e-9);
    }
}

#[test]
fn a_game_that_is_too_large_is_refused_with_its_size() {
    let error = Solve::new(&Rules::new(Nim(5000))).execute(&Quiet).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(
        error.to_string().contains("some 10^") && error.to_string().contains("`mcts`"),
        "{error}"
    );
}
