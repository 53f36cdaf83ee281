//! Tournaments built in code, and the operations on them.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tournoi::games::{Bobail, ThreePebbles};
use tournoi::ops::{self, Analyze, Generate, Grade, Report, Run, Solve, Train};
use tournoi::{
    Canceller, Error, ErrorKind, Format, Observer, Quiet, Rules, Seats, Sprt, StoredRun, Summary,
    Tournament, TournamentBuilder, Verdict, build_agent,
};

fn duel() -> TournamentBuilder {
    Tournament::builder().game("three-pebbles").agent("a", "tree").agent("b", "random").seed(3)
}

fn json(summary: &Summary) -> String {
    serde_json::to_string(summary).unwrap()
}

fn read(folder: &Path, file: &str) -> String {
    std::fs::read_to_string(folder.join(file)).unwrap()
}

#[test]
fn a_builder_plays_the_games_of_the_same_config() {
    let config = "seed = 3
        game = { type = 'three-pebbles', players = 4 }
        match = { games = 12, format = 'gauntlet', seats = 'fixed', opening_moves = 2, fill = 'b' }
        agents = [{ name = 'a', type = 'flat-mc', playouts = 9 }, { name = 'b', type = 'random' }]
        sweep.'game.pebbles' = [1, 2]";
    let built = Tournament::builder()
        .game("three-pebbles:players=4")
        .agent("a", "flat-mc:playouts=9")
        .agent("b", "random")
        .games(12)
        .format(Format::Gauntlet)
        .seats(Seats::Fixed)
        .opening_moves(2)
        .fill("b")
        .sweep("game.pebbles", [1, 2])
        .seed(3);
    assert_eq!(
        json(&built.build().unwrap().run().unwrap()),
        json(&Tournament::from_toml(config).unwrap().run().unwrap())
    );
}

#[test]
fn values_play_as_their_specs_do() {
    let game = ThreePebbles::new(&[3, 3]).unwrap();
    let values = Tournament::builder().game_value(game.clone()).agent("a", "tree").seed(3);
    let values = values.agent_factory("b", move || build_agent(&game, "random").unwrap());
    assert_eq!(
        json(&values.build().unwrap().run().unwrap()),
        json(&duel().build().unwrap().run().unwrap())
    );
}

#[test]
fn a_builder_names_its_first_mistake() {
    let at_bobail = || build_agent(&Bobail::default(), "random").unwrap();
    for (builder, message) in [
        (Tournament::builder().agent("a", "random"), "the key `game` is missing"),
        (duel().game("bobail:pawn=2"), "`bobail:pawn=2`: pawn: unknown key `pawn`; did you mean"),
        (duel().agent("c", "mcts:playouts"), "`mcts:playouts`: `playouts` is not of the form"),
        (duel().agent("a", "mcts"), "`mcts`: name: duplicate agent name"),
        (duel().games(0), "match.games: must be from 1"),
        (duel().games(u64::MAX), "match.games: must be from 1"),
        (duel().agent_factory("c", at_bobail), "`c`: type: `c` does not play this game"),
        (duel().game_value(Bobail::default()).sweep("game.pawns", [2]), "sweep.game.pawns: only"),
    ] {
        let error = builder.build().err().unwrap().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_cancelled_run_resumes_to_the_same_bytes_and_streams_the_games_that_were_watched() {
    let [whole, resumed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let tournament = duel().games(3000).build().unwrap();
    Run::new(&tournament).folder(&whole).execute(&Quiet).unwrap();

    let canceller = Canceller::default();
    let mut watched = Vec::new();
    let run = Run::new(&tournament).folder(&resumed).on_game(|game| {
        watched.push(game.clone());
        if game.number == 1234 {
            canceller.cancel();
        }
    });
    assert_eq!(run.execute(&canceller).unwrap().unplayed, Some(3000 - 1234));
    let run = Run::new(&tournament).folder(&resumed).on_game(|game| watched.push(game.clone()));
    let summary = run.execute(&Quiet).unwrap();

    for file in ["run.json", "games.jsonl", "summary.json", "report.html"] {
        assert!(read(whole.path(), file) == read(resumed.path(), file), "{file}");
    }
    let stored = StoredRun::open(&resumed).unwrap();
    assert!(stored.games().unwrap().map(Result::unwrap).eq(watched.clone()));
    assert_eq!(json(&stored.summary(&Quiet).unwrap()), json(&summary));
    let first_line = read(whole.path(), "games.jsonl").lines().next().unwrap().to_owned();
    assert_eq!(serde_json::to_string(&watched[0]).unwrap(), first_line);
}

#[test]
fn a_summary_reads_back_with_its_verdict() {
    let summary = duel().games(10_000).sprt(Sprt::new(0.0, 30.0)).build().unwrap().run().unwrap();
    let copy: Summary = serde_json::from_str(&json(&summary)).unwrap();
    assert_eq!(json(&copy), json(&summary));
    assert_eq!(copy.sprt.unwrap().verdict, Verdict::H1);
}

/// Cancels once it has heard of some progress, and checks that tasks are ended.
#[derive(Default)]
struct Impatient {
    steps: AtomicU64,
    open_tasks: Mutex<Vec<String>>,
}

impl Observer for Impatient {
    fn begin(&self, task: &str, _total: Option<u64>) {
        self.open_tasks.lock().unwrap().push(task.into());
    }

    fn advance(&self, steps: u64) {
        self.steps.fetch_add(steps, Ordering::Relaxed);
    }

    fn end(&self) {
        self.open_tasks.lock().unwrap().pop().unwrap();
    }

    fn is_cancelled(&self) -> bool {
        self.steps.load(Ordering::Relaxed) > 0
    }
}

#[track_caller]
fn assert_cancels<T>(operation: impl FnOnce(&dyn Observer) -> Result<T, Error>) {
    let observer = Impatient::default();
    assert_eq!(operation(&observer).err().map(|error| error.kind()), Some(ErrorKind::Cancelled));
    assert_eq!(observer.open_tasks.into_inner().unwrap(), [""; 0]);
}

/// Plays the move at a fixed place, counted round the legal ones.
#[derive(Clone)]
struct Nth(usize);

impl<G: tournoi::Game> tournoi::Agent<G> for Nth {
    fn choose(&mut self, turn: tournoi::Turn<G>) -> Result<G::Move, tournoi::Fault> {
        Ok(turn.legal[self.0 % turn.legal.len()])
    }
}

#[test]
fn an_agent_value_resumes_only_if_it_plays_as_before_or_states_its_version() {
    let run = |folder: &std::path::Path, place, version: Option<&str>| {
        let builder = Tournament::builder().game("three-pebbles:players=3").seed(1).games(12);
        let mut builder = builder.series(3).opening_moves(2).agent("random", "random");
        builder = builder.agent_value::<tournoi::AnyGame>("nth", Nth(place));
        if let Some(version) = version {
            builder = builder.agent_version("nth", version);
        }
        let summary = Run::new(&builder.build().unwrap()).folder(folder).execute(&Quiet);
        summary.map(drop).map_err(|why| why.to_string())
    };
    let [plain, stated] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert_eq!([0, 0].map(|place| run(plain.path(), place, None)), [Ok(()), Ok(())]);
    assert!(run(plain.path(), 1, None).unwrap_err().contains("`redo` the name `nth`"));
    assert_eq!([0, 1].map(|place| run(stated.path(), place, Some("1"))), [Ok(()), Ok(())]);
    assert!(run(stated.path(), 1, Some("2")).unwrap_err().contains("was 1, and is now 2"));
}

/// Cancels once it has been asked so many times.
struct Countdown(std::sync::atomic::AtomicI64);

impl tournoi::Observer for Countdown {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) <= 0
    }
}

#[test]
fn a_search_is_cancelled_in_the_middle_of_its_move() {
    let searches =
        ["mcts:playouts=100000000,threads=2", "flat-mc:playouts=100000000", "alpha-beta:depth=60"];
    for search in searches {
        let tournament = Tournament::builder().game("bobail").agent("a", search).build().unwrap();
        let summary = Run::new(&tournament).execute(&Countdown(100.into())).unwrap();
        assert_eq!(summary.unplayed, Some(100), "{search}");
    }
}

#[test]
fn every_long_operation_reports_progress_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let endless = duel().games(1_000_000_000).build().unwrap();
    assert!(Run::new(&endless).execute(&Impatient::default()).unwrap().unplayed.is_some());
    assert_cancels(|observer| Generate::new(&endless, path("never.csv")).execute(observer));
    let sampled = duel().agent("c", "mcts").build().unwrap();
    assert_cancels(|observer| Grade::new(&sampled).execute(observer));
    assert_cancels(|observer| Analyze::new(&Rules::parse("bobail")?).perft(12).execute(observer));
    assert_cancels(|observer| {
        Solve::new(&Rules::parse("three-pebbles:pebbles=12")?).execute(observer)
    });
    assert_cancels(|observer| duel().game("three-pebbles:players=5").prepare(observer));

    let short = duel().build().unwrap();
    Generate::new(&short, path("data.csv")).execute(&Quiet).unwrap();
    assert_cancels(|observer| Train::new(path("data.csv"), path("never.json")).execute(observer));
    Run::new(&short).folder(path("run")).execute(&Quiet).unwrap();
    assert_cancels(|observer| Report::new(&StoredRun::open(path("run"))?).execute(observer));
    assert!(!path("never.csv").exists() && !path("never.json").exists());
}

#[test]
fn errors_have_kinds() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let run = |builder: TournamentBuilder| {
        Run::new(&builder.build()?).folder(path("run")).execute(&Quiet)
    };
    run(duel()).unwrap();
    std::fs::write(path("model.json"), "{}").unwrap();
    for (error, kind) in [
        (Rules::parse("chess").err(), ErrorKind::Input),
        (Run::new(&duel().build().unwrap()).shard(3, 2).execute(&Quiet).err(), ErrorKind::Input),
        (ops::inspect(path("absent.json")).err(), ErrorKind::Io),
        (ops::inspect(path("model.json")).err(), ErrorKind::Data),
        (run(duel().seed(4)).err(), ErrorKind::Conflict),
        (
            run(duel().game("three-pebbles:players=3").agent("c", "perfect")).err(),
            ErrorKind::Unsupported,
        ),
    ] {
        assert_eq!(error.as_ref().map(Error::kind), Some(kind), "{error:?}");
    }
}

#[test]
fn shards_are_joined_only_if_an_agent_value_plays_alike_in_them() {
    let folders = [(1, 0), (2, 0), (2, 1)].map(|(shard, place)| {
        let builder =
            Tournament::builder().game("bobail").seed(1).games(4).agent("random", "random");
        let tournament =
            builder.agent_value::<tournoi::AnyGame>("nth", Nth(place)).build().unwrap();
        let folder = tempfile::tempdir().unwrap();
        Run::new(&tournament).shard(shard, 2).folder(&folder).execute(&Quiet).unwrap();
        folder
    });
    let join = |second: usize| tournoi::StoredRun::open_shards(&[&folders[0], &folders[second]]);
    assert!(join(1).is_ok());
    assert!(join(2).is_err_and(|why| why.to_string().contains("`nth` has changed")));
}

#[test]
fn the_builder_samples_tables_anchors_ratings_and_checks_names() {
    let builder = || duel().agent("c", "random").agent("d", "random").games(2);
    let sampled = builder().format(Format::Sampled).tables(2).anchor("b").build().unwrap();
    let point = sampled.run().unwrap().points.remove(0);
    assert_eq!((point.games, point.standing("b").unwrap().elo), (8, 0.0));
    assert!(builder().agent_version("e", "1").build().is_err());
}
