//! Describes a game step by step as scenes, while it is played or replayed.

use crate::core::agent::Fault;
use crate::core::erased::{AnyGame, AnyMove};
use crate::play::record::{Fixture, Record};
use crate::play::replay::Replayer;
use crate::play::runner::Step;

/// One event for a spectator to see. It reveals no hidden information. Drawings and stories may
/// contain ANSI styles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "event")]
pub enum Scene {
    /// A game begins.
    #[non_exhaustive]
    Start {
        /// The game's number in the run, from 1.
        number: u64,
        /// The name of each seat.
        names: Vec<String>,
        /// The seats that people hold.
        people: Vec<usize>,
    },
    /// The position, at each moment when a spectator should see it.
    #[non_exhaustive]
    Board {
        /// The game's own drawing.
        drawing: String,
        /// The seat that moves next, unless the game is over.
        mover: Option<usize>,
    },
    /// In a replay, the position as `tournoi analyze` reads it. It follows the board, if any.
    #[non_exhaustive]
    Position {
        /// The position, in the game's notation.
        text: String,
    },
    /// A person has asked to take a move back.
    #[non_exhaustive]
    Undo {
        /// The number of moves that were taken back. It is 0 if there was no move to take back.
        moves: u64,
    },
    /// A move has been made.
    #[non_exhaustive]
    Move {
        /// The move's number within the game, from 1.
        number: u64,
        /// Whether the move is part of a random opening.
        is_opening: bool,
        /// A description of the move, with only the information that every seat gets.
        story: String,
        /// A description of what the move lost, in a review or in a replay of a solved game.
        blunder: Option<String>,
    },
    /// The game is over.
    #[non_exhaustive]
    End {
        /// The result, in a sentence.
        verdict: String,
    },
    /// The summary that ends a replay with a review.
    #[non_exhaustive]
    Review {
        /// The number of mistakes of each player, and the method that found them.
        text: String,
    },
}

pub(super) type SceneHandler<'a> = dyn FnMut(Scene) -> Result<(), Fault> + Send + 'a;

/// Turns a game's moves into scenes.
pub(super) struct SceneEmitter<'a, 'b> {
    pub replay: Replayer<'a>,
    start: Replayer<'a>,
    people: Vec<usize>,
    played: Vec<AnyMove>,
    shows_positions: bool,
    on_scene: &'a mut SceneHandler<'b>,
}

impl<'a, 'b> SceneEmitter<'a, 'b> {
    pub fn start(
        game: &'a AnyGame,
        fixture: &Fixture,
        names: &'a [String],
        people: Vec<usize>,
        shows_positions: bool,
        on_scene: &'a mut SceneHandler<'b>,
    ) -> Result<Self, Fault> {
        on_scene(Scene::Start {
            number: fixture.id.number,
            names: names.to_vec(),
            people: people.clone(),
        })?;
        let replay = Replayer::new(game, fixture, names.iter().map(String::as_str).collect());
        let mut emitter = Self {
            start: replay.clone(),
            replay,
            people,
            played: Vec::new(),
            shows_positions,
            on_scene,
        };
        emitter.show_board()?;
        Ok(emitter)
    }

    pub fn emit_move(&mut self, mv: AnyMove, blunder: Option<String>) -> Result<(), Fault> {
        self.played.push(mv);
        let is_opening = self.replay.is_opening(mv);
        let story = self.replay.tell(mv);
        (self.on_scene)(Scene::Move {
            number: self.played.len() as u64,
            is_opening,
            story,
            blunder,
        })?;
        self.show_board()
    }

    pub fn follow(&mut self, step: Step) -> Result<(), Fault> {
        let moves = match step {
            Step::Move(mv) => return self.emit_move(mv, None),
            Step::Back(moves) => moves,
        };
        self.played.truncate(self.played.len() - moves as usize);
        self.replay = self.start.clone();
        self.played.iter().for_each(|&mv| self.replay.play(mv));
        (self.on_scene)(Scene::Undo { moves })?;
        self.show_board()
    }

    pub fn end(self, record: &Record) -> Result<(), Fault> {
        (self.on_scene)(Scene::End { verdict: record.verdict(&self.replay.names) })
    }

    /// Shows the board before each move of a person, and before each whole turn of an agent.
    fn show_board(&mut self) -> Result<(), Fault> {
        let mover = self.replay.mover();
        let is_agent = mover.is_some_and(|seat| !self.people.contains(&seat));
        if is_agent && self.replay.is_mid_turn() {
            return Ok(());
        }
        if let Some(drawing) = self.replay.draw() {
            (self.on_scene)(Scene::Board { drawing, mover })?;
        }
        match self.replay.position().filter(|_| self.shows_positions) {
            Some(text) => (self.on_scene)(Scene::Position { text }),
            None => Ok(()),
        }
    }
}
