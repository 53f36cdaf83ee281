//! How a game is shown to people.

use crate::core::game::Game;

/// A game's text for `play`, `replay`, logs and reports. Every method is optional.
///
/// `names` has one name for each seat. Text may carry ANSI styles, which are removed where they
/// cannot be shown, so it must stay readable without them.
///
/// ```
/// use tournoi::{Game, Rng, games::Bobail};
///
/// let game = Bobail::default();
/// let view = game.view(&game.start(&mut Rng::new(0)), 0);
/// let answer = game.presentation().interpret(&view, "a1 c1");
/// assert!(answer.is_err_and(|why| why.contains("stops on D1")));
/// ```
pub trait Presentation<G: Game> {
    /// The rules in brief, and how to type a move.
    fn help(&self) -> String {
        "Type one of the legal moves.".into()
    }

    /// The rules in brief, for a person who clicks.
    fn rules_in_brief(&self) -> String {
        self.help()
    }

    /// The position as every seat may see it, or `None` if it is not worth showing now. `recent`
    /// holds the moves that the last mover made in a row, secret ones left out.
    fn draw(&self, _state: &G::State, _recent: &[G::Move], _names: &[&str]) -> Option<String> {
        None
    }

    /// The position as HTML, which may hold SVG, for the web app and the report. It may show what
    /// `viewer` knows, and without one only what everybody does. The `names` are escaped already.
    fn picture(
        &self,
        _state: &G::State,
        _viewer: Option<usize>,
        _recent: &[G::Move],
        _names: &[&str],
    ) -> Option<String> {
        None
    }

    /// The CSS that the pictures need. The page sets `--ink`, `--muted`, `--paper`, `--card`, `--line`
    /// and `--accent` to suit its theme.
    fn picture_style(&self) -> &'static str {
        ""
    }

    /// The parts of the picture that a person clicks in turn to make a move, each as its `data-spot`
    /// attribute. A move without any gets a button.
    fn spots(&self, _mv: G::Move) -> Vec<String> {
        Vec::new()
    }

    /// What to ask a person who makes the move on the picture.
    fn click_prompt(&self, _view: &G::View) -> String {
        "your move".into()
    }

    /// Why no legal move begins with these spots, which a person has clicked.
    fn explain_clicks(&self, _view: &G::View, _spots: &[String]) -> Option<String> {
        None
    }

    /// What [`Game::length`] counts, in the plural.
    fn length_unit(&self) -> Option<&'static str> {
        None
    }

    /// The position in the notation that [`GameSpec::build_at`](crate::GameSpec::build_at) reads.
    fn write_position(&self, _state: &G::State) -> Option<String> {
        None
    }

    /// The mover's view back from its JSON, so that an agent in another process can search from it.
    fn read_view(&self, _json: &serde_json::Value) -> Option<G::View> {
        None
    }

    /// The view for the Python package in another process, where its JSON would lose its types.
    #[doc(hidden)]
    fn pack_view(&self, _view: &G::View) -> Option<String> {
        None
    }

    /// The number of the round or turn that the next move belongs to, from 1.
    fn round(&self, _state: &G::State) -> Option<u64> {
        None
    }

    /// What every seat learns from a move.
    fn narrate(
        &self,
        _before: &G::State,
        _mv: G::Move,
        _after: &G::State,
        _names: &[&str],
    ) -> Option<String> {
        None
    }

    /// What to ask a person who is to move. Other players may read it.
    fn prompt(&self, _view: &G::View) -> String {
        "your move".into()
    }

    /// What to show a person who is to move, when no other player shares the screen.
    fn reminder(&self, _view: &G::View) -> Option<String> {
        None
    }

    /// Reads what a person typed, when it is not the notation of a legal move.
    ///
    /// # Errors
    /// Why the text is not a legal move.
    fn interpret(&self, _view: &G::View, _text: &str) -> Result<G::Move, String> {
        Err("That is not a legal move.".into())
    }
}

/// The presentation of a game that has none of its own: a person is shown the view itself.
pub(crate) struct Plain;

impl<G: Game> Presentation<G> for Plain {
    fn reminder(&self, view: &G::View) -> Option<String> {
        serde_json::to_string(view).ok()
    }
}

/// Whether the move from `before` to `after` may have told of a secret. No undo crosses such a move.
pub(crate) fn may_reveal<G: Game>(game: &G, before: &G::State, after: &G::State) -> bool {
    let round = |state| game.presentation().round(state);
    // The last secret move of a round may reveal them all.
    let round_goes_on =
        round(before).is_some() && round(before) == round(after) && game.mover(after).is_some();
    !(game.hides_nothing() || game.next_move_is_secret(before) && round_goes_on)
}

/// The game's own account of a move, or a plain one that keeps secrets.
pub(crate) fn narrate<G: Game>(
    game: &G,
    before: &G::State,
    mv: G::Move,
    after: &G::State,
    names: &[&str],
) -> String {
    let own = game.presentation().narrate(before, mv, after, names);
    own.unwrap_or_else(|| {
        let name = game.mover(before).map_or("", |seat| names[seat]);
        if game.next_move_is_secret(before) {
            format!("{name} moves in secret.")
        } else {
            format!("{name} plays {mv}.")
        }
    })
}
