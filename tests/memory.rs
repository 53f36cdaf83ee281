//! What the product allocates, counted by an allocator that this test binary has to itself.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tournoi::games::{Bobail, ThreePebbles};
use tournoi::{Game, Rng, Tournament, Turn, build_agent};

#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    allocations: usize,
    bytes: isize,
    peak: isize,
}

thread_local!(static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, bytes: 0, peak: 0 }) });

fn count(allocations: usize, change: isize) {
    let Usage { allocations: before, bytes, peak } = USAGE.get();
    USAGE.set(Usage {
        allocations: before + allocations,
        bytes: bytes + change,
        peak: peak.max(bytes + change),
    });
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(1, size.cast_signed() - layout.size().cast_signed());
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn usage_of<T>(work: impl FnOnce() -> T) -> Usage {
    USAGE.take();
    work();
    USAGE.get()
}

/// What the first decision of a game takes, and the playouts that were run.
fn decision<G: Game>(game: &G, agent: &str) -> (Usage, u64) {
    let (mut agent, mut rng, mut legal) =
        (build_agent(game, agent).unwrap(), Rng::new(1), Vec::new());
    let state = game.start(&mut rng);
    let seat = game.mover(&state).unwrap();
    game.legal_moves(&state, &mut legal);
    let usage = usage_of(|| {
        agent.choose(Turn::new(game, seat, &game.view(&state, seat), &legal, &mut rng))
    });
    (usage, agent.explain().unwrap().playouts)
}

#[test]
#[ignore = "slow"]
fn playouts_allocate_nothing() {
    fn check(game: &impl Game) {
        for agent in ["mcts:", "mcts:rollout=uniform,solver=false,", "flat-mc:"] {
            let [few, many] = [100, 50_000]
                .map(|playouts| decision(game, &format!("{agent}playouts={playouts}")));
            assert_eq!((few.0.allocations, many.1), (many.0.allocations, 50_000), "{agent}");
        }
    }
    check(&Bobail::default());
    check(&ThreePebbles::new(&[3, 3, 3]).unwrap());
}

#[test]
fn search_goes_on_within_its_memory_cap() {
    for agent in
        ["mcts:", "mcts:rollout=uniform,"].map(|keys| format!("{keys}playouts=100000,memory_mb=1"))
    {
        for (usage, playouts) in [
            decision(&Bobail::default(), &agent),
            decision(&ThreePebbles::new(&[9, 9]).unwrap(), &agent),
        ] {
            assert!(usage.peak < 1_100_000 && playouts == 100_000, "{agent}: {usage:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_runs_memory_does_not_grow_with_its_games() {
    let [few, many] = [5000, 200_000].map(|games| {
        let config = format!(
            "game.type = 'bobail'\nmatch.games = {games}\nagents = [{{ type = 'random' }}]"
        );
        usage_of(|| Tournament::from_toml(&config).unwrap().with_threads(1).run()).peak
    });
    assert!(many < few + 300_000, "{few} bytes, then {many}");
}

#[test]
fn a_large_table_takes_little_memory_for_each_point() {
    let mut builder = Tournament::builder().game("three-pebbles:players=32,pebbles=1").games(1);
    for agent in 0..31 {
        builder = builder.agent(&agent.to_string(), "random");
    }
    let tournament =
        builder.sweep("game.max_stalled_rounds", 1..=50).build().unwrap().with_threads(1);
    let peak = usage_of(|| tournament.run().unwrap()).peak;
    assert!(peak < 50 * 60_000, "{peak} bytes");
}

#[test]
fn a_long_game_is_stored_in_a_few_bytes_for_each_move() {
    let folder = tempfile::tempdir().unwrap();
    let builder =
        Tournament::builder().game("three-pebbles:players=32,pebbles=20").agent("a", "random");
    let tournament = builder.games(1).seed(1).build().unwrap().with_threads(1);
    let usage = usage_of(|| {
        tournoi::ops::Run::new(&tournament).folder(&folder).execute(&tournoi::Quiet).unwrap()
    });
    let stored = folder.path().join("games.jsonl").metadata().unwrap().len();
    assert!(stored > 500_000 && (usage.peak as u64) < 2 * stored, "{usage:?} for {stored} bytes");
}
