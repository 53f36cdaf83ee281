//! What a game tells the learning agents.

use crate::core::game::Game;

/// The share of a mixed decision that is spread evenly, so that no model makes it predictable.
const EVEN_SHARE: f64 = 0.25;

/// One kind of choice in a game, named in lower-case ASCII. A model has a classifier for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub(crate) name: &'static str,
    pub(crate) style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    RateMoves,
    BestLabel,
    MixedLabels,
}

impl Decision {
    /// Each legal move is [described](Features::describe_move), and the one most like a winner's
    /// is played. This suits board games.
    pub const fn rate_moves(name: &'static str) -> Self {
        Self { name, style: Style::RateMoves }
    }

    /// The view is [described](Features::describe_view), and the legal move with the likeliest
    /// [label](Features::label) is played.
    pub const fn best_label(name: &'static str) -> Self {
        Self { name, style: Style::BestLabel }
    }

    /// Like [`best_label`](Self::best_label), but labels are drawn by their likelihood, for
    /// choices that must not be predictable.
    pub const fn mixed_labels(name: &'static str) -> Self {
        Self { name, style: Style::MixedLabels }
    }

    /// The decision's name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether each move is described, and not the view.
    #[inline]
    pub fn rates_moves(self) -> bool {
        self.style == Style::RateMoves
    }

    /// Turns a classifier's likelihood for each legal move into the weight that a learner draws it
    /// by. Above 0, `temperature` draws every move by its likelihood to the power 1/temperature.
    #[inline]
    pub fn weigh(self, weights: &mut [f64], temperature: f64) {
        let best = weights.iter().copied().fold(0.0, f64::max);
        if temperature > 0.0 {
            for weight in weights {
                *weight =
                    if best > 0.0 { libm::pow(*weight / best, 1.0 / temperature) } else { 1.0 };
            }
        } else if self.style == Style::MixedLabels {
            let even = EVEN_SHARE / (1.0 - EVEN_SHARE) * weights.iter().sum::<f64>().max(1e-9)
                / weights.len() as f64;
            weights.iter_mut().for_each(|weight| *weight += even);
        } else {
            weights.iter_mut().for_each(|weight| *weight = f64::from(*weight == best));
        }
    }
}

/// Turns views into rows of whole numbers. Features see no state, so they cannot leak a secret.
///
/// ```
/// use tournoi::{Game, Rng, games::Bobail};
///
/// let game = Bobail::default();
/// let features = game.features().ok_or("no features")?;
/// let view = game.view(&game.start(&mut Rng::new(0)), 0);
/// let mut row = vec![0; features.names().len()];
/// features.describe_move(&view, "A1-D1".parse()?, &mut row);
/// assert_eq!((features.names()[1], row[1]), ("rows_from_home", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Features<G: Game> {
    /// The game as the command line writes it, with only the keys that a model depends on:
    /// `three-pebbles:players=2,pebbles=3`. A model plays only by the rules it was trained on.
    fn rules(&self) -> String;

    /// The features' names, in lower case with underscores.
    fn names(&self) -> &'static [&'static str];

    /// The names of a second set of features. A data set has them only on request, and a model only
    /// if its data had, so adding one changes no learner.
    fn extra_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Fills in the [extra](Self::extra_names) features of a view.
    fn describe_extras(&self, _view: &G::View, _row: &mut [i32]) {}

    /// The kinds of choice; by default one, whose moves are rated.
    fn decisions(&self) -> &'static [Decision] {
        const { &[Decision::rate_moves("move")] }
    }

    /// Which of the [`decisions`](Self::decisions) the mover faces.
    fn decision(&self, _view: &G::View) -> usize {
        0
    }

    /// Fills in the features of a move, for decisions that rate moves.
    fn describe_move(&self, _view: &G::View, _mv: G::Move, _row: &mut [i32]) {}

    /// Fills in the features of a view, for decisions that predict labels.
    fn describe_view(&self, _view: &G::View, _row: &mut [i32]) {}

    /// The label that stands for a move, for decisions that predict labels.
    fn label(&self, _mv: G::Move) -> i32 {
        0
    }

    /// The label that hindsight shows to be right, if there is one. It is used only in training;
    /// without it, the winners' moves are the ones to learn from.
    fn truth(&self, _state: &G::State) -> Option<i32> {
        None
    }
}
