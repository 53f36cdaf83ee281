//! Named levels of opponent, for people who do not want to choose a type and its keys.

use super::inference::Inference;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::play::playout::has_evaluation;
use crate::solve::alpha_beta::supports;
use crate::spec::AgentSpec;

pub struct Level {
    pub name: &'static str,
    pub about: &'static str,
    /// The agent for a game with two players, perfect information and an evaluation.
    with_evaluation: Option<&'static str>,
    with_perfect_information: &'static str,
    with_hidden_information: &'static str,
    /// Whether `inference` takes that one's place, at three or more seats of its game.
    infers: bool,
}

pub const LEVELS: [Level; 3] = [
    Level {
        name: "easy",
        about: "Makes plain mistakes",
        with_evaluation: None,
        with_perfect_information: "tournoi/flat-mc:playouts=20",
        with_hidden_information: "tournoi/random",
        infers: false,
    },
    Level {
        name: "medium",
        about: "Looks a little way ahead",
        with_evaluation: Some("tournoi/mcts:playouts=500,rollout=uniform"),
        with_perfect_information: "tournoi/mcts:playouts=60",
        with_hidden_information: "tournoi/mcts:playouts=200",
        infers: false,
    },
    Level {
        name: "hard",
        about: "Searches deeply, reads your guesses, or gives nothing away",
        with_evaluation: Some("tournoi/alpha-beta:nodes=300000,book=true"),
        with_perfect_information: "tournoi/mcts:playouts=100000",
        with_hidden_information: "tournoi/cfr:effort=0.2",
        infers: true,
    },
];

impl Level {
    /// The agent that this level stands for at a game, as it is written on the command line.
    pub fn agent(&self, game: &AnyGame) -> &'static str {
        if let Some(agent) = self.with_evaluation.filter(|_| supports(game) && has_evaluation(game))
        {
            return agent;
        }
        if self.infers && game.players() > 2 && (Inference {}).plays(game) == Some(true) {
            "tournoi/inference"
        } else if game.perfect_information() {
            self.with_perfect_information
        } else {
            self.with_hidden_information
        }
    }
}
