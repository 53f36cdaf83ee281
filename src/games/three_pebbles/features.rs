//! The features of Three Pebbles that classifiers learn from.

use super::{Phase, State, ThreePebbles, View};
use crate::core::features::{Decision, Features};

impl Features<Self> for ThreePebbles {
    fn rules(&self) -> String {
        let most = self.pebbles.iter().max().unwrap_or(&0);
        format!("three-pebbles:players={},pebbles={most}", self.pebbles.len())
    }

    fn names(&self) -> &'static [&'static str] {
        &[
            "players",
            "own_pebbles",
            "other_pebbles",
            "guesses_before",
            "hand",
            "middle_total",
            "last_guess",
        ]
    }

    fn extra_names(&self) -> &'static [&'static str] {
        &["guess_offset", "suggested_total"]
    }

    fn describe_extras(&self, view: &View, row: &mut [i32]) {
        // Distances are counted in halves, since the middle may lie between two totals.
        let in_play = i32::from(view.public.in_play);
        let offset: i32 = view.guesses().map(|guess| 2 * i32::from(guess) - in_play).sum();
        let others = in_play - i32::from(view.pebbles()[view.seat()]);
        let total = |hand| i32::from(hand) + ((others + offset) / 2).clamp(0, others);
        row.copy_from_slice(&[offset, view.hand().map_or(-1, total)]);
    }

    fn decisions(&self) -> &'static [Decision] {
        const { &[Decision::mixed_labels("hand"), Decision::best_label("guess")] }
    }

    #[inline]
    fn decision(&self, view: &View) -> usize {
        usize::from(view.phase() == Phase::Guess)
    }

    #[inline]
    fn describe_view(&self, view: &View, row: &mut [i32]) {
        let own = i32::from(view.pebbles()[view.seat()]);
        let others = i32::from(view.public.in_play) - own;
        let hand = view.hand().map(i32::from);
        row.copy_from_slice(&[
            view.public.players.into(),
            own,
            others,
            view.public.position(view.seat()) as i32,
            hand.unwrap_or(-1),
            hand.map_or(-1, |hand| hand + others / 2),
            view.public.last_guess().map_or(-1, i32::from),
        ]);
    }

    #[inline]
    fn label(&self, mv: u16) -> i32 {
        mv.into()
    }

    fn truth(&self, state: &State) -> Option<i32> {
        state.view.public.guessing.then(|| state.hands.into_iter().map(i32::from).sum())
    }
}
