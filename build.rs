//! `include_dir!` cannot tell Cargo which folders it embeds.

fn main() {
    for folder in ["configs", "models", "src/report/html/parts", "src/web/pages"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
