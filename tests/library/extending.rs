//! Games and agents from outside the library, sound and flawed.

use std::fmt;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use tournoi::conformance::{check_agent, check_game, check_secrets};
use tournoi::games::Bobail;
use tournoi::games::bobail::Move;
use tournoi::ops::{Replay, Report, Run};
use tournoi::{
    Agent, AgentSpec, AnyGame, Encoding, ErrorKind, Fault, Game, Observer, Quiet, Rng, Rules,
    Session, Slot, SpecError, StoredRun, Tournament, Turn,
};

use crate::{BOBAIL, PEBBLES, RANDOM, run, standing};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    ShowsMove,
    ShowsCard,
    Stuck,
    Ambiguous,
    Overpays,
    LendsTheState,
}

/// Seat 1 is dealt a card and hides a coin; seat 2 wins by calling the coin.
#[derive(Clone)]
struct Coins(Flaw);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Table {
    card: Option<bool>,
    coin: Option<bool>,
    call: Option<bool>,
    mover: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Side {
    heads: bool,
    ambiguous: bool,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.heads || self.ambiguous { "heads" } else { "tails" })
    }
}

impl Game for Coins {
    type State = Table;
    type View = Table;
    type Move = Side;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, chance: &mut Rng) -> Table {
        Table { card: Some(chance.below(2) == 0), coin: None, call: None, mover: 0 }
    }

    fn mover(&self, table: &Table) -> Option<usize> {
        (table.mover < 2).then_some(table.mover)
    }

    fn legal_moves(&self, table: &Table, moves: &mut Vec<Side>) {
        if self.0 != Flaw::Stuck || table.mover == 0 {
            moves.extend(
                [true, false].map(|heads| Side { heads, ambiguous: self.0 == Flaw::Ambiguous }),
            );
        }
    }

    fn play(&self, table: &mut Table, side: Side, _: &mut Rng) {
        *[&mut table.coin, &mut table.call][table.mover] = Some(side.heads);
        table.mover += 1;
    }

    fn payoff(&self, table: &Table, seat: usize) -> f64 {
        f64::from((table.coin == table.call) == (seat == 1) || self.0 == Flaw::Overpays)
    }

    fn view(&self, table: &Table, seat: usize) -> Table {
        let card = table.card.filter(|_| seat == 0 || self.0 == Flaw::ShowsCard);
        Table {
            card,
            coin: table.coin.filter(|_| seat == 0 || self.0 == Flaw::ShowsMove),
            ..*table
        }
    }

    fn borrow_view<'a>(&self, table: &'a Table) -> Option<&'a Table> {
        (self.0 == Flaw::LendsTheState).then_some(table)
    }

    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn sample(&self, view: &Table, rng: &mut Rng) -> Table {
        let mut toss = || Some(rng.below(2) == 0);
        Table {
            card: view.card.or_else(&mut toss),
            coin: view.coin.or_else(toss).filter(|_| view.mover > 0),
            ..*view
        }
    }

    fn next_move_is_secret(&self, table: &Table) -> bool {
        table.mover == 0
    }
}

impl Encoding<Self> for Coins {
    fn shape(&self) -> Vec<usize> {
        vec![1]
    }

    fn actions(&self) -> usize {
        2
    }

    fn observe(&self, view: &Table, _seat: usize, cells: &mut [u8]) {
        cells[0] = (view.card == Some(true)).into();
    }

    fn action(&self, _view: &Table, side: Side) -> usize {
        side.heads.into()
    }
}

fn check(flaw: Flaw) -> Result<(), String> {
    let redeal = |table: &Table, seat, _: &mut Rng| Table {
        card: table.card.map(|card| card ^ (seat == 1)),
        ..*table
    };
    check_game(&Coins(flaw))
        .and_then(|()| check_secrets(&Coins(flaw), redeal))
        .map_err(|why| why.to_string())
}

#[test]
fn the_conformance_checks_catch_each_flaw() {
    assert_eq!(check(Flaw::None), Ok(()));
    for (flaw, why) in [
        (Flaw::ShowsMove, "shows a secret"),
        (Flaw::ShowsCard, "shows a secret"),
        (Flaw::Stuck, "no legal move"),
        (Flaw::Ambiguous, "reads back as"),
        (Flaw::Overpays, "add up to 1"),
        (Flaw::LendsTheState, "not the mover's view"),
    ] {
        assert!(check(flaw).unwrap_err().contains(why), "{:?}", check(flaw));
    }
}

#[test]
fn the_bundled_agents_play_a_new_game() {
    for agent in ["random", "flat-mc", "mcts"] {
        check_agent(&Coins(Flaw::None), agent).unwrap();
    }
    assert!(
        check_agent(&Coins(Flaw::None), "tree").unwrap_err().to_string().contains("no features")
    );
}

#[test]
fn a_game_that_breaks_its_contract_is_an_error_that_names_it() {
    for (flaw, how) in [(Flaw::Stuck, "no legal move"), (Flaw::Overpays, "add up to 1")] {
        for agent in ["random", "flat-mc", "mcts", "mcts:threads=2"] {
            let tournament =
                Tournament::builder().game_value(Coins(flaw)).agent("a", agent).seed(1).build();
            let error = tournament.unwrap().run().unwrap_err();
            let message = error.to_string();
            assert_eq!(error.kind(), ErrorKind::Game, "{agent}: {message}");
            assert!(message.starts_with("the game `Coins") && message.contains(how), "{message}");
        }
    }
    let mut session = Session::new(Coins(Flaw::Stuck), 0).unwrap();
    assert_eq!(session.play_text("heads").unwrap_err().kind(), ErrorKind::Game);
    let mut batch = Rules::new(Coins(Flaw::Overpays)).batch(1, 0).unwrap();
    batch.step(&[0], &mut [0.0; 2]).unwrap();
    assert!(batch.step(&[0], &mut [0.0; 2]).unwrap_err().to_string().contains("add up to 1"));
}

#[derive(Default)]
struct Warnings(Mutex<String>);

impl Observer for Warnings {
    fn warn(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
}

#[test]
fn a_report_by_a_program_that_lacks_the_game_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let tournament =
        Tournament::builder().game_value(Coins(Flaw::None)).agent("a", "random").build();
    Run::new(&tournament.unwrap()).folder(&folder).execute(&Quiet).unwrap();

    let stored = StoredRun::open(&folder).unwrap();
    let warnings = Warnings::default();
    assert_eq!(Report::new(&stored).execute(&warnings).unwrap().points[0].games, 100);
    let page = std::fs::read_to_string(folder.path().join("report.html")).unwrap();
    for text in [page, warnings.0.into_inner().unwrap()] {
        assert!(text.contains("this program cannot build the run"));
    }
    assert_eq!(Replay::new(&stored, 1).execute(&Quiet).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[derive(Clone, Serialize, Deserialize)]
struct Rogue {
    vice: String,
}

impl Agent<Bobail> for Rogue {
    fn choose(&mut self, turn: Turn<Bobail>) -> Result<Move, Fault> {
        Ok(match self.vice.as_str() {
            "cheats" => Move { to: turn.legal[0].from, ..turn.legal[0] },
            _ => turn.legal[rand::random_range(0..turn.legal.len())],
        })
    }
}

#[derive(Clone)]
pub struct Panicker;

impl<G: Game> Agent<G> for Panicker {
    fn choose(&mut self, _: Turn<G>) -> Result<G::Move, Fault> {
        panic!("no idea")
    }
}

#[typetag::serde(name = "rogue")]
impl AgentSpec for Rogue {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        match self.vice.as_str() {
            "panics" => slot.fill::<AnyGame>(Panicker),
            _ => slot.fill::<Bobail>(self.clone()),
        }
        Ok(())
    }
}

#[test]
fn the_agent_check_catches_each_vice() {
    for (vice, why) in [
        ("cheats", "illegal move"),
        ("panics", "panicked: no idea"),
        ("gambles", "one seed gave two games"),
    ] {
        let message =
            check_agent(&Bobail::default(), &format!("rogue:vice={vice}")).unwrap_err().to_string();
        assert!(message.contains(why), "{message}");
    }
}

#[test]
fn a_rust_agent_that_cheats_or_panics_forfeits() {
    let point = run(BOBAIL, 10, &["type = 'rogue', vice = 'cheats'", RANDOM]);
    assert_eq!((standing(&point, "rogue").forfeits, standing(&point, "random").wins), (10, 10));

    let agents = [RANDOM, "type = 'rogue', vice = 'panics'", "type = 'mcts', playouts = 5"];
    let point = run(&format!("{PEBBLES}, players = 3"), 12, &agents);
    assert_eq!((standing(&point, "rogue").losses, point.draws), (12, 12));
    assert_eq!(["random", "mcts"].map(|name| standing(&point, name).score), [0.5, 0.5]);
}

#[test]
fn an_agent_for_one_game_is_refused_at_another() {
    let config = "game.type = 'three-pebbles'\nagents = [{ type = 'rogue', vice = 'cheats' }]";
    assert!(
        Tournament::from_toml(config)
            .err()
            .unwrap()
            .to_string()
            .contains("`rogue` does not play this game")
    );
}
