//! `--set`.

use crate::{Desk, assert_has};

const CONFIG: &str = "seed = 1
game.type = 'three-pebbles'
agents = [{ type = 'flat-mc', name = 'x.y', playouts = 3 }, { type = 'random' }]
sweep.game.pebbles = [1, 2]
";

#[test]
fn setting_a_key_is_the_same_as_editing_it() {
    let desk = Desk::with_config(CONFIG);
    let edited =
        CONFIG.replace("= 3", "= 9").replace("seed = 1", "seed = 2").replace("[1, 2]", "[3, 4]");
    desk.write("edited.toml", edited + "match = { games = 12, seats = 'fixed' }");
    let flags = "--set agents.x.y.playouts=9 --set seed=2 --set match.games=12 --set match.seats=fixed --set sweep.game.pebbles=[3,4]";
    for command in ["run", "grade --samples 100"] {
        assert_eq!(
            desk.ok(&format!("{command} config.toml {flags}")),
            desk.ok(&format!("{command} edited.toml"))
        );
    }
    assert_has(&desk.ok(&format!("check config.toml {flags}")), &["24 games"]);
    assert_eq!(
        desk.json("run config.toml --set game.pebbles=2")["points"][0],
        desk.json("run config.toml")["points"][1]
    );
}

#[test]
fn a_wrong_setting_is_blamed_on_the_flag() {
    let desk = Desk::with_config(CONFIG);
    for (setting, why) in [
        ("match.gmes=1", "did you mean `games`?"),
        ("games=1", "did you mean `match.games`?"),
        ("gmae.pebbles=1", "did you mean `game`?"),
        ("agents.x.playouts=1", "no agent is named `x`"),
        ("agents.x.y.playouts=0", "must be from 1"),
        ("game.pebbles=0", "must be from 1"),
        ("game.players=true", "expected"),
        ("match.games", "expected KEY=VALUE"),
    ] {
        assert_has(
            &desk.fails(&format!("run config.toml --set {setting}")),
            &["--set", setting, why],
        );
    }
}

#[test]
fn a_stored_run_gives_the_data_set_that_its_config_does() {
    let desk = Desk::with_config(CONFIG);
    desk.ok("run config.toml --set match.opening_moves=2 --out run");
    for teacher in ["", "--teacher x.y"] {
        desk.ok(&format!(
            "generate config.toml --set match.opening_moves=2 --out played.csv {teacher}"
        ));
        desk.ok(&format!("generate run --out stored.csv {teacher}"));
        assert!(desk.read("played.csv") == desk.read("stored.csv"));
    }
    assert_has(&desk.fails("generate run --out x.csv --seed 1"), &["played already"]);
    assert_has(&desk.fails("generate run --out run/games.jsonl"), &["would overwrite"]);
}

#[test]
fn a_param_that_a_bot_lacks_gets_a_warning() {
    let desk = Desk::with_config(
        "game.type = 'three-pebbles'
         agents = [{ name = 'bot', type = 'external', command = ['true'], params = { care = 1 } }]",
    );
    let notes = |setting: &str| desk.fails(&format!("check config.toml --set {setting}"));
    for setting in ["agents.bot.params.car=2", "sweep.agents.bot.params.car=[1,2]"] {
        assert_has(&notes(setting), &["`bot` has no `car`", "did you mean `care`?"]);
    }
    assert!(!notes("agents.bot.params.care=2").contains("has no"));
}
