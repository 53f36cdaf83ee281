//! One game that is being played in a browser. Its hidden information stays on the server. The
//! addresses and scripts call such a game a "table".

use anstream::adapter::strip_str;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::lobby::{Lobby, Order};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::play::replay::seat_names;
use crate::play::session::Session;
use crate::report::transcript::{FrameOptions, Transcript};
use crate::setup::rules::Rules;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Quiet;

const STORIES_SHOWN: usize = 200;
const MAX_MOVES: usize = 100_000;

pub struct LiveGame {
    pub rules: Rules,
    order: Order,
    pub session: Session<AnyGame>,
    names: Vec<String>,
    people: Vec<usize>,
    /// The number of moves before each move of a person. Undo returns to these points.
    undo_points: Vec<usize>,
    /// The number of changes so far, which makes a click on an outdated page do nothing.
    version: u64,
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
    Undo,
}

impl LiveGame {
    pub fn open(lobby: &Lobby, order: Order) -> Result<Self, Error> {
        let rules = lobby.rules(&order)?;
        let seats = lobby.seats(&order, &rules)?;
        let mut session = Session::new(rules.game().clone(), rand::random())?;
        for text in seats.iter().filter_map(|(_, agent)| agent.as_ref()).unique() {
            let agents = rules.agent(text, &Quiet)?;
            for seat in seats.iter().positions(|(_, agent)| agent.as_ref() == Some(text)) {
                session.seat(seat, agents.make())?;
            }
        }
        let names = seat_names(&seats.iter().map(|(name, _)| name.as_str()).collect_vec());
        let people = seats.iter().positions(|(_, agent)| agent.is_none()).collect();
        Ok(Self { rules, order, session, names, people, undo_points: Vec::new(), version: 0 })
    }

    pub fn act(&mut self, action: Action, version: u64) -> Result<(), Error> {
        if version != self.version {
            return Err(Error::new(ErrorKind::Conflict, "the game has moved on"));
        }
        let played = self.session.moves().len();
        match action {
            Action::Undo => {
                let kept = self
                    .undo_points
                    .pop()
                    .ok_or_else(|| Error::input("there is no move to take back"))?;
                self.session.rewind(kept)?;
            }
            _ if played >= MAX_MOVES => {
                return Err(Error::input(format!("a game here ends after {MAX_MOVES} moves")));
            }
            Action::Move { r#move } => {
                self.person_to_move()?;
                self.session.play_text(&r#move)?;
                self.undo_points.push(played);
            }
            Action::Step => _ = self.session.step()?,
        }
        self.version += 1;
        Ok(())
    }

    pub fn person_to_move(&self) -> Result<usize, Error> {
        let mover = self.session.mover().filter(|seat| self.people.contains(seat));
        mover.ok_or_else(|| Error::input("no person is to move"))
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

    /// Returns everything that the browser may know. If several people share the screen in a game
    /// with hidden information, the mover's secrets are left out until `is_alone` is true.
    pub fn state(&self, is_alone: bool) -> Value {
        let game = self.session.game();
        let person = self.person_to_move().ok();
        let is_shared = self.people.len() > 1 && !game.hides_nothing();
        let asked = person.filter(|_| is_alone || !is_shared);
        let viewer = match self.people[..] {
            [only] => Some(only),
            _ => asked.filter(|_| is_shared),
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
            "order": self.order,
            "names": self.names,
            "mover": self.session.mover().map(|seat| &self.names[seat]),
            "waits_for_privacy": person.is_some() && asked.is_none(),
            "question": question,
            "picture": picture,
            "drawing": stories.iter().rev().find_map(|frame| frame.drawing.as_ref()),
            "first": first,
            "stories": stories.iter().map(|frame| &frame.story).collect_vec(),
            "can_undo": !self.undo_points.is_empty(),
            "viewer": viewer.map(|seat| seat + 1),
            "verdict": transcript.verdict,
        })
    }

    fn question(&self, seat: usize, has_picture: bool) -> Value {
        let presentation = self.session.game().presentation();
        let view = self.session.view(seat);
        let legal = self.session.legal_moves();
        // A prompt says what to type, which does not fit a move that is made on the picture.
        let is_clicked = has_picture && legal.iter().all(|&mv| !presentation.spots(mv).is_empty());
        let prompt = if is_clicked { "your move".into() } else { presentation.prompt(&view) };
        let reminder = presentation.reminder(&view).filter(|_| !has_picture);
        let option = |&mv| json!({ "move": format!("{mv}"), "spots": presentation.spots(mv) });
        json!({
            "prompt": strip_str(&prompt).to_string(),
            "reminder": reminder.map(|text| strip_str(&text).to_string()),
            "options": legal.iter().map(option).collect_vec(),
        })
    }
}
