//! The variance of an agent's results, and its design effect (Kish, 1965): the ratio of that
//! variance to the one of independent wins and losses.
//!
//! Variance is measured between clusters of games, such as seat-swapped pairs, because the seats'
//! advantages cancel within a cluster. With few clusters the estimate is poor. It is then widened
//! by Student's t, and a part of the variance between single games is added.

use super::interval::Z95;

/// With this many degrees of freedom, a measured variance is taken as it is.
const LARGE_SAMPLE: f64 = 100.0;

/// The least variance that a total is given, in games, since a rare result may not have happened
/// yet.
const MIN_VARIANCE: f64 = 3.5;

/// The sum of an agent's payoffs at some seats, and the number of those seats.
#[derive(Clone, Copy, Default)]
pub struct PayoffSum {
    pub paid: f64,
    pub seats: f64,
}

impl PayoffSum {
    pub fn add(&mut self, other: Self) {
        self.paid += other.paid;
        self.seats += other.seats;
    }

    pub fn mean(self) -> f64 {
        self.paid / self.seats
    }
}

/// Running sums over groups of games, which give their sum of squares about any mean.
#[derive(Clone, Copy, Default)]
pub struct GroupSums {
    pub total: PayoffSum,
    paid_squared: f64,
    paid_times_seats: f64,
    seats_squared: f64,
}

impl GroupSums {
    pub fn add(&mut self, group: PayoffSum) {
        self.total.add(group);
        self.paid_squared += group.paid * group.paid;
        self.paid_times_seats += group.paid * group.seats;
        self.seats_squared += group.seats * group.seats;
    }

    pub fn merge(&mut self, other: &Self) {
        self.total.add(other.total);
        self.paid_squared += other.paid_squared;
        self.paid_times_seats += other.paid_times_seats;
        self.seats_squared += other.seats_squared;
    }

    /// The effective number of groups, as if all had one size, minus 1 for the estimated mean.
    pub fn degrees_of_freedom(&self) -> f64 {
        if self.total.seats == 0.0 {
            return 0.0;
        }
        self.total.seats * self.total.seats / self.seats_squared - 1.0
    }

    pub fn has_own_variance(&self) -> bool {
        self.degrees_of_freedom() >= 0.5
    }

    /// The variance of the total. A lone group is compared with the `expected` mean instead.
    pub fn variance(&self, expected: f64) -> f64 {
        if !self.has_own_variance() {
            return self.sum_of_squares(expected);
        }
        let degrees_of_freedom = self.degrees_of_freedom();
        let bessel_correction =
            if degrees_of_freedom < LARGE_SAMPLE { 1.0 + 1.0 / degrees_of_freedom } else { 1.0 };
        self.sum_of_squares(self.total.mean()) * bessel_correction
    }

    fn sum_of_squares(&self, mean: f64) -> f64 {
        (self.paid_squared - 2.0 * mean * self.paid_times_seats + mean * mean * self.seats_squared)
            .max(0.0)
    }
}

/// The variance of an agent's total payoff, at one table or at several.
#[derive(Clone, Copy, Default)]
pub struct PayoffVariance {
    pub between_clusters: f64,
    between_games: f64,
    own_degrees_of_freedom: f64,
    lone_clusters: f64,
    /// The games of a series beyond its first.
    later_games: f64,
}

impl PayoffVariance {
    pub fn new(clusters: &GroupSums, games: &GroupSums, expected: f64) -> Self {
        let has_own = clusters.has_own_variance();
        Self {
            between_clusters: clusters.variance(expected),
            between_games: games.variance(expected),
            own_degrees_of_freedom: if has_own { clusters.degrees_of_freedom() } else { 0.0 },
            lone_clusters: f64::from(!has_own && clusters.total.seats > 0.0),
            later_games: 0.0,
        }
    }

    /// The variance between the `tables` of a sample, from their squared residuals under a model
    /// that uses up `fitted` degrees of freedom.
    pub fn of_residuals(sum_of_squares: f64, tables: f64, fitted: f64) -> Self {
        let own_degrees_of_freedom = (tables - fitted).max(0.0);
        let between_clusters = sum_of_squares * tables / own_degrees_of_freedom.max(1.0);
        Self { between_clusters, own_degrees_of_freedom, ..Self::default() }
    }

    pub fn in_series(self, games: f64) -> Self {
        Self { later_games: games - 1.0, ..self }
    }

    pub fn add(&mut self, other: Self) {
        self.between_clusters += other.between_clusters;
        self.between_games += other.between_games;
        self.own_degrees_of_freedom += other.own_degrees_of_freedom;
        self.lone_clusters += other.lone_clusters;
        self.later_games = self.later_games.max(other.later_games);
    }

    pub fn degrees_of_freedom(&self) -> f64 {
        self.own_degrees_of_freedom + (self.lone_clusters - 1.0).max(0.0)
    }

    /// The design effect: how many games tell as much as one independent trial. `binomial` is the
    /// variance that independent trials would have. Up to `correlated_games` games may go the same
    /// way because they share an opening or a series.
    pub fn design_effect(&self, binomial: f64, correlated_games: f64) -> f64 {
        let degrees_of_freedom = self.degrees_of_freedom();
        if degrees_of_freedom < 1.0 || binomial <= 0.0 {
            return correlated_games;
        }
        let cautious = self.between_clusters * student_t_factor(degrees_of_freedom)
            + self.between_games * shrinkage_weight(degrees_of_freedom);
        let worst = (correlated_games * binomial).max(self.between_clusters);
        // Until the rarer result has been seen a few times, it may yet come in whole clusters.
        let rare_cluster_size = (correlated_games / (1.0 + binomial)).max(1.0);
        let least = rare_cluster_size * binomial.min(MIN_VARIANCE * rare_cluster_size);
        // A few series may agree with each other by luck.
        let by_luck = self.later_games / (degrees_of_freedom * degrees_of_freedom);
        (cautious.min(worst).max(least) / binomial).max(by_luck)
    }
}

/// The square of Student's t quantile over the normal one, by the approximation of Wallace (1959).
pub fn student_t_factor(degrees_of_freedom: f64) -> f64 {
    if degrees_of_freedom >= LARGE_SAMPLE {
        return 1.0;
    }
    degrees_of_freedom * libm::expm1(Z95 * Z95 / (degrees_of_freedom - 0.5)) / (Z95 * Z95)
}

/// The weight of a less noisy estimate beside a measured one. It falls from 1 to 0 as data grows.
pub fn shrinkage_weight(degrees_of_freedom: f64) -> f64 {
    (1.0 - degrees_of_freedom / LARGE_SAMPLE).max(0.0) * 5.0 / (5.0 + degrees_of_freedom)
}
