//! What `tournoi serve` answers and refuses. Its pages are tested in `tests/browser/`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::{Desk, assert_has};

struct Server {
    process: Child,
    host: String,
}

struct Answer {
    status: u16,
    location: Option<String>,
    body: String,
}

impl Server {
    fn start(desk: &Desk, args: &str) -> Self {
        let mut command = desk.command(&format!("serve --port 0 {args}"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let host = address.unwrap().unwrap().replace("http://", "").replace('/', "");
        assert!(host.starts_with("127.0.0.1:"));
        Self { process, host }
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> Answer {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let common = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let text = format!("{request} HTTP/1.0\r\n{headers}\r\n{common}\r\n\r\n{body}");
        stream.write_all(text.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        let location = head.lines().find_map(|line| line.strip_prefix("location: "));
        Answer { status, location: location.map(Into::into), body: body.into() }
    }

    fn get(&self, path: &str) -> Answer {
        let answer = self.send(&format!("GET {path}"), &format!("Host: {}", self.host), "");
        answer.location.as_ref().map(|other| self.get(other)).unwrap_or(answer)
    }

    fn post(&self, path: &str, body: Value) -> Answer {
        self.send(&format!("POST {path}"), &format!("Host: {}", self.host), &body.to_string())
    }

    /// The table's path.
    fn order(&self, order: Value) -> String {
        self.post("/tables", order).json()["address"].as_str().unwrap().into()
    }

    fn open(&self, game: &str, players: &[&str]) -> String {
        self.order(json!({ "game": game, "players": players }))
    }

    fn act(&self, table: &str, version: u64, action: &str) -> Answer {
        self.post(&format!("{table}/act"), json!({ "version": version, "action": action }))
    }

    fn play(&self, table: &str, version: u64, mv: &str) -> Answer {
        let action = json!({ "version": version, "action": "move", "move": mv });
        self.post(&format!("{table}/act"), action)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Answer {
    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

#[test]
fn other_sites_are_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let host = &server.host;
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}"), 200),
        (format!("Host: {}", host.replace("127.0.0.1", "localhost")), 200),
        (format!("Host: {}", host.replace("127.0.0.1", "example.test")), 403),
        (format!("Host: {host}\r\nOrigin: http://example.test"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9000".into(), 200),
        (format!("Host: localhost:9000\r\nOrigin: http://{host}"), 403),
        (format!("Host: {host}\r\nSec-Fetch-Site: cross-site"), 403),
    ] {
        assert_eq!(server.send("GET /", &headers, "").status, status, "{headers}");
    }
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let desk = Desk::new();
    for folder in ["served/inside", "outside"] {
        desk.ok(&format!("run three-pebbles --out {folder}"));
    }
    let links = "ln -s ../outside served/linked; cp -r outside served/half
        ln -sf ../../outside/games.jsonl served/half/games.jsonl";
    assert!(desk.shell(links).status.success());
    let server = Server::start(&desk, "served");
    assert_eq!(server.get("/runs/@inside/games/1").status, 200);
    for run in ["@linked", "@half", "@..%2Foutside", "@inside%2F..%2F..%2Foutside", "../outside"] {
        assert_eq!(server.get(&format!("/runs/{run}/games/1")).status, 404, "{run}");
    }
    assert_eq!(server.get("/scripts/..%2Fmod.rs").status, 404);
}

#[test]
fn a_browser_names_no_program_and_no_file() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--agent mine=tree");
    server.open("bobail", &["person", "mine"]);
    for agent in ["external:command=touch started", "python", "tree:model=x", "human"] {
        let answer = server.post("/tables", json!({ "game": "bobail", "players": [agent] }));
        assert_has(&answer.body, &["not on offer"]);
    }
    for (order, status) in [
        (json!({ "game": "bobail:max_turns=3", "players": ["easy"] }), 400),
        (json!({ "game": "bobail", "keys": { "x=1,y": 1 }, "players": ["easy"] }), 400),
        (json!({ "game": "bobail", "keys": { "max_turns": "a" }, "players": ["easy"] }), 422),
        (json!({ "game": "three-pebbles", "keys": { "players": 99 }, "players": ["easy"] }), 400),
        (json!({ "game": "x".repeat(20_000) }), 413),
        (json!({ "game": "bobail", "players": ["person"], "names": ["x".repeat(41)] }), 400),
    ] {
        assert_eq!(server.post("/tables", order.clone()).status, status, "{order}");
    }
}

#[test]
fn a_hidden_hand_changes_nothing_that_the_next_player_is_sent() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let [none, all] = ["0", "3"].map(|hand| {
        let keys = json!({ "starter": 1 });
        let table =
            server.order(json!({ "game": "three-pebbles", "keys": keys, "players": ["person"] }));
        assert_eq!(server.play(&table, 0, hand).status, 409);
        server.act(&table, 0, "look").json();
        let reply = server.play(&table, 1, hand).json();
        assert_eq!(server.get(&format!("{table}/hint")).status, 409);
        assert_eq!(server.act(&table, 2, "undo").status, 400);
        assert_eq!(server.get(&format!("{table}/review")).status, 409);
        assert_eq!(server.get(&format!("{table}/review/insights")).status, 409);
        [reply, server.act(&table, 2, "look").json()]
    });
    assert_eq!(none, all);
}

#[test]
fn undo_stops_at_a_move_that_tells_of_a_secret() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let keys = json!({ "starter": 1 });
    let table = server
        .order(json!({ "game": "three-pebbles", "keys": keys, "players": ["person", "easy"] }));
    server.play(&table, 0, "1").json();
    server.act(&table, 1, "step").json();
    assert_eq!(server.act(&table, 2, "undo").json()["stories"].as_array().unwrap().len(), 1);
    server.play(&table, 3, "2").json();
    server.act(&table, 4, "step").json();
    server.play(&table, 5, "3").json();
    server.act(&table, 6, "step").json();
    assert_eq!(server.act(&table, 7, "undo").status, 400);
}

#[test]
#[ignore = "slow"]
fn a_review_in_parts_marks_the_same_moves_and_says_what_it_counts() {
    let desk = Desk::with_config(
        "seed = 1\ngame = { type = 'three-pebbles', pebbles = 1 }\nmatch.games = 40\nagents = [{ type = 'random' }]",
    );
    desk.ok("run config.toml --out run");
    let server = Server::start(&desk, "run");
    let mut marked = 0;
    for game in 1..=40 {
        let part = |from| server.get(&format!("/runs/@/games/{game}/insights?from={from}")).json();
        let whole = part(0);
        assert!(!whole["tally"].as_str().unwrap().contains("Only moves"));
        for (from, insight) in whole["insights"].as_array().unwrap().iter().enumerate() {
            if !insight["mistake"].is_null() && from > 1 {
                marked += 1;
                assert_eq!(part(from)["insights"][0], *insight);
                assert_has(
                    part(from)["tally"].as_str().unwrap(),
                    &[&format!("Only moves {from} to")],
                );
            }
        }
    }
    assert!(marked > 0);
}

#[test]
#[ignore = "slow"]
fn the_terminal_a_hint_and_a_review_judge_alike() {
    let desk = Desk::with_config(
        "game.type = 'bobail'\nmatch.games = 1\nagents = [{ type = 'alpha-beta' }, { type = 'random' }]",
    );
    desk.ok("run config.toml --out runs/one");
    let server = Server::start(&desk, "runs");
    let three_seats = json!({ "players": 3, "pebbles": 1, "starter": 1 });
    for (game, keys, spec) in [
        ("bobail", json!({}), "bobail"),
        ("three-pebbles", three_seats, "three-pebbles:players=3,pebbles=1,starter=1"),
    ] {
        let table =
            server.order(json!({ "game": game, "keys": keys, "players": ["person", "easy"] }));
        let hint = server.get(&format!("{table}/hint")).json();
        let typed = desk.typed(&format!("play {spec} human random"), "hint\n");
        assert_has(&crate::text(&typed.stdout), &[hint["text"].as_str().unwrap()]);
    }
    let review = server.get("/runs/@one/games/1/insights?seat=1").json();
    assert_eq!(review["insights"][0]["chance"], 1.0, "the book proves the opening: {review}");
}

#[test]
fn illegal_and_outdated_moves_change_nothing() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let table = server.open("bobail", &["person", "easy"]);
    assert_eq!(server.play(&table, 0, "A1-B1").status, 400);
    let state = server.play(&table, 0, "A1-D1").json();
    assert_eq!(server.play(&table, 0, "A2-D2").status, 409);
    assert_has(&server.play(&table, 1, "C3-C2").body, &["no person is to move"]);
    assert_eq!(server.get(&format!("{table}/state")).json(), state);
}

#[test]
fn each_config_has_its_own_agents_and_a_forfeits_address_outlasts_a_resubmission() {
    let desk = Desk::new();
    let config = |bot| {
        format!(
            "seed = 1\ngame.type = 'bobail'\nmatch.games = 2\nagents = [{{ type = 'random' }}, \
             {{ type = 'external', name = 'mine', command = ['sh', '{bot}'] }}]"
        )
    };
    for name in ["old", "other"] {
        desk.write(&format!("{name}.toml"), config(format!("{name}.sh")));
        desk.write(&format!("{name}.sh"), format!("echo from-{name} >&2; exit 1"));
    }
    desk.ok("run old.toml --out run");
    let server = Server::start(&desk, "--config old.toml --config other.toml");
    let table = server.open("other.toml", &["mine"]);
    assert_has(&server.act(&table, 0, "step").body, &["from-other"]);

    let host = format!("Host: {}", server.host);
    let address = server.send("GET /runs/@run/games/1", &host, "").location.unwrap();
    desk.write("old.sh", "echo from-new >&2; exit 1");
    desk.ok("run old.toml --out run --redo mine");
    assert_has(&server.get(&address).body, &["from-old", "no longer counts"]);
    assert_has(&server.get("/runs/@run/games/1").body, &["from-new"]);
}

#[test]
fn an_agent_is_not_offered_where_it_sits_out() {
    let desk = Desk::with_config(
        "game.type = 'three-pebbles'\nmatch.sit_out = ['exact']\nsweep.game.players = [3, 2]\n\
         agents = [{ type = 'perfect', name = 'exact' }, { type = 'random' }, { type = 'tree' }]",
    );
    let server = Server::start(&desk, "config.toml");
    for (players, status) in [(3, 400), (2, 200)] {
        let keys = json!({ "players": players });
        let order = json!({ "game": "three-pebbles", "keys": keys, "players": ["exact"] });
        assert_eq!(server.post("/tables", order).status, status);
    }
}

#[test]
fn the_table_unused_for_longest_makes_room() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let tables: Vec<_> = (0..64).map(|_| server.open("bobail", &["person"])).collect();
    server.get(&tables[0]);
    server.open("bobail", &["person"]);
    assert_eq!(server.get(&tables[0]).status, 200);
    assert_has(&server.get(&tables[1]).body, &["this game is gone"]);
}

#[test]
fn a_port_in_use_and_a_missing_folder_are_named() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let port = server.host.split_once(':').unwrap().1;
    assert_has(&desk.fails(&format!("serve --port {port}")), &[port, "in use", "--port 0"]);
    assert_has(&desk.fails("serve nowhere --port 0"), &["nowhere is not a folder"]);
}

#[test]
fn a_guest_that_can_play_no_game_is_named_at_the_start() {
    let guests = "--agent mine=python:file=gone.py --agent alpha-beta";
    let notes = Desk::new().fails(&format!("serve nowhere {guests}"));
    assert_has(&notes, &["`mine` cannot play", "no file gone.py"]);
    assert!(!notes.contains("alpha-beta"), "{notes}");
}

#[test]
fn a_configs_person_is_not_offered_and_no_two_opponents_have_one_name() {
    let desk = Desk::new();
    desk.ok("copy human");
    let server = Server::start(&desk, "--config human.toml");
    let order = json!({ "game": "human.toml", "players": ["person", "human"] });
    assert_has(&server.post("/tables", order).body, &["`human` is not on offer"]);
    for agents in ["--agent mcts --agent mcts:playouts=9", "--agent person=random"] {
        assert_has(&desk.fails(&format!("serve --port 0 {agents}")), &["is taken"]);
    }
}

/// Only root can be another user.
#[cfg(target_os = "linux")]
#[test]
fn another_user_is_answered_only_if_the_server_is_told_so() {
    use std::os::unix::process::CommandExt;

    if !rustix::process::geteuid().is_root() {
        return;
    }
    for (args, status) in [("", "403"), ("--any-user", "200")] {
        let desk = Desk::new();
        let server = Server::start(&desk, args);
        let script = format!(
            r"exec 3<>/dev/tcp/{}; printf 'GET / HTTP/1.0\r\nHost: localhost\r\n\r\n' >&3; head -1 <&3",
            server.host.replace(':', "/")
        );
        let mut client = std::process::Command::new("/bin/bash");
        let answer = client.args(["-c", &script]).uid(4321).current_dir("/").output().unwrap();
        assert_has(&crate::text(&answer.stdout), &[status]);
        assert_eq!(server.get("/").status, 200);
    }
}
