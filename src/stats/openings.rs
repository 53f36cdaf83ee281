//! Tables share their openings, so one that suits an agent lifts it at all of them together.

use super::spread::{Earnings, Groups, doubt};
use crate::play::record::Record;

/// Later openings are pooled with earlier ones, which bounds the memory.
const MAX_POOLS: u64 = 128;

/// What each agent earned from each opening, at all tables of one point.
#[derive(Default)]
pub struct Openings(Vec<Vec<Earnings>>);

impl Openings {
    pub fn add(&mut self, opening: u64, record: &Record) {
        let pool = (opening % MAX_POOLS) as usize;
        for (&agent, &paid) in record.fixture.seats.iter().zip(&record.outcome.payoffs) {
            self.0.resize_with(self.0.len().max(agent + 1), Vec::new);
            let pools = &mut self.0[agent];
            pools.resize_with(pools.len().max(pool + 1), Earnings::default);
            pools[pool].add(Earnings { paid, seats: 1.0 });
        }
    }

    /// For each agent, how many times its variance exceeds the one that its tables show `apart`.
    /// With few openings, the figure of all agents together is the steadier one.
    pub fn inflation(&self, apart: &[f64]) -> Vec<f64> {
        let pools: Vec<_> = (0..apart.len()).map(|agent| self.pools(agent)).collect();
        let ratio = |together: f64, apart: f64| if apart > 0.0 { together / apart } else { 1.0 };
        let mut all_together = 0.0;
        let mut all_apart = 0.0;
        for (pools, apart) in pools.iter().zip(apart).filter(|(pools, _)| pools.has_own_variance())
        {
            all_together += pools.variance(0.0);
            all_apart += apart;
        }
        let inflation = |(pools, &apart): (&Groups, &f64)| {
            if !pools.has_own_variance() {
                return 1.0;
            }
            let doubt = doubt(pools.freedom());
            let own = ratio(pools.variance(0.0), apart);
            let measured = doubt * ratio(all_together, all_apart) + (1.0 - doubt) * own;
            // What goes beyond the tables' own variance is known only as well as the openings are many.
            1.0 + (measured - 1.0).max(0.0) * (1.0 + doubt)
        };
        pools.iter().zip(apart).map(inflation).collect()
    }

    fn pools(&self, agent: usize) -> Groups {
        let mut groups = Groups::default();
        self.0.get(agent).into_iter().flatten().for_each(|&pool| groups.add(pool));
        groups
    }
}
