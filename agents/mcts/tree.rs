//! The search tree: one arena, in which siblings stand side by side.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub const ROOT: usize = 0;

/// What is certain about a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Open,
    Draw,
    WonBy(u8),
}

/// A move and the position after it. Values are payoffs of the seat that made the move.
#[derive(Clone, Copy)]
pub struct Node<M> {
    pub mv: M,
    pub visits: u32,
    pub mean: f32,
    /// The best evaluation that both sides can force.
    pub minimax: f32,
    /// 1 / sqrt(visits), kept because choosing is commoner than updating.
    pub spread: f32,
    first_child: u32,
    children: u16,
    /// How many children have been visited; they stand first.
    pub tried: u16,
    /// The seat that moves next, once there are children.
    pub mover: u8,
    pub proof: Proof,
    /// The moves that the proof takes.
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
            spread: 0.0,
            first_child: 0,
            children: 0,
            tried: 0,
            mover: 0,
            proof: Proof::Open,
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
        self.spread = share.sqrt();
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
    /// With secrets or chance, one node stands for positions with different movers and moves.
    /// Each such menu, by its hash, has a node of its own to hold its children.
    menus: FxHashMap<(u32, u64), u32>,
    max_nodes: usize,
}

impl<M: Copy> Tree<M> {
    pub fn new(bytes: usize, has_menus: bool) -> Self {
        // Half the memory goes to the menus, whose table needs less than that for a node each.
        let node_bytes = size_of::<Node<M>>() * if has_menus { 2 } else { 1 };
        Self {
            nodes: Vec::new(),
            menus: FxHashMap::default(),
            max_nodes: (bytes / node_bytes).min(u32::MAX as usize),
        }
    }

    pub fn reset(&mut self, any_move: M) {
        self.nodes.clear();
        self.menus.clear();
        self.nodes.push(Node::new(any_move));
    }

    /// Takes the memory for this much growth now, so that playouts need not.
    pub fn reserve(&mut self, nodes: usize, menus: usize) {
        let room = self.max_nodes.saturating_sub(self.nodes.len());
        // If the system refuses, the tree grows as far as it can later.
        let _ = self.nodes.try_reserve_exact(nodes.min(room));
        let _ = self.menus.try_reserve(menus.min(room / 3));
    }

    /// The root's moves always fit, so that the search can decide.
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

    /// The node that holds the children of `node` for one menu, unless memory is used up.
    #[inline]
    pub fn menu(&mut self, node: usize, hash: u64) -> Option<usize> {
        if let Some(&menu) = self.menus.get(&(node as u32, hash)) {
            return Some(menu as usize);
        }
        if self.menus.len() > self.max_nodes / 3 || !self.has_room(1) {
            return None;
        }
        self.menus.insert((node as u32, hash), self.nodes.len() as u32);
        self.nodes.push(Node::new(self.nodes[node].mv));
        Some(self.nodes.len() - 1)
    }

    #[inline]
    pub fn children(&self, node: usize) -> &[Node<M>] {
        &self.nodes[self.nodes[node].children()]
    }

    pub fn root_moves(&self) -> &[Node<M>] {
        // The root's menu, which is always the same, was the first node made.
        self.children(ROOT + usize::from(!self.menus.is_empty()))
    }

    /// Keeps only what lies below `root`. Children always stand after their parents, so moving
    /// families forward in the order that they stand overwrites nothing that is kept.
    pub fn keep_below(&mut self, root: usize) {
        self.nodes[ROOT] = self.nodes[root];
        let mut parents = BinaryHeap::from([Reverse((self.nodes[ROOT].first_child, ROOT as u32))]);
        let mut kept = 1;
        while let Some(Reverse((_, parent))) = parents.pop() {
            let family = self.nodes[parent as usize].children();
            self.nodes[parent as usize].first_child = kept as u32;
            self.nodes.copy_within(family.clone(), kept);
            let moved = (kept..kept + family.len()).filter(|&node| !self.nodes[node].is_leaf());
            parents.extend(moved.map(|node| Reverse((self.nodes[node].first_child, node as u32))));
            kept += family.len();
        }
        self.nodes.truncate(kept);
    }

    /// Draws what follows for a node from its children's proofs. Returns whether it is proven.
    pub fn prove(&mut self, node: usize) -> bool {
        let (own, children) = (Proof::WonBy(self.nodes[node].mover), self.children(node));
        let with = |proof| {
            children.iter().filter(move |child| child.proof == proof).map(|child| child.distance)
        };
        let (proof, distance) = if let Some(fastest) = with(own).min() {
            (own, fastest)
        } else if with(Proof::Open).next().is_some() {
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
