//! How likely the hidden hands and their totals are.

use super::View;
use crate::core::referee::PerSeat;
use crate::core::rng::Rng;

/// The probability of each total, once a hand with these `chances` is added to the `totals` so far.
pub(crate) fn add_hand(totals: &[f64], chances: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; totals.len() + chances.len() - 1];
    for (hand, chance) in chances.iter().enumerate() {
        sums[hand..].iter_mut().zip(totals).for_each(|(sum, before)| *sum += chance * before);
    }
    sums
}

/// An honest guess is about the middle total, moved by how far the hand is from half its pile.
pub(super) fn redraw_guessers_hands(view: &View, hands: &mut [u8], rng: &mut Rng) {
    let public = &view.public;
    let guessers =
        public.acted().enumerate().filter(|&(_, seat)| public.guessing && seat != view.seat());
    for (position, seat) in guessers {
        let pile = public.pebbles[seat];
        let shown =
            f64::from(public.guesses[seat]) - f64::from(public.in_play - u16::from(pile)) / 2.0;
        // A later guesser finds more of the likely totals taken, and must stray further.
        let straying = 0.4 + 0.3 * position as f64;
        let weight = |hand| libm::exp(-(f64::from(hand) - shown).abs() / straying) + 1e-9;
        let weights: PerSeat<f64> = (0..=pile).map(weight).collect();
        hands[seat] = rng.weighted(&weights) as u8;
    }
}
