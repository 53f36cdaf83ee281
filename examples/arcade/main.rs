//! Two games and three agents from outside Tournoi, and a tour of the library with them.
//!
//! `cargo run --release --example arcade` takes the tour. With arguments it is the `tournoi`
//! command: `cargo run --release --example arcade -- play tic-tac-toe human alpha-beta:depth=9`.

mod alpha_beta;
mod kuhn;
mod q_learner;
mod sloppy;
#[cfg(test)]
mod tests;
mod tic_tac_toe;
mod tour;

use std::process::ExitCode;

fn main() -> ExitCode {
    if std::env::args_os().len() > 1 {
        return tournoi::main();
    }
    if let Err(why) = tour::take() {
        eprintln!("error: {why}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
