//! The statistics against reference figures.

mod coverage;
mod error_rates;

use serde_json::{Value, json};

use super::sprt::{Bin, log_likelihood_ratio};
use super::{PointSummary, Results, Summary};
use crate::core::outcome::Outcome;
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::play::moves::Moves;
use crate::play::plan::{Edition, Match, Plan, Point, Seats};
use crate::play::record::{Fixture, Record};
use crate::play::schedule::Schedule;

/// The agents are named "0", "1" and so on.
fn plan(agents: usize, players: usize, settings: Match) -> Plan {
    Plan {
        edition: Edition::default(),
        seed: 0,
        settings,
        sprt: None,
        agents: (0..agents).map(|agent| agent.to_string()).collect(),
        hand_ins: Default::default(),
        points: vec![Point {
            params: Vec::new(),
            game: Value::Null,
            game_version: None,
            players,
            payoff_range: PayoffRange::SHARES,
            agents: Vec::new(),
        }],
        samples: Default::default(),
        book: Vec::new(),
        is_open_ended: false,
    }
}

fn summarize_point(
    agents: usize,
    players: usize,
    settings: Match,
    result: impl FnMut(&Fixture) -> Vec<f64>,
) -> PointSummary {
    summarize(&plan(agents, players, settings), result).points.remove(0)
}

fn won_by(winner: usize, players: usize) -> Vec<f64> {
    (0..players).map(|seat| f64::from(seat == winner)).collect()
}

/// Scores games whose payoffs `result` makes up.
fn summarize(plan: &Plan, mut result: impl FnMut(&Fixture) -> Vec<f64>) -> Summary {
    let schedule = Schedule::new(plan, &[]);
    let mut results = Results::new(plan, &schedule);
    for fixture in schedule.games().map(|id| schedule.fixture(id)) {
        let payoffs = result(&fixture);
        let winner = payoffs.iter().position(|&payoff| payoff == 1.0);
        let record = Record {
            fixture,
            moves: Moves::default(),
            outcome: Outcome { payoffs: payoffs.into(), winner },
            length: 1,
            ending: "".into(),
            forfeit: None,
            times: Vec::new(),
        };
        if results.add(&record).is_break() {
            break;
        }
    }
    results.summary()
}

fn games(games: usize) -> Match {
    Match { games: games as u64, ..Match::default() }
}

/// The payoffs by seat when the earlier agent in the config gets `score`.
fn duel(fixture: &Fixture, score: f64) -> Vec<f64> {
    if fixture.seats[0] < fixture.seats[1] {
        vec![score, 1.0 - score]
    } else {
        vec![1.0 - score, score]
    }
}

fn standing(point: &PointSummary, agent: usize) -> &super::Standing {
    point.standings.iter().find(|standing| standing.name == agent.to_string()).unwrap()
}

#[test]
fn duels_match_the_reference_elo() {
    let singles: [&[f64]; 3] = [&[1.0], &[0.5], &[0.0]];
    let pairs: [&[f64]; 5] = [&[0.0, 0.0], &[0.0, 0.5], &[1.0, 0.0], &[0.5, 1.0], &[1.0, 1.0]];
    for (outcomes, counts, seats, expected) in [
        (&singles[..], &[136, 111, 96][..], Seats::Fixed, "40.70 30.43 99.60"),
        (&pairs, &[34, 54, 63, 64, 75], Seats::Rotate, "55.58 27.65 100.00"),
        (&pairs, &[332, 433, 498, 333, 334], Seats::Rotate, "-8.64 10.33 5.05"),
    ] {
        let scores: Vec<f64> = outcomes
            .iter()
            .zip(counts)
            .flat_map(|(outcome, &count)| outcome.repeat(count))
            .collect();
        let point = summarize_point(2, 2, Match { seats, ..games(scores.len()) }, |fixture| {
            duel(fixture, scores[fixture.id.index as usize])
        });
        let gap = &point.gaps[0];
        let (elo, los) =
            if gap.ahead == "0" { (gap.elo, gap.los) } else { (-gap.elo, 1.0 - gap.los) };
        assert_eq!(format!("{elo:.2} {:.2} {:.2}", gap.margin, 100.0 * los), expected);
        assert_eq!(gap.too_close, elo < 0.0);
    }
}

#[test]
fn the_likelihood_ratio_matches_the_reference() {
    for (bins, elo0, elo1, expected) in [
        (&[21184.0, 40708.0, 21404.0][..], 0.5, 2.5, "-1.57"),
        (&[57030.0, 106593.0, 57433.0], 0.0, 2.0, "-2.59"),
        (&[223.0, 9863.0, 21279.0, 10037.0, 246.0], 0.5, 2.5, "-3.07"),
        (&[871.0, 26175.0, 55983.0, 26678.0, 821.0], 0.0, 2.0, "-4.98"),
        // With nothing but wins it is n ln(score1 / score0).
        (&[0.0, 0.0, 100.0], 0.0, 10.0, "2.84"),
    ] {
        let bin = |(step, &count): (usize, &f64)| Bin {
            score: step as f64 / (bins.len() - 1) as f64,
            count,
        };
        let bins: Vec<_> = bins.iter().enumerate().map(bin).collect();
        assert_eq!(format!("{:.2}", log_likelihood_ratio(&bins, elo0, elo1)), expected);
    }
}

#[test]
fn joint_ratings_match_the_reference() {
    let point = summarize_point(3, 2, games(100), |fixture| {
        let wins = if fixture.seats.contains(&1) { 75 } else { 90 };
        duel(fixture, f64::from(fixture.id.index < wins))
    });
    assert_eq!(
        [0, 1, 2].map(|agent| format!("{:.2}", standing(&point, agent).elo)),
        ["190.85", "0.00", "-190.85"]
    );
    assert_eq!(
        json!(point.head_to_head),
        json!([[null, 0.75, 0.9], [0.25, null, 0.75], [0.1, 0.25, null]])
    );
}

#[test]
fn winning_every_game_gives_finite_ratings_and_needs_enough_games_to_be_significant() {
    for (agents, played, too_close) in
        [(2, 1, true), (2, 4, true), (2, 20, false), (4, 2, true), (4, 100_000, false)]
    {
        let point = summarize_point(agents, 2, games(played), |fixture| duel(fixture, 1.0));
        for agent in &point.standings {
            assert!(
                agent.elo_low.is_finite()
                    && agent.elo_low < agent.elo
                    && agent.elo < agent.elo_high,
                "{agent:?}"
            );
            assert!(agent.score_low < agent.score_high);
        }
        assert!(
            point.gaps.iter().all(|gap| gap.too_close == too_close && gap.ahead < gap.behind),
            "{point:?}"
        );
    }
    // The exact binomial bound for 100 wins in 100 is 0.9638.
    assert!(
        (summarize_point(2, 2, games(100), |fixture| duel(fixture, 1.0)).standings[0].score_low
            - 0.9638)
            .abs()
            < 0.004
    );
}

#[test]
fn six_straight_wins_are_significant_and_the_margin_agrees() {
    for played in 1..60 {
        for losses in 0..played / 2 {
            let point = summarize_point(2, 2, games(played), |fixture| {
                duel(fixture, f64::from(fixture.id.ordinal >= losses as u64))
            });
            let gap = &point.gaps[0];
            assert_eq!(gap.too_close, gap.margin > gap.elo, "{played}, {losses}: {gap:?}");
            assert!(losses > 0 || gap.too_close == (played < 6), "{played}: {gap:?}");
        }
    }
}

#[test]
fn an_agent_that_wins_nothing_leaves_the_others_ratings_as_they_were() {
    let ratings = |agents| {
        let point = summarize_point(agents, 2, games(400), |fixture| {
            duel(fixture, f64::from(fixture.seats.contains(&3) || fixture.id.index % 5 < 3))
        });
        [0, 1, 2].map(|agent| standing(&point, agent)).map(|agent| [agent.elo_low, agent.elo_high])
    };
    for (without, with) in ratings(3).as_flattened().iter().zip(ratings(4).as_flattened()) {
        assert!((without - with).abs() < 1.0, "{without}, {with}");
    }
}

#[test]
fn the_order_of_the_config_gives_no_edge_in_an_unfinished_cycle() {
    let first_seat_wins =
        |fixture: &Fixture| (0..fixture.seats.len()).map(|seat| f64::from(seat == 0)).collect();
    for played in [1, 3] {
        for agent in summarize_point(20, 2, games(played), first_seat_wins).standings {
            assert_eq!(agent.wins.abs_diff(agent.losses), 1, "{agent:?}");
        }
    }
    for (agents, players, played) in
        [(2, 2, 1), (3, 3, 2), (6, 3, 1), (2, 3, 1), (4, 10, 7), (7, 7, 3)]
    {
        let mut wins = vec![0; agents];
        for seed in 0..1000 {
            let plan = Plan { seed, ..plan(agents, players, games(played)) };
            let point = &summarize(&plan, first_seat_wins).points[0];
            (0..agents).for_each(|agent| wins[agent] += standing(point, agent).wins);
        }
        let fair = wins.iter().sum::<u64>() as f64 / agents as f64;
        assert!(wins.iter().all(|&wins| (wins as f64 / fair - 1.0).abs() < 0.12), "{wins:?}");
    }
}

#[test]
fn unbalanced_seats_give_a_warning() {
    for (agents, players, played, warns) in [
        (2, 2, 3, true),
        (20, 2, 1, true),
        (21, 2, 1, false),
        (3, 3, 100, true),
        (3, 3, 99, false),
        (1, 3, 1, false),
    ] {
        let mut rng = Rng::new(0);
        let summary = summarize(&plan(agents, players, games(played)), |_| {
            won_by(rng.below(players), players)
        });
        let is_said =
            summary.warnings.iter().any(|warning| warning.contains("could not be balanced"));
        assert_eq!(is_said, warns, "{agents} agents, {players} seats, {played} games");
    }
}

#[test]
fn the_same_moves_are_no_repetition_if_luck_decides_the_result() {
    let repeats =
        |summary: Summary| summary.warnings.iter().any(|warning| warning.contains("repeat"));
    let mut cards = Rng::new(0);
    assert!(!repeats(summarize(&plan(2, 2, games(50)), |_| won_by(cards.below(2), 2))));
    assert!(repeats(summarize(&plan(2, 2, games(50)), |_| won_by(0, 2))));
}
