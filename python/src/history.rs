//! How a state was reached. This is what a pickle holds, and what a drawing is made from.

use std::sync::Arc;

use tournoi::{AnyGame, AnyMove, AnyState, AnyView, Game, Rng};

pub enum StateOrigin {
    Start,
    Position { text: String, start: AnyGame },
    Sample { seat: usize, view: AnyView },
}

/// Where a history starts.
pub struct HistoryRoot {
    pub origin: StateOrigin,
    pub seed: u64,
}

impl HistoryRoot {
    /// The first state, and the generator for the chance events after it.
    pub fn state(&self, game: &AnyGame) -> (AnyState, Rng) {
        let mut chance = Rng::new(self.seed);
        let state = match &self.origin {
            StateOrigin::Start => game.start(&mut chance),
            StateOrigin::Position { start, .. } => start.start(&mut chance),
            StateOrigin::Sample { view, .. } => game.sample(view, &mut chance),
        };
        (state, chance)
    }
}

/// The moves so far, as a persistent linked list: the states of one search share their common
/// moves.
#[derive(Clone)]
pub struct History<M = AnyMove>(Option<Arc<HistoryNode<M>>>);

struct HistoryNode<M> {
    mv: M,
    length: usize,
    before: History<M>,
}

impl<M> Default for History<M> {
    fn default() -> Self {
        Self(None)
    }
}

impl<M: Copy> History<M> {
    pub fn with_move(&self, mv: M) -> Self {
        Self(Some(Arc::new(HistoryNode { mv, length: self.len() + 1, before: self.clone() })))
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |last| last.length)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn moves(&self) -> Vec<M> {
        let nodes = std::iter::successors(self.0.as_deref(), |node| node.before.0.as_deref());
        let mut moves: Vec<_> = nodes.map(|node| node.mv).collect();
        moves.reverse();
        moves
    }
}

impl<M> Drop for History<M> {
    /// Frees the list in a loop, since recursion would overflow the stack after a long game.
    fn drop(&mut self) {
        while let Some(mut node) = self.0.take().and_then(Arc::into_inner) {
            self.0 = node.before.0.take();
        }
    }
}

/// The last drawing, and what everybody has learnt since.
pub fn picture(game: &AnyGame, root: &HistoryRoot, moves: &[AnyMove]) -> String {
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
        None if !game.payoff_range().is_shares() => {
            let payoffs: Vec<_> =
                (0..game.players()).map(|seat| game.payoff(&state, seat)).collect();
            format!("The payoffs are {payoffs:?}: {}.", game.ending(&state))
        }
        None => {
            let result = game
                .winner(&state)
                .map_or("A draw".into(), |seat| format!("Player {} has won", seat + 1));
            format!("{result}: {}.", game.ending(&state))
        }
    });
    anstream::adapter::strip_str(&lines.join("\n")).to_string()
}
