//! Sets up the coach for hints, reviews and grades, and sums up a review.

use std::sync::Arc;

use itertools::Itertools;

use crate::agents::{COACHING_NODES, analyst};
use crate::core::erased::AnyGame;
use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::play::plan::{Opening, Plan};
use crate::setup::rules::Rules;
use crate::solve::general::{Exhaustive, SolvedPositions};
use crate::solve::{Assessment, Coach, alpha_beta};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;
use crate::util::text::excerpt;

/// The coach for a person's hints and reviews.
pub(crate) fn coach_for(rules: &Rules, observer: &dyn Observer) -> Result<Coach, Error> {
    coach_for_review(rules, COACHING_NODES, observer)
}

/// A search gets so many `nodes` for a move.
pub(super) fn coach_for_review(
    rules: &Rules,
    nodes: u64,
    observer: &dyn Observer,
) -> Result<Coach, Error> {
    let analyst = analyst(rules.game(), nodes, |text| rules.agent(text, observer))?;
    Coach::open(rules.game(), analyst, observer)
}

/// A coach that may take long to solve the game, if its moves have values.
pub(super) fn coach_for_grade(
    rules: &Rules,
    book: &[Arc<Opening>],
    nodes: u64,
    observer: &dyn Observer,
) -> Result<Option<Coach>, Error> {
    Ok(match solvability_of(&rules.game, observer)? {
        Solvability::Undefined => None,
        Solvability::Solved(solution)
            if covers_the_openings(&*solution, rules, book, observer)? =>
        {
            Some(Coach::by_solution(solution))
        }
        _ => {
            let build = |text: &str| rules.agent(text, observer);
            Some(Coach::by_search(analyst(&rules.game, nodes, build)?))
        }
    })
}

/// Makes a coach for each point of a sweep. Points with the same game share one.
pub(super) fn for_each_point<T: Clone>(
    plan: &Plan,
    mut coach: impl FnMut(usize) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let mut coaches: Vec<T> = Vec::new();
    for (number, point) in plan.points.iter().enumerate() {
        let earlier = plan.points[..number].iter().position(|other| other.game == point.game);
        coaches.push(match earlier {
            Some(earlier) => coaches[earlier].clone(),
            None => coach(number)?,
        });
    }
    Ok(coaches)
}

/// What a game's solver makes of it.
enum Solvability {
    /// The game has secrets or chance, or more than two players.
    Undefined,
    Solved(Arc<dyn Solution<AnyGame>>),
    OutOfReach,
}

fn solvability_of(game: &AnyGame, observer: &dyn Observer) -> Result<Solvability, Error> {
    if !game.perfect_information() {
        let solved = SolvedPositions::of(game, observer)?;
        return Ok(
            solved.map_or(Solvability::Undefined, |solved| Solvability::Solved(Arc::new(solved)))
        );
    }
    let solution = match game.solver() {
        Some(solver) => solver.check().and_then(|()| solver.open()).map(Some),
        None => Exhaustive::solve(game, observer)
            .map(|solved| solved.has_values.then(|| solved.boxed())),
    };
    let is_out_of_reach =
        |error: &Error| matches!(error.kind(), ErrorKind::Unsolved | ErrorKind::Unsupported);
    match solution {
        Err(error) if is_out_of_reach(&error) && alpha_beta::supports(game) => {
            observer.note(&format!(
                "Search judges the moves. A solution would make the counts exact, but {error}."
            ));
            Ok(Solvability::OutOfReach)
        }
        other => {
            Ok(other?
                .map_or(Solvability::Undefined, |solution| Solvability::Solved(solution.into())))
        }
    }
}

/// An opening's position may have other pieces, or be out of reach from the game's start.
fn covers_the_openings(
    solution: &dyn Solution<AnyGame>,
    rules: &Rules,
    book: &[Arc<Opening>],
    observer: &dyn Observer,
) -> Result<bool, Error> {
    let covered = |game: &AnyGame| game.solver().map(|solver| solver.covers());
    for opening in book {
        let Opening::Position(position) = &**opening else { continue };
        let game = rules.game_at(position)?;
        let start = game.start(&mut Rng::new(0));
        let view = game.view(&start, game.mover(&start).unwrap_or_default());
        let known = || Assessment::by_solution(&game, solution, &view, &moves_of(&game, &start));
        if covered(&game) != covered(&rules.game)
            || !matches!(known()?, Some(Assessment::Exact(_) | Assessment::Expected(_)))
        {
            observer.note(&format!(
                "Search judges the moves, since the game's solution lacks the opening `{}`.",
                excerpt(position)
            ));
            return Ok(false);
        }
    }
    Ok(true)
}

/// Who made how many mistakes, in a sentence. Each of `seats` made one.
pub(crate) fn tally(seats: impl Iterator<Item = usize>, names: &[String]) -> String {
    let counts = seats.counts();
    if counts.is_empty() {
        return "No mistake was found.".into();
    }
    let each = counts.iter().sorted().map(|(&seat, count)| format!("{count} by {}", names[seat]));
    format!("Mistakes: {}.", each.format(", "))
}
