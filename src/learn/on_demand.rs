//! Trains a model when it is needed, for rules that no bundled model covers.

use anyhow::{Result, ensure};

use super::classifier::ModelKind;
use super::model::Model;
use super::settings::TrainSettings;
use super::training::TrainingSet;
use crate::core::erased::AnyGame;
use crate::core::features::Features;
use crate::core::game::Game;
use crate::core::outcome::Outcome;
use crate::core::referee::checked_moves;
use crate::core::rng::Rng;
use crate::learn::dataset::{RowLabeller, RowSink, stored_rules};
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};

/// Random games are played until they hold this many moves.
const MOVES: usize = 60_000;
const MAX_GAME_MOVES: usize = MOVES / 10;

/// Trains on random games from a fixed seed, so the model depends on the rules alone.
pub(crate) fn train_on_demand(
    game: &AnyGame,
    features: &dyn Features<AnyGame>,
    kind: ModelKind,
    observer: &dyn Observer,
) -> Result<Model> {
    let settings = TrainSettings { holdout: 0.0, ..TrainSettings::DEFAULT };
    let mut corpus = TrainingSet::new(&settings);
    let rules = stored_rules(&features.rules());
    let mut rng = Rng::new(0);
    let mut buffer = Vec::new();
    let mut moves = 0;
    let task = Task::begin(observer, "playing games to learn from", None);
    while moves < MOVES {
        task.advance(1)?;
        let mut state = game.start(&mut rng);
        let mut labeller = RowLabeller::new(game, features);
        let limit = moves + MAX_GAME_MOVES;
        moves += 1;
        while let Some(seat) = game.mover(&state) {
            ensure!(
                moves < limit,
                "none is bundled for these rules, and their games are too long to train on the spot"
            );
            checked_moves(game, &state, seat, &mut buffer).map_err(Error::from)?;
            let mv = game.random_move(&state, &mut buffer, &mut rng);
            labeller.add_by_hindsight(&state, seat, mv);
            game.play(&mut state, mv, &mut rng);
            moves += 1;
        }
        for row in labeller.take_rows(Outcome::of(game, &state).map_err(Error::from)?.winner) {
            corpus.add(&rules, 0, row)?;
        }
    }
    drop(task);
    let names = features.names().iter().map(ToString::to_string).collect();
    Ok(corpus.train(names, &[kind], &settings, observer)?.0)
}
