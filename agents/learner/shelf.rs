//! Finds the model that a config asks for.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::core::game::Game;
use crate::learn::{Kind, Model, train_on_the_spot};
use crate::spec::Slot;
use crate::util::bundle;

/// `source` is a file, a bundled model's name, or a kind, which stands for its default model.
pub fn fetch(source: &str, slot: &Slot) -> Result<Arc<Model>> {
    let (context, path) = (slot.context, slot.context.folder.join(source));
    let bundled =
        |name: &str, text| context.shared(format!("bundled {name}"), || Model::parse(text));
    if !path.is_file() {
        if let Some((name, text)) = bundle::models().find(|(name, _)| *name == source) {
            return bundled(name, text);
        }
        if let Some(kind) = Kind::named(source) {
            let features = slot.game().features().context("this game supplies no features")?;
            for (name, text) in bundle::models().filter(|(name, _)| name.ends_with(source)) {
                let model = bundled(name, text)?;
                if model.is_trained_for(&features.rules()) {
                    return Ok(model);
                }
            }
            let train =
                || train_on_the_spot(slot.game(), features, kind).context("no model was given");
            return context.shared(format!("{kind} for {}", slot.rules), train);
        }
    }
    context.shared(format!("file {source}"), || Model::read(&path))
}
