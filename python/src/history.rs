//! How a state came about. That is what is pickled, and what a drawing tells.

use std::sync::Arc;

use tournoi::{AnyGame, AnyMove, AnyState, AnyView, Game, Rng};

pub enum Origin {
    Start,
    Position { text: String, start: AnyGame },
    Sample { seat: usize, view: AnyView },
}

pub struct Root {
    pub origin: Origin,
    pub seed: u64,
}

impl Root {
    /// The first state, and the generator that chance goes on with.
    pub fn state(&self, game: &AnyGame) -> (AnyState, Rng) {
        let mut chance = Rng::new(self.seed);
        let state = match &self.origin {
            Origin::Start => game.start(&mut chance),
            Origin::Position { start, .. } => start.start(&mut chance),
            Origin::Sample { view, .. } => game.sample(view, &mut chance),
        };
        (state, chance)
    }
}

/// The moves so far. The states of one search share what they have in common.
#[derive(Clone, Default)]
pub struct History(Option<Arc<Link>>);

struct Link {
    mv: AnyMove,
    before: History,
}

impl History {
    pub fn and(&self, mv: AnyMove) -> Self {
        Self(Some(Arc::new(Link { mv, before: self.clone() })))
    }

    pub fn moves(&self) -> Vec<AnyMove> {
        let links = std::iter::successors(self.0.as_deref(), |link| link.before.0.as_deref());
        let mut moves: Vec<_> = links.map(|link| link.mv).collect();
        moves.reverse();
        moves
    }
}

impl Drop for History {
    /// In a loop, since recursion would overflow the stack after a long game.
    fn drop(&mut self) {
        while let Some(mut link) = self.0.take().and_then(Arc::into_inner) {
            self.0 = link.before.0.take();
        }
    }
}

/// The last drawing, and what everybody has learnt since.
pub fn picture(game: &AnyGame, root: &Root, moves: &[AnyMove]) -> String {
    let names: Vec<_> = (1..=game.players()).map(|seat| format!("player {seat}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let presentation = game.presentation();
    let (mut state, mut chance) = root.state(game);
    let mut lines = Vec::from_iter(presentation.draw(&state, &[], &names));
    for &mv in moves {
        let before = state.clone();
        game.play(&mut state, mv, &mut chance);
        match presentation.draw(&state, &[], &names) {
            Some(drawing) => lines = vec![drawing],
            None => lines.extend(presentation.narrate(&before, mv, &state, &names)),
        }
    }
    lines.push(match game.mover(&state) {
        Some(seat) => format!("Player {} to move.", seat + 1),
        None => {
            let result = game
                .winner(&state)
                .map_or("A draw".into(), |seat| format!("Player {} has won", seat + 1));
            format!("{result}: {}.", game.ending(&state))
        }
    });
    anstream::adapter::strip_str(&lines.join("\n")).to_string()
}
