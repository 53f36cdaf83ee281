//! Kuhn poker: three cards, one each, and one round of betting. Its payoffs are graded, so it
//! names its winner, and its solver grades agents by their best response.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tournoi::{
    BestResponse, Decision, Error, ErrorKind, Exam, Features, Game, GameSpec, Rng, Rules, Solution,
    Solver, SpecError, Turn,
};

use Action::{Bet, Pass};

const DEALS: [[u8; 2]; 6] = [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]];

/// After a bet, passing folds and betting calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Action {
    Pass,
    Bet,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Bet { "bet" } else { "pass" })
    }
}

#[derive(Clone)]
pub struct Deal {
    cards: [u8; 2],
    actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Hand {
    seat: usize,
    /// The jack is 0, the queen 1 and the king 2.
    card: u8,
    actions: Vec<Action>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kuhn {}

impl Game for Kuhn {
    type State = Deal;
    type View = Hand;
    type Move = Action;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, chance: &mut Rng) -> Deal {
        Deal { cards: chance.pick(&DEALS), actions: Vec::new() }
    }

    fn mover(&self, deal: &Deal) -> Option<usize> {
        match deal.actions[..] {
            [] | [Pass, Bet] => Some(0),
            [_] => Some(1),
            _ => None,
        }
    }

    fn legal_moves(&self, _deal: &Deal, moves: &mut Vec<Action>) {
        moves.extend([Pass, Bet]);
    }

    fn play(&self, deal: &mut Deal, action: Action, _chance: &mut Rng) {
        deal.actions.push(action);
    }

    /// From -2 to 2 chips become shares from 0 to 1.
    fn payoff(&self, deal: &Deal, seat: usize) -> f64 {
        let stake = if deal.actions.ends_with(&[Bet, Bet]) { 2.0 } else { 1.0 };
        let chips = if self.winner(deal) == Some(seat) { stake } else { -stake };
        (chips + 2.0) / 4.0
    }

    fn winner(&self, deal: &Deal) -> Option<usize> {
        if deal.actions.ends_with(&[Bet, Pass]) {
            return Some(deal.actions.len() % 2);
        }
        Some(usize::from(deal.cards[1] > deal.cards[0]))
    }

    fn view(&self, deal: &Deal, seat: usize) -> Hand {
        Hand { seat, card: deal.cards[seat], actions: deal.actions.clone() }
    }

    fn sample(&self, hand: &Hand, rng: &mut Rng) -> Deal {
        let mut cards = [hand.card; 2];
        cards[1 - hand.seat] = (hand.card + rng.pick(&[1, 2])) % 3;
        Deal { cards, actions: hand.actions.clone() }
    }

    fn spec(&self) -> Option<String> {
        Some("kuhn".into())
    }

    fn features(&self) -> Option<&dyn Features<Self>> {
        Some(self)
    }

    fn solver(&self) -> Option<&dyn Solver<Self>> {
        Some(self)
    }
}

#[typetag::serde(name = "kuhn")]
impl GameSpec for Kuhn {
    fn build(&self) -> Result<Rules, SpecError> {
        Ok(Rules::new(self.clone()))
    }

    fn about(&self) -> &'static str {
        "Poker with three cards; 2 players"
    }
}

impl Features<Self> for Kuhn {
    fn rules(&self) -> String {
        "kuhn".into()
    }

    fn names(&self) -> &'static [&'static str] {
        &["card", "faces_bet"]
    }

    fn decisions(&self) -> &'static [Decision] {
        const { &[Decision::mixed_labels("action")] }
    }

    fn describe_view(&self, hand: &Hand, row: &mut [i32]) {
        row.copy_from_slice(&[hand.card.into(), hand.actions.contains(&Bet).into()]);
    }

    fn label(&self, action: Action) -> i32 {
        i32::from(action == Bet)
    }
}

/// One of the equilibria that Kuhn gave in 1950.
struct Equilibrium;

impl Solution<Kuhn> for Equilibrium {
    fn policy(&self, hand: &Hand, legal: &[Action]) -> Option<Vec<f64>> {
        let bets = match (&hand.actions[..], hand.card) {
            ([], _) => 0.0,
            (_, 2) => 1.0,
            ([Pass], 0) | ([.., Bet], 1) => 1.0 / 3.0,
            _ => 0.0,
        };
        Some(legal.iter().map(|&action| if action == Bet { bets } else { 1.0 - bets }).collect())
    }
}

/// The chance of a bet in each situation.
type Strategy = HashMap<Hand, f64>;

impl Solver<Self> for Kuhn {
    fn covers(&self) -> String {
        "kuhn".into()
    }

    fn open(&self) -> Result<Box<dyn Solution<Self>>, Error> {
        Ok(Box::new(Equilibrium))
    }

    /// A seat has six situations, so all 64 ways to play them are tried.
    fn best_response(&self, exam: Exam<Self>) -> Result<BestResponse, Error> {
        let mut score = 0.0;
        for seat in 0..2 {
            let mut strategy = self.ask(&exam, 1 - seat)?;
            let mut best: f64 = 0.0;
            for choices in 0..64 {
                for (place, hand) in situations(seat).into_iter().enumerate() {
                    strategy.insert(hand, f64::from(choices >> place & 1));
                }
                let payoffs = DEALS.map(|cards| {
                    self.expect(&Deal { cards, actions: Vec::new() }, &strategy, seat)
                });
                best = best.max(payoffs.iter().sum::<f64>() / 6.0);
            }
            score += best / 2.0;
        }
        Ok(BestResponse::exact(score))
    }
}

impl Kuhn {
    fn ask(&self, exam: &Exam<Self>, seat: usize) -> Result<Strategy, Error> {
        let mut strategy = Strategy::new();
        let mut rng = Rng::new(exam.seed);
        for hand in situations(seat) {
            let policy =
                exam.agents.make().policy(Turn::new(self, seat, &hand, &[Pass, Bet], &mut rng));
            let Some(&[pass, bet]) = policy.as_deref() else {
                return Err(Error::new(ErrorKind::Unsupported, "it does not state its policy"));
            };
            strategy.insert(hand, bet / (pass + bet));
        }
        Ok(strategy)
    }

    /// What `seat` can expect when both follow `strategy`.
    fn expect(&self, deal: &Deal, strategy: &Strategy, seat: usize) -> f64 {
        let Some(mover) = self.mover(deal) else { return self.payoff(deal, seat) };
        let bets = strategy[&self.view(deal, mover)];
        let after = |action| {
            let actions = [&deal.actions[..], &[action]].concat();
            self.expect(&Deal { cards: deal.cards, actions }, strategy, seat)
        };
        bets * after(Bet) + (1.0 - bets) * after(Pass)
    }
}

fn situations(seat: usize) -> Vec<Hand> {
    let histories = if seat == 0 { [vec![], vec![Pass, Bet]] } else { [vec![Pass], vec![Bet]] };
    (0..3).flat_map(|card| histories.clone().map(|actions| Hand { seat, card, actions })).collect()
}
