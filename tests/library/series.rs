//! Agents that keep their memory through a series.

use std::sync::{Arc, Mutex};

use tournoi::games::ThreePebbles;
use tournoi::games::three_pebbles::View;
use tournoi::ops::Run;
use tournoi::{Agent, Briefing, Config, Fault, Quiet, SeriesLabel, Tournament, Turn};

/// What each member noted of its series: for each game its place, the length, and the ids.
type Diaries = Arc<Mutex<Vec<(SeriesLabel, Vec<Entry>)>>>;

#[derive(Clone, Debug)]
struct Entry {
    place: (u64, u64),
    own_id: usize,
    ids: Vec<usize>,
    saw_the_win: bool,
}

#[derive(Clone, Default)]
struct Diarist {
    entries: Vec<Entry>,
    saved: Diaries,
    fails_to_save: bool,
}

impl Agent<ThreePebbles> for Diarist {
    fn begin(&mut self, briefing: Briefing) {
        let Briefing { seat, game, games, ids, .. } = briefing;
        self.entries.push(Entry {
            place: (game, games),
            own_id: ids[seat],
            ids: ids.into(),
            saw_the_win: false,
        });
    }

    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        Ok(turn.rng.pick(turn.legal))
    }

    fn see_end(&mut self, view: &View) {
        self.entries.last_mut().unwrap().saw_the_win =
            view.pebbles().contains(&0) && view.last_round().is_some();
    }

    fn end_series(&mut self, label: SeriesLabel) -> Result<(), Fault> {
        if self.fails_to_save {
            return Err(Fault::Abort("the disk is full".into()));
        }
        self.saved.lock().unwrap().push((label, self.entries.clone()));
        Ok(())
    }
}

fn with_diarist(players: usize, diarist: Diarist) -> Tournament {
    let builder = Tournament::builder().game(&format!("three-pebbles:players={players}")).seed(1);
    builder
        .agent_value::<ThreePebbles>("diarist", diarist)
        .agent("random", "random")
        .games(25)
        .series(10)
        .build()
        .unwrap()
}

#[test]
fn an_agent_stays_for_its_series_and_knows_its_place_and_its_rivals() {
    for (players, members) in [(2, 1), (4, 2)] {
        let diarist = Diarist::default();
        with_diarist(players, diarist.clone()).run().unwrap();
        let mut saved = diarist.saved.lock().unwrap().clone();
        saved.sort_by_key(|(label, _)| (label.first_game, label.id));
        assert_eq!(saved.len(), 3 * members);
        for ((label, entries), (first, length)) in
            saved.iter().step_by(members).zip([(1, 10), (11, 10), (21, 5)])
        {
            assert_eq!(label.first_game, first);
            assert!(
                entries.iter().map(|entry| entry.place).eq((1..=length).map(|game| (game, length)))
            );
            assert!(entries.iter().all(|entry| entry.own_id == label.id && entry.saw_the_win));
            assert!(
                entries[0].ids.iter().copied().eq(1..=players) && entries[1].ids != entries[0].ids
            );
        }
    }
}

#[test]
fn what_cannot_be_saved_ends_the_run() {
    let error =
        with_diarist(2, Diarist { fails_to_save: true, ..Diarist::default() }).run().unwrap_err();
    assert!(error.to_string().contains("the disk is full"), "{error}");
}

#[test]
fn either_agent_begins_half_of_the_series() {
    let tournament = with_diarist(2, Diarist::default());
    let mut first_seats = Vec::new();
    Run::new(&tournament)
        .on_game(|game| first_seats.push(game.seats[0].clone()))
        .execute(&Quiet)
        .unwrap();
    assert_ne!(first_seats[0], first_seats[10]);
}

#[test]
#[ignore = "slow"]
fn adaptive_exploits_the_learners_and_holds_its_own_against_perfect() {
    let config = Config::open("adaptive").unwrap().set("match.games", "4000");
    let point = config.prepare(&Quiet).unwrap().run().unwrap().points.remove(0);
    let taken_from = |name| 1.0 - point.standing(name).unwrap().score;
    assert!(
        taken_from("tree") >= 0.85
            && taken_from("naive-bayes") >= 0.85
            && taken_from("perfect") >= 0.47,
        "{point:?}"
    );

    let curve = &point.standing("tree").unwrap().learning_curve;
    assert_eq!(
        curve.iter().map(|step| step.last).collect::<Vec<_>>(),
        [1, 2, 5, 10, 20, 50, 100, 200]
    );
    assert!(curve[0].score_high > 0.4 && curve[7].score_high < 0.1, "{curve:?}");
}

#[test]
fn adaptive_learns_at_three_seats_too() {
    crate::use_fresh_data_folder();
    let builder =
        Tournament::builder().game("three-pebbles:players=3,pebbles=2").seed(1).fill("tree");
    let tournament =
        builder.agent("adaptive", "adaptive").agent("tree", "tree").games(3000).series(200);
    let summary = tournament.build().unwrap().run().unwrap();
    assert!(summary.points[0].standing("adaptive").unwrap().score_low > 0.36, "{summary}");
}
