//! Kuhn poker: one card each from a deck with one to spare, an ante, and at most one bet.

use serde::{Deserialize, Serialize};
use tournoi::{Game, GameSpec, Rng, Rules, SpecError};

/// After a bet, passing folds and betting calls.
const PASS: &str = "pass";
const BET: &str = "bet";

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Kuhn {
    pub players: usize,
}

impl Default for Kuhn {
    fn default() -> Self {
        Self { players: 2 }
    }
}

#[derive(Clone)]
pub struct Deal {
    cards: Vec<usize>,
    actions: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hand {
    seat: usize,
    card: usize,
    actions: Vec<&'static str>,
}

impl Kuhn {
    fn has_bet(&self, deal: &Deal, seat: usize) -> bool {
        deal.actions.iter().skip(seat).step_by(self.players).any(|&action| action == BET)
    }

    fn deal(&self, mut deck: Vec<usize>, cards: usize, rng: &mut Rng) -> Vec<usize> {
        (0..cards).map(|_| deck.remove(rng.below(deck.len()))).collect()
    }
}

impl Game for Kuhn {
    type State = Deal;
    type View = Hand;
    type Move = &'static str;

    fn players(&self) -> usize {
        self.players
    }

    fn start(&self, chance: &mut Rng) -> Deal {
        Deal {
            cards: self.deal((0..=self.players).collect(), self.players, chance),
            actions: Vec::new(),
        }
    }

    /// Everybody acts once, and once more if a bet comes after their pass.
    fn mover(&self, deal: &Deal) -> Option<usize> {
        let first_bet = deal.actions.iter().position(|&action| action == BET).unwrap_or(0);
        (deal.actions.len() < first_bet + self.players).then_some(deal.actions.len() % self.players)
    }

    fn legal_moves(&self, _deal: &Deal, moves: &mut Vec<&str>) {
        moves.extend([PASS, BET]);
    }

    fn play(&self, deal: &mut Deal, action: &'static str, _chance: &mut Rng) {
        deal.actions.push(action);
    }

    /// Each seat brings two chips, and is paid its share of all chips at the end.
    fn payoff(&self, deal: &Deal, seat: usize) -> f64 {
        let stake = |seat| 1.0 + f64::from(self.has_bet(deal, seat));
        let pot: f64 = (0..self.players).map(stake).sum();
        let chips = 2.0 - stake(seat) + if self.winner(deal) == Some(seat) { pot } else { 0.0 };
        chips / (2 * self.players) as f64
    }

    fn winner(&self, deal: &Deal) -> Option<usize> {
        (0..self.players).max_by_key(|&seat| (self.has_bet(deal, seat), deal.cards[seat]))
    }

    fn view(&self, deal: &Deal, seat: usize) -> Hand {
        Hand { seat, card: deal.cards[seat], actions: deal.actions.clone() }
    }

    fn sample(&self, hand: &Hand, rng: &mut Rng) -> Deal {
        let unseen = (0..=self.players).filter(|&card| card != hand.card).collect();
        let mut cards = self.deal(unseen, self.players - 1, rng);
        cards.insert(hand.seat, hand.card);
        Deal { cards, actions: hand.actions.clone() }
    }
}

#[typetag::serde(name = "kuhn")]
impl GameSpec for Kuhn {
    fn build(&self) -> Result<Rules, SpecError> {
        SpecError::check_range("players", self.players, 2..=10)?;
        Ok(Rules::new(self.clone()))
    }

    fn about(&self) -> &'static str {
        "Poker with one card each; 2 players unless set"
    }
}
