//! Stored files with seeded random damage: each opens, or is refused by name, and none panics.

use tournoi::Rng;

use crate::fixtures::frozen;
use crate::text;

const TRIES: usize = 120;

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const NUMBERS: [&str; 8] =
        ["0", "1", "33", "-1", "0.5", "1e308", "18446744073709551615", "null"];
    let place = rng.below(bytes.len());
    let end = (place + rng.below(40)).min(bytes.len());
    match rng.below(8) {
        0 => bytes.truncate(place),
        1 => bytes[place] = rng.bits() as u8,
        2 => drop(bytes.drain(place..end)),
        3 => drop(bytes.splice(place..place, bytes[place..end].to_vec())),
        // Another number keeps the syntax, and so gets further in.
        _ => {
            let start = bytes[place..]
                .iter()
                .position(u8::is_ascii_digit)
                .map_or(place, |offset| place + offset);
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(start..start + length, rng.pick(&NUMBERS).bytes());
        }
    }
}

#[test]
#[ignore = "slow"]
fn damaged_files_never_cause_a_panic() {
    let (desk, mut rng) = (frozen(), Rng::new(1));
    for (file, command) in [
        ("every-key.toml", "check every-key.toml"),
        ("data.csv", "train data.csv --model tree --out new.json"),
        ("original.csv", "train original.csv --model naive-bayes --holdout 0 --out new.json"),
        ("svm.json", "check config.toml"),
        ("run/run.json", "report run"),
        ("run/games.jsonl", "report run"),
        ("data/bobail-1.json", "play bobail:pawns=1 perfect random"),
    ] {
        desk.ok(command);
        let (sound, mut refusals) = (std::fs::read(desk.path(file)).unwrap(), 0);
        for _ in 0..TRIES {
            let mut bytes = sound.clone();
            damage(&mut bytes, &mut rng);
            desk.write(file, &bytes);
            let output = desk.typed(command, "");
            let message = text(&output.stderr);
            // One file of a run or a table can show that another is damaged.
            let name = ["run/", "data/bobail-1."]
                .into_iter()
                .find(|set| file.starts_with(set))
                .unwrap_or(file);
            let is_named = message.split_once("error: ").is_some_and(|(_, why)| why.contains(name));
            let is_clean = output.status.success() || output.status.code() == Some(1) && is_named;
            assert!(
                is_clean && !message.contains("panicked"),
                "{file}: {message}\n{}",
                text(&bytes)
            );
            refusals += usize::from(!output.status.success());
        }
        assert!(refusals > TRIES / 10, "damage to {file} goes unnoticed");
        desk.write(file, sound);
    }
}
