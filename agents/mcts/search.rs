//! The search itself.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::agent::{Agent, Fault, Turn};
use crate::game::{Game, list_moves};
use crate::playout::{HORIZON, Playout};
use crate::rng::Rng;

#[derive(Clone)]
struct Node<M> {
    mv: M,
    visits: u32,
    /// The mean payoff of the seat that made the move.
    mean: f32,
}

#[derive(Clone)]
pub struct Search<G: Game> {
    playouts: u32,
    exploration: f32,
    nodes: Vec<Node<G::Move>>,
    /// The children of a node, for each mover and list of legal moves that was met there.
    children: FxHashMap<(usize, u64), Range<usize>>,
    path: Vec<(usize, usize)>,
    playout: Playout<G>,
}

impl<G: Game> Search<G> {
    pub fn new(game: &G, playouts: u32, exploration: f32) -> Self {
        let (nodes, children, path) = Default::default();
        Self { playouts, exploration, nodes, children, path, playout: Playout::new(game) }
    }

    fn simulate(&mut self, game: &G, mut state: G::State, rng: &mut Rng) {
        let mut parent = 0;
        while let Some(mover) = game.mover(&state).filter(|_| self.nodes[parent].visits > 0) {
            let legal = list_moves(game, &state, &mut self.playout.moves);
            let key = (parent, FxBuildHasher.hash_one((mover, legal)));
            let children = self.children.entry(key).or_insert_with(|| {
                let first = self.nodes.len();
                self.nodes.extend(legal.iter().map(|&mv| Node { mv, visits: 0, mean: 0.0 }));
                rng.shuffle(&mut self.nodes[first..]);
                first..self.nodes.len()
            });
            let reach = self.exploration * libm::logf(self.nodes[parent].visits as f32).sqrt();
            let bound = |&child: &usize| match &self.nodes[child] {
                Node { visits: 0, .. } => f32::MAX,
                node => node.mean + reach / (node.visits as f32).sqrt(),
            };
            parent = children.clone().max_by(|a, b| bound(a).total_cmp(&bound(b))).unwrap_or(0);
            self.path.push((parent, mover));
            game.play(&mut state, self.nodes[parent].mv, rng);
        }
        self.playout.run(game, state, HORIZON, rng);
        self.nodes[0].visits += 1;
        for (node, mover) in self.path.drain(..) {
            let node = &mut self.nodes[node];
            node.visits += 1;
            node.mean += (self.playout.payoffs[mover] - node.mean) / node.visits as f32;
        }
    }
}

impl<G: Game> Agent<G> for Search<G> {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        self.nodes.clear();
        self.children.clear();
        self.nodes.push(Node { mv: turn.legal[0], visits: 1, mean: 0.0 });
        for _ in 0..self.playouts {
            self.simulate(turn.game, turn.game.sample(turn.view, turn.rng), turn.rng);
        }
        let best = self.nodes[1..=turn.legal.len()]
            .iter()
            .max_by(|a, b| a.visits.cmp(&b.visits).then(a.mean.total_cmp(&b.mean)));
        Ok(best.map_or(turn.legal[0], |node| node.mv))
    }
}
