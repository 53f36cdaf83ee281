//! A game's own solver is believed only as far as its rules bear it out.

use tournoi::ops::Grade;
use tournoi::{
    Agent, BestResponse, Error, ErrorKind, Exam, Fault, Game, Quiet, Rng, Solution, Solver,
    Tournament, Turn,
};

/// Each seat hides a number below `numbers`, and the first wins if both are even or both are odd.
#[derive(Clone)]
struct Parity {
    numbers: u16,
    /// What the solver says of any agent.
    claim: f64,
    response: Option<u16>,
}

impl Game for Parity {
    type State = Vec<u16>;
    type View = usize;
    type Move = u16;

    fn players(&self) -> usize {
        2
    }
    fn start(&self, _: &mut Rng) -> Vec<u16> {
        Vec::new()
    }
    fn mover(&self, hidden: &Vec<u16>) -> Option<usize> {
        (hidden.len() < 2).then_some(hidden.len())
    }
    fn legal_moves(&self, _: &Vec<u16>, moves: &mut Vec<u16>) {
        moves.extend(0..self.numbers);
    }
    fn play(&self, hidden: &mut Vec<u16>, number: u16, _: &mut Rng) {
        hidden.push(number);
    }
    fn payoff(&self, hidden: &Vec<u16>, seat: usize) -> f64 {
        f64::from(usize::from((hidden[0] + hidden[1]) % 2) == seat)
    }
    fn view(&self, hidden: &Vec<u16>, _: usize) -> usize {
        hidden.len()
    }
    fn sample(&self, &moves: &usize, rng: &mut Rng) -> Vec<u16> {
        (0..moves).map(|_| rng.below(self.numbers.into()) as u16).collect()
    }
    fn solver(&self) -> Option<&dyn Solver<Self>> {
        Some(self)
    }
}

impl Solver<Self> for Parity {
    fn covers(&self) -> String {
        "parity".into()
    }
    fn open(&self) -> Result<Box<dyn Solution<Self>>, Error> {
        Err(Error::new(ErrorKind::Unsupported, "it only grades"))
    }
    fn best_response(&self, _: Exam<Self>) -> Result<BestResponse, Error> {
        Ok(BestResponse::exact(self.claim).played_by(self, Plays(self.response)))
    }
}

/// Plays this number, or else that of its seat.
#[derive(Clone)]
struct Plays(Option<u16>);

impl Agent<Parity> for Plays {
    fn choose(&mut self, turn: Turn<Parity>) -> Result<u16, Fault> {
        Ok(self.0.unwrap_or(turn.seat as u16))
    }
    fn policy(&mut self, turn: Turn<Parity>) -> Option<Vec<f64>> {
        Some(turn.legal.iter().map(|&number| f64::from(Some(number) == self.0)).collect())
    }
}

/// The grade of an agent that always plays 0, and so can always be beaten.
fn grade(numbers: u16, claim: f64, response: Option<u16>) -> Result<BestResponse, Error> {
    let game = Tournament::builder().game_value(Parity { numbers, claim, response });
    let tournament = game.agent_value("zero", Plays(Some(0))).seed(1).build()?;
    let grades = Grade::new(&tournament).samples(200).execute(&Quiet)?;
    Ok(grades.agents[0].best_response.clone().unwrap())
}

#[test]
fn a_small_game_is_graded_from_its_rules_whatever_its_solver_claims() {
    for (claim, response) in [(1.0, None), (0.5, Some(0)), (f64::NAN, None), (7.0, None)] {
        let response = grade(2, claim, response).unwrap();
        assert!(response.exact && response.score == 1.0, "{claim}: {response:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_large_game_is_checked_by_the_solvers_player() {
    assert!(grade(2000, 1.0, None).unwrap().exact);
    assert!(grade(2000, 1.0, Some(0)).unwrap().is_lower_bound);
    assert!(grade(2000, 0.45, Some(0)).unwrap().is_lower_bound);
    assert_eq!(grade(2000, 1.0, Some(2000)).unwrap_err().kind(), ErrorKind::Game);
}
