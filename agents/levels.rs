//! Opponents by name, for people who would rather not choose a type and its keys.

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::play::playout::has_evaluation;
use crate::solve::alpha_beta::suits;

pub struct Level {
    pub name: &'static str,
    pub about: &'static str,
    /// With two players, nothing hidden and an evaluation.
    in_a_duel: Option<&'static str>,
    with_nothing_hidden: &'static str,
    with_secrets: &'static str,
}

pub const LEVELS: [Level; 3] = [
    Level {
        name: "easy",
        about: "Makes plain mistakes",
        in_a_duel: None,
        with_nothing_hidden: "tournoi/flat-mc:playouts=20",
        with_secrets: "tournoi/random",
    },
    Level {
        name: "medium",
        about: "Looks a little way ahead",
        in_a_duel: Some("tournoi/mcts:playouts=500,rollout=uniform"),
        with_nothing_hidden: "tournoi/mcts:playouts=60",
        with_secrets: "tournoi/mcts:playouts=200",
    },
    Level {
        name: "hard",
        about: "Searches deeply, or gives nothing away",
        in_a_duel: Some("tournoi/alpha-beta:nodes=300000,book=true"),
        with_nothing_hidden: "tournoi/mcts:playouts=100000",
        with_secrets: "tournoi/cfr:effort=0.2",
    },
];

impl Level {
    /// The agent that it stands for at a game, as the command line writes it.
    pub fn agent(&self, game: &AnyGame) -> &'static str {
        if let Some(agent) = self.in_a_duel.filter(|_| suits(game) && has_evaluation(game)) {
            return agent;
        }
        if game.perfect_information() { self.with_nothing_hidden } else { self.with_secrets }
    }
}
