//! The library, through its public API.

mod agents;
mod alpha_beta;
mod bobail;
mod book;
mod configs;
mod extending;
mod grades;
mod inference;
mod learners;
mod operations;
mod own_solvers;
mod parsers;
mod payoffs;
mod proofs;
mod search;
mod series;
mod sessions;
mod solving;
mod specs;
mod three_pebbles;
mod tournaments;

use tournoi::{Game, PointSummary, Standing, Tournament};

/// Runs one table of `agents` (inline TOML tables) at `game` (the keys of one).
fn run(game: &str, games: u64, agents: &[&str]) -> PointSummary {
    let agents = agents.join("}, {");
    run_config(&format!(
        "seed = 1\ngame = {{ {game} }}\nmatch.games = {games}\nagents = [{{ {agents} }}]"
    ))
}

fn run_config(config: &str) -> PointSummary {
    Tournament::from_toml(config).unwrap().run().unwrap().points.remove(0)
}

fn standing<'a>(point: &'a PointSummary, name: &str) -> &'a Standing {
    point.standings.iter().find(|standing| standing.name == name).unwrap()
}

/// The score of `agent` against `random`.
fn score_against_random(game: &str, games: u64, agent: &str) -> f64 {
    standing(&run(game, games, &[&format!("name = 'hero', {agent}"), RANDOM]), "hero").score
}

fn legal<G: Game>(game: &G, state: &G::State) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(state, &mut moves);
    moves
}

fn payoffs<G: Game>(game: &G, state: &G::State) -> Vec<f64> {
    assert_eq!(game.mover(state), None, "the game should be over");
    (0..game.players()).map(|seat| game.payoff(state, seat)).collect()
}

/// Keeps what `cfr` learns out of the user's data folder, and makes it learn anew in each run.
fn use_fresh_data_folder() {
    static DONE: std::sync::Once = std::sync::Once::new();
    DONE.call_once(|| {
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("library-data");
        let _ = std::fs::remove_dir_all(&folder);
        // SAFETY: only Rust code reads the environment here, and it takes the same lock.
        unsafe { std::env::set_var("TOURNOI_DATA", folder) };
    });
}

const RANDOM: &str = "type = 'random'";
const BOBAIL: &str = "type = 'bobail'";
const PEBBLES: &str = "type = 'three-pebbles'";
