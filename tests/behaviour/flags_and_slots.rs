//! The types of `bitflags` and `slotmap`.

use fastrand::Rng;
use four_scene::{Document, Scene, SceneComponent, SceneValue};
use slotmap::{DefaultKey, DenseSlotMap, Key, SecondaryMap, SlotMap};

use crate::support::*;

bitflags::bitflags! {
    #[derive(SceneValue, Debug, Clone, Copy, PartialEq)]
    pub struct Terrain: u8 {
        const LAND = Self::GRASS.bits() | Self::ROCK.bits();
        const GRASS = 1;
        const ROCK = 2;
        const WATER = 8;
    }
}

#[derive(SceneComponent, Debug)]
struct Crosses(Terrain);

#[test]
fn flags_are_saved_by_their_names_and_a_set_of_them_is_only_read() {
    assert_saved_as(Crosses(Terrain::all()), r#"["GRASS", "ROCK", "WATER"]"#);
    assert_saved_as(Crosses(Terrain::empty()), "[]");
    assert_eq!(load::<Crosses>(r#""crosses": ["WATER", "LAND"]"#).0, Terrain::all());
}

#[test]
fn a_bit_or_a_name_that_is_no_flag_is_refused() {
    assert_eq!(
        problems(scene_with(Crosses(Terrain::from_bits_retain(5))).to_json()),
        ["no flag names the bits 0x4; add one, or clear them"]
    );
    assert!(load_problems(r#""crosses": ["ROCKS"]"#)[0].contains(r#"did you mean "ROCK"?"#));
}

slotmap::new_key_type! {
    #[derive(SceneValue)]
    struct Item;
}

#[derive(SceneComponent, Debug, Default)]
#[scene(default)]
struct Bag {
    items: SlotMap<Item, u8>,
    dense: DenseSlotMap<DefaultKey, u8>,
    notes: SecondaryMap<Item, bool>,
    held: Item,
}

#[test]
fn keys_are_spelled_as_slotmap_prints_them() {
    let mut bag = Bag::default();
    let (gone, kept) = (bag.items.insert(1), bag.items.insert(2));
    bag.items.remove(gone);
    bag.notes.insert(kept, true);
    assert_eq!(
        saved_payload(&scene_with(bag)),
        minify(
            r#"{"items": {"entries": {"2v1": 2}, "free": ["1v3"]}, "dense": {"entries": {}, "free": []},
                "notes": {"2v1": true}, "held": "null"}"#
        )
    );
}

#[test]
fn a_loaded_map_has_the_same_keys_and_gives_out_the_same_ones_next() {
    for seed in 0..100 {
        let (mut rng, mut bag, mut keys) = (Rng::with_seed(seed), Bag::default(), Vec::new());
        for value in 0..rng.u8(..60) {
            match rng.choice(keys.clone()).filter(|_| rng.bool()) {
                Some((key, dense)) => _ = (bag.items.remove(key), bag.dense.remove(dense)),
                None => keys.push((bag.items.insert(value), bag.dense.insert(value))),
            }
        }
        let next = |bag: &mut Bag| {
            let entries = format!("{:?}", (Vec::from_iter(&bag.items), Vec::from_iter(&bag.dense)));
            let new_keys = (0..40).map(|_| (bag.items.insert(0), bag.dense.insert(0)));
            (entries, Vec::from_iter(new_keys))
        };
        let mut scene = scene_with(bag);
        let reloaded = reloads(&scene);
        let expected = next(scene.get_mut(node()).unwrap());
        for mut scene in reloaded {
            assert_eq!(next(scene.get_mut(node()).unwrap()), expected, "seed {seed}");
        }
    }
}

#[test]
fn keys_that_no_map_could_have_are_refused() {
    for (entries, free, expected) in [
        (r#""1v2": 0"#, "", "an odd version"),
        (r#""0v1": 0"#, "", "no slot has this key"),
        (r#""1v1": 0, "1v3": 0"#, "", "1v3"),
        (r#""1v1": 0"#, r#""1v5""#, "slot 1 is given twice"),
        (r#""4000000000v1": 0"#, "", "max_expanded_size"),
        (r#""1v4000000001": 0"#, "", "max_expanded_size"),
    ] {
        let bag = format!(r#""bag": {{"items": {{"entries": {{{entries}}}, "free": [{free}]}}}}"#);
        let text = file_with(&bag);
        for file in [Document::from_json(&text).unwrap().to_bytes().unwrap(), text.into()] {
            let problems = problems(Scene::from_bytes(&file));
            assert!(problems[0].contains(expected), "{bag}: {problems:?}");
        }
    }
    assert!(load::<Bag>(r#""bag": {"held": "null"}"#).held.is_null());
}
