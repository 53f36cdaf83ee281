//! The best response to a strategy, by policy iteration over the rounds.
//!
//! The exploiter plans against the strategy that it believes in, and is scored against the real
//! one. Where the two differ, that shows how much of its edge was noise in the samples.

use itertools::Itertools;

use super::round::Stakes;
use super::rounds::{Prospect, Rounds, close_circle};
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::choices::{Choices, worth};
use crate::solve::examine::{Question, Questionnaire, Strategy};

const PRECISION: f64 = 1e-13;
const MAX_IMPROVEMENTS: usize = 100;
/// Putting off a win seems to cost nothing, yet putting it off for ever is a draw. So the response
/// plans as if each stall had this chance to be the last.
const IMPATIENCE: f64 = 1e-9;

pub struct Response {
    pub score: f64,
    /// By place, and then by situation.
    pub moves: Vec<Vec<usize>>,
}

/// What each sequence of a place earns from a decided round, and its chance of a stalled one.
pub struct Outlook {
    decided: Vec<f64>,
    stalls: Vec<f64>,
}

impl Outlook {
    pub fn prospect(&self, plan: &[f64]) -> Prospect {
        Prospect { decided: worth(plan, &self.decided), stalls: worth(plan, &self.stalls) }
    }

    fn values(&self, stall: f64) -> Vec<f64> {
        self.decided
            .iter()
            .zip(&self.stalls)
            .map(|(decided, stalls)| decided + stall * stalls)
            .collect()
    }
}

impl Rounds<'_> {
    pub fn choices(&self, place: usize) -> &Choices {
        &self.trees[place / self.players].positions[place % self.players]
    }

    /// `plans` are those of the place's round.
    pub fn outlook(&self, place: usize, plans: &[Vec<f64>], chances: &[f64]) -> Outlook {
        let values =
            |stakes| self.trees[place / self.players].values(place % self.players, plans, &stakes);
        Outlook {
            decided: values(self.stakes(place, chances)),
            stalls: values(Stakes { right: vec![0.0; self.players], stall: 1.0 }),
        }
    }

    fn outlook_against(&self, place: usize, policies: &Strategy, chances: &[f64]) -> Outlook {
        let first = place - place % self.players;
        let plans = (first..first + self.players)
            .map(|other| self.choices(other).plan(&policies[other]))
            .collect_vec();
        self.outlook(place, &plans, chances)
    }

    /// Each circle of places once, those with fewer pebbles first.
    fn circles(&self) -> impl Iterator<Item = Vec<usize>> {
        (0..self.places())
            .map(|place| self.circle(place))
            .filter(|circle| circle.iter().min() == circle.first())
    }

    /// Each place's chance to win, for a player who follows `own_plan` among `policies`.
    pub fn evaluate(&self, policies: &Strategy, own_plan: impl Fn(usize) -> Vec<f64>) -> Vec<f64> {
        let mut chances = vec![0.0; self.places()];
        for circle in self.circles() {
            let prospect = |&place: &usize| {
                self.outlook_against(place, policies, &chances).prospect(&own_plan(place))
            };
            let prospects = circle.iter().map(prospect).collect_vec();
            circle
                .iter()
                .zip(close_circle(&prospects))
                .for_each(|(&place, chance)| chances[place] = chance);
        }
        chances
    }

    pub fn respond(&self, policies: &Strategy) -> Response {
        let mut chances = vec![0.0; self.places()];
        let mut moves = vec![Vec::new(); self.places()];
        let draw = 1.0 / self.players as f64;
        for circle in self.circles() {
            let outlooks = circle
                .iter()
                .map(|&place| self.outlook_against(place, policies, &chances))
                .collect_vec();
            for _ in 0..MAX_IMPROVEMENTS {
                let mut prospects = Vec::new();
                for ((&place, &next), outlook) in
                    circle.iter().zip(circle.iter().cycle().skip(1)).zip(&outlooks)
                {
                    let stall = chances[next] + IMPATIENCE * (draw - chances[next]);
                    moves[place] = self.choices(place).best_response(outlook.values(stall)).0;
                    prospects.push(outlook.prospect(&self.choices(place).pure_plan(&moves[place])));
                }
                let mut change = 0.0;
                for (&place, chance) in circle.iter().zip(close_circle(&prospects)) {
                    change += (std::mem::replace(&mut chances[place], chance) - chance).abs();
                }
                if change < PRECISION {
                    break;
                }
            }
        }
        Response { score: self.mean(&chances), moves }
    }

    fn mean(&self, chances: &[f64]) -> f64 {
        self.by_seat(chances).iter().sum::<f64>() / self.players as f64
    }
}

impl Questionnaire<ThreePebbles> for Rounds<'_> {
    fn parts(&self) -> Vec<&Choices> {
        (0..self.places()).map(|place| self.choices(place)).collect()
    }

    fn question(&self, place: usize, situation: usize) -> Question<ThreePebbles> {
        self.trees[place / self.players].question(place % self.players, situation)
    }

    fn score(&self, believed: &Strategy, real: &Strategy) -> f64 {
        let moves = self.respond(believed).moves;
        self.mean(&self.evaluate(real, |place| self.choices(place).pure_plan(&moves[place])))
    }

    fn forgives_gaps(&self) -> bool {
        true
    }
}
