//! The file of `match.openings`: a position or a list of moves on each line.

use std::sync::Arc;

use itertools::Itertools;

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::play::plan::Opening;
use crate::play::record_checker::RecordChecker;
use crate::play::session::Session;
use crate::setup::rules::Rules;
use crate::setup::tournament::PointSetup;
use crate::spec::Context;
use crate::util::error::{Error, ErrorKind, OrKind, SpecError};
use crate::util::files;
use crate::util::observer::check_cancelled;

const MAX_MIB: u64 = 16;
/// Which moves are legal may depend on chance, so a list is tried with this many seeds.
const SEEDS_TO_TRY: u64 = 4;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Reads the opening book. Every opening must suit the game at every point of the sweep.
pub fn read(
    name: &str,
    setups: &[PointSetup],
    context: &Context,
) -> Result<Vec<Arc<Opening>>, SpecError> {
    let in_openings = |error| SpecError::caused_by("openings", error);
    let path = context.folder.join(name);
    context.inputs.borrow_mut().insert(path.clone());
    let text = files::read_utf8(&path, MAX_MIB).or_kind(ErrorKind::Input).map_err(in_openings)?;
    let games =
        setups.iter().map(|setup| &setup.rules).unique_by(|rules| rules.table().to_string());
    let mut games = games.map(|rules| (rules, rules.record_checker())).collect_vec();
    let mut book = Vec::new();
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        check_cancelled(context.observer).map_err(in_openings)?;
        let line = line.replace('"', "");
        let line = line.trim_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let at_line =
            |error: Error| in_openings(error.during(format!("{}:{number}", path.display())));
        let opening = read_line(line, games[0].0).map_err(at_line)?;
        for (rules, record_checker) in &mut games[1..] {
            if !fits(&opening, rules, &mut **record_checker)
                && read_line(line, rules).map_err(at_line)? != opening
            {
                return Err(at_line(Error::input("the swept games read it differently")));
            }
        }
        book.push(Arc::new(opening));
    }
    if book.is_empty() {
        return Err(SpecError::new("openings", format!("{} holds no opening", path.display())));
    }
    Ok(book)
}

/// Whether an opening that has been read suits another game too. This is far quicker than reading
/// it again, but gives no reason.
fn fits(opening: &Opening, rules: &Rules, record_checker: &mut dyn RecordChecker) -> bool {
    match opening {
        Opening::Moves(moves) => {
            seeds_to_try(rules).all(|seed| record_checker.is_opening(moves, seed))
        }
        Opening::Position(position) => rules.game_at(position).is_ok_and(|game| !is_over(&game)),
    }
}

fn is_over(game: &AnyGame) -> bool {
    game.mover(&game.start(&mut Rng::new(0))).is_none()
}

fn seeds_to_try(rules: &Rules) -> std::ops::Range<u64> {
    0..if rules.game.perfect_information() { 1 } else { SEEDS_TO_TRY }
}

fn read_line(line: &str, rules: &Rules) -> Result<Opening, Error> {
    // A move's own notation may hold a space or a comma, but is unlikely to hold both.
    let by_spaces = line.split_whitespace().collect_vec();
    let by_separators = line.split(SEPARATORS).map(str::trim).collect_vec();
    let as_moves = match read_moves(&by_separators, rules) {
        Err(why) if by_separators.len() > 1 => read_moves(&by_spaces, rules).or(Err(why)),
        Err(_) => read_moves(&by_spaces, rules),
        Ok(moves) => Ok(moves),
    };
    let why_no_moves = match as_moves {
        Ok(moves) => return Ok(Opening::Moves(moves)),
        Err(why) => why,
    };
    match rules.game_at(line) {
        Ok(game) if is_over(&game) => Err(Error::input("the game is over in this position")),
        Ok(_) => Ok(Opening::Position(line.into())),
        Err(why) if why.kind() == ErrorKind::Unsupported => Err(why_no_moves),
        Err(why) => Err(Error::input(format!(
            "this is neither a position nor a list of moves; a comment starts with `#`\n  {why}\n  {why_no_moves}"
        ))),
    }
}

/// Checks that the moves are legal, and returns them in the game's own notation.
fn read_moves(texts: &[&str], rules: &Rules) -> Result<Vec<String>, Error> {
    let mut moves = Vec::new();
    for seed in seeds_to_try(rules) {
        let mut session = Session::new(rules.game.clone(), seed)?;
        for (text, number) in texts.iter().zip(1..) {
            session.play_text(text).map_err(|error| error.during(format!("move {number}")))?;
        }
        if session.mover().is_none() {
            return Err(Error::input("these moves end the game"));
        }
        moves = session.moves().iter().map(ToString::to_string).collect();
    }
    Ok(moves)
}
