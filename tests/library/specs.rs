//! What a spec from outside may look like, and what its slot gives it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tournoi::games::{Bobail, ThreePebbles};
use tournoi::{AgentSpec, AnyGame, Game, Slot, SpecError, Tournament, build_agent, ops};

/// Registers a type that refuses to play, and tells what it read instead.
macro_rules! echo {
    ($type:ty, $name:literal) => {
        #[typetag::serde(name = $name)]
        impl AgentSpec for $type {
            fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
                Err(SpecError::new("echo", json!({ "keys": self, "rules": slot.rules() })))
            }

            fn about(&self) -> &'static str { "Echoes" }
        }
    };
}

fn refusal(game: &impl Game, text: &str) -> String {
    build_agent(game, text).err().unwrap().to_string()
}

fn echoed(game: &impl Game, text: &str) -> Value {
    let refusal = refusal(game, text);
    serde_json::from_str(refusal.split_once(": echo: ").expect(&refusal).1).unwrap()
}

#[derive(Serialize, Deserialize)]
struct Unit;
echo!(Unit, "unit");

#[derive(Serialize, Deserialize)]
struct Lone(u8);
echo!(Lone, "lone");

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mood {
    Calm,
    Wild(f64),
}
echo!(Mood, "mood");

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rich {
    mood: Mood,
    weights: Vec<i8>,
    by_name: BTreeMap<String, bool>,
    pair: (char, String),
    note: Option<String>,
}
echo!(Rich, "rich");

#[derive(Serialize, Deserialize)]
struct Flat {
    depth: u8,
    #[serde(flatten)]
    rest: BTreeMap<String, f64>,
}
echo!(Flat, "flat");

const RICH: &str = "rich:mood=calm,weights=[-1],by_name={a=true},pair=['x','y']";

#[test]
fn every_shape_of_spec_is_read() {
    for (text, keys) in [
        ("unit", json!(null)),
        ("lone:value=3", json!(3)),
        ("mood:wild=2", json!({ "wild": 2.0 })),
        ("flat:depth=2,x=0.5", json!({ "depth": 2, "x": 0.5 })),
        (
            RICH,
            json!({ "mood": "calm", "weights": [-1], "by_name": { "a": true }, "pair": ["x", "y"], "note": null }),
        ),
    ] {
        assert_eq!(echoed(&Bobail::default(), text)["keys"], keys);
    }
}

#[test]
fn a_wrong_value_is_told_what_its_key_takes() {
    for (from, to, message) in [
        ("calm", "clam", "mood: unknown value `clam`; did you mean `calm`?"),
        ("calm", "3", "mood: invalid type: integer `3`, expected text in quotes"),
        ("[-1]", "1", "weights: invalid type: integer `1`, expected a list in square brackets"),
        ("[-1]", "[0.5]", "weights: invalid type: floating point `0.5`, expected a whole number"),
        (
            "[-1]",
            "[200]",
            "weights: invalid value: integer `200`, expected a whole number that is not so large",
        ),
        ("{a=true}", "a", "by_name: invalid type: string \"a\", expected a table"),
        ("mood=calm,", "", "the key `mood` is missing"),
        ("mood", "mod", "mod: unknown key `mod`; did you mean `mood`?"),
    ] {
        let refusal = refusal(&Bobail::default(), &RICH.replace(from, to));
        assert!(refusal.ends_with(message), "{refusal}");
    }
}

#[test]
fn a_spec_sees_the_rules_of_a_game_that_was_given_as_a_value() {
    let rules = &echoed(&ThreePebbles::new(&[3, 1, 2]).unwrap(), "unit")["rules"];
    assert_eq!((&rules["type"], &rules["pebbles"]), (&json!("three-pebbles"), &json!([3, 1, 2])));
    let erased = AnyGame::new(Bobail::default().with_max_turns(9).unwrap());
    assert_eq!(echoed(&erased, "unit")["rules"]["max_turns"], 9);
}

#[derive(Serialize, Deserialize)]
struct Wrapper {
    inner: Box<dyn AgentSpec>,
}

static LOADS: AtomicUsize = AtomicUsize::new(0);

#[typetag::serde(name = "wrapper")]
impl AgentSpec for Wrapper {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.shared("data", || Ok::<_, SpecError>(LOADS.fetch_add(1, Ordering::Relaxed)))?;
        let inner = slot.build_spec::<ThreePebbles>("inner", &*self.inner)?;
        slot.fill_with::<ThreePebbles>(move || inner.make());
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Wraps"
    }
}

#[test]
fn a_wrapped_agent_plays_as_itself_and_points_share_data() {
    let summary = |agent: &str| {
        let builder =
            Tournament::builder().game("three-pebbles").agent("a", agent).agent("b", "random");
        let tournament = builder.sweep("game.pebbles", [1, 2, 3]).seed(1).build().unwrap();
        serde_json::to_string(&tournament.run().unwrap()).unwrap()
    };
    assert_eq!(summary("wrapper:inner={type='mcts',playouts=9}"), summary("mcts:playouts=9"));
    assert_eq!(LOADS.load(Ordering::Relaxed), 1);
    for name in ["adaptive", "tournoi/adaptive"] {
        assert_eq!(summary(&format!("wrapper:inner={{type='{name}'}}")), summary("adaptive"));
    }
}

#[derive(Serialize, Deserialize)]
struct Ouroboros {}

#[typetag::serde(name = "ouroboros")]
impl AgentSpec for Ouroboros {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.build_agent::<AnyGame>("type", "ouroboros").map(drop)
    }
}

#[test]
fn an_agent_that_wraps_itself_is_an_error() {
    assert!(refusal(&Bobail::default(), "ouroboros").ends_with("more than 16 deep"));
}

#[test]
fn types_with_required_keys_are_listed_whole() {
    let agents = ops::list().agents;
    for (name, about, required) in [
        ("rich", "Echoes", &["mood", "weights", "by_name", "pair"][..]),
        ("flat", "Echoes", &["depth"]),
        ("lone", "Echoes", &["value"]),
        ("wrapper", "Wraps", &["inner"]),
    ] {
        let kind = agents.iter().find(|kind| kind.name == name).unwrap();
        let keys: Vec<_> =
            kind.keys.iter().filter(|key| key.is_required).map(|key| &key.name).collect();
        assert!(kind.about == about && keys == required, "{kind:?}");
    }
}

#[derive(Serialize, Deserialize)]
struct Twin;
echo!(Twin, "twin");

#[derive(Serialize, Deserialize)]
struct OtherTwin;
echo!(OtherTwin, "twin");

#[test]
fn only_a_bundled_type_has_the_long_name_and_only_twins_clash() {
    let game = Bobail::default();
    assert!(build_agent(&game, "tournoi/mcts").is_ok());
    assert!(refusal(&game, "tournoi/unit").contains("unknown type"));
    assert!(refusal(&game, "twin").ends_with("registers 2 types named `twin`; rename one"));
}
