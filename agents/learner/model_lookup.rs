//! Finds the model that a config asks for.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::core::game::Game;
use crate::learn::{Model, ModelKind, train_on_demand};
use crate::spec::Slot;
use crate::util::bundle;

/// `source` is a file, a bundled model's name, or a kind, which stands for its default model.
pub fn find_model(source: &str, slot: &mut Slot) -> Result<Arc<Model>> {
    let path = slot.path(source);
    let bundled = |name: &str, text| slot.shared(&format!("bundled {name}"), || Model::parse(text));
    if !path.is_file() {
        if let Some((name, text)) = bundle::models().find(|(name, _)| *name == source) {
            return bundled(name, text);
        }
        if let Some(kind) = ModelKind::named(source) {
            let features = slot.game().features().context("this game supplies no features")?;
            for (name, text) in bundle::models().filter(|(name, _)| name.ends_with(source)) {
                let model = bundled(name, text)?;
                if model.is_trained_for(&features.rules()) {
                    return Ok(model);
                }
            }
            let train = || {
                train_on_demand(slot.game(), features, kind, slot.observer())
                    .context("no model was given")
            };
            let model = slot.shared(&format!("{kind} for {}", slot.rules()), train)?;
            slot.info.derived.push(model.checksum.clone());
            return Ok(model);
        }
    }
    slot.shared(&format!("file {source}"), || Model::read(&path))
}
