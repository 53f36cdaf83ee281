//! The files that are built into the binary.

use include_dir::{Dir, File, include_dir};

use super::temporary::Temporary;

static CONFIGS: Dir = include_dir!("$CARGO_MANIFEST_DIR/configs");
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

/// The bundled file of this name, followed by the bots that it names or has in a folder of its name.
pub(crate) fn config_with_bots(name: &str) -> Vec<&'static File<'static>> {
    let Some(main) =
        CONFIGS.files().find(|file| file.path().file_stem().is_some_and(|stem| stem == name))
    else {
        return Vec::new();
    };
    let is_named = |file: &&File| {
        let text = main.contents_utf8().unwrap_or_default();
        file.path().starts_with(name)
            || file.path().to_str().is_some_and(|path| text.contains(path))
    };
    std::iter::once(main).chain(CONFIGS.dirs().flat_map(Dir::files).filter(is_named)).collect()
}

/// Writes the bundled configs to a temporary folder, since bots can only run from real files.
pub(crate) fn unpack_configs() -> std::io::Result<Temporary> {
    Temporary::private_folder(|folder| CONFIGS.extract(folder))
}
