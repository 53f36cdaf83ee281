//! The statistics against reference figures, and against simulated truth.

use serde_json::{Value, json};

use super::interval::ELO_PER_LOGIT;
use super::sprt::log_likelihood_ratio;
use super::{PointSummary, Results};
use crate::core::referee::Outcome;
use crate::core::rng::Rng;
use crate::play::moves::Moves;
use crate::play::plan::{Edition, Match, Plan, Point, Seats};
use crate::play::record::{Fixture, Record};
use crate::play::schedule::Schedule;

/// Scores games whose payoffs `result` makes up. The agents are named "0", "1" and so on.
fn judge(
    agents: usize,
    players: usize,
    settings: Match,
    mut result: impl FnMut(&Fixture) -> Vec<f64>,
) -> PointSummary {
    let point = Point { params: Vec::new(), game: Value::Null, players, agents: Vec::new() };
    let plan = Plan {
        edition: Edition::default(),
        seed: 0,
        settings,
        sprt: None,
        agents: (0..agents).map(|agent| agent.to_string()).collect(),
        points: vec![point],
    };
    let schedule = Schedule::new(&plan, &[]);
    let mut results = Results::new(&plan, &schedule);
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
            clocks: Vec::new(),
        };
        assert!(results.add(&record).is_continue());
    }
    results.summary().points.remove(0)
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
        let point = judge(2, 2, Match { seats, ..games(scores.len()) }, |fixture| {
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
        assert_eq!(format!("{:.2}", log_likelihood_ratio(bins, elo0, elo1)), expected);
    }
}

#[test]
fn joint_ratings_match_the_reference() {
    let point = judge(3, 2, games(100), |fixture| {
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
fn clean_sweeps_stay_finite_and_need_enough_games_to_be_called() {
    for (agents, played, too_close) in
        [(2, 1, true), (2, 4, true), (2, 20, false), (4, 2, true), (4, 100_000, false)]
    {
        let point = judge(agents, 2, games(played), |fixture| duel(fixture, 1.0));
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
        (judge(2, 2, games(100), |fixture| duel(fixture, 1.0)).standings[0].score_low - 0.9638)
            .abs()
            < 0.001
    );
}

/// How often the first agent's intervals hold its true score and its true Elo.
fn coverage(elos: &[f64], players: usize, settings: &Match, true_score: f64) -> [f64; 2] {
    const RUNS: u32 = 1500;
    let (mut rng, mut covered) = (Rng::new(1), [0.0; 2]);
    for _ in 0..RUNS {
        let mut opening_favours = None;
        let point = judge(elos.len(), players, settings.clone(), |fixture| {
            let strengths: Vec<_> =
                fixture.seats.iter().map(|&agent| (elos[agent] / ELO_PER_LOGIT).exp()).collect();
            let mut winner = rng.weighted(&strengths);
            // An opening that suits one agent decides both games of its pair.
            if settings.opening_moves > 0 && players == 2 {
                let agent = opening_favours
                    .take()
                    .unwrap_or_else(|| *opening_favours.insert(fixture.seats[winner]));
                winner = usize::from(fixture.seats[1] == agent);
            }
            (0..players).map(|seat| f64::from(seat == winner)).collect()
        });
        let first = standing(&point, 0);
        covered[0] += f64::from((first.score_low..first.score_high).contains(&true_score));
        covered[1] += f64::from((first.elo_low..first.elo_high).contains(&elos[0]));
    }
    covered.map(|times| times / f64::from(RUNS))
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let share = |own: f64, others: &[f64]| {
        1.0 / (1.0 + others.iter().map(|other| ((other - own) / ELO_PER_LOGIT).exp()).sum::<f64>())
    };
    let (four, duel_score) = ([120.0, 30.0, -50.0, -100.0], share(60.0, &[-60.0]));
    let in_pairs = (1..4).map(|other| share(four[0], &four[other..=other])).sum::<f64>() / 3.0;
    let with_spare = (2.0 * share(60.0, &[60.0, -60.0]) + share(60.0, &[-60.0, -60.0])) / 3.0;
    for (elos, players, settings, true_score) in [
        (&[60.0, -60.0][..], 2, games(200), duel_score),
        (&[60.0, -60.0], 2, Match { opening_moves: 2, ..games(200) }, duel_score),
        (&[60.0, -60.0], 3, games(600), with_spare),
        (&four, 2, games(100), in_pairs),
        (&four, 4, games(480), share(four[0], &four[1..])),
        (&four, 4, Match { opening_moves: 2, ..games(1440) }, share(four[0], &four[1..])),
    ] {
        let covered = coverage(elos, players, &settings, true_score);
        assert!(
            covered.iter().all(|share| (0.925..0.975).contains(share)),
            "{elos:?} at {players} seats: {covered:?}"
        );
    }
}
