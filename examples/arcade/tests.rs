use std::sync::Mutex;

use tournoi::conformance::{check_agent, check_game};
use tournoi::games::Bobail;
use tournoi::ops::{self, Analyze, Generate, Grade, Replay, Run, Scene, Solve};
use tournoi::{
    Config, ErrorKind, ExactValue, Observer, Quiet, Rules, StoredRun, Tournament, TournamentBuilder,
};

use crate::kuhn::Kuhn;
use crate::q_learner;
use crate::tic_tac_toe::TicTacToe;

fn duel(game: &str, hero: &str, rival: &str) -> TournamentBuilder {
    Tournament::builder().game(game).agent("hero", hero).agent("rival", rival).seed(1)
}

#[test]
fn the_tour_runs() {
    crate::tour::take().unwrap();
}

#[test]
fn the_games_and_agents_conform() {
    check_game(&TicTacToe::default()).unwrap();
    check_game(&Kuhn {}).unwrap();
    for agent in ["perfect", "tree", "mcts:playouts=20", "sloppy:agent=mcts,slips=0.5"] {
        check_agent(&TicTacToe::default(), agent).unwrap();
        check_agent(&Kuhn {}, agent).unwrap();
    }
    check_agent(&TicTacToe::default(), "alpha-beta:depth=4").unwrap();
    check_agent(&Bobail::default(), "alpha-beta:depth=2").unwrap();
}

#[test]
fn tic_tac_toe_is_a_draw_and_has_its_known_number_of_sequences() {
    let rules = Rules::parse("tic-tac-toe").unwrap();
    assert_eq!(Solve::new(&rules).execute(&Quiet).unwrap().facts["value"], 0);
    assert_eq!(Analyze::new(&rules).perft(9).execute(&Quiet).unwrap().perft, Some(127_872));

    let analysis = Analyze::new(&rules).position("xx.oo....").execute(&Quiet).unwrap();
    let values = analysis.values.unwrap();
    assert_eq!([values["3"], values["9"]], [ExactValue::Win(1), ExactValue::Loss(2)]);
    let refusal = Analyze::new(&rules).position("xxx......").execute(&Quiet).unwrap_err();
    assert!(refusal.to_string().starts_with("position `xxx......`: expected nine"));
}

#[test]
#[ignore = "slow"]
fn blunders_are_counted_and_marked_alike() {
    let tournament = duel("tic-tac-toe", "alpha-beta:depth=9", "random").games(20).build().unwrap();
    let grades = Grade::new(&tournament).samples(100).execute(&Quiet).unwrap().agents;
    let [hero, rival] = [0, 1].map(|agent| grades[agent].blunders.unwrap().blunders);
    assert!(hero == 0 && rival > 10, "{grades:?}");

    let folder = tempfile::tempdir().unwrap();
    Run::new(&tournament).folder(&folder).execute(&Quiet).unwrap();
    let stored = StoredRun::open(&folder).unwrap();
    let mut marks = 0;
    for number in 1..=20 {
        let replay = Replay::new(&stored, number).on_scene(|scene| {
            marks += u64::from(matches!(scene, Scene::Move { blunder: Some(_), .. }));
            Ok(())
        });
        replay.execute(&Quiet).unwrap();
    }
    assert_eq!(marks, rival);
}

#[test]
fn kuhn_poker_is_graded_by_its_own_solver() {
    let grades =
        Grade::new(&duel("kuhn", "perfect", "random").build().unwrap()).execute(&Quiet).unwrap();
    let [perfect, random] =
        [0, 1].map(|agent| grades.agents[agent].best_response.clone().unwrap().score);
    assert!((perfect - 0.5).abs() < 1e-12);
    // Uniform play loses 11/24 of a chip a hand, and a share is four chips.
    assert!((random - (0.5 + 11.0 / 24.0 / 4.0)).abs() < 1e-12);
}

#[test]
fn every_hand_of_poker_has_a_winner_and_gives_rows() {
    let tournament = duel("kuhn", "random", "random").games(500).build().unwrap();
    let point = &tournament.run().unwrap().points[0];
    assert_eq!((point.draws, point.seat_wins.iter().sum()), (0, 500));
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Generate::new(&tournament, folder.path().join("data.csv")).execute(&Quiet).unwrap().rows
            >= 500
    );
}

#[test]
fn a_table_is_found_beside_its_config_and_a_change_to_it_stops_a_resume() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    let learn = |game, games| {
        serde_json::to_string(&q_learner::learn(game, "random", games).unwrap()).unwrap()
    };
    let run = || {
        let tournament = Config::open(folder.path().join("config.toml"))?.prepare(&Quiet)?;
        Run::new(&tournament).folder(folder.path().join("run")).execute(&Quiet)
    };
    let agents = "[{ type = 'sloppy', agent = 'model:table=q.json' }, { type = 'random' }]";
    write("config.toml", format!("seed = 1\ngame.type = 'tic-tac-toe'\nagents = {agents}"));
    assert_eq!(run().unwrap_err().kind(), ErrorKind::Io);

    write("q.json", learn("tic-tac-toe", 10_000));
    assert!(run().unwrap().points[0].standing("sloppy").unwrap().score > 0.8);
    assert!(run().is_ok());

    write("q.json", learn("tic-tac-toe", 10));
    assert_eq!(run().unwrap_err().kind(), ErrorKind::Conflict);
    write("q.json", learn("kuhn", 10));
    assert!(run().unwrap_err().to_string().contains("it was learnt at `kuhn`"));
}

#[test]
fn our_type_wins_its_name_and_keeps_its_description() {
    let agents = ops::list().agents;
    let find = |name: &str| agents.iter().find(|agent| agent.name == name).unwrap();
    assert_eq!(find("model").about, "Plays by a table from Q-learning");
    assert!(find("model").keys[0].is_required);
    assert_eq!(find("tournoi/model").about, "A model file of any kind");
}

#[test]
fn a_game_is_offered_only_the_agents_that_play_it() {
    let offers = |game: &str, agent: &str| {
        ops::agents_for(&Rules::parse(game).unwrap()).iter().any(|kind| kind.name == agent)
    };
    assert!(offers("tic-tac-toe", "alpha-beta") && !offers("kuhn", "alpha-beta"));
    assert!(offers("kuhn", "perfect") && !offers("three-pebbles:players=3", "perfect"));
}

#[derive(Default)]
struct Notes(Mutex<Vec<String>>);

impl Observer for Notes {
    fn note(&self, text: &str) {
        self.0.lock().unwrap().push(text.into());
    }
}

#[test]
fn a_generic_agent_that_was_not_compiled_for_a_game_says_so() {
    let notes = |builder: TournamentBuilder| {
        let notes = Notes::default();
        builder.agent("hero", "alpha-beta:depth=2").agent("rival", "mcts").prepare(&notes).unwrap();
        notes.0.into_inner().unwrap()
    };
    assert!(notes(Tournament::builder().game("tic-tac-toe")).is_empty());
    assert!(notes(Tournament::builder().game("bobail")).is_empty());
    let uncompiled = notes(Tournament::builder().game_value(TicTacToe::default()));
    assert!(uncompiled.len() == 1 && uncompiled[0].starts_with("`hero` is not compiled"));
}
