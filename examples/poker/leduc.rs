//! Leduc poker: six cards in three pairs, one for each player and one on the table.
//!
//! There is a round of betting before the table's card and one after, each with up to two raises,
//! of two chips and then of four. A pair wins, or else the higher card.

use serde::{Deserialize, Serialize};
use tournoi::{Game, GameSpec, Rng, Rules, SpecError};

const FOLD: &str = "fold";
const CALL: &str = "call";
const RAISE: &str = "raise";
/// The most that a player can put in the pot.
const STACK: u8 = 13;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leduc {}

/// What both players see.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Table {
    card: Option<u8>,
    stakes: [u8; 2],
    /// The actions of each round of betting.
    rounds: [Vec<&'static str>; 2],
}

impl Table {
    fn round(&self) -> &[&'static str] {
        &self.rounds[usize::from(self.card.is_some())]
    }

    fn is_called(&self) -> bool {
        matches!(self.round(), [_, .., CALL])
    }
}

#[derive(Clone)]
pub struct Deal {
    cards: [u8; 2],
    table: Table,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hand {
    seat: usize,
    /// Cards 0 and 1 are the jacks, 2 and 3 the queens, and 4 and 5 the kings.
    card: u8,
    table: Table,
}

fn draw(dealt: &[u8], rng: &mut Rng) -> u8 {
    let deck: Vec<_> = (0..6).filter(|card| !dealt.contains(card)).collect();
    rng.pick(&deck)
}

impl Game for Leduc {
    type State = Deal;
    type View = Hand;
    type Move = &'static str;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, chance: &mut Rng) -> Deal {
        let first = draw(&[], chance);
        let table = Table { card: None, stakes: [1, 1], rounds: [Vec::new(), Vec::new()] };
        Deal { cards: [first, draw(&[first], chance)], table }
    }

    fn mover(&self, Deal { table, .. }: &Deal) -> Option<usize> {
        (!table.round().contains(&FOLD) && !table.is_called()).then_some(table.round().len() % 2)
    }

    fn legal_moves(&self, deal: &Deal, moves: &mut Vec<&str>) {
        moves.extend(match deal.table.round().iter().filter(|&&action| action == RAISE).count() {
            0 => &[CALL, RAISE][..],
            1 => &[FOLD, CALL, RAISE],
            _ => &[FOLD, CALL],
        });
    }

    fn play(&self, Deal { cards, table }: &mut Deal, action: &'static str, chance: &mut Rng) {
        let round = usize::from(table.card.is_some());
        let seat = table.round().len() % 2;
        if action != FOLD {
            table.stakes[seat] =
                table.stakes[1 - seat] + if action == RAISE { [2, 4][round] } else { 0 };
        }
        table.rounds[round].push(action);
        if round == 0 && table.is_called() {
            table.card = Some(draw(cards, chance));
        }
    }

    /// Each seat brings a stack, and is paid its share of both at the end.
    fn payoff(&self, deal: &Deal, seat: usize) -> f64 {
        let chips = match self.winner(deal) {
            Some(winner) if winner == seat => STACK + deal.table.stakes[1 - seat],
            Some(_) => STACK - deal.table.stakes[seat],
            None => STACK,
        };
        f64::from(chips) / f64::from(2 * STACK)
    }

    fn winner(&self, Deal { cards, table }: &Deal) -> Option<usize> {
        if table.round().contains(&FOLD) {
            return Some(table.round().len() % 2);
        }
        let [first, second] =
            cards.map(|card| (Some(card / 2) == table.card.map(|card| card / 2), card / 2));
        (first != second).then_some(usize::from(second > first))
    }

    fn view(&self, deal: &Deal, seat: usize) -> Hand {
        Hand { seat, card: deal.cards[seat], table: deal.table.clone() }
    }

    fn sample(&self, hand: &Hand, rng: &mut Rng) -> Deal {
        let mut cards = [hand.card; 2];
        cards[1 - hand.seat] = draw(&[hand.card, hand.table.card.unwrap_or(hand.card)], rng);
        Deal { cards, table: hand.table.clone() }
    }
}

#[typetag::serde(name = "leduc")]
impl GameSpec for Leduc {
    fn build(&self) -> Result<Rules, SpecError> {
        Ok(Rules::new(self.clone()))
    }

    fn about(&self) -> &'static str {
        "Poker with six cards and two rounds of betting; 2 players"
    }
}
