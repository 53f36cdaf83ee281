//! The folders are layers, and each imports only from those before it.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 16] = [
    "util",
    "core",
    "spec",
    "play",
    "stats",
    "learn",
    "solve",
    "games",
    "agents",
    "setup",
    "conformance",
    "runs",
    "report",
    "ops",
    "web",
    "cli",
];

struct Source {
    path: PathBuf,
    layer: usize,
    /// Without comments and tests, which may use anything.
    code: String,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources() -> Vec<Source> {
    let mut sources = Vec::new();
    for (layer, name) in LAYERS.iter().enumerate() {
        let folder = if *name == "agents" { root().into() } else { root().join("src") };
        gather(&folder.join(name), layer, &mut sources);
    }
    sources
}

fn gather(folder: &Path, layer: usize, sources: &mut Vec<Source>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            gather(&path, layer, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("tests.rs")
        {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.push(Source { path, layer, code: code.join("\n") });
        }
    }
}

fn layer_of(name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == name)
}

#[test]
fn every_file_is_in_a_layer() {
    for entry in std::fs::read_dir(root().join("src")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(layer_of(&name).is_some() || name == "lib.rs" || name == "main.rs", "src/{name}");
    }
}

#[test]
fn no_import_goes_against_the_order() {
    for Source { path, layer, code } in sources() {
        for rest in code.split("crate::").skip(1) {
            let name = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            // A path through the crate's root, such as `crate::Rules`, would hide its layer.
            let is_earlier = layer_of(name).is_some_and(|imported| imported <= layer);
            assert!(is_earlier, "{} imports crate::{name}", path.display());
        }
        let folders = path
            .strip_prefix(root())
            .unwrap()
            .iter()
            .filter(|part| *part != "src" && *part != "mod.rs");
        let way_out = "super::".repeat(folders.count());
        assert!(!code.contains(&way_out), "{} leaves its layer through {way_out}", path.display());
    }
}

#[test]
fn no_file_of_setup_imports_itself_through_others() {
    let module = |path: &Path| {
        let file = if path.ends_with("mod.rs") { path.parent().unwrap() } else { path };
        file.file_stem().unwrap().to_str().unwrap().to_owned()
    };
    let mut imports = Vec::new();
    for Source { path, code, .. } in sources().iter().filter(|file| LAYERS[file.layer] == "setup") {
        let statements = code.split(';').filter_map(|text| text.split_once("use "));
        let paths = statements.map(|(_, path)| path);
        let own = paths.filter(|path| {
            let first = path.split("::").next().unwrap();
            first == "super"
                || path.starts_with("crate::setup")
                || code.contains(&format!("mod {first};"))
        });
        let words = own.flat_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_'));
        // A folder's name is on the way to its files, and its `mod.rs` only declares them.
        if module(path) != "config" {
            imports.push((module(path), words.map(String::from).collect::<Vec<_>>()));
        }
    }
    // Files that import none of the others are taken away, until none is left.
    while !imports.is_empty() {
        let left: Vec<_> = imports.iter().map(|(name, _)| name.clone()).collect();
        imports.retain(|(_, used)| used.iter().any(|name| left.contains(name)));
        assert!(imports.len() < left.len(), "there is a circle among {left:?}");
    }
}

#[test]
fn only_the_command_line_parses_arguments_and_prints() {
    for Source { path, layer, code } in sources() {
        if Some(layer) != layer_of("cli") {
            for word in [
                "clap",
                "print!",
                "println!",
                "io::stdout",
                "io::stderr",
                "io::stdin",
                "ProgressBar",
            ] {
                assert!(!code.contains(word), "{} uses {word}", path.display());
            }
        }
    }
}

#[test]
fn nothing_generic_names_a_bundled_game_or_agent() {
    for Source { path, layer, code } in sources() {
        let layer = LAYERS[layer];
        let mut forbidden = Vec::new();
        let is_for_one_game = path.ends_with("setup/games.rs")
            || path.iter().any(|part| part == "adaptive" || part == "inference");
        if layer != "games" && !is_for_one_game {
            forbidden.extend([
                "Bobail",
                "ThreePebbles",
                "bobail::",
                "three_pebbles",
                "\"bobail\"",
                "\"three-pebbles\"",
            ]);
        }
        if layer != "agents" {
            forbidden.extend([
                "Mcts",
                "\"mcts\"",
                "\"random\"",
                "\"human\"",
                "\"external\"",
                "\"perfect\"",
            ]);
        }
        for name in forbidden {
            assert!(!code.contains(name), "{} names {name}", path.display());
        }
    }
}
