//! How fast search, tournaments and bots run. `cargo bench` prints each as a throughput.

#[expect(dead_code, reason = "the example's `main`")]
#[path = "../examples/connect_four.rs"]
mod connect_four;

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use tournoi::games::{Bobail, ThreePebbles};
use tournoi::{Game, Rng, Tournament, Turn, build_agent};

const TEXTBOOK: &str = "mcts:rollout=uniform,solver=false,playouts=";

fn measure<T>(criterion: &mut Criterion, name: &str, elements: u64, mut work: impl FnMut() -> T) {
    let (group, name) = name.split_once('/').unwrap();
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(elements));
    group.bench_function(name, |bencher| bencher.iter(&mut work));
}

/// The first decision of a game, by a fresh agent, in playouts or positions. `agent` ends with the
/// key that counts them.
fn search<G: Game>(criterion: &mut Criterion, name: &str, game: &G, agent: &str, playouts: u64) {
    let (mut rng, mut legal) = (Rng::new(1), Vec::new());
    let state = game.start(&mut rng);
    let seat = game.mover(&state).unwrap();
    let view = game.view(&state, seat);
    game.legal_moves(&state, &mut legal);
    measure(criterion, &format!("search/{name}"), playouts, || {
        let mut agent = build_agent(game, &format!("{agent}{playouts}")).unwrap();
        agent.choose(Turn::new(game, seat, &view, &legal, &mut rng)).unwrap()
    });
}

/// Three Pebbles against `random`, in games.
fn tournament(criterion: &mut Criterion, name: &str, agent: &str, games: u64, threads: usize) {
    let agents = format!("[{{ name = 'hero', {agent} }}, {{ type = 'random' }}]");
    let config =
        format!("seed = 1\ngame.type = 'three-pebbles'\nmatch.games = {games}\nagents = {agents}");
    let tournament = Tournament::from_toml(&config).unwrap().with_threads(threads);
    let summary = tournament.run().unwrap();
    // A bot is measured in its own moves: a hand and a guess in each round.
    let elements = if name == "bot-moves" {
        (2.0 * summary.points[0].mean_length * games as f64) as u64
    } else {
        games
    };
    measure(criterion, &format!("tournament/{name}"), elements, || tournament.run().unwrap());
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let criterion = &mut criterion.measurement_time(Duration::from_secs(2)).configure_from_args();

    search(criterion, "connect-four-textbook", &connect_four::ConnectFour {}, TEXTBOOK, 100_000);
    search(criterion, "bobail-textbook", &Bobail::default(), TEXTBOOK, 100_000);
    search(criterion, "bobail-default", &Bobail::default(), "mcts:playouts=", 100_000);
    search(
        criterion,
        "largest-three-pebbles",
        &ThreePebbles::new(&[100; 32]).unwrap(),
        "mcts:playouts=",
        1000,
    );

    search(criterion, "bobail-alpha-beta", &Bobail::default(), "alpha-beta:nodes=", 100_000);

    tournament(criterion, "random", "type = 'random'", 100_000, 1);
    tournament(criterion, "random-two-threads", "type = 'random'", 100_000, 2);
    tournament(criterion, "tree", "type = 'tree'", 50_000, 1);
    tournament(criterion, "mcts", "type = 'mcts', playouts = 100", 200, 1);
    tournament(criterion, "mcts-two-threads", "type = 'mcts', playouts = 100", 200, 2);
    let starter = "type = 'external', command = ['python3', 'configs/bots/starter.py']";
    tournament(criterion, "bot-moves", starter, 200, 1);
    criterion.final_summary();
}
