//! The correlation between tables that comes from shared openings. An opening that suits an agent
//! raises its score at all tables together.

use std::collections::BTreeMap;

use super::scale::ShareScale;
use super::variance::{GroupSums, PayoffSum, shrinkage_weight};
use crate::play::record::Record;

/// Later openings are pooled with earlier ones, which bounds the memory.
const MAX_POOLS: u64 = 128;

/// What each agent was paid in each opening, at one table or at several of one point.
#[derive(Default)]
pub struct OpeningTotals(BTreeMap<usize, Vec<PayoffSum>>);

impl OpeningTotals {
    pub fn add(&mut self, opening: u64, record: &Record, scale: ShareScale) {
        let pool = (opening % MAX_POOLS) as usize;
        for (agent, paid) in scale.shares(record) {
            self.pool_mut(agent, pool).add(PayoffSum { paid, seats: 1.0 });
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (&agent, pools) in &other.0 {
            for (pool, &sum) in pools.iter().enumerate() {
                self.pool_mut(agent, pool).add(sum);
            }
        }
    }

    fn pool_mut(&mut self, agent: usize, pool: usize) -> &mut PayoffSum {
        let pools = self.0.entry(agent).or_default();
        pools.resize_with(pools.len().max(pool + 1), PayoffSum::default);
        &mut pools[pool]
    }

    /// For each agent, the factor by which its variance exceeds `independent`: the variance that it
    /// would have if its tables were independent. With few openings, the factor is shrunk towards
    /// that of all agents together, which is less noisy.
    pub fn inflation(&self, independent: &[f64]) -> Vec<f64> {
        let pools: Vec<_> = (0..independent.len()).map(|agent| self.pools(agent)).collect();
        let ratio = |joint: f64, independent: f64| {
            if independent > 0.0 { joint / independent } else { 1.0 }
        };
        let mut total_joint = 0.0;
        let mut total_independent = 0.0;
        for (pools, independent) in
            pools.iter().zip(independent).filter(|(pools, _)| pools.has_own_variance())
        {
            total_joint += pools.variance(0.0);
            total_independent += independent;
        }
        let inflation = |(pools, &independent): (&GroupSums, &f64)| {
            if !pools.has_own_variance() {
                return 1.0;
            }
            let shrinkage_weight = shrinkage_weight(pools.degrees_of_freedom());
            let own = ratio(pools.variance(0.0), independent);
            let measured = shrinkage_weight * ratio(total_joint, total_independent)
                + (1.0 - shrinkage_weight) * own;
            // With few openings the excess over 1 is uncertain, so it is made larger.
            1.0 + (measured - 1.0).max(0.0) * (1.0 + shrinkage_weight)
        };
        pools.iter().zip(independent).map(inflation).collect()
    }

    fn pools(&self, agent: usize) -> GroupSums {
        let mut groups = GroupSums::default();
        self.0.get(&agent).into_iter().flatten().for_each(|&pool| groups.add(pool));
        groups
    }
}
