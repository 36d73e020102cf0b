//! serde_json is the authority on JSON's syntax and std on its numbers. Our reader is held to both.

use std::path::Path;

use four_scene::serde_json::{self, Value};
use four_scene::{Document, Scene, SceneComponent};

use crate::support::*;

/// What serde_json makes of `payload` after it has been through a scene and both formats.
fn after_a_round_trip(payload: &str) -> Result<Value, four_scene::Error> {
    let scene = Scene::from_json(&file_with(&format!("\"unknown\": {payload}")))?;
    let saved: Value = serde_json::from_str(&reloads(&scene)[2].to_json()?).unwrap();
    Ok(saved["nodes"][0]["components"]["unknown"].clone())
}

#[test]
#[ignore = "reads the corpus in ../shared, which is not part of the project"]
fn every_valid_document_of_json_test_suite_keeps_its_meaning() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/json");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .collect();
    assert!(paths.len() > 90);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        match after_a_round_trip(&text) {
            Ok(value) => {
                assert_eq!(value, serde_json::from_str::<Value>(&text).unwrap(), "{path:?}")
            }
            Err(error) => {
                assert!(path.to_string_lossy().contains("duplicated_key"), "{path:?}: {error}");
                assert_eq!(summary(error.diagnostics()), [r#"the key "a" is repeated"#]);
            }
        }
    }
}

#[test]
fn random_text_is_json_for_us_when_it_is_for_serde_json() {
    const PIECES: [&str; 30] = [
        "[", "]", "{", "}", ",", ":", " ", "\n", "\"", "\"k\":", "\"é\"", "\\", "\\n", "\\u",
        "d83d", "\\ude00", "00e9", "\t", "0", "1", "7", "-", "+", ".", "e", "E", "true", "null",
        "\u{1}", "\u{a0}",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let mut accepted = 0;
    for _ in 0..60_000 {
        let middle: String =
            (0..random.usize(..6)).map(|_| random.choice(PIECES).unwrap()).collect();
        let payload =
            random.choice(["@", "[@]", "\"@\"", "{\"a\": @}"]).unwrap().replace('@', &middle);
        let text = file(&format!("\"meta\": [{payload}]"));
        match (Document::from_json(&text), serde_json::from_str::<Value>(&text)) {
            (Ok(ours), Ok(theirs)) => {
                let rewritten: Value = serde_json::from_str(&ours.to_json().unwrap()).unwrap();
                assert_eq!(rewritten["meta"], theirs["meta"], "{payload}");
                accepted += 1;
            }
            // We also read trailing commas, and keep a number of any size as text.
            (Ok(_), Err(error)) => {
                let reason = error.to_string();
                assert!(
                    reason.starts_with("trailing comma")
                        || reason.starts_with("number out of range"),
                    "{payload}: {error}"
                );
            }
            (Err(error), Ok(_)) => {
                assert!(error.to_string().ends_with("is repeated"), "{payload}: {error}")
            }
            (Err(_), Err(_)) => {}
        }
    }
    assert!(accepted > 10_000, "{accepted}");
}

#[derive(SceneComponent)]
struct Samples(Vec<f32>);

fn assert_parsed_as_by_std(numbers: &[String]) {
    let samples = load::<Samples>(&format!("\"samples\": [{}]", numbers.join(",")));
    for (text, ours) in numbers.iter().zip(samples.0) {
        assert_eq!(ours.to_bits(), text.parse::<f32>().unwrap().to_bits(), "{text}");
    }
}

#[test]
fn decimals_of_any_length_round_as_std_rounds_them() {
    let mut random = fastrand::Rng::with_seed(3);
    let decimal = |_| {
        let whole = random.u64(..) >> random.u32(24..64);
        let fraction: String = (0..random.usize(1..18)).map(|_| random.digit(10)).collect();
        format!("{}{whole}.{fraction}", if random.bool() { "-" } else { "" })
    };
    assert_parsed_as_by_std(&(0..100_000).map(decimal).collect::<Vec<_>>());
}

/// Where going through an `f64` can round twice.
#[test]
fn decimals_next_to_halfway_between_two_floats_round_once() {
    let mut random = fastrand::Rng::with_seed(4);
    let near_halfway = |_| {
        let below = 1.0 + 8.0 * random.f32();
        format!("{:.14}", f64::from(below).midpoint(below.next_up().into()))
    };
    assert_parsed_as_by_std(&(0..20_000).map(near_halfway).collect::<Vec<_>>());
}
