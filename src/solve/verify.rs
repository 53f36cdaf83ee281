//! Checks a computed grade against real games, and falls back on a lower bound from them.
//!
//! A grade stands if the agent's moves fit the policy that it rests on, and if the response scores
//! what was computed. Payoffs are normalised.

use std::ops::RangeInclusive;

use super::examine::Observation;
use super::general::HistoryHash;
use super::goodness_of_fit::{Choice, Misfit, MoveCounts};
use super::measuring::{lower_bound, session_with_agents};
use super::sequence_form::normalise;
use crate::core::agent::{Factory, Turn};
use crate::core::erased::for_any_game;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::ask_policy;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Task;
use crate::util::parallel::try_for_each;

/// A response may miss its computed score by this many standard errors.
const STANDARD_ERRORS: f64 = 5.0;
/// A stated probability may differ by this much between two situations that count as one.
const ROUNDING: f64 = 1e-6;
/// A forfeit may cost a timeout, so no more games are played after this many.
const MAX_FORFEITS: usize = 30;
const BATCHES: usize = 4;

const STATES_ANOTHER_POLICY: &str = "its `policy` depends on more than the grade allows for";
const BREAKS_ITS_POLICY: &str = "its moves in real games do not follow its `policy`";
const DIFFERS_FROM_SAMPLES: &str = "it plays differently in real games than when it is sampled";
const REMEMBERS: &str = "its moves depend on what happened earlier";

/// Gives the key of an information set, and the [weights](Choice::weights) of its moves.
pub type Lookup<'a, G> = dyn Fn(HistoryHash, &Observation<G>) -> (u64, Vec<f64>) + Sync + 'a;

/// A grade that has been computed.
pub struct Claim<'a, G: Game> {
    pub response: BestResponse,
    pub player: Factory<G>,
    /// What the player should score.
    pub scores: RangeInclusive<f64>,
    pub lookup: &'a Lookup<'a, G>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    games: f64,
    total: f64,
    squares: f64,
}

impl Tally {
    fn mean(self) -> f64 {
        self.total / self.games
    }

    fn fits(self, scores: &RangeInclusive<f64>) -> bool {
        // The second term allows for results that are too rare to have been seen.
        let variance = self.squares / self.games - self.mean() * self.mean() + 4.0 / self.games;
        let margin = STANDARD_ERRORS * (variance / self.games).sqrt();
        (scores.start() - margin..=scores.end() + margin).contains(&self.mean())
    }
}

/// What one game has shown.
struct Played<M> {
    moves: Vec<M>,
    choices: Vec<Choice>,
    states_another_policy: bool,
    payoff: f64,
    forfeit: Option<String>,
}

/// Tries one grade after another on an agent, and keeps the responses of those that fail.
pub struct Verifier<'a, G: Game> {
    game: &'a G,
    exam: &'a Exam<'a, G>,
    rng: Rng,
    doubt: Option<String>,
    has_seen_another_policy: bool,
    forfeits: usize,
    candidates: Vec<(Factory<G>, Tally)>,
}

impl<'a, G: Game> Verifier<'a, G> {
    pub fn new(game: &'a G, exam: &'a Exam<'a, G>) -> Self {
        let rng = Rng::new(!exam.seed);
        Self {
            game,
            exam,
            rng,
            doubt: None,
            has_seen_another_policy: false,
            forfeits: 0,
            candidates: Vec::new(),
        }
    }

    /// Whether the agent has forfeited, after which no grade can be exact and nothing can be learnt.
    pub fn has_seen_a_forfeit(&self) -> bool {
        self.forfeits > 0
    }

    /// Whether the last claim failed because the agent's `policy` heeds more than was assumed.
    pub fn has_seen_another_policy(&self) -> bool {
        self.has_seen_another_policy && !self.has_seen_a_forfeit()
    }

    /// Gives up a claim without trying it.
    pub fn reject(&mut self, player: Factory<G>, doubt: &str) -> Result<(), Error> {
        self.doubt = Some(doubt.into());
        self.consider(player)
    }

    /// The claim's grade, if real games bear it out.
    pub fn confirm(&mut self, claim: Claim<G>) -> Result<Option<BestResponse>, Error> {
        let is_stated = claim.response.exact;
        let mut counts = MoveCounts::new(self.game.players(), is_stated);
        let mut states_another_policy = false;
        let mut count = |batch: usize, played: Played<G::Move>| {
            states_another_policy |= played.states_another_policy;
            played.choices.into_iter().for_each(|choice| counts.add(choice, &played.moves, batch));
        };
        let samples = self.exam.samples as usize;
        let tally = self.play(Some(&claim.player), Some(&claim), samples / 2, &mut count)?;
        // A random player leads the agent where the response never goes.
        self.play(None, Some(&claim), samples / 4, &mut count)?;

        self.has_seen_another_policy = states_another_policy;
        let doubt = match counts.misfit() {
            _ if self.has_seen_a_forfeit() => self.doubt.take(),
            _ if states_another_policy => Some(STATES_ANOTHER_POLICY.into()),
            Some(Misfit::Frequencies) if is_stated => Some(BREAKS_ITS_POLICY.into()),
            Some(Misfit::Frequencies) => Some(DIFFERS_FROM_SAMPLES.into()),
            Some(Misfit::Dependence) => Some(REMEMBERS.into()),
            None if tally.fits(&claim.scores) => None,
            None => {
                let show = |score| PayoffRange::of(self.game).show_normalised(score);
                let (computed, real) = (show(claim.response.score), show(tally.mean()));
                Some(format!("a response that should score {computed} scored {real} in real games"))
            }
        };
        if doubt.is_none() {
            return Ok(Some(self.with_player(claim.response, claim.player)));
        }
        self.doubt = doubt;
        self.candidates.push((claim.player, tally));
        Ok(None)
    }

    /// Adds a response for the lower bound, of which nothing is claimed.
    pub fn consider(&mut self, player: Factory<G>) -> Result<(), Error> {
        let tally =
            self.play(Some(&player), None, self.exam.samples as usize / 2, &mut |_, _| {})?;
        self.candidates.push((player, tally));
        Ok(())
    }

    /// The score of the best response so far, once a claim has failed.
    pub fn lower_bound(mut self) -> Result<BestResponse, Error> {
        let best = self.candidates.iter().max_by(|a, b| a.1.mean().total_cmp(&b.1.mean()));
        let (player, mut tally) = best.expect("a response has been played").clone();
        // The best of several was also lucky, so it plays fresh games.
        if !self.has_seen_a_forfeit() {
            tally = self.play(Some(&player), None, self.exam.samples as usize, &mut |_, _| {})?;
        }
        let response = lower_bound(self.game, self.exam, tally.total, tally.games)?;
        let doubt = self.doubt.take();
        Ok(self.with_player(BestResponse { doubt, is_revised: true, ..response }, player))
    }

    fn with_player(&self, response: BestResponse, player: Factory<G>) -> BestResponse {
        let player = Some(for_any_game(self.game.clone(), player));
        BestResponse { player, is_verified: true, ..response }
    }

    /// Plays about so many games, with `player` or else random moves in each seat in turn.
    fn play(
        &mut self,
        player: Option<&Factory<G>>,
        claim: Option<&Claim<G>>,
        games: usize,
        take: &mut (dyn FnMut(usize, Played<G::Move>) + Send),
    ) -> Result<Tally, Error> {
        let Self { game, exam, .. } = *self;
        let games = games.next_multiple_of(game.players());
        let task = Task::begin(exam.effort.observer, "real games", Some(games as u64));
        let jobs: Vec<_> = (0..games).map(|number| (number, self.rng.bits())).collect();
        let mut tally = Tally::default();
        let mut forfeits = 0;
        for part in jobs.chunks(MAX_FORFEITS.next_multiple_of(game.players())) {
            let work = |&(number, seed): &(usize, u64)| {
                Ok::<_, Error>((
                    number,
                    play_one(game, exam, player, claim, number % game.players(), seed)?,
                ))
            };
            try_for_each(part.iter(), exam.effort.threads, work, |played| {
                let (number, played) = played?;
                if let Some(reason) = &played.forfeit {
                    forfeits += 1;
                    self.doubt = Some(format!("it forfeits games: {reason}"));
                }
                tally.games += 1.0;
                tally.total += played.payoff;
                tally.squares += played.payoff * played.payoff;
                take(number * BATCHES / games, played);
                task.advance(1)
            })?;
            if forfeits >= MAX_FORFEITS {
                break;
            }
        }
        self.forfeits += forfeits;
        Ok(tally)
    }
}

fn play_one<G: Game>(
    game: &G,
    exam: &Exam<G>,
    player: Option<&Factory<G>>,
    claim: Option<&Claim<G>>,
    free_seat: usize,
    seed: u64,
) -> Result<Played<G::Move>, Error> {
    let mut session = session_with_agents(game, &exam.agents, Some(free_seat), seed)?;
    if let Some(player) = player {
        session.seat(free_seat, player.make())?;
    }
    // Asking the agent that plays might change its play, so a copy states the policies.
    let is_asked = player.is_none() && claim.is_some_and(|claim| claim.response.exact);
    let mut copy = is_asked.then(|| exam.agents.make());
    let mut rng = Rng::new(!seed);
    let mut histories = vec![HistoryHash::default(); game.players()];
    let (mut choices, mut states_another_policy) = (Vec::new(), false);
    while let Some(seat) = session.mover() {
        if seat == free_seat && player.is_none() {
            session.play(rng.pick(session.legal_moves()))?;
            continue;
        }
        let Some(claim) = claim.filter(|_| seat != free_seat) else {
            session.step()?;
            continue;
        };
        let seen =
            Observation { seat, view: session.view(seat), legal: session.legal_moves().into() };
        let (info_set, weights) = (claim.lookup)(histories[seat], &seen);
        if let Some(copy) = copy.as_mut().filter(|_| seen.legal.len() > 1) {
            let stated =
                ask_policy(&mut **copy, Turn::new(game, seat, &seen.view, &seen.legal, &mut rng))?;
            states_another_policy |= !stated.is_some_and(|stated| is_same(stated, &weights));
        }
        let ply = session.moves().len();
        let Some(mv) = session.step()? else { break };
        let played = seen.legal.iter().position(|&other| other == mv).unwrap_or(0);
        histories[seat] = HistoryHash::after(info_set, played);
        choices.push(Choice { info_set, weights, played, seat, ply });
    }
    if let Some(own) = session.forfeit().filter(|forfeit| forfeit.seat == free_seat) {
        let why = format!("the player of the best response fails: {}", own.reason);
        return Err(Error::new(ErrorKind::Game, why));
    }
    let forfeit = session.forfeit().map(|forfeit| forfeit.reason.clone());
    let range = PayoffRange::of(game);
    if let Some(reason) = forfeit.as_ref().filter(|_| range.sum.is_none()) {
        // In a general-sum game, a forfeit says nothing of what the others would have earned.
        return Err(Error::new(ErrorKind::Agent, reason));
    }
    let payoff = session.payoffs().map_or(0.0, |payoffs| range.normalise(payoffs[free_seat]));
    Ok(Played { moves: session.moves().into(), choices, states_another_policy, payoff, forfeit })
}

fn is_same(mut weights: Vec<f64>, policy: &[f64]) -> bool {
    normalise(&mut weights);
    weights.len() == policy.len()
        && weights.iter().zip(policy).all(|(a, b)| (a - b).abs() < ROUNDING)
}
