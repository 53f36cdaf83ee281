//! One game, a step at a time.

use std::collections::HashSet;

use tournoi::games::{Bobail, ThreePebbles};
use tournoi::ops::Run;
use tournoi::{
    Agent, AnyGame, ErrorKind, Fault, Game, Quiet, Session, Tournament, Turn, build_agent,
};

use crate::extending::Panicker;

#[test]
fn agents_move_until_the_caller_must() {
    let game = ThreePebbles::new(&[2, 2, 2]).unwrap();
    let play = |seed| {
        let mut session = Session::new(game.clone(), seed).unwrap();
        for seat in [0, 2] {
            session.seat(seat, build_agent(&game, "random").unwrap()).unwrap();
        }
        while let Some(seat) = session.advance().unwrap() {
            assert_eq!(seat, 1);
            session.play(session.legal_moves()[0]).unwrap();
        }
        assert_eq!(session.payoffs().unwrap().iter().sum::<f64>(), 1.0);
        session.moves().to_vec()
    };
    assert_eq!(play(1), play(1));
    assert_ne!(play(1), play(2));
}

#[test]
fn the_callers_mistake_changes_nothing_and_an_agents_forfeits() {
    let mut session = Session::new(Bobail::default(), 0).unwrap();
    let error = session.play_text("a1 c1").unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("stops on D1"));
    assert!(session.moves().is_empty() && session.seat(2, Box::new(Panicker)).is_err());

    session.seat(1, Box::new(Panicker)).unwrap();
    session.play_text("a1 d1").unwrap();
    assert_eq!((session.advance(), session.winner()), (Ok(None), Some(0)));
    assert_eq!(session.forfeit().unwrap().reason, "panicked: no idea");
    assert!(session.play_text("A2-D2").unwrap_err().to_string().contains("after the end"));
}

#[derive(Clone)]
struct Undoer;

impl<G: Game> Agent<G> for Undoer {
    fn choose(&mut self, _turn: Turn<G>) -> Result<G::Move, Fault> {
        Err(Fault::Undo)
    }
}

#[test]
fn an_agent_that_asks_to_undo_forfeits_in_a_session_as_in_a_run() {
    let mut session = Session::new(Bobail::default(), 0).unwrap();
    session.seat(0, Box::new(Undoer)).unwrap();
    assert_eq!((session.advance(), session.winner()), (Ok(None), Some(1)));

    let builder = Tournament::builder().game("bobail").agent_value::<Bobail>("undoer", Undoer);
    let tournament = builder.agent("random", "random").games(2).build().unwrap();
    let mut reasons = Vec::new();
    let run =
        Run::new(&tournament).on_game(|game| reasons.push(game.forfeit.clone().unwrap().reason));
    run.execute(&Quiet).unwrap();
    assert_eq!(reasons, [session.forfeit().unwrap().reason.as_str(); 2]);
}

/// The views that the first seat has in some games.
fn views<G: Game>(game: &G) -> Vec<G::View> {
    let mut views = Vec::new();
    for seed in 0..20 {
        let mut session = Session::new(game.clone(), seed).unwrap();
        while let Some(&mv) =
            session.legal_moves().get(seed as usize % 2).filter(|_| views.len() < 500)
        {
            views.push(session.view(0));
            session.play(mv).unwrap();
        }
    }
    views
}

#[test]
fn views_key_a_table_whether_typed_or_erased() {
    fn check<G: Game<View: Eq + std::hash::Hash>>(game: G) {
        let typed = views(&game);
        let distinct = HashSet::<_>::from_iter(&typed).len();
        assert!(1 < distinct && distinct <= typed.len());
        assert_eq!(HashSet::<_>::from_iter(views(&AnyGame::new(game))).len(), distinct);
    }
    check(Bobail::default());
    check(ThreePebbles::new(&[2, 2]).unwrap());
}

#[test]
fn no_agent_explains_a_move_that_it_has_not_made() {
    for agent in crate::agents::GENERIC {
        assert!(build_agent(&Bobail::default(), agent).unwrap().explain().is_none(), "{agent}");
    }
}
