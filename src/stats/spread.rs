//! How much an agent's results vary, beside coin tosses.
//!
//! Variance is measured between clusters of games, such as seat-swapped pairs, because the seats'
//! advantages cancel within a cluster. Few clusters measure it badly. Student's t then widens it,
//! and it borrows from the variance between single games.

use super::interval::Z95;

/// With this many degrees of freedom, a measured variance is taken as it is.
const PLENTY: f64 = 100.0;

/// The least variance that a total is given, in games: a few surprises may just not have come yet.
const MIN_VARIANCE: f64 = 3.5;

/// What an agent was paid at some seats.
#[derive(Clone, Copy, Default)]
pub struct Earnings {
    pub paid: f64,
    pub seats: f64,
}

impl Earnings {
    pub fn add(&mut self, other: Self) {
        self.paid += other.paid;
        self.seats += other.seats;
    }

    pub fn mean(self) -> f64 {
        self.paid / self.seats
    }
}

/// Running sums over groups of games, from which their scatter about any mean follows.
#[derive(Clone, Copy, Default)]
pub struct Groups {
    pub total: Earnings,
    paid_squared: f64,
    paid_times_seats: f64,
    seats_squared: f64,
}

impl Groups {
    pub fn add(&mut self, group: Earnings) {
        self.total.add(group);
        self.paid_squared += group.paid * group.paid;
        self.paid_times_seats += group.paid * group.seats;
        self.seats_squared += group.seats * group.seats;
    }

    /// How many groups of one size would tell as much, less the one that their mean uses up.
    pub fn freedom(&self) -> f64 {
        if self.total.seats == 0.0 {
            return 0.0;
        }
        self.total.seats * self.total.seats / self.seats_squared - 1.0
    }

    pub fn has_own_variance(&self) -> bool {
        self.freedom() >= 0.5
    }

    /// The variance of the total. A lone group is compared with the `expected` mean instead.
    pub fn variance(&self, expected: f64) -> f64 {
        if !self.has_own_variance() {
            return self.scatter(expected);
        }
        let freedom = self.freedom();
        let unbiasing = if freedom < PLENTY { 1.0 + 1.0 / freedom } else { 1.0 };
        self.scatter(self.total.mean()) * unbiasing
    }

    fn scatter(&self, mean: f64) -> f64 {
        (self.paid_squared - 2.0 * mean * self.paid_times_seats + mean * mean * self.seats_squared)
            .max(0.0)
    }
}

/// The variance of an agent's total payoff, at one table or at several.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    pub between_clusters: f64,
    between_games: f64,
    own_freedom: f64,
    lone_clusters: f64,
    /// The games of a series beyond its first.
    later_games: f64,
}

impl Spread {
    pub fn new(clusters: &Groups, games: &Groups, expected: f64) -> Self {
        let has_own = clusters.has_own_variance();
        Self {
            between_clusters: clusters.variance(expected),
            between_games: games.variance(expected),
            own_freedom: if has_own { clusters.freedom() } else { 0.0 },
            lone_clusters: f64::from(!has_own && clusters.total.seats > 0.0),
            later_games: 0.0,
        }
    }

    pub fn in_series(self, games: f64) -> Self {
        Self { later_games: games - 1.0, ..self }
    }

    pub fn add(&mut self, other: Self) {
        self.between_clusters += other.between_clusters;
        self.between_games += other.between_games;
        self.own_freedom += other.own_freedom;
        self.lone_clusters += other.lone_clusters;
        self.later_games = self.later_games.max(other.later_games);
    }

    pub fn freedom(&self) -> f64 {
        self.own_freedom + (self.lone_clusters - 1.0).max(0.0)
    }

    /// How many games count as one coin toss. `binomial` is the variance that tosses would have,
    /// and `together` games may go the same way for one reason: their opening or series.
    pub fn games_per_toss(&self, binomial: f64, together: f64) -> f64 {
        let freedom = self.freedom();
        if freedom < 1.0 || binomial <= 0.0 {
            return together;
        }
        let cautious =
            self.between_clusters * widening(freedom) + self.between_games * doubt(freedom);
        let worst = (together * binomial).max(self.between_clusters);
        // Until the rarer result has been seen a few times, it may yet come in whole clusters.
        let unseen = (together / (1.0 + binomial)).max(1.0);
        let least = unseen * binomial.min(MIN_VARIANCE * unseen);
        // A handful of series may agree with each other by luck.
        let by_luck = self.later_games / (freedom * freedom);
        (cautious.min(worst).max(least) / binomial).max(by_luck)
    }
}

/// The square of Student's quantile over the normal one, by Wallace's approximation.
pub fn widening(freedom: f64) -> f64 {
    if freedom >= PLENTY {
        return 1.0;
    }
    freedom * libm::expm1(Z95 * Z95 / (freedom - 0.5)) / (Z95 * Z95)
}

/// The weight that a steadier estimate gets beside a measured one, from 1 down to 0.
pub fn doubt(freedom: f64) -> f64 {
    (1.0 - freedom / PLENTY).max(0.0) * 5.0 / (5.0 + freedom)
}
