//! A maintainer's tool: picks Bobail's book out of the solved table.
//!
//! `cargo run --release --features tools --example write_book`

use std::error::Error;

const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/bobail/book/proof.bin");

fn main() -> Result<(), Box<dyn Error>> {
    std::fs::write(BOOK, tournoi::games::bobail::write_book()?)?;
    println!("Wrote {BOOK}. Check it with `cargo test --test library -- --ignored`.");
    Ok(())
}
