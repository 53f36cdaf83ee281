use tournoi::Tournament;

use crate::{BOBAIL, PEBBLES, score_against_random, standing};

#[test]
fn the_bundled_models_beat_random_at_three_pebbles() {
    for (kind, least) in [("tree", 0.745), ("naive-bayes", 0.70), ("knn", 0.70), ("svm", 0.70)] {
        let score = score_against_random(PEBBLES, 40_000, &format!("type = '{kind}'"));
        assert!((least..0.7559 + 0.008).contains(&score), "{kind}: {score}");
    }
}

#[test]
fn the_bundled_models_beat_random_at_bobail() {
    assert!(score_against_random(BOBAIL, 2000, "type = 'tree'") >= 0.9);
    assert!(score_against_random(BOBAIL, 2000, "type = 'naive-bayes'") >= 0.8);
}

#[test]
#[ignore = "slow"]
fn learners_need_no_model_anywhere_in_a_sweep() {
    let config = "seed = 1
        game.type = 'three-pebbles'
        match.games = 3000
        agents = [{ type = 'tree' }, { type = 'naive-bayes' }, { type = 'random' }]
        sweep.game = { players = [2, 3, 4, 5, 6], pebbles = [1, 2, 3, 4, 5] }";
    for point in Tournament::from_toml(config).unwrap().run().unwrap().points {
        for learner in ["tree", "naive-bayes"] {
            assert!(
                standing(&point, learner).score > standing(&point, "random").score,
                "{point:?}"
            );
        }
    }
}

#[test]
fn learners_mix_their_hands() {
    use tournoi::{Game, Rng, Turn, build_agent, games::ThreePebbles};
    let (game, mut rng) =
        (ThreePebbles::new(&[3, 3]).unwrap().with_starter(0).unwrap(), Rng::new(0));
    let view = game.view(&game.start(&mut rng), 0);
    for kind in ["tree", "naive-bayes", "knn", "svm"] {
        let (mut agent, mut held) = (build_agent(&game, kind).unwrap(), [0; 4]);
        for _ in 0..1000 {
            held[usize::from(
                agent.choose(Turn::new(&game, 0, &view, &[0, 1, 2, 3], &mut rng)).unwrap(),
            )] += 1;
        }
        assert!(held.iter().all(|&times| times > 50), "{kind}: {held:?}");
    }
}
