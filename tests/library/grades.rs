//! Grades of agents that remember, misstate their policy or crash.

use tournoi::games::ThreePebbles;
use tournoi::games::three_pebbles::{Phase, View};
use tournoi::ops::Grade;
use tournoi::{Agent, BestResponse, Fault, Quiet, Tournament, TournamentBuilder, Turn};

/// The hand that an agent holds, given its view and its hands so far, unless it holds any.
type Habit = fn(&View, &[u16]) -> Option<u16>;

const NONE: Habit = |_, _| None;
const STICKY: Habit = |view, _| Some(view.last_round()?.hands[view.seat()].into());
const OPENER: Habit = |view, _| view.last_round().is_none().then_some(0);
const COPYCAT: Habit = |view, _| Some(view.last_round()?.hands[1 - view.seat()].into());
const THIRD_LAST: Habit = |_, hands| hands.iter().rev().nth(2).copied();

/// An agent that guesses at random.
#[derive(Clone)]
struct Creature {
    played: Habit,
    stated: Option<Habit>,
    hands: Vec<u16>,
}

impl Creature {
    fn weights(&self, habit: Habit, turn: &Turn<ThreePebbles>) -> Vec<f64> {
        let hand = habit(turn.view, &self.hands).filter(|_| turn.view.phase() == Phase::Hand);
        let hand = hand.map(|hand| hand.min(turn.legal[turn.legal.len() - 1]));
        turn.legal.iter().map(|&mv| f64::from(hand.is_none_or(|hand| hand == mv))).collect()
    }
}

impl Agent<ThreePebbles> for Creature {
    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        let weights = self.weights(self.played, &turn);
        let mv = turn.legal[turn.rng.weighted(&weights)];
        self.hands.extend((turn.view.phase() == Phase::Hand).then_some(mv));
        Ok(mv)
    }

    fn policy(&mut self, turn: Turn<ThreePebbles>) -> Option<Vec<f64>> {
        Some(self.weights(self.stated?, &turn))
    }
}

fn creature(keys: &str, played: Habit, stated: Option<Habit>) -> TournamentBuilder {
    let builder = Tournament::builder().game(&format!("three-pebbles:{keys}")).seed(1);
    builder.agent_value("a", Creature { played, stated, hands: Vec::new() })
}

fn grade(builder: TournamentBuilder) -> BestResponse {
    let grades = Grade::new(&builder.build().unwrap()).execute(&Quiet).unwrap();
    grades.agents[0].best_response.clone().unwrap()
}

fn worst_habit(habit: Habit) -> String {
    let tournament = creature("", habit, Some(habit)).build().unwrap();
    let grades = Grade::new(&tournament).explain().execute(&Quiet).unwrap();
    grades.agents[0].best_response.as_ref().unwrap().habits[0].clone()
}

/// Checks that the agent `best-response` scores what the grade says.
fn assert_is_borne_out(builder: TournamentBuilder, grade: &BestResponse) {
    let run =
        builder.agent("response", "best-response:to=a").fill("a").games(6000).build().unwrap();
    let summary = run.run().unwrap();
    let score = summary.points[0].standing("response").unwrap().score;
    assert!((score - grade.score).abs() < 0.035, "{score} {grade:?}");
}

#[test]
#[ignore = "slow"]
fn an_agent_that_states_how_it_uses_the_last_round_is_graded_exactly() {
    let cases = [(STICKY, 3, 0.989_657_7), (OPENER, 3, 0.826_556_8)];
    for (habit, pebbles, expected) in cases {
        let builder = || creature(&format!("pebbles={pebbles}"), habit, Some(habit));
        let response = grade(builder());
        assert!(response.exact && (response.score - expected).abs() < 1e-6, "{response:?}");
        assert_is_borne_out(builder(), &response);
    }
    assert!(worst_habit(STICKY).contains("its own last hand"));
    assert!(worst_habit(COPYCAT).contains("player's last hand"));
}

#[test]
#[ignore = "slow"]
fn so_it_is_with_four_pebbles() {
    for (habit, expected) in [(STICKY, 0.998_840_1), (OPENER, 0.847_703_7)] {
        let response = grade(creature("pebbles=4", habit, Some(habit)));
        assert!(response.exact && (response.score - expected).abs() < 1e-6, "{response:?}");
    }
}

#[test]
#[ignore = "slow"]
fn an_agent_that_hides_its_memory_gets_a_close_lower_bound() {
    for (habit, best) in [(STICKY, 0.989_657_7), (OPENER, 0.826_556_8), (COPYCAT, 0.989_657_7)] {
        for stated in [None, Some(NONE)] {
            let response = grade(creature("", habit, stated));
            assert!(response.is_lower_bound && response.doubt.is_some(), "{response:?}");
            assert!((best - 0.05..=best).contains(&response.low), "{response:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_policy_that_is_played_only_mostly_is_not_exact() {
    const AFTER_NONE: Habit = |_, hands| hands.last().copied().filter(|&hand| hand == 0);
    for (played, stated) in [
        (AFTER_NONE, NONE),
        (|view, hands| OPENER(view, hands).or(AFTER_NONE(view, hands)), OPENER),
    ] {
        assert!(grade(creature("", played, Some(stated))).is_lower_bound);
    }
}

#[test]
fn the_learnt_response_plays_series_with_openings() {
    let builder = creature("", STICKY, None).agent("response", "best-response:to=a");
    let summary = builder.series(50).opening_moves(6).games(200).build().unwrap().run().unwrap();
    let response = summary.points[0].standing("response").unwrap();
    assert!(response.forfeits == 0 && response.score > 0.85, "{summary}");
}

#[test]
#[ignore = "slow"]
fn a_memory_inside_the_agent_is_exploited_at_any_table() {
    for (players, without_memory) in [(2, 0.7559), (3, 0.7009), (5, 0.66)] {
        let builder = || creature(&format!("players={players}"), THIRD_LAST, Some(THIRD_LAST));
        let response = grade(builder());
        assert!(response.is_lower_bound && response.low > without_memory + 0.05, "{response:?}");
        assert_is_borne_out(builder(), &response);
    }
    assert!(worst_habit(THIRD_LAST).contains("three rounds ago"));
}

#[test]
fn an_agent_without_memory_is_not_doubted() {
    for seed in 0..10 {
        for stated in [None, Some(NONE)] {
            let tournament = creature("", NONE, stated).seed(seed).build().unwrap();
            let grades = Grade::new(&tournament).samples(400).execute(&Quiet).unwrap();
            assert!(!grades.agents[0].best_response.as_ref().unwrap().is_lower_bound, "{grades}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_limit_on_stalls_is_part_of_the_grade() {
    for keys in ["max_stalled_rounds=1", "max_stalled_rounds=3", "players=3,max_stalled_rounds=2"] {
        let game = format!("three-pebbles:{keys}");
        let builder = || Tournament::builder().game(&game).agent("a", "tree").seed(1);
        let response = grade(builder());
        assert!(response.exact, "{response:?}");
        assert_is_borne_out(builder(), &response);
    }
    let builder = || creature("max_stalled_rounds=2", STICKY, Some(STICKY));
    let response = grade(builder());
    assert!(response.exact, "{response:?}");
    assert_is_borne_out(builder(), &response);
}

#[test]
fn an_agent_that_cannot_play_its_policy_is_not_exact() {
    let response = grade(creature("", |_, _| panic!("no move"), Some(NONE)));
    assert!(response.is_lower_bound && response.score == 1.0, "{response:?}");
    assert!(response.doubt.unwrap().contains("no move"));
}
