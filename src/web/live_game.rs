//! One game that is being played in a browser. Its hidden information stays on the server. The
//! addresses and scripts call such a game a "table".

use anstream::adapter::strip_str;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::lobby::{Lobby, Order, Seat};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::presentation::may_reveal;
use crate::play::replay::seat_names;
use crate::play::session::Session;
use crate::report::transcript::{FrameOptions, Transcript};
use crate::setup::rules::Rules;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;

const STORIES_SHOWN: usize = 200;
const MAX_MOVES: usize = 100_000;

pub struct LiveGame {
    pub rules: Rules,
    rematch: Order,
    pub session: Session<AnyGame>,
    /// An agent may need the files that its factory keeps.
    _factories: Vec<Factory<AnyGame>>,
    names: Vec<String>,
    people: Vec<usize>,
    /// The moves that undo can take back, each as the number of moves before it and its seat.
    undo_points: Vec<(usize, usize)>,
    /// Whether the mover at a shared screen has said that the others look away.
    is_mover_alone: bool,
    /// The number of changes so far, which makes a click on an outdated page do nothing.
    pub version: u64,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Action {
    /// A person moves.
    Move {
        r#move: String,
    },
    /// The agent that is next moves.
    Step,
    /// The mover at a shared screen asks for their secrets.
    Look,
    Undo,
}

impl LiveGame {
    pub fn open(lobby: &Lobby, order: &Order, request: &dyn Observer) -> Result<Self, Error> {
        let rules = lobby.rules(order)?;
        let seats = lobby.seats(order, &rules)?;
        let mut session = Session::new(rules.game().clone(), rand::random())?;
        let mut factories = Vec::new();
        for opponent in seats.iter().flat_map(|seat| &seat.opponent).unique_by(|own| &own.name) {
            let agents = lobby.opponents.build(opponent, &rules, request)?;
            let is_its_seat = |seat: &Seat| seat.opponent.is_some() && seat.name == opponent.name;
            for seat in seats.iter().positions(is_its_seat) {
                session.seat(seat, agents.make())?;
            }
            factories.push(agents);
        }
        let names = seat_names(&seats.iter().map(|seat| seat.name.as_str()).collect_vec());
        Ok(Self {
            rules,
            rematch: order.rematch(&seats, &names),
            session,
            _factories: factories,
            names,
            people: seats.iter().positions(|seat| seat.opponent.is_none()).collect(),
            undo_points: Vec::new(),
            is_mover_alone: false,
            version: 0,
        })
    }

    pub fn act(&mut self, action: Action, version: u64) -> Result<(), Error> {
        if version != self.version {
            return Err(Error::new(ErrorKind::Conflict, "the game has moved on"));
        }
        let played = self.session.moves().len();
        let is_look = matches!(action, Action::Look);
        match action {
            Action::Look => _ = self.person_to_move()?,
            Action::Undo => {
                let none = || Error::input("there is no move to take back");
                self.session.rewind(self.undo_points.pop().ok_or_else(none)?.0)?;
            }
            _ if played >= MAX_MOVES => {
                return Err(Error::input(format!("a game here ends after {MAX_MOVES} moves")));
            }
            Action::Move { r#move } => {
                let seat = self.person_asked()?;
                let reveals = self.advance(|session| session.play_text(&r#move).map(drop))?;
                if !reveals && !self.has_shared_secrets() {
                    self.undo_points.push((played, seat));
                }
            }
            Action::Step => _ = self.advance(|session| session.step().map(drop))?,
        }
        self.is_mover_alone = is_look;
        self.version += 1;
        Ok(())
    }

    /// Makes a move, and returns whether it may have told of a secret.
    fn advance(
        &mut self,
        play: impl FnOnce(&mut Session<AnyGame>) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let before = self.session.state().clone();
        play(&mut self.session)?;
        let reveals = may_reveal(self.rules.game(), &before, self.session.state());
        if reveals {
            self.undo_points.clear();
        }
        Ok(reveals)
    }

    /// Whether several people share the screen in a game with hidden information.
    fn has_shared_secrets(&self) -> bool {
        self.people.len() > 1 && !self.session.game().hides_nothing()
    }

    fn person_to_move(&self) -> Result<usize, Error> {
        let mover = self.session.mover().filter(|seat| self.people.contains(seat));
        mover.ok_or_else(|| Error::input("no person is to move"))
    }

    /// The person who is to move, once their secrets may be shown.
    pub fn person_asked(&self) -> Result<usize, Error> {
        let seat = self.person_to_move()?;
        if self.has_shared_secrets() && !self.is_mover_alone {
            let why = format!("{} has not said that the others look away", self.names[seat]);
            return Err(Error::new(ErrorKind::Conflict, why));
        }
        Ok(seat)
    }

    /// Hides the mover's secrets again, since anybody may have loaded the page.
    pub fn hide_secrets(&mut self) {
        self.is_mover_alone = false;
    }

    pub fn transcript(&self) -> Transcript {
        Transcript {
            game: self.session.game().clone(),
            chance_seed: self.session.chance_seed,
            opening: 0,
            names: self.names.clone(),
            moves: self.session.moves().into(),
            verdict: self.session.verdict(&self.names),
        }
    }

    /// Returns everything that the browser may know.
    pub fn state(&self) -> Value {
        let asked = self.person_asked().ok();
        let viewer = match self.people[..] {
            [only] => Some(only),
            _ => asked.filter(|_| self.has_shared_secrets()),
        };
        let transcript = self.transcript();
        let played = transcript.moves.len();
        let first = played.saturating_sub(STORIES_SHOWN);
        let stories = transcript
            .frames(first..played + 1, FrameOptions { viewer: None, has_pictures: false });
        let picture = transcript
            .frames(played..played + 1, FrameOptions { viewer, has_pictures: true })
            .pop()
            .and_then(|frame| frame.picture);
        let question = asked.map(|seat| self.question(seat, picture.is_some()));
        json!({
            "version": self.version,
            "rematch": self.rematch,
            "names": self.names,
            "mover": self.session.mover().map(|seat| &self.names[seat]),
            "waits_for_privacy": self.person_to_move().is_ok() && asked.is_none(),
            "question": question,
            "picture": picture,
            "drawing": stories.iter().rev().find_map(|frame| frame.drawing.as_ref()),
            "first": first,
            "stories": stories.iter().map(|frame| &frame.story).collect_vec(),
            "spots": stories.last().map(|frame| &frame.spots),
            "undo": self.undo_points.last().map(|&(_, seat)| self.undo_label(seat)),
            "viewer": viewer.map(|seat| seat + 1),
            "verdict": transcript.verdict,
            "headline": transcript.verdict.is_some().then(|| self.headline()),
            "is_won": self.session.winner().is_some_and(|seat| self.people.contains(&seat)),
            "stderr": self.session.forfeit().map(|forfeit| &forfeit.details),
        })
    }

    fn undo_label(&self, seat: usize) -> String {
        match self.people[..] {
            [_] => "Undo".into(),
            _ => format!("Undo for {}", self.names[seat]),
        }
    }

    /// The result in a few words, once the game is over.
    fn headline(&self) -> String {
        match self.session.winner() {
            Some(seat) if self.people == [seat] => "You win!".into(),
            Some(seat) => format!("{} wins", self.names[seat]),
            None if PayoffRange::of(self.session.game()).is_shares() => "A draw".into(),
            None => "Game over".into(),
        }
    }

    fn question(&self, seat: usize, has_picture: bool) -> Value {
        let presentation = self.session.game().presentation();
        let view = self.session.view(seat);
        let legal = self.session.legal_moves();
        // A prompt says what to type, which does not fit a move that is made on the picture.
        let is_clicked = has_picture && legal.iter().all(|&mv| !presentation.spots(mv).is_empty());
        let prompt =
            if is_clicked { presentation.click_prompt(&view) } else { presentation.prompt(&view) };
        let reminder = presentation.reminder(&view).filter(|_| !has_picture);
        let option = |&mv| json!({ "move": format!("{mv}"), "spots": presentation.spots(mv) });
        json!({
            "prompt": strip_str(&prompt).to_string(),
            "reminder": reminder.map(|text| strip_str(&text).to_string()),
            "options": legal.iter().map(option).collect_vec(),
        })
    }
}
