//! A game told as it unfolds, whether it is being played or replayed.

use crate::core::agent::Fault;
use crate::core::erased::{AnyGame, AnyMove};
use crate::play::record::{Fixture, Record};
use crate::play::replay::Retrace;
use crate::play::runner::Step;

/// One thing for a spectator to see. It gives no secret away. Drawings and stories may carry ANSI
/// styles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scene {
    /// A game begins.
    #[non_exhaustive]
    Start {
        /// Among all games of the run, from 1.
        number: u64,
        /// What each seat is called.
        names: Vec<String>,
        /// The seats that people hold.
        people: Vec<usize>,
    },
    /// The position, whenever it is worth a look.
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
        /// In the game's notation.
        text: String,
    },
    /// A person has asked to take a move back.
    #[non_exhaustive]
    Undo {
        /// How many of the last moves no longer stand. It is 0 if there was none to take back.
        moves: u64,
    },
    /// A move has been made.
    #[non_exhaustive]
    Move {
        /// Within the game, from 1.
        number: u64,
        /// Whether it is part of a random opening.
        is_opening: bool,
        /// What everybody learns from it.
        story: String,
        /// In a review, or a replay of a solved game: what the move gave away.
        blunder: Option<String>,
    },
    /// The game is over.
    #[non_exhaustive]
    End {
        /// The result, in a sentence.
        verdict: String,
    },
    /// After a replay with a review.
    #[non_exhaustive]
    Review {
        /// Who made how many mistakes, and what the verdicts rest on.
        text: String,
    },
}

pub(super) type Audience<'a> = dyn FnMut(Scene) -> Result<(), Fault> + Send + 'a;

/// Turns a game's moves into scenes.
pub(super) struct Narrator<'a, 'b> {
    pub game: Retrace<'a>,
    start: Retrace<'a>,
    people: Vec<usize>,
    played: Vec<AnyMove>,
    tells_positions: bool,
    audience: &'a mut Audience<'b>,
}

impl<'a, 'b> Narrator<'a, 'b> {
    pub fn start(
        game: &'a AnyGame,
        fixture: &Fixture,
        names: &'a [String],
        people: Vec<usize>,
        tells_positions: bool,
        audience: &'a mut Audience<'b>,
    ) -> Result<Self, Fault> {
        audience(Scene::Start {
            number: fixture.id.number,
            names: names.to_vec(),
            people: people.clone(),
        })?;
        let game = Retrace::new(game, fixture, names.iter().map(String::as_str).collect());
        let mut narrator = Self {
            start: game.clone(),
            game,
            people,
            played: Vec::new(),
            tells_positions,
            audience,
        };
        narrator.show_board()?;
        Ok(narrator)
    }

    pub fn tell(&mut self, mv: AnyMove, blunder: Option<String>) -> Result<(), Fault> {
        self.played.push(mv);
        let is_opening = self.game.is_opening(mv);
        let story = self.game.tell(mv);
        (self.audience)(Scene::Move {
            number: self.played.len() as u64,
            is_opening,
            story,
            blunder,
        })?;
        self.show_board()
    }

    pub fn follow(&mut self, step: Step) -> Result<(), Fault> {
        let moves = match step {
            Step::Move(mv) => return self.tell(mv, None),
            Step::Back(moves) => moves,
        };
        self.played.truncate(self.played.len() - moves as usize);
        self.game = self.start.clone();
        self.played.iter().for_each(|&mv| self.game.play(mv));
        (self.audience)(Scene::Undo { moves })?;
        self.show_board()
    }

    pub fn end(self, record: &Record) -> Result<(), Fault> {
        (self.audience)(Scene::End { verdict: record.verdict(&self.game.names) })
    }

    /// A person sees the board before each of their moves; agents show theirs turn by turn.
    fn show_board(&mut self) -> Result<(), Fault> {
        let mover = self.game.mover();
        let is_agent = mover.is_some_and(|seat| !self.people.contains(&seat));
        if is_agent && self.game.is_mid_turn() {
            return Ok(());
        }
        if let Some(drawing) = self.game.draw() {
            (self.audience)(Scene::Board { drawing, mover })?;
        }
        match self.game.position().filter(|_| self.tells_positions) {
            Some(text) => (self.audience)(Scene::Position { text }),
            None => Ok(()),
        }
    }
}
