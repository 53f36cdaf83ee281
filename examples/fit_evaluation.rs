//! A maintainer's tool: learns Bobail's evaluation from the solved tables for one to five pawns.
//!
//! `cargo run --release --features tools --example fit_evaluation`

use std::error::Error;

use tournoi::Observer;
use tournoi::games::bobail::fit_evaluation;

const WEIGHTS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/bobail/evaluation/weights.bin");
/// The positions that the evaluation is judged by, and so must not learn from.
const TESTS: [&str; 2] = [
    include_str!("../tests/data/bobail-values.tsv"),
    include_str!("../tests/data/bobail-hard.tsv"),
];

struct Printer;

impl Observer for Printer {
    fn note(&self, text: &str) {
        println!("{text}");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut held_out = Vec::new();
    for row in TESTS.iter().flat_map(|table| table.lines().skip(1)) {
        held_out.push(row.split('\t').next().unwrap_or_default().parse()?);
    }
    std::fs::write(WEIGHTS, fit_evaluation(&held_out, &Printer)?)?;
    println!("Wrote {WEIGHTS}. Now raise Bobail's `evaluation_revision`.");
    Ok(())
}
