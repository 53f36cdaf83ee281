//! Payoffs in a game's own units, with and without a constant sum.

use serde::{Deserialize, Serialize};
use tournoi::ops::{Analyze, Feedback, Grade, Run, Solve, Tune};
use tournoi::{
    Agent, AgentSpec, AnyGame, AnyMove, Config, ErrorKind, Fault, Game, GameSpec, PayoffRange,
    Quiet, Rng, Rules, Slot, SpecError, Sprt, StoredRun, Summary, Tournament, TournamentBuilder,
    Turn, conformance,
};

/// Each seat picks 0 or 1 in turn. The choices, as a binary number, are the row that is paid.
#[derive(Clone, Serialize, Deserialize)]
struct Matrix {
    rows: Vec<Vec<f64>>,
    range: PayoffRange,
    is_open: bool,
}

impl Game for Matrix {
    type State = Vec<u8>;
    type View = Vec<u8>;
    type Move = u8;

    fn players(&self) -> usize {
        self.rows[0].len()
    }
    fn start(&self, _: &mut Rng) -> Vec<u8> {
        Vec::new()
    }
    fn mover(&self, choices: &Vec<u8>) -> Option<usize> {
        (choices.len() < self.players()).then_some(choices.len())
    }
    fn legal_moves(&self, _: &Vec<u8>, moves: &mut Vec<u8>) {
        moves.extend([0, 1]);
    }
    fn play(&self, choices: &mut Vec<u8>, choice: u8, _: &mut Rng) {
        choices.push(choice);
    }
    fn payoff(&self, choices: &Vec<u8>, seat: usize) -> f64 {
        self.rows[choices.iter().fold(0, |row, &choice| 2 * row + usize::from(choice))][seat]
    }
    fn view(&self, choices: &Vec<u8>, _: usize) -> Vec<u8> {
        choices.iter().map(|&choice| if self.is_open { choice } else { 2 }).collect()
    }
    fn sample(&self, view: &Vec<u8>, rng: &mut Rng) -> Vec<u8> {
        view.iter().map(|&seen| if seen == 2 { rng.pick(&[0, 1]) } else { seen }).collect()
    }
    fn perfect_information(&self) -> bool {
        self.is_open
    }
    fn payoff_range(&self) -> PayoffRange {
        self.range
    }
}

#[typetag::serde(name = "matrix")]
impl GameSpec for Matrix {
    fn build(&self) -> Result<Rules, SpecError> {
        Ok(Rules::new(self.clone()))
    }
}

fn duel(rows: [[f64; 2]; 4], range: PayoffRange, is_open: bool) -> Matrix {
    Matrix { rows: rows.map(Vec::from).into(), range, is_open }
}

/// The prisoner's dilemma, where 1 defects.
fn dilemma() -> Matrix {
    duel([[3.0, 3.0], [0.0, 5.0], [5.0, 0.0], [1.0, 1.0]], PayoffRange::new(0.0, 5.0), false)
}

/// A game of chips whose value is 1/7 when the choices are secret, and -1 when they are open.
fn chips(is_open: bool) -> Matrix {
    let rows = [[3.0, -3.0], [-1.0, 1.0], [-2.0, 2.0], [1.0, -1.0]];
    duel(rows, PayoffRange::new(-3.0, 3.0).with_sum(0.0), is_open)
}

/// Picks 1 with this probability, and forfeits with that one.
#[derive(Clone, Serialize, Deserialize)]
struct Mixed {
    ones: f64,
    forfeits: f64,
}

impl Agent<AnyGame> for Mixed {
    fn choose(&mut self, turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        if turn.rng.fraction() < self.forfeits {
            return Err(Fault::Forfeit("gave up".into()));
        }
        Ok(turn.legal[usize::from(turn.rng.fraction() < self.ones)])
    }
}

#[typetag::serde(name = "mixed")]
impl AgentSpec for Mixed {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.fill::<AnyGame>(self.clone());
        Ok(())
    }
}

const KIND: &str = "mixed:ones=0.0,forfeits=0.0";
const MEAN: &str = "mixed:ones=1.0,forfeits=0.0";
const FLAKY: &str = "mixed:ones=0.0,forfeits=0.5";

fn at(game: Matrix) -> TournamentBuilder {
    Tournament::builder().game_spec(game).seed(1)
}

fn score(summary: &Summary, name: &str) -> f64 {
    summary.points[0].standing(name).unwrap().score
}

#[test]
fn a_general_sum_game_is_ranked_by_mean_payoff() {
    conformance::check_game(&dilemma()).unwrap();
    let entered = at(dilemma()).agent("a", KIND).agent("b", KIND).agent("mean", MEAN);
    let summary = entered.build().unwrap().run().unwrap();
    let json = serde_json::to_value(&summary).unwrap();
    let point = &json["points"][0];
    let standings = point["standings"].as_array().unwrap();
    let column = |key: &str| standings.iter().map(|own| own[key].as_f64()).collect::<Vec<_>>();
    assert_eq!(column("score"), [5.0, 1.5, 1.5].map(Some));
    assert_eq!(column("rank"), [1.0, 2.0, 2.0].map(Some));
    assert_eq!([column("elo"), column("elo_low"), column("elo_high")], [[None; 3]; 3]);
    assert_eq!(
        point["head_to_head"],
        serde_json::json!([[null, 5.0, 5.0], [0.0, null, 3.0], [0.0, 3.0, null]])
    );
    let gaps = &summary.points[0].gaps;
    assert_eq!((gaps[0].score, gaps[0].too_close, gaps[1].too_close), (Some(3.5), false, true));
    let text = serde_json::from_value::<Summary>(json.clone()).unwrap().to_string();
    assert!(text.contains("5.000") && !text.contains("Elo") && !text.contains("NaN"), "{text}");
}

#[test]
fn an_agent_alone_has_an_interval_unless_the_sum_is_constant() {
    let alone = |game| at(game).agent("a", "random").games(2000).build().unwrap().run().unwrap();
    let own = &alone(dilemma()).points[0].standings[0];
    assert!(own.score_low < 2.25 && 2.25 < own.score_high && own.score_high < 2.35, "{own:?}");
    let own = &alone(chips(false)).points[0].standings[0];
    assert_eq!([own.score_low, own.score, own.score_high], [0.0; 3]);
}

#[test]
fn a_general_sum_forfeit_counts_for_its_offender_alone() {
    let folder = tempfile::tempdir().unwrap();
    let tournament = at(dilemma()).agent("kind", KIND).agent("flaky", FLAKY).build().unwrap();
    let summary = Run::new(&tournament).folder(folder.path()).execute(&Quiet).unwrap();
    let [kind, flaky] = ["kind", "flaky"].map(|name| summary.points[0].standing(name).unwrap());
    assert!(flaky.forfeits > 20);
    assert_eq!((kind.score, kind.games), (3.0, 100 - flaky.forfeits));
    assert!((flaky.score - 0.03 * kind.games as f64).abs() < 1e-9);

    let stored = StoredRun::open(folder.path()).unwrap();
    assert_eq!(stored.summary(&Quiet).unwrap().to_string(), summary.to_string());
    let reviews = Feedback::new(&stored).folder(folder.path()).execute(&Quiet).unwrap();
    assert_eq!(reviews[0].opponents[0].score, 3.0);
    for game in stored.games().unwrap().map(Result::unwrap) {
        let Some(forfeit) = game.forfeit else { continue };
        assert!(game.payoffs[forfeit.seat] == 0.0 && game.payoffs[1 - forfeit.seat].is_nan());
    }
}

#[test]
fn a_forfeit_keeps_a_constant_sum_and_its_range() {
    let rows = vec![vec![0.0; 3]; 8];
    let game = Matrix { rows, range: PayoffRange::new(-4.0, 4.0).with_sum(0.0), is_open: true };
    let tournament = at(game.clone()).agent("kind", KIND).agent("flaky", FLAKY).build().unwrap();
    let mut seen = Vec::new();
    let run = Run::new(&tournament).on_game(|played| {
        let Some(forfeit) = &played.forfeit else { return };
        assert_eq!(played.payoffs[forfeit.seat], -4.0);
        let mut payoffs = played.payoffs.clone();
        payoffs.sort_by(f64::total_cmp);
        seen.push(payoffs);
    });
    run.execute(&Quiet).unwrap();
    seen.sort_by(|a, b| a[1].total_cmp(&b[1]));
    seen.dedup();
    assert_eq!(seen, [[-4.0, 0.0, 4.0], [-4.0, 2.0, 2.0]]);
}

#[test]
fn chips_have_ratings_and_an_sprt() {
    let entered = at(chips(true)).agent("search", "alpha-beta").agent("random", "random");
    let summary = entered.games(5000).sprt(Sprt::new(0.0, 20.0)).build().unwrap().run().unwrap();
    assert_eq!(summary.sprt.as_ref().unwrap().verdict, tournoi::Verdict::H1);
    assert!((score(&summary, "search") + score(&summary, "random")).abs() < 1e-9);
    let search = &summary.points[0].standings[0];
    assert!(search.score_low < 1.25 && 1.25 < search.score_high && search.elo > 0.0, "{search:?}");
}

#[test]
fn what_needs_a_constant_sum_is_refused_by_name() {
    let open = || Matrix { is_open: true, ..dilemma() };
    let sprt = at(open()).agent("a", KIND).agent("b", KIND).sprt(Sprt::default());
    for (builder, name) in [(sprt, "SPRT"), (at(open()).agent("a", "alpha-beta"), "alpha-beta")] {
        let message = builder.build().err().unwrap().to_string();
        assert!(message.contains(name) && message.contains("general-sum"), "{message}");
    }
}

#[test]
fn searches_value_moves_in_the_games_units() {
    // After 0 both seats get the most. Taking the second's best for its win would lead to 1.
    let together = [[9.0, 9.0], [-9.0, -9.0], [1.0, 1.0], [1.0, 1.0]];
    let together = duel(together, PayoffRange::new(-9.0, 9.0), true);
    let swapped = duel([[8.0, 9.0], [0.0, 0.0], [1.0, 1.0], [1.0, 1.0]], together.range, true);
    for (game, agent, value) in [
        (together, "mcts", 9.0),
        (swapped, "mcts", 8.0),
        (chips(true), "mcts:playouts=20000", -1.0),
        (chips(true), "alpha-beta", -1.0),
        (chips(true), "flat-mc:playouts=20000", 1.0),
    ] {
        let rules = Rules::new(game);
        let choice = Analyze::new(&rules).agent(agent).execute(&Quiet).unwrap().choice.unwrap();
        assert_eq!(choice.mv, "0", "{agent}");
        assert!((choice.candidates[0].value - value).abs() < 0.3, "{agent}: {choice:?}");
    }
}

#[test]
fn grades_are_in_the_games_units() {
    for (game, best_response, exploitability) in
        [(dilemma(), 3.0, 0.75), (chips(false), 0.5, 0.5), (chips(true), 1.25, 1.25)]
    {
        let entered =
            at(game).agent("stated", "random").agent("seen", "mixed:ones=0.5,forfeits=0.0");
        let grades = Grade::new(&entered.build().unwrap()).execute(&Quiet).unwrap();
        for (grade, tolerance) in grades.agents.iter().zip([1e-12, 0.1]) {
            assert!(
                (grade.best_response_score.unwrap() - best_response).abs() < tolerance,
                "{grade:?}"
            );
            assert!(
                (grade.exploitability.unwrap() - exploitability).abs() < tolerance,
                "{grade:?}"
            );
        }
    }
}

#[test]
fn solutions_are_in_the_games_units() {
    crate::use_fresh_data_folder();
    for (game, values) in [
        (dilemma(), [1.0, 1.0]),
        (chips(false), [1.0 / 7.0, -1.0 / 7.0]),
        (chips(true), [-1.0, 1.0]),
    ] {
        let facts = Solve::new(&Rules::new(game)).execute(&Quiet).unwrap().facts;
        let found = [&facts["value"], &facts["seat_values"][1], &facts["exploitability"]];
        for (found, expected) in found.into_iter().zip([values[0], values[1], 0.0]) {
            assert!((found.as_f64().unwrap() - expected).abs() < 1e-3, "{facts:?}");
        }
    }
}

#[test]
fn a_tuning_finds_a_gain_that_is_small_beside_the_range() {
    let game = Matrix { range: PayoffRange::new(-50.0, 50.0), ..dilemma() };
    let config = Config::from_toml(&format!(
        "seed = 1
        agents = [{{ type = 'mixed', ones = 0.0, forfeits = 0.0 }}, {{ type = 'random' }}]
        tune = {{ games = 6000, 'agents.mixed.ones' = {{ min = 0.0, max = 1.0 }} }}
        game = {}",
        toml::Value::try_from(&game as &dyn GameSpec).unwrap()
    ));
    let tuning = Tune::new(&config).execute(&Quiet).unwrap();
    let ones = tuning.best["agents.mixed.ones"].as_f64().unwrap();
    assert!(tuning.gained && ones > 0.75 && tuning.elo.is_nan(), "{tuning:?}");
    assert!((tuning.gain_low..tuning.gain_high).contains(&(1.5 * ones)), "{tuning:?}");
    assert!((tuning.own_score - 1.5).abs() < 0.15, "{tuning:?}");
}

#[test]
fn payoffs_must_fit_a_range_that_makes_sense() {
    let with = |range| at(Matrix { range, ..dilemma() }).agent("a", "random").build();
    let whole = PayoffRange::new(0.0, 5.0);
    for range in [PayoffRange::new(5.0, 0.0), PayoffRange::new(0.0, f64::NAN), whole.with_sum(10.0)]
    {
        assert_eq!(with(range).err().map(|error| error.kind()), Some(ErrorKind::Input));
    }
    for range in [PayoffRange::new(0.0, 4.0), whole.with_sum(5.0), PayoffRange::SHARES] {
        assert_eq!(with(range).unwrap().run().unwrap_err().kind(), ErrorKind::Game);
    }
}
