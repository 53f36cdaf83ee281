//! The library, from a tournament in code to a trained and graded agent.

use std::error::Error;
use std::path::Path;

use tournoi::ops::{Analyze, Generate, Grade, Run, Train};
use tournoi::{
    Agent, Canceller, ErrorKind, Fault, Game, ModelKind, Quiet, Rules, Sprt, StoredRun, Summary,
    Tournament, Turn,
};

use crate::alpha_beta::AlphaBeta;
use crate::kuhn::Kuhn;
use crate::q_learner;
use crate::tic_tac_toe::{TicTacToe, TicTacToeSpec};

type Outcome = Result<(), Box<dyn Error>>;

pub fn take() -> Outcome {
    let folder = tempfile::tempdir()?;
    cancel_and_resume(&folder.path().join("run"))?;
    read_back(&folder.path().join("run"))?;
    test_a_learner(&folder.path().join("q.json"))?;
    teach_and_grade(folder.path())?;
    analyze()
}

#[derive(Clone)]
pub struct FirstMove;

impl<G: Game> Agent<G> for FirstMove {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
        Ok(turn.legal[0])
    }
}

fn cancel_and_resume(folder: &Path) -> Outcome {
    let tournament = Tournament::builder()
        .game_spec(TicTacToeSpec {})
        .agent_spec("deep", AlphaBeta { depth: 9 })
        .agent("sloppy", "sloppy:agent=perfect,slips=0.3")
        .agent_value::<TicTacToe>("first", FirstMove)
        .seed(1)
        .build()?;
    let canceller = Canceller::default();
    let run = Run::new(&tournament).folder(folder).on_game(|game| {
        if let Some(seat) = game.winner {
            println!("The first win is {}'s, in game {}.", game.seats[seat], game.number);
            canceller.cancel();
        }
    });
    println!("Cancelled with {} games left.", run.execute(&canceller)?.unplayed.unwrap_or(0));
    println!("\n{}\n", Run::new(&tournament).folder(folder).execute(&Quiet)?);
    Ok(())
}

fn read_back(folder: &Path) -> Outcome {
    let mut from_the_centre = 0;
    for game in StoredRun::open(folder)?.games()? {
        from_the_centre += u32::from(game?.moves[0] == "5");
    }
    println!("{from_the_centre} stored games open in the centre.");

    let summary: Summary = serde_json::from_slice(&std::fs::read(folder.join("summary.json"))?)?;
    let point = &summary.points[0];
    let gap = &point.gaps[0];
    let share = point.head_to_head[0][1].unwrap_or(f64::NAN);
    println!(
        "{} leads {} by {:.0} Elo, and scored {share:.2} against it.\n",
        gap.ahead, gap.behind, gap.elo
    );
    Ok(())
}

fn test_a_learner(file: &Path) -> Outcome {
    std::fs::write(
        file,
        serde_json::to_string(&q_learner::learn("tic-tac-toe", "random", 10_000)?)?,
    )?;
    let tournament = Tournament::builder()
        .game("tic-tac-toe")
        .agent("q", &format!("model:table={}", file.display()))
        .agent("random", "random")
        .sprt(Sprt::new(0.0, 50.0))
        .games(10_000)
        .seed(1)
        .build()?;
    if let Some(test) = tournament.run()?.sprt {
        println!("The SPRT of Q-learning against random play ends in {:?}.\n", test.verdict);
    }
    Ok(())
}

fn teach_and_grade(folder: &Path) -> Outcome {
    let data = folder.join("kuhn.csv");
    let model = folder.join("kuhn.json");
    let poker = || {
        Tournament::builder()
            .game_value(Kuhn {})
            .agent("perfect", "perfect")
            .agent("random", "random")
            .seed(1)
    };
    Generate::new(&poker().games(2000).build()?, &data).teacher("perfect").execute(&Quiet)?;
    Train::new(&data, &model).kind(ModelKind::Tree).execute(&Quiet)?;
    let tournament =
        poker().agent("pupil", &format!("tournoi/model:model={}", model.display())).build()?;
    println!("{}\n", Grade::new(&tournament).execute(&Quiet)?);
    Ok(())
}

fn analyze() -> Outcome {
    let rules = Rules::parse("tic-tac-toe")?;
    println!(
        "{}\n",
        Analyze::new(&rules).moves(["5", "2"]).agent("alpha-beta:depth=7").execute(&Quiet)?
    );
    match Analyze::new(&rules).moves(["5", "5"]).execute(&Quiet) {
        Err(error) if error.kind() == ErrorKind::Input => println!("A mistake of ours: {error}"),
        other => println!("{}", other?),
    }
    Ok(())
}
