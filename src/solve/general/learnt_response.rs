//! A response to an agent that is learnt by playing it, where the game cannot be listed.

use rustc_hash::FxHashMap;

use super::recall::{Memory, TablePlayer, view_key};
use super::walk::Walk;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::solve::measuring::{measure, payoff, seated};
use crate::util::error::Error;
use crate::util::observer::Task;
use crate::util::parallel::try_for_each;

/// Each lesson is `samples` games, played by what the lessons before it taught.
const LESSONS: u32 = 30;
/// How much of the earlier lessons is kept, since they were played worse.
const RETAINED: f64 = 0.9;
const MAX_SITUATIONS: usize = 1_000_000;

#[derive(Clone, Copy, Default)]
struct Returns {
    total: f64,
    games: f64,
}

/// What each move in each situation has led to.
#[derive(Default)]
struct Experience(FxHashMap<u64, Vec<Returns>>);

struct Step {
    key: u64,
    moves: usize,
    played: usize,
}

impl Experience {
    /// The best move and its value. One that has rarely been tried counts as about like the rest.
    fn best(&self, key: u64) -> Option<(usize, f64)> {
        let options = self.0.get(&key)?;
        let usual = options.iter().map(|mv| mv.total).sum::<f64>()
            / options.iter().map(|mv| mv.games).sum::<f64>();
        let means = options.iter().map(|mv| (mv.total + usual) / (mv.games + 1.0));
        means.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Credits each step of a game partly with its result, and partly with what was `known` of the
    /// next situation, which is less noisy.
    fn add_game(&mut self, steps: &[Step], paid: f64, known: &Self) {
        let mut worth = paid;
        for step in steps.iter().rev() {
            self.add(step, worth);
            if let Some((best, value)) = known.best(step.key) {
                worth = if best == step.played { f64::midpoint(worth, value) } else { value };
            }
        }
    }

    fn add(&mut self, step: &Step, paid: f64) {
        if self.0.len() < MAX_SITUATIONS || self.0.contains_key(&step.key) {
            let options =
                self.0.entry(step.key).or_insert_with(|| vec![Returns::default(); step.moves]);
            if let Some(returns) = options.get_mut(step.played) {
                returns.total += paid;
                returns.games += 1.0;
            }
        }
    }

    fn absorb(&mut self, news: Self) {
        for returns in self.0.values_mut().flatten() {
            returns.total *= RETAINED;
            returns.games *= RETAINED;
        }
        let room = MAX_SITUATIONS.saturating_sub(self.0.len());
        let is_crowded = news.0.len() > room;
        for (key, options) in news.0 {
            match self.0.get_mut(&key) {
                Some(known) => known.iter_mut().zip(options).for_each(|(known, new)| {
                    known.total += new.total;
                    known.games += new.games;
                }),
                None if is_crowded => {}
                None => drop(self.0.insert(key, options)),
            }
        }
    }

    fn into_player(self, remembers: bool) -> TablePlayer {
        let policy = |(&key, options): (&u64, &Vec<Returns>)| {
            let best = self.best(key).map(|(mv, _)| mv);
            (key, (0..options.len()).map(|mv| u16::from(Some(mv) == best)).collect())
        };
        TablePlayer::new(self.0.iter().map(policy).collect(), remembers)
    }
}

pub fn grade(game: &AnyGame, walk: &Walk, exam: &Exam<AnyGame>) -> Result<BestResponse, Error> {
    let mut rng = Rng::new(exam.seed);
    let mut experience = Experience::default();
    let task = Task::begin(
        exam.effort.observer,
        "games to learn from",
        Some(u64::from(LESSONS) * u64::from(exam.samples)),
    );
    for lesson in 1..=LESSONS {
        let student = Student {
            game,
            exam,
            experience: &experience,
            remembers: walk.remembers,
            curiosity: 1.0 / f64::from(lesson).sqrt(),
        };
        let fixtures =
            (0..exam.samples as usize).map(|number| (number % game.players(), rng.bits()));
        let mut news = Experience::default();
        try_for_each(
            fixtures,
            exam.effort.threads,
            |(seat, seed)| student.play(seat, seed),
            |played| {
                let (steps, paid) = played?;
                news.add_game(&steps, paid, &experience);
                task.advance(1)
            },
        )?;
        experience.absorb(news);
    }
    drop(task);
    let player = experience.into_player(walk.remembers).factory();
    let mut response = measure(game, &player, exam, &mut rng)?;
    if exam.explains {
        response.caveat = Some(
            "habits are named only at games that can be listed; `best-response` shows the exploit"
                .into(),
        );
    }
    response.player = Some(player);
    Ok(response)
}

struct Student<'a> {
    game: &'a AnyGame,
    exam: &'a Exam<'a, AnyGame>,
    experience: &'a Experience,
    remembers: bool,
    /// The share of its moves that are made at random.
    curiosity: f64,
}

impl Student<'_> {
    /// Its steps in one game, and what it was paid.
    fn play(&self, seat: usize, seed: u64) -> Result<(Vec<Step>, f64), Error> {
        let mut session = seated(self.game, &self.exam.agents, Some(seat), seed)?;
        let mut rng = Rng::new(!seed);
        let mut memory = Memory::default();
        let mut steps = Vec::new();
        while session.advance()?.is_some() {
            let view = view_key(seat, &session.view(seat));
            let key = if self.remembers { memory.situation(view) } else { view };
            let moves = session.legal_moves().len();
            let best = self
                .experience
                .best(key)
                .map(|(mv, _)| mv)
                .filter(|&best| best < moves && rng.fraction() >= self.curiosity);
            let played = best.unwrap_or_else(|| rng.below(moves));
            session.play(session.legal_moves()[played])?;
            memory = Memory::after(key, played);
            steps.push(Step { key, moves, played });
        }
        Ok((steps, payoff(&session, seat)?))
    }
}
