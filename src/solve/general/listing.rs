//! A game's whole tree, reduced to each seat's choices and a list of endings.

use std::sync::Arc;

use itertools::Itertools;

use super::lister;
use super::recall::chain;
use crate::core::erased::AnyGame;
use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::solve::cfr::Listed;
use crate::solve::choices::{Choices, worth};
use crate::solve::examine::{Question, Questionnaire, Strategy};
use crate::util::error::Error;
use crate::util::observer::Observer;

pub const MAX_NODES: usize = 1_500_000;
pub const MAX_DEPTH: usize = 500;
const PROBES: u32 = 100;

/// What the seat is asked in one of its situations.
pub struct Label {
    pub key: u64,
    pub view_key: u64,
    pub question: Arc<Question<AnyGame>>,
}

pub(crate) struct Listing {
    pub(super) seats: Vec<Choices>,
    /// By seat, and then by situation.
    pub(super) labels: Vec<Vec<Label>>,
    /// For each ending and seat in turn: the seat's last sequence.
    pub(super) last_sequences: Vec<usize>,
    /// Likewise, its payoff times the probability that chance leads there.
    pub(super) payoffs: Vec<f64>,
}

/// The decimal logarithm of about how many ways the players' moves can go, from random games.
pub(super) fn magnitude(game: &AnyGame) -> f64 {
    let mut rng = Rng::new(0);
    let mut ways = 0.0;
    for _ in 0..PROBES {
        let mut state = game.start(&mut rng);
        let mut product = 1.0;
        for _ in 0..MAX_DEPTH {
            let legal = moves_of(game, &state);
            if legal.is_empty() {
                break;
            }
            product *= legal.len() as f64;
            game.play(&mut state, rng.pick(&legal), &mut rng);
        }
        ways += product / f64::from(PROBES);
    }
    libm::log10(ways.min(f64::MAX))
}

impl Listing {
    pub fn seems_possible(game: &AnyGame) -> bool {
        magnitude(game) < libm::log10(MAX_NODES as f64) + 1.0
    }

    /// `None` if the game is too large, or takes its chance in a way that cannot be listed.
    pub fn of(game: &AnyGame, observer: &dyn Observer) -> Result<Option<Self>, Error> {
        if !Self::seems_possible(game) {
            return Ok(None);
        }
        lister::list(game, observer)
    }

    pub(super) fn situations(&self) -> usize {
        self.labels.iter().map(Vec::len).sum()
    }

    /// About how many numbers one pass over all seats touches.
    pub(super) fn size(&self) -> usize {
        self.payoffs.len() + self.seats.iter().map(Choices::sequences).sum::<usize>()
    }

    /// Whether some view is met after different pasts.
    pub(super) fn needs_memory(&self) -> bool {
        !self.labels.iter().flatten().map(|label| label.view_key).all_unique()
    }

    /// Changes whenever the rules do, even under the same name.
    pub(super) fn fingerprint(&self) -> u64 {
        let keys = self.labels.iter().flatten().map(|label| label.key);
        let sequences = self.last_sequences.iter().map(|&sequence| sequence as u64);
        keys.chain(sequences)
            .chain(self.payoffs.iter().map(|payoff| payoff.to_bits()))
            .fold(0, chain)
    }

    pub(super) fn plans(&self, policies: &Strategy) -> Strategy {
        self.seats.iter().zip(policies).map(|(choices, policy)| choices.plan(policy)).collect()
    }
}

impl Listed for Listing {
    fn seats(&self) -> &[Choices] {
        &self.seats
    }

    fn values(&self, seat: usize, plans: &[Vec<f64>]) -> Vec<f64> {
        let players = self.seats.len();
        let mut values = vec![0.0; self.seats[seat].sequences()];
        for (sequences, payoffs) in
            self.last_sequences.chunks_exact(players).zip(self.payoffs.chunks_exact(players))
        {
            let others = (0..players).filter(|&other| other != seat);
            let reach: f64 = others.map(|other| plans[other][sequences[other]]).product();
            values[sequences[seat]] += reach * payoffs[seat];
        }
        values
    }
}

impl Questionnaire<AnyGame> for Listing {
    fn parts(&self) -> Vec<&Choices> {
        self.seats.iter().collect()
    }

    fn question(&self, seat: usize, situation: usize) -> Question<AnyGame> {
        Question::clone(&self.labels[seat][situation].question)
    }

    fn score(&self, believed: &Strategy, real: &Strategy) -> f64 {
        let [believed, real] = [believed, real].map(|policies| self.plans(policies));
        let score = |(seat, choices): (usize, &Choices)| {
            let (moves, _) = choices.best_response(self.values(seat, &believed));
            worth(&choices.pure_plan(&moves), &self.values(seat, &real))
        };
        self.seats.iter().enumerate().map(score).sum::<f64>() / self.seats.len() as f64
    }

    fn forgives_gaps(&self) -> bool {
        false
    }
}
