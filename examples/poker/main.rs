//! Kuhn and Leduc poker. They have no solver of their own, yet are solved and graded exactly:
//!
//! ```text
//! cargo run --release --example poker -- solve leduc
//! cargo run --release --example poker -- grade kuhn:players=3 --explain
//! cargo run --release --example poker -- play leduc human cfr
//! ```

mod kuhn;
mod leduc;
#[cfg(test)]
mod tests;

fn main() -> std::process::ExitCode {
    tournoi::main()
}
