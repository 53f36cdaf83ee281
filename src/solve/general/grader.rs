//! Finds the best response to an agent, by the best method that a game allows.

use std::cell::OnceCell;

use super::game_tree::GameTree;
use super::info_set_key::view_key;
use super::large_game::LargeGame;
use super::learnt_response;
use super::position_grades::PositionGrades;
use crate::core::agent::{Factory, Turn};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::ask_policy;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::solve::examine::{self, EnumeratedGame, Observation, Strategy};
use crate::solve::measuring::{self_play_score, unless_it_forfeits};
use crate::solve::sequence_form::normalise;
use crate::solve::verify::{Claim, Verifier};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;

/// Two methods agree if their intervals are within this share of the payoffs' range.
const AGREEMENT: f64 = 1e-4;

/// A game whose tree or whose positions have been listed.
pub(super) trait ListedGame: EnumeratedGame<AnyGame> {
    /// How often an agent that states no policy is led through each part.
    fn walks(&self, samples: usize) -> usize;
    /// The agents that play the best response to these policies.
    fn response_to(&self, policies: &Strategy) -> Factory<AnyGame>;
    /// Forgets the scores that have not settled, before another agent is graded.
    fn begin_grade(&self) {}
    /// Whether every score of this grade has been computed to full precision.
    fn have_scores_settled(&self) -> bool {
        true
    }
    /// The most costly habits of these policies, the worst first.
    fn habits(&self, policies: &Strategy, range: PayoffRange) -> Vec<String>;
}

#[derive(Default)]
struct Listing {
    game: Option<Box<dyn ListedGame>>,
    /// Whether positions are listed, which may recur, instead of a tree.
    has_positions: bool,
}

impl Listing {
    fn of(game: &AnyGame, observer: &dyn Observer) -> Result<Self, Error> {
        if let Some(tree) = GameTree::of(game, observer)? {
            return Ok(Self { game: Some(Box::new(tree)), has_positions: false });
        }
        Ok(match PositionGrades::of(game, observer)? {
            Some(positions) => Self { game: Some(Box::new(positions)), has_positions: true },
            None => Self::default(),
        })
    }
}

/// Grades agents at one game. The game is listed once for all of them, unless its own solver does
/// without.
pub(crate) struct Grader<'a> {
    game: &'a AnyGame,
    observer: &'a dyn Observer,
    listing: OnceCell<Listing>,
}

impl<'a> Grader<'a> {
    pub fn new(game: &'a AnyGame, observer: &'a dyn Observer) -> Self {
        Self { game, observer, listing: OnceCell::new() }
    }

    fn listing(&self) -> Result<&Listing, Error> {
        if let Some(listing) = self.listing.get() {
            return Ok(listing);
        }
        let listing = Listing::of(self.game, self.observer)?;
        Ok(self.listing.get_or_init(|| listing))
    }

    pub fn is_listed(&self) -> Result<bool, Error> {
        Ok(self.listing()?.game.is_some())
    }

    pub fn grade(&self, exam: &Exam<AnyGame>) -> Result<BestResponse, Error> {
        let Some(solver) = self.game.solver() else { return self.grade_generally(exam) };
        match solver.best_response(Exam { agents: exam.agents.clone(), ..*exam }) {
            Err(own) if own.kind() == ErrorKind::Unsupported => match self.grade_generally(exam) {
                Err(general)
                    if general.kind() == ErrorKind::Unsupported
                        && !self.game.perfect_information() =>
                {
                    Err(own)
                }
                graded => graded,
            },
            Ok(response) if !response.is_verified => self.verify_solvers(response, exam),
            graded => graded,
        }
    }

    /// Checks the grade of a game's own solver by the general method, or in a game that is too large
    /// to list, by the games of the solver's player.
    fn verify_solvers(
        &self,
        mut own: BestResponse,
        exam: &Exam<AnyGame>,
    ) -> Result<BestResponse, Error> {
        let Self { game, .. } = *self;
        let range = PayoffRange::of(game);
        let margin = AGREEMENT * range.width();
        // A seat that copies the agent gets its fair share, so the best response gets no less.
        let least = range.fair_share(game.players()).unwrap_or(range.low);
        let is_possible = own.high >= least - margin
            && [range.low - margin, own.score, range.high + margin].is_sorted()
            && [own.low, own.score, own.high].is_sorted();
        let needs_player = is_possible && !self.is_listed()?;
        let Some(player) = own.player.clone().filter(|_| needs_player) else {
            let general = self.grade_generally(exam)?;
            let disagrees = own.high < general.low - margin || own.low > general.high + margin;
            if !is_possible || disagrees && !general.is_lower_bound {
                let caveat =
                    "the game's solver gives another grade than its rules do, so it is not used";
                return Ok(BestResponse { caveat: Some(caveat.into()), ..general });
            }
            if general.is_lower_bound {
                let doubt = "the game's solver gives no player to check its figure with";
                return Ok(BestResponse { doubt: general.doubt.or(Some(doubt.into())), ..general });
            }
            let habits = if own.habits.is_empty() { general.habits } else { own.habits };
            let BestResponse { self_play_score, player, is_revised, .. } = general;
            return Ok(BestResponse { habits, self_play_score, player, is_revised, ..own });
        };
        let lookup = |_, seen: &Observation<AnyGame>| {
            let mut rng = Rng::new(0);
            let turn = Turn::new(game, seen.seat, &seen.view, &seen.legal, &mut rng);
            let ask = || ask_policy(&mut *exam.agents.make(), turn).ok().flatten();
            let mut weights = own.exact.then(ask).flatten();
            weights.iter_mut().for_each(|weights| normalise(weights));
            (
                view_key(seen.seat, &seen.view),
                weights.unwrap_or_else(|| vec![0.0; seen.legal.len()]),
            )
        };
        let mut verifier = Verifier::new(game, exam);
        let response = BestResponse { score: range.normalise(own.score), ..own.clone() };
        let scores = range.normalise(own.low)..=range.normalise(own.high);
        if verifier.confirm(Claim { response, player, scores, lookup: &lookup })?.is_none() {
            return Ok(verifier.lower_bound()?.in_units(range));
        }
        if range.sum.is_none() && own.self_play_score.is_none() {
            own.self_play_score = Some(range.in_units(self_play_score(game, exam)?));
        }
        Ok(own)
    }

    fn grade_generally(&self, exam: &Exam<AnyGame>) -> Result<BestResponse, Error> {
        let response = match &self.listing()?.game {
            Some(listed) => self.grade_listed(&**listed, exam)?,
            None => self.grade_by_learning(exam)?,
        };
        Ok(response.in_units(PayoffRange::of(self.game)))
    }

    fn grade_by_learning(&self, exam: &Exam<AnyGame>) -> Result<BestResponse, Error> {
        let large_game = LargeGame::survey(self.game, exam.effort.observer)?;
        let response = learnt_response::grade(self.game, large_game.remembers, exam)?;
        let caveat =
            "habits are named only at games that can be listed; `best-response` shows the exploit";
        Ok(BestResponse { caveat: exam.explains.then(|| caveat.into()), ..response })
    }

    fn grade_listed(
        &self,
        listed: &dyn ListedGame,
        exam: &Exam<AnyGame>,
    ) -> Result<BestResponse, Error> {
        let Self { game, .. } = *self;
        let range = PayoffRange::of(game);
        listed.begin_grade();
        let sample = || examine::sampled(game, exam, listed, listed.walks(exam.samples as usize));
        let mut examined = examine::stated(game, exam, listed)?.map_or_else(sample, Ok)?;
        let mut verifier = Verifier::new(game, exam);
        let player = listed.response_to(&examined.policies);
        let confirmed = if listed.have_scores_settled() {
            examined.confirm(listed, player, &mut verifier)?
        } else {
            verifier.reject(player, "its games may last too long for their values to settle")?;
            None
        };
        let mut response = match confirmed {
            Some(response) => {
                let own = range.sum.is_none().then(|| listed.self_play_score(&examined.policies));
                let is_revised = self.listing()?.has_positions;
                BestResponse { self_play_score: own, is_revised, ..response }
            }
            None if verifier.has_seen_a_forfeit() => verifier.lower_bound()?,
            None => {
                let other = if !examined.response.exact {
                    unless_it_forfeits(self.learn_whole_games(exam))?
                } else if let Some(sampled) = unless_it_forfeits(sample())? {
                    examined = sampled;
                    Some(listed.response_to(&examined.policies))
                } else {
                    None
                };
                other.into_iter().try_for_each(|player| verifier.consider(player))?;
                verifier.lower_bound()?
            }
        };
        if exam.explains {
            response.habits = listed.habits(&examined.policies, range);
        }
        Ok(response)
    }

    fn learn_whole_games(&self, exam: &Exam<AnyGame>) -> Result<Factory<AnyGame>, Error> {
        // Where positions recur, there are too many pasts to learn each.
        let remembers = !self.listing()?.has_positions;
        learnt_response::learn(self.game, remembers, exam, &mut Rng::new(exam.seed))
    }
}
