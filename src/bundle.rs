//! The files that are built into the binary.

use include_dir::{Dir, include_dir};

pub(crate) static CONFIGS: Dir = include_dir!("$CARGO_MANIFEST_DIR/configs");
static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/models");

/// The name and text of each file in `folder` with this extension.
fn files(
    folder: &'static Dir,
    extension: &str,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let named = folder
        .files()
        .filter(move |file| file.path().extension().is_some_and(|own| own == extension));
    named.filter_map(|file| file.path().file_stem()?.to_str().zip(file.contents_utf8()))
}

pub(crate) fn configs() -> impl Iterator<Item = (&'static str, &'static str)> {
    files(&CONFIGS, "toml")
}

pub(crate) fn models() -> impl Iterator<Item = (&'static str, &'static str)> {
    files(&MODELS, "json")
}
