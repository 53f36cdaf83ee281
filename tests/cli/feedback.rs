//! `games` and `report --agent`.

use crate::bots::bot;
use crate::class::{EACH_FILE, STARTER, class};
use crate::{Desk, assert_has, json_lines};

fn league() -> Desk {
    let noisy = bot(
        1,
        "print('SECRET-ERR', file=sys.stderr); message['legal'] = [f'SECRET-{os.getpid()}']",
    );
    let crashing = bot(3, "raise ValueError('<b>mine</b>')");
    let desk = class(
        EACH_FILE,
        &[
            ("fine.py", STARTER),
            ("noisy.py", &noisy),
            ("crashing.py", &crashing),
            ("other.py", STARTER),
        ],
    );
    desk.ok("run config.toml --set match.games=10 --out run");
    desk
}

#[test]
#[ignore = "slow"]
fn games_finds_what_the_standings_count() {
    let desk = league();
    for agent in desk.json("report run")["points"][0]["standings"].as_array().unwrap() {
        for (result, column) in
            [("win", "wins"), ("draw", "draws"), ("loss", "losses"), ("forfeit", "forfeits")]
        {
            let found = json_lines(
                &desk.ok(&format!("games run --agent {} --result {result} --json", agent["name"])),
            );
            assert_eq!(agent[column], found.len(), "{agent} {result}");
        }
    }
    assert_eq!(desk.ok("games run --json"), desk.read("run/games.jsonl"));
    assert_eq!(desk.ok("games run --agent fine --opponent other").lines().count(), 10);
    assert_eq!(desk.ok("games run --result forfeit").lines().count(), 50);
    assert_has(&desk.fails("games run --result win"), &["--agent"]);
    assert_has(&desk.fails("games run --agent fin"), &["did you mean `fine`?"]);
    assert_has(&desk.fails("games run --point 0"), &["points 1 to 1"]);
}

#[test]
#[ignore = "slow"]
fn an_author_gets_their_own_tracebacks_and_nothing_of_the_others() {
    let desk = league();
    let shown = desk.ok("report run --agent crashing");
    assert_has(
        &shown,
        &[
            "Rank 3 of 4",
            "against",
            "seat",
            "forfeits: exited",
            "| ValueError: <b>mine</b>",
            "\"phase\":\"hand\"",
            "slowest moves",
        ],
    );
    assert_has(
        &desk.ok("report run --agent noisy"),
        &["forfeits: played the illegal move …", "| SECRET-ERR"],
    );

    desk.ok("report run --every-agent");
    assert_eq!(desk.names("run/feedback").len(), 4);
    for name in ["crashing", "fine", "other"] {
        let page = desk.read(&format!("run/feedback/{name}.html"));
        let json = desk.ok(&format!("report run --agent {name} --json"));
        assert!(
            !(page.clone() + &json).contains("SECRET") && page.contains("Losses to step through"),
            "{name}"
        );
        assert_eq!(page.contains("&lt;b&gt;mine"), name == "crashing");
    }
    let review = desk.json("report run --agent fine");
    assert!(
        review["opponents"][0]["name"] == "other" && review["opponents"][2]["wins"] == 10,
        "{review}"
    );
}

#[test]
#[ignore = "slow"]
fn what_is_kept_of_forfeits_is_bounded_and_survives_joining_shards() {
    let loud = "head -c 100000 /dev/zero | tr '\\0' x >&2; exit 1";
    let desk = class(
        "each = 'class/*'\ncommand = ['sh', '{file}']\n[[agents]]\ntype = 'random'",
        &[("loud.sh", loud)],
    );
    for shard in 1..=2 {
        desk.ok(&format!("run config.toml --set match.games=600 --shard {shard}/2 --out {shard}"));
    }
    desk.ok("report 1 2 --out run");
    assert!((1_000_000..=1 << 20).contains(&desk.read("run/forfeits.jsonl").len()));
    assert_has(&desk.ok("report run --agent loud"), &["600 forfeits", "| xxxx", "600 timed moves"]);
}

#[test]
fn a_page_stays_in_its_folder_whatever_the_agent_is_called() {
    let agents = ["../../x", "A", "a"]
        .map(|name| format!("{{ type = 'random', name = '{name}' }}"))
        .join(",");
    let desk = Desk::with_config(&format!("game.type = 'bobail'\nagents = [{agents}]"));
    desk.ok("run config.toml --out run");
    desk.ok("report run --every-agent --out pages");
    let names: std::collections::BTreeSet<_> =
        desk.names("pages").iter().map(|name| name.to_lowercase()).collect();
    assert_eq!(names.len(), 3);
}

#[test]
fn equal_agents_share_a_rank_and_a_redo_sets_their_pages_aside() {
    let desk = Desk::with_config(
        "seed = 1
         game.type = 'bobail'
         match.games = 2
         agents = [
             { name = 'a', type = 'external', command = ['false'] },
             { name = 'b', type = 'external', command = ['false'] },
             { type = 'random' },
         ]",
    );
    desk.ok("run config.toml --out run");
    for name in ["a", "b"] {
        assert_has(&desk.ok(&format!("report run --agent {name}")), &["Rank 2 of 3"]);
    }
    desk.ok("run config.toml --out run --redo a");
    assert!(!desk.path("run/feedback").exists());
    assert_eq!(desk.names("run/replaced/1/feedback"), ["a.html", "b.html"]);
}

#[test]
#[ignore = "slow"]
fn a_page_calls_the_other_hand_ins_by_rank_unless_names_are_asked_for() {
    let keys = format!(
        "{EACH_FILE}\n[[agents]]\ntype = 'tree'\n[sweep]\nagents.quentin.timeout_ms = [5000, 6000]"
    );
    let bots = ["quentin.py", "xavier.py", "zelda.py"].map(|name| (name, STARTER));
    let desk = class(&keys, &bots);
    let run = "run config.toml --seed 918273645 --out run";
    let summary = desk.json(&format!("{run} --set match.games=20"));
    desk.ok("report run --every-agent");
    desk.ok("report run --agent xavier --names");
    let standings = summary["points"][0]["standings"].as_array().unwrap();
    let rank = &standings.iter().find(|agent| agent["name"] == "quentin").unwrap()["rank"];
    assert_has(&desk.read("run/feedback/zelda.html"), &[&format!("agents.rank {rank}")]);

    // Pages keep the choice when the run writes them again.
    for games in [20, 24] {
        desk.ok(&format!("{run} --set match.games={games}"));
        let page = desk.read("run/feedback/zelda.html");
        assert_has(&page, &["zelda", "tree", " v rank ", "hand own"]);
        assert!(!desk.read("run/report.html").contains("918273645"));
        for secret in ["quentin", "xavier", "918273645", "Game 1", "<th>Game"] {
            assert!(!page.contains(secret), "{secret}");
        }
        assert_has(&desk.read("run/feedback/xavier.html"), &["quentin", "zelda"]);
    }
    assert_has(&desk.ok("report run --agent zelda"), &["quentin", "xavier"]);
}
