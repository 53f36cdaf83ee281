//! Model files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::classifier::Classifier;
use crate::learn::dataset::stored_rules;
use crate::util::files::{DAMAGED, checksum, parse_versioned, read_text};
use crate::util::frozen_json;
use crate::util::text::excerpt;

const FORMAT: u32 = 1;
const MAX_MIB: u64 = 256;

#[derive(Serialize, Deserialize)]
pub(crate) struct Model {
    format: u32,
    /// The rules of every game that the model learnt from.
    pub trained_for: Vec<String>,
    features: Vec<String>,
    /// The checksum of this file as Tournoi writes it, with this field empty.
    pub checksum: String,
    pub decisions: BTreeMap<String, Arc<Classifier>>,
}

impl Model {
    pub(super) fn new(
        trained_for: Vec<String>,
        features: Vec<String>,
        decisions: BTreeMap<String, Arc<Classifier>>,
    ) -> Self {
        let mut model =
            Self { format: FORMAT, trained_for, features, checksum: String::new(), decisions };
        model.checksum = checksum(model.to_json().as_bytes());
        model
    }

    pub fn to_json(&self) -> String {
        frozen_json::to_string(self) + "\n"
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path, MAX_MIB)?).with_context(|| path.display().to_string())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let stored: Self = parse_versioned(text, FORMAT)?;
        let model = Self::new(stored.trained_for, stored.features, stored.decisions);
        ensure!(model.checksum == stored.checksum, "{DAMAGED}: its checksum is wrong");
        ensure!(model.decisions.values().all(|classifier| classifier.is_valid()), DAMAGED);
        Ok(model)
    }

    pub fn is_trained_for(&self, rules: &str) -> bool {
        self.trained_for.contains(&stored_rules(rules))
    }

    /// The classifier for a decision, and where its features are among the game's `names`.
    pub fn classifier(
        &self,
        rules: &str,
        decision: &str,
        names: &[&str],
    ) -> Result<(Arc<Classifier>, Vec<usize>)> {
        let trained_for = self.trained_for.iter().take(3).map(|rules| excerpt(rules)).join("`, `");
        ensure!(
            self.is_trained_for(rules),
            "it was trained for `{trained_for}`, not `{}`",
            stored_rules(rules)
        );
        let classifier = self
            .decisions
            .get(decision)
            .with_context(|| format!("it has not learnt the `{decision}` decision"))?;
        let place = |feature: &String| {
            let place = names.iter().position(|name| name == feature);
            place.with_context(|| {
                format!("it needs the feature `{}`, which this game lacks", excerpt(feature))
            })
        };
        Ok((classifier.clone(), classifier.features.iter().map(place).try_collect()?))
    }
}

/// The commands that make a model of this kind for these rules.
pub(crate) fn training_commands(rules: &str, kind: &str) -> String {
    format!(
        "To train one that fits:\n  tournoi generate {rules} --out data.csv\n  \
         tournoi train data.csv --model {kind} --out model.json"
    )
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::learn::dataset::{Row, RowSink};
    use crate::learn::{ModelKind, TrainSettings, TrainingSet};

    #[test]
    fn a_saved_model_predicts_exactly_as_before() {
        let mut corpus = TrainingSet::new(&TrainSettings::DEFAULT);
        for (game, a, b) in iproduct!(0..20, 0..7, -3..4) {
            corpus
                .add(
                    "toy",
                    game as u64,
                    Row { decision: "d".into(), features: vec![a, b], label: (a * b + game) / 9 },
                )
                .unwrap();
        }
        for kind in ModelKind::ALL {
            let (model, _) = corpus
                .train(
                    vec!["a".into(), "b".into()],
                    &[kind],
                    &TrainSettings::DEFAULT,
                    &crate::util::observer::Quiet,
                )
                .unwrap();
            let saved = Model::parse(&model.to_json()).unwrap();
            for (a, b) in iproduct!(-2..9, -5..6) {
                assert_eq!(
                    saved.decisions["d"].predict(&[a, b]),
                    model.decisions["d"].predict(&[a, b]),
                    "{kind}"
                );
            }
        }
    }
}
