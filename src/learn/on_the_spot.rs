//! A model for rules that no bundled one covers.

use anyhow::{Result, ensure};

use super::classifier::Kind;
use super::model::Model;
use super::settings::TrainSettings;
use super::training::Corpus;
use crate::core::erased::AnyGame;
use crate::core::features::Features;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::learn::dataset::{Lesson, Sink, stored_rules};

/// Random games are played until they hold this many moves.
const MOVES: usize = 60_000;
const MAX_GAME_MOVES: usize = MOVES / 10;

/// Trains on random games from a fixed seed, so the model depends on the rules alone.
pub(crate) fn train_on_the_spot(
    game: &AnyGame,
    features: &dyn Features<AnyGame>,
    kind: Kind,
) -> Result<Model> {
    let settings = TrainSettings { holdout: 0.0, ..TrainSettings::DEFAULT };
    let (mut corpus, rules) = (Corpus::new(&settings), stored_rules(&features.rules()));
    let (mut rng, mut moves) = (Rng::new(0), 0);
    while moves < MOVES {
        let (mut state, mut lesson) = (game.start(&mut rng), Lesson::new(game, features));
        let limit = moves + MAX_GAME_MOVES;
        moves += 1;
        while let Some(seat) = game.mover(&state) {
            ensure!(
                moves < limit,
                "none is bundled for these rules, and their games are too long to train on the spot"
            );
            let mv = game.random_move(&state, &mut Vec::new(), &mut rng);
            lesson.judge(&state, seat, mv);
            game.play(&mut state, mv, &mut rng);
            moves += 1;
        }
        let winner = (0..game.players()).find(|&seat| game.payoff(&state, seat) == 1.0);
        lesson.finish(winner).for_each(|row| corpus.add(&rules, 0, row));
    }
    let names = features.names().iter().map(ToString::to_string).collect();
    Ok(corpus.train(names, &[kind], &settings, &drop)?.0)
}
