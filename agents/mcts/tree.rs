//! The search tree. All nodes are in one `Vec` (an arena), where siblings are next to each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub const ROOT: usize = 0;

/// What MCTS-Solver has proven about a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Unproven,
    Draw,
    WonBy(u8),
}

/// A move and the position after it. Values are normalised payoffs of the seat that made the move.
#[derive(Clone, Copy)]
pub struct Node<M> {
    pub mv: M,
    pub visits: u32,
    pub mean: f32,
    /// The best evaluation that both sides can force.
    pub minimax: f32,
    /// The value of `1 / sqrt(visits)`. It is stored because nodes are compared more often than
    /// updated.
    pub inverse_sqrt_visits: f32,
    first_child: u32,
    children: u16,
    /// The number of children that have been visited. They come first among the children.
    pub tried: u16,
    /// The seat that moves next, once there are children.
    pub mover: u8,
    pub proof: Proof,
    /// The number of moves until the proven result.
    pub distance: u8,
}

impl<M> Node<M> {
    #[inline]
    pub fn new(mv: M) -> Self {
        Self {
            mv,
            visits: 0,
            mean: 0.0,
            minimax: 0.0,
            inverse_sqrt_visits: 0.0,
            first_child: 0,
            children: 0,
            tried: 0,
            mover: 0,
            proof: Proof::Unproven,
            distance: 0,
        }
    }

    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.children == 0
    }

    #[inline]
    pub fn record(&mut self, payoff: f32) {
        self.visits += 1;
        let share = 1.0 / self.visits as f32;
        self.mean += (payoff - self.mean) * share;
        self.inverse_sqrt_visits = share.sqrt();
    }

    /// Whether the move is known to lose for `seat`, who makes it.
    #[inline]
    pub fn loses_for(&self, seat: u8) -> bool {
        matches!(self.proof, Proof::WonBy(winner) if winner != seat)
    }
}

#[derive(Clone)]
pub struct Tree<M> {
    pub nodes: Vec<Node<M>>,
    /// With hidden information or chance, one node stands for positions with different movers and
    /// legal moves. Each such *move set*, found by its hash, has a node of its own to hold its
    /// children.
    move_sets: FxHashMap<(u32, u64), u32>,
    max_nodes: usize,
}

impl<M: Copy> Tree<M> {
    pub fn new(bytes: usize, has_move_sets: bool) -> Self {
        // Half the memory is left for the table of move sets, which needs less than that for each
        // node.
        let node_bytes = size_of::<Node<M>>() * if has_move_sets { 2 } else { 1 };
        Self {
            nodes: Vec::new(),
            move_sets: FxHashMap::default(),
            max_nodes: (bytes / node_bytes).min(u32::MAX as usize),
        }
    }

    pub fn reset(&mut self, any_move: M) {
        self.nodes.clear();
        self.move_sets.clear();
        self.nodes.push(Node::new(any_move));
    }

    /// Allocates the memory for this much growth now, so that playouts do not allocate.
    pub fn reserve(&mut self, nodes: usize, move_sets: usize) {
        let room = self.max_nodes.saturating_sub(self.nodes.len());
        // If the system refuses, the tree grows as far as it can later.
        let _ = self.nodes.try_reserve_exact(nodes.min(room));
        let _ = self.move_sets.try_reserve(move_sets.min(room / 3));
    }

    /// Whether this many more nodes fit. The root's moves always fit, so that the search can
    /// decide.
    #[inline]
    fn has_room(&mut self, more: usize) -> bool {
        let used = self.nodes.len();
        if used + more > self.nodes.capacity() {
            self.reserve(used.max(more), 0);
        }
        used + more <= self.nodes.capacity() || used <= 2
    }

    /// Gives a leaf its children, unless memory is used up.
    #[inline]
    pub fn expand(&mut self, leaf: usize, mover: usize, moves: &[M]) -> bool {
        let moves = &moves[..moves.len().min(u16::MAX.into())];
        if moves.is_empty() || !self.has_room(moves.len()) {
            return false;
        }
        let first_child = self.nodes.len() as u32;
        self.nodes.extend(moves.iter().map(|&mv| Node::new(mv)));
        let node = &mut self.nodes[leaf];
        (node.first_child, node.children, node.mover) =
            (first_child, moves.len() as u16, mover as u8);
        true
    }

    /// The node that holds the children of `node` for one move set, unless memory is used up.
    #[inline]
    pub fn move_set_node(&mut self, node: usize, hash: u64) -> Option<usize> {
        if let Some(&move_set_node) = self.move_sets.get(&(node as u32, hash)) {
            return Some(move_set_node as usize);
        }
        if self.move_sets.len() > self.max_nodes / 3 || !self.has_room(1) {
            return None;
        }
        self.move_sets.insert((node as u32, hash), self.nodes.len() as u32);
        self.nodes.push(Node::new(self.nodes[node].mv));
        Some(self.nodes.len() - 1)
    }

    #[inline]
    pub fn children(&self, node: usize) -> &[Node<M>] {
        &self.nodes[self.nodes[node].children()]
    }

    pub fn root_moves(&self) -> &[Node<M>] {
        // The root always has the same move set, and its node was the first to be added.
        self.children(ROOT + usize::from(!self.move_sets.is_empty()))
    }

    /// Keeps only the subtree below `root`. Children always come after their parents, so moving
    /// each group of siblings forward, in the order in which they are stored, overwrites nothing
    /// that is kept.
    pub fn keep_subtree(&mut self, root: usize) {
        self.nodes[ROOT] = self.nodes[root];
        let mut parents = BinaryHeap::from([Reverse((self.nodes[ROOT].first_child, ROOT as u32))]);
        let mut kept = 1;
        while let Some(Reverse((_, parent))) = parents.pop() {
            let siblings = self.nodes[parent as usize].children();
            self.nodes[parent as usize].first_child = kept as u32;
            self.nodes.copy_within(siblings.clone(), kept);
            let moved = (kept..kept + siblings.len()).filter(|&node| !self.nodes[node].is_leaf());
            parents.extend(moved.map(|node| Reverse((self.nodes[node].first_child, node as u32))));
            kept += siblings.len();
        }
        self.nodes.truncate(kept);
    }

    /// Tries to prove a node from its children's proofs (MCTS-Solver). Returns whether it is
    /// proven.
    pub fn prove(&mut self, node: usize) -> bool {
        let (own, children) = (Proof::WonBy(self.nodes[node].mover), self.children(node));
        let with = |proof| {
            children.iter().filter(move |child| child.proof == proof).map(|child| child.distance)
        };
        let (proof, distance) = if let Some(fastest) = with(own).min() {
            (own, fastest)
        } else if with(Proof::Unproven).next().is_some() {
            return false;
        } else if let Some(slowest) = with(Proof::Draw).max() {
            (Proof::Draw, slowest)
        } else if with(children[0].proof).count() == children.len() {
            (children[0].proof, with(children[0].proof).max().unwrap_or(0))
        } else {
            // The mover loses, but has the choice of who wins.
            return false;
        };
        (self.nodes[node].proof, self.nodes[node].distance) = (proof, distance.saturating_add(1));
        true
    }
}
