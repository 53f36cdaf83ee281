//! `tree`, `naive-bayes`, `knn`, `svm` and `model`: agents that play by trained classifiers.

mod model_lookup;
mod player;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::learn::{ModelKind, training_commands};
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::{Error, ErrorKind, OrKind, SpecError};
use player::{CachedClassifier, ModelPlayer};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    model: Option<String>,
    hand_model: Option<String>,
    guess_model: Option<String>,
    temperature: f64,
}

macro_rules! learner {
    ($type:ident, $name:literal, $kind:expr, $about:literal) => {
        #[derive(Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $type(Keys);

        #[typetag::serde(name = $name)]
        impl AgentSpec for $type {
            fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
                slot.compile(self)
            }

            fn about(&self) -> &'static str {
                $about
            }

            fn plays(&self, game: &AnyGame) -> Option<bool> {
                plays($kind, game)
            }
        }

        impl GenericSpec for $type {
            fn build_for<G: Game>(&self, _game: &G, slot: &mut Slot) -> Result<(), SpecError> {
                let player = self.0.player($kind, slot)?;
                slot.fill::<G>(player);
                Ok(())
            }
        }
    };
}

learner!(Tree, "tournoi/tree", Some(ModelKind::Tree), "A decision tree");
learner!(NaiveBayes, "tournoi/naive-bayes", Some(ModelKind::NaiveBayes), "Gaussian naive Bayes");
learner!(Knn, "tournoi/knn", Some(ModelKind::Knn), "k nearest neighbours");
learner!(Svm, "tournoi/svm", Some(ModelKind::Svm), "Support vector machines");
learner!(AnyModel, "tournoi/model", None, "A model file of any kind");

/// Whether the type plays `game`, answered without building it, since building may train a model. A
/// type with no kind needs a file, so the answer for it is unknown.
fn plays(kind: Option<ModelKind>, game: &AnyGame) -> Option<bool> {
    if game.features().is_none() {
        return Some(false);
    }
    kind.map(|_| true)
}

impl Keys {
    fn player(&self, kind: Option<ModelKind>, slot: &mut Slot) -> Result<ModelPlayer, SpecError> {
        SpecError::check_range("temperature", self.temperature, 0.0..=100.0)?;
        let no_features =
            || Error::new(ErrorKind::Unsupported, "this game supplies no features to learn from");
        let features = slot.game().features().ok_or_else(no_features)?;
        let (rules, decisions) = (features.rules(), features.decisions());
        let names = [features.names(), features.extra_names()].concat();
        let by_decision =
            [("hand", "hand_model", &self.hand_model), ("guess", "guess_model", &self.guess_model)];
        for (decision, key, source) in by_decision {
            if source.is_some() && !decisions.iter().any(|other| other.name == decision) {
                return Err(SpecError::new(key, format!("this game has no `{decision}` decision")));
            }
        }

        let mut classifiers = Vec::new();
        for decision in decisions {
            let own = by_decision
                .iter()
                .find(|(name, _, source)| *name == decision.name && source.is_some());
            let (key, source) =
                own.map_or(("model", &self.model), |&(_, key, source)| (key, source));
            let source = source.clone().or(kind.map(|kind| kind.to_string()));
            let source =
                source.ok_or_else(|| SpecError::new(key, "give the model file to play with"))?;
            let cached = model_lookup::find_model(&source, slot).and_then(|model| {
                slot.depend_on(&model.checksum);
                let (classifier, feature_indices) =
                    model.classifier(&rules, decision.name, &names).context(source)?;
                let uses_extras =
                    feature_indices.iter().any(|&index| index >= features.names().len());
                let suits = own.is_some() || kind.is_none_or(|kind| kind == classifier.kind);
                ensure!(
                    suits,
                    "this is a `{}` model; `type = \"model\"` plays any kind",
                    classifier.kind
                );
                Ok(CachedClassifier::new(classifier, feature_indices, uses_extras))
            });
            let cached = cached.or_kind(ErrorKind::Data);
            classifiers.push(cached.map_err(|why| with_training_advice(&why, key, kind, &rules))?);
        }
        Ok(ModelPlayer::new(classifiers, self.temperature))
    }
}

/// Adds the commands that train a model to the error of a model that could not be loaded.
fn with_training_advice(
    why: &Error,
    key: &'static str,
    kind: Option<ModelKind>,
    rules: &str,
) -> SpecError {
    let kind = kind.map_or("auto".into(), |kind| kind.to_string());
    let advice = format!("{why}\n{}", training_commands(rules, &kind));
    SpecError::caused_by(key, Error::new(why.kind(), advice))
}
