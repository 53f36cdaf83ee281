//! The coverage of the intervals: how often they hold the true value in simulated tournaments.

use itertools::{Itertools, iproduct};

use super::{games, plan, standing, summarize, won_by};
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::play::plan::{Format, Match, Plan};
use crate::play::record::Fixture;
use crate::play::schedule::Schedule;
use crate::stats::interval::{ELO_PER_LOGIT, Z95};

/// How many intervals each case is judged by.
const INTERVALS: usize = 2000;

/// A game in which seats win in proportion to their strength.
#[derive(Clone, Copy, Debug, Default)]
struct Scenario {
    agents: usize,
    players: usize,
    games: usize,
    /// The gap between the first agent and the last, in Elo.
    range: f64,
    /// The first seat's advantage, in Elo.
    first_seat: f64,
    /// How much an opening may suit an agent, or not, in Elo.
    openings: f64,
}

/// The shares of intervals that lay below the truth and above it.
#[derive(Clone, Copy, Debug, Default)]
struct Misses {
    below: f64,
    above: f64,
}

impl Misses {
    fn add(&mut self, low: f64, truth: f64, high: f64) {
        self.below += f64::from(high < truth) / INTERVALS as f64;
        self.above += f64::from(low > truth) / INTERVALS as f64;
    }

    fn coverage(self) -> f64 {
        1.0 - self.below - self.above
    }
}

#[derive(Debug, Default)]
struct Coverage {
    score: Misses,
    elo: Misses,
    /// The mean width of the score's interval, over that of one with the true variance.
    width: f64,
}

impl Scenario {
    fn elo(&self, agent: usize) -> f64 {
        self.range * (0.5 - agent as f64 / (self.agents - 1) as f64)
    }

    fn plan(&self, seed: u64, played: usize) -> Plan {
        let settings = Match { opening_moves: u32::from(self.openings > 0.0), ..games(played) };
        Plan { seed, ..plan(self.agents, self.players, settings) }
    }

    fn strengths(&self, fixture: &Fixture) -> Vec<f64> {
        let mut opening = Rng::new(fixture.chance_seed);
        let suits =
            (0..self.agents).map(|_| opening.pick(&[-self.openings, self.openings])).collect_vec();
        let elo = |(seat, &agent): (usize, &usize)| {
            self.elo(agent) + suits[agent] + f64::from(seat == 0) * self.first_seat
        };
        fixture.seats.iter().enumerate().map(|seat| (elo(seat) / ELO_PER_LOGIT).exp()).collect()
    }

    /// What each agent can expect from a seat.
    fn true_scores(&self) -> Vec<f64> {
        let schedule = Schedule::new(&self.plan(0, 48_000), &[]);
        let mut earned = vec![[0.0; 2]; self.agents];
        for fixture in schedule.games().map(|id| schedule.fixture(id)) {
            let strengths = self.strengths(&fixture);
            let total: f64 = strengths.iter().sum();
            for (&agent, strength) in fixture.seats.iter().zip(strengths) {
                earned[agent][0] += strength / total;
                earned[agent][1] += 1.0;
            }
        }
        earned.into_iter().map(|[paid, seats]| paid / seats).collect()
    }

    fn simulate(&self) -> Coverage {
        let truths = self.true_scores();
        let mut measured = Coverage::default();
        let mut rng = Rng::new(1);
        let mut squares = 0.0;
        for seed in 0..INTERVALS as u64 / 2 {
            let play =
                |fixture: &Fixture| won_by(rng.weighted(&self.strengths(fixture)), self.players);
            let summary = summarize(&self.plan(seed, self.games), play);
            for agent in [0, self.agents - 1] {
                let found = standing(&summary.points[0], agent);
                measured.score.add(found.score_low, truths[agent], found.score_high);
                measured.elo.add(found.elo_low, self.elo(agent), found.elo_high);
                measured.width += (found.score_high - found.score_low) / INTERVALS as f64;
                squares += (found.score - truths[agent]).powi(2) / INTERVALS as f64;
            }
        }
        measured.width /= 2.0 * Z95 * squares.sqrt();
        measured
    }

    /// Describes the failure, if any. `widest` bounds the width, once there are enough games to
    /// compare it with a normal interval.
    fn check(&self, widest: f64) -> Option<String> {
        let measured = self.simulate();
        let Coverage { score, elo, width } = measured;
        // A seat's or an opening's advantage moves the true ratings towards each other.
        let knows_elo = self.range == 0.0 || self.first_seat + self.openings == 0.0;
        let covers = score.coverage() >= 0.93 && (!knows_elo || elo.coverage() >= 0.93);
        let is_even = score.below.max(score.above) < 0.04;
        let is_narrow = self.games < 30 || width < widest;
        (!(covers && is_even && is_narrow)).then(|| format!("{self:?}: {measured:?}"))
    }
}

const TABLES: [(usize, usize); 8] =
    [(2, 2), (4, 2), (2, 3), (5, 3), (4, 4), (4, 5), (4, 10), (8, 8)];

#[track_caller]
fn assert_coverage(scenarios: impl Iterator<Item = Scenario>, widest: f64) {
    let failures = scenarios.filter_map(|scenario| scenario.check(widest)).join("\n");
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn intervals_hold_the_truth_at_any_table_and_number_of_games() {
    let scenario = |((agents, players), games, range)| Scenario {
        agents,
        players,
        games,
        range,
        ..Scenario::default()
    };
    assert_coverage(iproduct!(TABLES, [1, 7, 30, 100, 400], [0.0, 400.0]).map(scenario), 1.35);
}

#[test]
fn intervals_hold_the_truth_where_one_seat_is_much_the_best() {
    let scenario = |((agents, players), games)| Scenario {
        agents,
        players,
        games,
        first_seat: 400.0,
        ..Scenario::default()
    };
    assert_coverage(iproduct!(TABLES, [3, 30, 200]).map(scenario), 1.6);
}

#[test]
fn intervals_hold_the_truth_where_openings_suit_some_agents() {
    let scenario = |((agents, players, games), openings)| Scenario {
        agents,
        players,
        games,
        openings,
        ..Scenario::default()
    };
    let sizes = [
        (2, 2, 10),
        (2, 2, 100),
        (5, 2, 10),
        (5, 2, 60),
        (3, 3, 24),
        (3, 3, 120),
        (4, 4, 240),
        (4, 10, 400),
    ];
    assert_coverage(iproduct!(sizes, [1.0, 150.0, 2000.0]).map(scenario), 1.8);
}

#[test]
fn intervals_hold_the_truth_where_payoffs_are_skewed() {
    let prizes = [(0.0, 100.0), (-100.0, 100.0), (-1.0, 30.0), (2.0, -100.0)];
    let cases = iproduct!(prizes, [0.002, 0.02, 0.2], [10, 100, 1000], [None, Some(0.0)], [2, 3]);
    for ((usual, prize), probability, played, sum, players) in cases {
        let mut plan = plan(2, players, Match { fill: Some("1".into()), ..games(played) });
        plan.points[0].payoff_range = PayoffRange { low: -100.0, high: 100.0, sum };
        let truth = usual + probability * (prize - usual);
        let mut rng = Rng::new(1);
        let mut misses = Misses::default();
        for _ in 0..INTERVALS / 4 {
            let summary = summarize(&plan, |fixture| {
                let paid = if rng.fraction() < probability { prize } else { usual };
                let payoff = |&agent| if agent == 0 { paid } else { -paid / (players - 1) as f64 };
                fixture.seats.iter().map(payoff).collect()
            });
            let found = standing(&summary.points[0], 0);
            (0..4).for_each(|_| misses.add(found.score_low, truth, found.score_high));
        }
        let case = (usual, prize, probability, played, sum, players);
        assert!(misses.coverage() >= 0.92, "{case:?}: {misses:?}");
    }
}

#[test]
fn a_general_sum_gap_between_equals_is_seldom_called() {
    let mut plan = plan(2, 2, games(200));
    plan.points[0].payoff_range = PayoffRange::new(0.0, 5.0);
    let mut rng = Rng::new(1);
    // What one gains the other loses, which is the worst case for the gap.
    let mut is_called = || {
        let summary = summarize(&plan, |_| rng.pick(&[[0.0, 5.0], [5.0, 0.0]]).into());
        !summary.points[0].gaps[0].too_close
    };
    let called = (0..INTERVALS).filter(|_| is_called()).count();
    assert!((INTERVALS / 100..INTERVALS * 6 / 100).contains(&called), "{called}");
}

#[test]
fn intervals_hold_the_truth_where_a_whole_series_goes_one_way() {
    for (agents, series, count, swing) in
        iproduct!([2, 4], [5, 20], [1, 3, 10, 30], [0.0, 0.25, 0.5])
    {
        let mut rng = Rng::new(1);
        let mut misses = 0;
        for seed in 0..400 {
            let settings = Match { series: series as u64, ..games(series * count) };
            let mut chance = 0.5;
            let summary = summarize(&Plan { seed, ..plan(agents, 2, settings) }, |fixture| {
                if fixture.id.place == 0 {
                    chance = 0.5 + rng.pick(&[-swing, swing]);
                }
                super::duel(fixture, f64::from(rng.fraction() < chance))
            });
            let found = standing(&summary.points[0], 0);
            misses += u32::from(!(found.score_low..=found.score_high).contains(&0.5));
        }
        assert!(misses <= 32, "{agents} agents, {count} series of {series}, {swing}: {misses}");
    }
}

/// Agents whose chances at a table depend on their strength, and on who else sits there.
struct Class {
    /// In Elo, as is each agent's advantage when it meets each other one.
    strengths: Vec<f64>,
    advantages: Vec<Vec<f64>>,
}

impl Class {
    fn new(agents: usize, range: f64, advantage: f64) -> Self {
        let mut rng = Rng::new(2);
        let mut within = |width: f64| width * (rng.fraction() - 0.5);
        let strengths = (0..agents).map(|_| within(range)).collect();
        // Every other agent is far more sensitive to its rivals than the rest.
        let row = |agent| (0..agents).map(|_| within(advantage / [1.0, 8.0][agent % 2])).collect();
        Self { strengths, advantages: (0..agents).map(row).collect() }
    }

    fn chances(&self, fixture: &Fixture) -> Vec<f64> {
        let weight = |&agent: &usize| {
            let rivals = fixture.seats.iter().filter(|&&rival| rival != agent);
            let advantage: f64 = rivals.map(|&rival| self.advantages[agent][rival]).sum();
            ((self.strengths[agent] + advantage) / ELO_PER_LOGIT).exp()
        };
        let total: f64 = fixture.seats.iter().map(weight).sum();
        fixture.seats.iter().map(|agent| weight(agent) / total).collect()
    }
}

#[test]
fn the_intervals_of_a_sample_hold_the_figures_of_the_whole_round_robin() {
    let sizes = [(30, 2, 4), (30, 2, 15), (16, 3, 2), (20, 4, 8), (20, 4, 30)];
    let classes = [(0.0, 0.0), (800.0, 0.0), (400.0, 600.0), (4000.0, 4000.0)];
    for (agents, players, tables) in sizes {
        let draw = |seed| {
            let settings = Match { format: Format::Sampled, tables: Some(tables), ..games(1) };
            let mut plan = plan(agents, players, settings);
            plan.set_seed(seed as u64);
            plan
        };
        let mut samples = (0..INTERVALS.div_ceil(agents)).map(draw).collect_vec();
        for ((range, advantage), played) in iproduct!(classes, [4, 48]) {
            let class = Class::new(agents, range, advantage);
            let whole = summarize(&plan(agents, players, games(1)), |game| class.chances(game));
            let mut rng = Rng::new(1);
            let mut measured = Coverage::default();
            for plan in &mut samples {
                plan.settings.games = played;
                let summary =
                    summarize(plan, |game| won_by(rng.weighted(&class.chances(game)), players));
                // The ratings average 0 without those who have won nothing, so the true ones must too.
                let winners = summary.points[0].standings.iter().filter(|own| own.wins > 0);
                let is_without_them = winners.clone().map(|own| own.elo).sum::<f64>().abs() < 0.01;
                let truths = winners
                    .map(|own| whole.points[0].standing(&own.name).unwrap().elo)
                    .collect_vec();
                let zero =
                    f64::from(is_without_them) * truths.iter().sum::<f64>() / truths.len() as f64;
                for agent in 0..agents {
                    let [found, truth] =
                        [&summary, &whole].map(|run| standing(&run.points[0], agent));
                    measured.score.add(found.score_low, truth.score, found.score_high);
                    measured.elo.add(found.elo_low, truth.elo - zero, found.elo_high);
                }
            }
            let coverage = [measured.score, measured.elo].map(Misses::coverage);
            let case = (agents, players, tables, range, advantage, played);
            assert!(coverage.iter().all(|&share| share >= 0.93), "{case:?}: {coverage:?}");
        }
    }
}

#[test]
fn intervals_from_an_anchor_hold_the_true_distance_to_it() {
    for (agents, players, played, range) in
        iproduct!([3, 6], [2, 3], [12, 120], [0.0, 400.0, 800.0])
    {
        let class = Class::new(agents, range, 0.0);
        let plan = plan(agents, players, Match { anchor: Some("0".into()), ..games(played) });
        let mut rng = Rng::new(1);
        let mut misses = Misses::default();
        for _ in 0..INTERVALS.div_ceil(agents - 1) {
            let summary =
                summarize(&plan, |game| won_by(rng.weighted(&class.chances(game)), players));
            for agent in 1..agents {
                let found = standing(&summary.points[0], agent);
                misses.add(
                    found.elo_low,
                    class.strengths[agent] - class.strengths[0],
                    found.elo_high,
                );
            }
        }
        let coverage = misses.coverage();
        assert!(coverage >= 0.93, "{agents} at {players}, {played} games, {range}: {coverage}");
    }
}
