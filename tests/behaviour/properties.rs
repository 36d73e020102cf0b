//! What holds for every scene, tried on seeded random ones.

use fastrand::Rng;
use four_scene::serde_json::{self, Value};
use four_scene::{Document, Scene};

use crate::random_scene::{Generator, contents};
use crate::support::*;

#[test]
fn save_load_save_is_byte_identical_and_values_come_back_bit_for_bit() {
    for seed in 0..300 {
        let scene = Generator::new(seed).scene(30);
        for reloaded in reloads(&scene) {
            assert_eq!(contents(&reloaded), contents(&scene), "seed {seed}");
        }
    }
}

/// Sorting every key sends each payload down the thorough path, which the quick one must equal.
#[test]
fn the_order_of_keys_makes_no_difference() {
    for seed in 0..200 {
        let scene = Generator::new(seed).scene(20);
        let text = scene.to_json().unwrap();
        // Numbers are hidden in strings meanwhile, so that serde_json cannot alter them.
        let mut value: Value =
            serde_json::from_str(&replace_numbers(&text, |number| format!("\"<<{number}>>\"")))
                .unwrap();
        value.sort_all_objects();
        let sorted = value.to_string().replace("\"<<", "").replace(">>\"", "");
        assert_eq!(Scene::from_json(&sorted).unwrap().to_json().unwrap(), text, "seed {seed}");
    }
}

/// JavaScript holds every number as an `f64`, and prints a whole one without a fraction.
#[test]
fn a_file_survives_being_rewritten_by_javascript() {
    for seed in 0..200 {
        let text = Generator::new(seed).scene(20).to_json().unwrap();
        let rewritten = replace_numbers(&text, |number| number.parse::<f64>().unwrap().to_string());
        assert_eq!(Scene::from_json(&rewritten).unwrap().to_json().unwrap(), text, "seed {seed}");
    }
}

fn replace_numbers(text: &str, replace: impl Fn(&str) -> String) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c == '"' || c == '-' || c.is_ascii_digit()) {
        result += &rest[..start];
        rest = &rest[start..];
        let length = if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            strings.next().unwrap().unwrap();
            result += &rest[..strings.byte_offset()];
            strings.byte_offset()
        } else {
            let length = rest.find([',', ']', '}', '\n']).unwrap();
            result += &replace(&rest[..length]);
            length
        };
        rest = &rest[length..];
    }
    result + rest
}

fn mutate(file: &mut Vec<u8>, random: &mut Rng) {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..file.len());
        let span = at..file.len().min(at + random.usize(1..24));
        match random.u8(..6) {
            0 => file[at] = random.u8(..),
            1 => file[at] = *random.choice(b"\0\x01\x02\x7f\x80\xff\"{}[],:-0e$").unwrap(),
            2 => file[at] ^= 1 << random.u8(..8),
            3 if span.len() < file.len() => drop(file.drain(span)),
            _ => {
                let (piece, to) = (file[span].to_vec(), random.usize(..file.len()));
                file.splice(to..to, piece);
            }
        }
    }
}

/// Whatever loads must save, and load again to the same. Returns whether `file` loads.
fn survives(file: &[u8]) -> bool {
    if let Ok(document) = Document::from_bytes(file) {
        let text = document.to_json().unwrap();
        assert_eq!(Document::from_json(&text).unwrap().to_json().unwrap(), text);
        assert_eq!(
            Document::from_bytes(&document.to_bytes().unwrap()).unwrap().to_json().unwrap(),
            text
        );
    }
    Scene::from_bytes(file).is_ok_and(|scene| {
        let text = scene.to_json().unwrap();
        assert_eq!(Scene::from_json(&text).unwrap().to_json().unwrap(), text);
        assert_eq!(Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap().to_json().unwrap(), text);
        true
    })
}

fn mutation_test(save: fn(&Scene) -> Vec<u8>, repair: fn(Vec<u8>) -> Vec<u8>) {
    let mut loaded = 0;
    for seed in 0..100 {
        let mut generator = Generator::new(seed);
        let file = save(&generator.scene(5));
        for _ in 0..100 {
            let mut mutant = file.clone();
            mutate(&mut mutant, &mut generator.random);
            loaded += usize::from(survives(&repair(mutant)));
        }
    }
    assert!((200..9_000).contains(&loaded), "{loaded} mutants loaded, so few were tested in depth");
}

#[test]
fn mutated_text_is_refused_or_read_whole() {
    mutation_test(|scene| minify(&scene.to_json().unwrap()).into_bytes(), |text| text);
}

/// The checksum is made to match, or no mutant would get past it.
#[test]
fn mutated_binary_is_refused_or_read_whole() {
    mutation_test(|scene| body_of(&scene.to_bytes().unwrap()).to_vec(), |body| binary_file(&body));
}
