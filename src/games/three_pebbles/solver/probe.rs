//! Learns how an agent plays one state's round, by asking it or by watching it.
//!
//! An agent is taken to play by the pebbles, its hand and the guess before it, and not by earlier
//! rounds. So the other seat's hand, which it cannot see, is always given as 0.

use super::strategy::Round;
use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::game::{Game, moves_of};
use crate::core::referee::{ask, dismiss};
use crate::core::rng::Rng;
use crate::games::three_pebbles::{ThreePebbles, View};

pub struct Probe<'a> {
    /// The rules that the agent was built for.
    game: &'a ThreePebbles,
    agents: &'a Factory<ThreePebbles>,
    /// A game that begins with this round.
    round: ThreePebbles,
    first: usize,
    second: usize,
}

/// What the mover knows at some place in the round.
struct Question {
    view: View,
    legal: Vec<u16>,
}

impl<'a> Probe<'a> {
    pub fn new(
        game: &'a ThreePebbles,
        agents: &'a Factory<ThreePebbles>,
        (first, second): (usize, usize),
    ) -> Self {
        let round = ThreePebbles::new(&[first, second]).and_then(|game| game.with_starter(0));
        Self { game, agents, round: round.expect("solvable states are games"), first, second }
    }

    /// The agent's probabilities, if it states them.
    pub fn stated(&self) -> Option<Round> {
        let agent = &mut *self.agents.make();
        let mut round = Round::zeros(self.first, self.second);
        for (hand, holds) in self.policy(agent, &[])? {
            for (guess, guesses) in self.policy(agent, &[hand, 0])? {
                round.first[(hand, guess)] = holds * guesses;
            }
        }
        for (hand, holds) in self.policy(agent, &[0])? {
            for guess in 0..=self.first + self.second {
                for (reply, replies) in self.policy(agent, &[0, hand, guess])? {
                    round.second[(hand, guess, reply)] = holds * replies;
                }
            }
        }
        Some(round)
    }

    /// What the agent did in this many rounds from each side. It hears each guess in turn.
    pub fn watched(&self, rounds: u32, rng: &mut Rng) -> Result<Round, Fault> {
        let mut counts = Round::zeros(self.first, self.second);
        for guess in (0..=self.first + self.second).cycle().take(rounds as usize) {
            let mut leader = self.agents.make();
            let hand = self.choice(&mut *leader, &[], rng)?;
            counts.first[(hand, self.choice(&mut *leader, &[hand, 0], rng)?)] += 1.0;
            dismiss(&mut *leader, &[0.5, 0.5]);

            let mut follower = self.agents.make();
            let hand = self.choice(&mut *follower, &[0], rng)?;
            counts.second[(hand, guess, self.choice(&mut *follower, &[0, hand, guess], rng)?)] +=
                1.0;
            dismiss(&mut *follower, &[0.5, 0.5]);
        }
        Ok(counts)
    }

    fn question(&self, moves: &[usize]) -> Question {
        // With its starter set, the game draws nothing.
        let chance = &mut Rng::new(0);
        let mut state = self.round.start(chance);
        for &mv in moves {
            self.round.play(&mut state, mv as u16, chance);
        }
        Question {
            view: self.round.view(&state, moves.len() % 2),
            legal: moves_of(&self.round, &state),
        }
    }

    fn choice(
        &self,
        agent: &mut dyn Agent<ThreePebbles>,
        moves: &[usize],
        rng: &mut Rng,
    ) -> Result<usize, Fault> {
        let Question { view, legal } = self.question(moves);
        ask(agent, Turn::new(self.game, view.seat(), &view, &legal, rng)).map(usize::from)
    }

    /// Each legal move after `moves`, with its probability.
    fn policy(
        &self,
        agent: &mut dyn Agent<ThreePebbles>,
        moves: &[usize],
    ) -> Option<Vec<(usize, f64)>> {
        let Question { view, legal } = self.question(moves);
        let weights =
            agent.policy(Turn::new(self.game, view.seat(), &view, &legal, &mut Rng::new(0)))?;
        let total: f64 = weights.iter().sum();
        let shares = legal.iter().zip(weights).map(|(&mv, weight)| (mv.into(), weight / total));
        (total > 0.0).then(|| shares.collect())
    }
}
