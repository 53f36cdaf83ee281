//! A program as it was written against the first release, with all of that release's API. It is
//! frozen: if it stops building or passing, the library has broken its promise.

use std::collections::BTreeMap;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use tournoi::games::bobail::{self, NotationError, Position, Square};
use tournoi::games::{Bobail, ThreePebbles, three_pebbles};
use tournoi::{
    Agent, AgentSpec, AnyGame, AnyMove, AnyState, AnyView, Candidate, Decision, Error, Fault,
    Features, Game, GameSpec, PointSummary, Presentation, Reasoning, Rng, Rules, Slot, SpecError,
    Standing, Summary, Tournament, Turn, build_agent, conformance,
};

/// Take one or two sticks; whoever takes the last one wins.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Nim {
    sticks: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Heap {
    sticks: u8,
    mover: usize,
}

impl Game for Nim {
    type State = Heap;
    type View = Heap;
    type Move = u8;

    fn players(&self) -> usize {
        2
    }
    fn start(&self, _: &mut Rng) -> Heap {
        Heap { sticks: self.sticks, mover: 0 }
    }
    fn mover(&self, heap: &Heap) -> Option<usize> {
        (heap.sticks > 0).then_some(heap.mover)
    }
    fn legal_moves(&self, heap: &Heap, moves: &mut Vec<u8>) {
        moves.extend(1..=heap.sticks.min(2));
    }
    fn play(&self, heap: &mut Heap, mv: u8, _: &mut Rng) {
        *heap = Heap { sticks: heap.sticks - mv, mover: 1 - heap.mover };
    }
    fn payoff(&self, heap: &Heap, seat: usize) -> f64 {
        f64::from(seat != heap.mover)
    }
    fn view(&self, heap: &Heap, _: usize) -> Heap {
        *heap
    }
    fn sample(&self, heap: &Heap, _: &mut Rng) -> Heap {
        *heap
    }
    fn perfect_information(&self) -> bool {
        true
    }
    fn next_move_is_secret(&self, _: &Heap) -> bool {
        false
    }
    fn length(&self, heap: &Heap) -> Option<u64> {
        Some((self.sticks - heap.sticks).into())
    }
    fn ending(&self, _: &Heap) -> &'static str {
        "no sticks left"
    }
    fn random_move(&self, heap: &Heap, _: &mut Vec<u8>, rng: &mut Rng) -> u8 {
        heap.sticks.min(2) - rng.below(heap.sticks.min(2).into()) as u8
    }
    fn evaluate(&self, _: &Heap, payoffs: &mut [f32]) -> bool {
        payoffs.fill(0.5);
        true
    }
    fn presentation(&self) -> &dyn Presentation<Self> {
        self
    }
    fn features(&self) -> Option<&dyn Features<Self>> {
        Some(self)
    }
}

impl Presentation<Nim> for Nim {
    fn help(&self) -> String {
        "Take one or two sticks.".into()
    }
    fn draw(&self, heap: &Heap, _: &[u8], _: &[&str]) -> Option<String> {
        Some("|".repeat(heap.sticks.into()))
    }
    fn narrate(&self, before: &Heap, mv: u8, _: &Heap, names: &[&str]) -> Option<String> {
        Some(format!("{} takes {mv}.", names[before.mover]))
    }
    fn prompt(&self, _: &Heap) -> String {
        "how many".into()
    }
    fn reminder(&self, heap: &Heap) -> Option<String> {
        Some(format!("{} left", heap.sticks))
    }
    fn interpret(&self, _: &Heap, text: &str) -> Result<u8, String> {
        text.parse().map_err(|_| "Type a number.".into())
    }
}

impl Features<Nim> for Nim {
    fn rules(&self) -> String {
        format!("nim:sticks={}", self.sticks)
    }
    fn names(&self) -> &'static [&'static str] {
        &["remainder"]
    }
    fn decisions(&self) -> &'static [Decision] {
        const { &[Decision::rate_moves("a"), Decision::best_label("b"), Decision::mixed_labels("c")] }
    }
    fn decision(&self, heap: &Heap) -> usize {
        usize::from(heap.sticks / 3 % 3)
    }
    fn describe_move(&self, heap: &Heap, mv: u8, row: &mut [i32]) {
        row[0] = i32::from((heap.sticks - mv) % 3);
    }
    fn describe_view(&self, heap: &Heap, row: &mut [i32]) {
        row[0] = i32::from(heap.sticks % 3);
    }
    fn label(&self, mv: u8) -> i32 {
        mv.into()
    }
    fn truth(&self, _: &Heap) -> Option<i32> {
        None
    }
}

#[typetag::serde(name = "nim")]
impl GameSpec for Nim {
    fn build(&self) -> Result<Rules, SpecError> {
        SpecError::check_range("sticks", self.sticks, 1..=50)?;
        Ok(Rules::new(self.clone()))
    }
    fn about(&self) -> &'static str {
        "Nim"
    }
}

/// Plays any game by its first legal move.
#[derive(Clone, Default)]
struct FirstMove(Option<AnyMove>);

impl Agent<AnyGame> for FirstMove {
    fn choose(&mut self, turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        let Turn { game, seat, view, legal, rng, .. } = turn;
        let view: &AnyView = view;
        let state: AnyState = game.sample(view, rng);
        assert_eq!(game.mover(&state), Some(seat));
        Ok(*self.0.insert(legal[0]))
    }
    fn finish(&mut self, payoffs: &[f64]) {
        assert!(payoffs.len() >= 2);
    }
    fn policy(&mut self, turn: Turn<AnyGame>) -> Option<Vec<f64>> {
        Some((0..turn.legal.len()).map(|place| f64::from(place == 0)).collect())
    }
    fn explain(&self) -> Option<Reasoning<AnyMove>> {
        let mut candidate = Candidate::new(self.0?, 1, 0.5);
        candidate.proven = false;
        let mut reasoning = Reasoning::new(1, vec![candidate]);
        reasoning.line.extend(self.0);
        Some(reasoning)
    }
}

/// Types under names that later releases have come to bundle.
macro_rules! first_move_as {
    ($($type:ident $name:literal)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $type {
            own_key: u8,
        }

        #[typetag::serde(name = $name)]
        impl AgentSpec for $type {
            fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
                slot.fill::<AnyGame>(FirstMove::default());
                Ok(())
            }
        }
    )*};
}

first_move_as!(Cfr "cfr" AlphaBeta "alpha-beta" Adaptive "adaptive" Response "best-response" Python "python");

/// Leaves a multiple of three where it can, or else fails as it is told to.
#[derive(Clone, Serialize, Deserialize)]
struct Counter {
    fault: Option<String>,
}

impl Agent<Nim> for Counter {
    fn choose(&mut self, turn: Turn<Nim>) -> Result<u8, Fault> {
        match self.fault.as_deref() {
            Some("forfeit") => Err(Fault::Forfeit("gave up".into())),
            Some("abort") => Err(Fault::Abort("cannot go on".into())),
            Some(_) => Err(Fault::Quit),
            None => Ok((turn.view.sticks % 3).max(1)),
        }
    }
}

#[typetag::serde(name = "counter")]
impl AgentSpec for Counter {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.game().downcast::<Nim>().ok_or_else(|| SpecError::new("type", "plays Nim only"))?;
        slot.fill::<Nim>(self.clone());
        Ok(())
    }
    fn about(&self) -> &'static str {
        "Counts in threes"
    }
}

fn duel(first: &str, second: &str) -> Result<Summary, Error> {
    let config = format!(
        "seed = 1\ngame = {{ type = 'nim', sticks = 10 }}\nmatch.games = 100\n\
         agents = [{{ name = 'first', {first} }}, {{ name = 'second', {second} }}]"
    );
    Tournament::from_toml(&config)?.with_threads(2).run()
}

#[test]
fn its_game_and_agents_conform() {
    let game = Nim { sticks: 10 };
    conformance::check_game(&game).unwrap();
    conformance::check_secrets(&game, |heap, _, _| *heap).unwrap();
    for agent in ["counter", "cfr:own_key=1", "random", "mcts:playouts=20", "flat-mc", "tree"] {
        conformance::check_agent(&game, agent).unwrap();
    }
}

#[test]
fn its_types_keep_their_names() {
    for name in ["cfr", "alpha-beta", "adaptive", "best-response", "python"] {
        let summary = duel("type = 'counter'", &format!("type = '{name}', own_key = 1")).unwrap();
        assert_eq!(summary.points[0].standings[0].wins, 100, "{name}");
        let spec = format!(r#"{{"type":"{name}","own_key":1}}"#);
        let read: Box<dyn AgentSpec> = serde_json::from_str(&spec).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), spec);
    }
}

#[test]
fn a_seed_gives_the_same_results_and_the_same_json() {
    let summary = duel("type = 'counter'", "type = 'random'").unwrap();
    let PointSummary { params, games, draws, mean_length, seat_wins, standings, .. } =
        &summary.points[0];
    assert_eq!(
        (summary.seed, params, *games, *draws, *mean_length),
        (1, &BTreeMap::new(), 100, 0, 10.0)
    );
    let Standing {
        name,
        wins,
        losses,
        forfeits,
        score,
        score_low,
        score_high,
        elo,
        elo_low,
        elo_high,
        ..
    } = &standings[0];
    assert_eq!((name.as_str(), *wins, *losses, *forfeits), ("first", 97, 3, 0));
    assert_eq!(seat_wins, &[53, 47]);
    assert!(score_low < score && score < score_high && elo_low < elo && elo < elo_high);
    let json = serde_json::to_value(&summary).unwrap();
    assert_eq!(json["format"], 1);
    assert_eq!(json["points"][0]["gaps"][0]["ahead"], "first");
    assert_eq!(json["points"][0]["head_to_head"][0][1], *score);
}

#[test]
fn faults_and_errors_do_what_they_did() {
    let summary = duel("type = 'counter', fault = 'forfeit'", "type = 'random'").unwrap();
    assert_eq!(summary.points[0].standings[1].forfeits, 100);
    let error = duel("type = 'counter', fault = 'abort'", "type = 'random'").unwrap_err();
    let error: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(error.to_string().contains("cannot go on"));
    assert!(Tournament::from_file("no such file.toml").is_err());
    let _: fn() -> ExitCode = tournoi::main;
}

#[test]
fn the_generator_gives_the_same_numbers() {
    let mut rng = Rng::new(7);
    let mut items = [0, 1, 2, 3];
    rng.shuffle(&mut items);
    let drawn = (
        rng.bits(),
        rng.below(1000),
        rng.fraction(),
        rng.pick(&items),
        rng.weighted(&[1.0, 2.0, 3.0]),
    );
    assert_eq!(
        (items, drawn),
        ([2, 1, 3, 0], (7_880_630_202_246_103_356, 963, 0.465_703_689_140_478_44, 3, 1))
    );
}

#[test]
fn bobail_has_its_methods() -> Result<(), Box<dyn std::error::Error>> {
    let position: Position = "11.11/..B../1..../...../22222 1 b".parse()?;
    let game = Bobail::default().with_start(position).with_max_turns(9)?;
    let mut rng = Rng::new(1);
    let state: bobail::State = game.start(&mut rng);
    assert_eq!((state.position(), state.turns()), (&position, 0));
    assert_eq!(
        (position.mover(), position.phase(), position.pawns(0).count()),
        (0, bobail::Phase::Bobail, 5)
    );
    let mut legal = Vec::new();
    game.legal_moves(&state, &mut legal);
    let mv = build_agent(&game, "mcts")?.choose(Turn::new(&game, 0, &state, &legal, &mut rng))?;
    assert_eq!(mv, bobail::Move { from: position.bobail(), to: Square::new(0, 2).unwrap() });
    assert_eq!((mv.from.row(), mv.from.column(), position.after(mv).winner()), (1, 2, Some(0)));
    let _: NotationError = "Z9-Z9".parse::<bobail::Move>().unwrap_err();
    Ok(())
}

#[test]
fn three_pebbles_has_its_methods() -> Result<(), SpecError> {
    let game = ThreePebbles::new(&[3, 2])?.with_starter(1)?.with_max_stalled_rounds(5)?;
    let mut rng = Rng::new(1);
    let mut state: three_pebbles::State = game.start(&mut rng);
    for mv in [2, 1, 0, 3, 1, 0, 4] {
        game.play(&mut state, mv, &mut rng);
    }
    let view: three_pebbles::View = game.view(&state, 1);
    assert_eq!(
        (view.seat(), view.starter(), view.hand(), view.pebbles()),
        (1, 0, Some(0), &[2, 2][..])
    );
    assert_eq!((view.phase(), view.guesses().collect()), (three_pebbles::Phase::Guess, vec![4]));
    let three_pebbles::Reveal { hands, guesses, .. } = view.last_round().unwrap();
    assert_eq!((hands, guesses), (&[1, 2][..], &[3, 0][..]));
    Ok(())
}
