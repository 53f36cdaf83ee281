//! The one source of randomness.

use rand::{Rng as _, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::script::Script;

/// A xoshiro256++ generator: one seed gives the same numbers on every platform.
///
/// ```
/// let mut rng = tournoi::Rng::new(7);
/// let die = 1 + rng.below(6);
/// assert!((1..=6).contains(&die));
/// ```
///
/// The solvers can list every outcome of `below`, `pick`, `weighted` and `shuffle`. A game that
/// takes its chance from those alone is solved and graded exactly; any other by sampling.
#[derive(Debug)]
pub struct Rng {
    generator: Xoshiro256PlusPlus,
    /// There is a script only while outcomes are being listed.
    script: Option<Box<Script>>,
}

impl Clone for Rng {
    #[inline]
    fn clone(&self) -> Self {
        self.mark_unlistable();
        Self { generator: self.generator.clone(), script: None }
    }
}

impl Rng {
    /// A generator whose numbers depend on `seed` alone.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { generator: Xoshiro256PlusPlus::seed_from_u64(seed), script: None }
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.mark_unlistable();
        self.generator.next_u64()
    }

    /// A number from 0 to `bound - 1`, or 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        if self.script.is_some()
            && let Some(answer) = self.scripted_below(bound)
        {
            return answer;
        }
        // The results of rand's ranges may change between versions, which would break stored runs.
        ((u128::from(self.generator.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        self.mark_unlistable();
        self.generator.random()
    }

    /// One of `items`.
    ///
    /// # Panics
    /// If there are none.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// An index into `weights`, drawn in proportion to them.
    #[inline]
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        let total: f64 = weights.iter().sum();
        if total == f64::INFINITY {
            return self.weighted_without_overflow(weights);
        }
        if self.script.is_some()
            && let Some(answer) = self.scripted_weighted(weights)
        {
            return answer;
        }
        let target = self.generator.random::<f64>() * total;
        let sums = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        sums.filter(|&sum| sum <= target).count().min(weights.len().saturating_sub(1))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

impl Rng {
    /// Every result of `step` with its probability, unless they pass `limit` or cannot be listed.
    pub(crate) fn outcomes<T>(
        limit: usize,
        mut step: impl FnMut(&mut Self) -> T,
    ) -> Option<Vec<(f64, T)>> {
        let mut rng = Self { script: Some(Box::default()), ..Self::new(0) };
        let mut outcomes = Vec::new();
        while outcomes.len() < limit {
            rng.script.as_mut()?.start_run();
            let outcome = step(&mut rng);
            let script = rng.script.as_mut().filter(|script| !script.is_unlistable())?;
            outcomes.push((script.probability, outcome));
            if !script.advance() {
                return Some(outcomes);
            }
        }
        None
    }

    #[inline]
    fn mark_unlistable(&self) {
        if let Some(script) = &self.script {
            script.mark_unlistable();
        }
    }

    #[cold]
    fn weighted_without_overflow(&mut self, weights: &[f64]) -> usize {
        let scaled: Vec<_> = weights.iter().map(|weight| weight.min(f64::MAX) / f64::MAX).collect();
        self.weighted(&scaled)
    }

    #[cold]
    fn scripted_below(&mut self, bound: usize) -> Option<usize> {
        self.script.as_mut()?.answer(bound, |_| 1.0 / bound as f64)
    }

    #[cold]
    fn scripted_weighted(&mut self, weights: &[f64]) -> Option<usize> {
        let possible: Vec<_> = (0..weights.len()).filter(|&index| weights[index] > 0.0).collect();
        let total: f64 = weights.iter().sum();
        let answer = self
            .script
            .as_mut()?
            .answer(possible.len(), |answer| weights[possible[answer]] / total)?;
        Some(possible[answer])
    }
}
