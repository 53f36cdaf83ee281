use tournoi::Tournament;

const GOOD: &str = "\
seed = 1
[game]
type = 'three-pebbles'
pebbles = 3
[match]
games = 10
[[agents]]
playouts = 10
type = 'mcts'
name = 'deep'
[[agents]]
type = 'random'
";

fn error(config: &str) -> String {
    Tournament::from_toml(config).err().unwrap_or_else(|| panic!("accepted:\n{config}")).to_string()
}

#[test]
fn a_mistake_is_reported_with_its_line_and_key() {
    for (from, to, place, why) in [
        ("seed", "sed", "1: sed", "did you mean `seed`?"),
        ("seed = 1", "seed = -1", "1: seed", "negative"),
        ("[match]", "[mach]", "5: mach", "did you mean `match`?"),
        ("three-pebbles", "three_pebles", "3: game.type", "did you mean `three-pebbles`?"),
        ("type = 'three", "Type = 'three", "3: game.Type", "did you mean `type`?"),
        ("pebbles = 3", "pebles = 3", "4: game.pebles", "did you mean `pebbles`?"),
        ("pebbles = 3", "pebbles = 101", "4: game.pebbles", "from 1 to 100, not 101"),
        ("pebbles = 3", "pebbles = '3'", "4: game.pebbles", "a whole number"),
        ("pebbles = 3", "players = 33", "4: game.players", "2 to 32"),
        ("pebbles = 3", "starter = 0", "4: game.starter", "from 1 to 2, not 0"),
        ("pebbles = 3", "pebbles = [1, 2]\nplayers = 3", "4: game.pebbles", "lists 2 seats"),
        ("games = 10", "games = 0", "6: match.games", "from 1 to"),
        ("games = 10", "games = 10_000_000_001", "6: match.games", "10000000000"),
        ("games = 10", "format = 'round-robbin'", "6: match.format", "did you mean `round-robin`?"),
        ("games = 10", "fill = 'randm'", "6: match.fill", "did you mean `random`?"),
        ("playouts = 10", "playout = 10", "8: agents.playout", "did you mean `playouts`?"),
        ("playouts = 10", "playouts = 'many'", "8: agents.playouts", "expected a whole number"),
        ("playouts = 10", "playouts = 0", "8: agents.playouts", "from 1 to"),
        ("playouts = 10", "exploration = nan", "8: agents.exploration", "not NaN"),
        ("'mcts'", "'MCTS'", "9: agents.type", "did you mean `mcts`?"),
        ("name =", "nme =", "10: agents.nme", "did you mean `name`?"),
        ("'deep'", "\"\\u001b[2J\"", "10: agents.name", "printable"),
        ("'deep'", "'random'", "12: agents.type", "duplicate agent name `random`"),
        ("type = 'random'", "type = 'random'\ndepth = 1", "13: agents.depth", "unknown key"),
        ("type = 'random'", "", "11: agents", "`type` is missing"),
        ("games = 10", "games = ", "6", ""),
    ] {
        let message = error(&GOOD.replacen(from, to, 1));
        assert!(
            message.starts_with(&format!("config:{place}:")) && message.contains(why),
            "{to}: {message}"
        );
    }
}

#[test]
fn a_mistake_in_a_sweep_is_blamed_on_the_sweep() {
    let hundred = format!("{:?}", (1..=101).collect::<Vec<_>>());
    for (sweep, line, why) in [
        ("'game.player' = [2]", 14, "did you mean `players`?"),
        ("game.players = [2, 40]", 14, "not 40"),
        ("agents.depp.playouts = [1]", 14, "did you mean `deep`?"),
        ("'agents.deep.playots' = [1]", 14, "did you mean `playouts`?"),
        ("'agent.deep.playouts' = [1]", 14, "did you mean `agents`?"),
        ("players = [2]", 14, "`game.KEY`"),
        ("game.players = []", 14, "a list of values"),
        ("game.players = [2, 2]", 14, "twice"),
        (
            &format!("game.pebbles = {hundred}\nagents.deep.playouts = {hundred}"),
            15,
            "10,000 points",
        ),
    ] {
        let message = error(&format!("{GOOD}[sweep]\n{sweep}"));
        assert!(
            message.starts_with(&format!("config:{line}: sweep.")) && message.contains(why),
            "{message}"
        );
    }
}

#[test]
fn an_astronomical_schedule_is_refused() {
    let agents: String =
        (0..100).map(|n| format!("[[agents]]\ntype = 'random'\nname = 'a{n}'\n")).collect();
    let message = error(&format!("[game]\ntype = 'three-pebbles'\nplayers = 32\n{agents}"));
    assert!(message.contains("100,000 tables"), "{message}");
}

#[test]
fn a_config_saved_on_windows_reads_the_same() {
    let summary = |config: &str| {
        serde_json::to_string(&Tournament::from_toml(config).unwrap().run().unwrap()).unwrap()
    };
    assert_eq!(summary(&format!("\u{feff}{}", GOOD.replace('\n', "\r\n"))), summary(GOOD));
}
