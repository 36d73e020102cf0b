//! An older build must not erase a newer build's work.

use std::collections::{BTreeMap, BTreeSet};

use four_scene::{DiagnosticKind, Scene, SceneComponent, SceneValue, UnknownComponents};

use crate::builds::*;
use crate::support::*;

#[derive(SceneComponent)]
struct Hero {
    level: u8,
    stats: Option<Stats>,
    bag: Vec<Item>,
    worn: BTreeMap<String, Item>,
    seen: BTreeSet<Item>,
    mood: Mood,
    body: Body,
}

#[derive(SceneValue)]
struct Stats {
    #[scene(alias = "str")]
    strength: u8,
}

#[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    id: u8,
}

#[derive(SceneValue)]
enum Mood {
    Calm,
    Angry { at: u8 },
}

#[derive(SceneValue)]
#[scene(tag = "is")]
enum Body {
    Round { size: u8 },
    Square { size: u8 },
}

/// Every key in capitals is unknown.
const HERO: &str = r#""hero": {
    "FIRST": 0, "level": 1, "MIDDLE": [1.50],
    "stats": {"LUCK": 2, "strength": 3},
    "bag": [{"id": 1, "GEM": "a"}, {"id": 2}, {"id": 3, "GEM": "c"}],
    "worn": {"head": {"id": 4, "GEM": "d"}},
    "seen": [{"id": 5, "GEM": "e"}],
    "mood": {"Angry": {"at": 6, "WHY": "f"}},
    "body": {"is": "Round", "size": 7, "SPIN": 8},
    "LAST": null
}"#;

/// Checks that `edit` makes just these `changes` to the text, and reports these fields as `lost`.
#[track_caller]
fn assert_edit(edit: impl Fn(&mut Hero), changes: &[(&str, &str)], lost: &[&str]) {
    let build = Build::with::<Hero>();
    let expected = changes.iter().fold(minify(HERO), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    });
    for mut scene in build.load_all(files_with(HERO)) {
        let copy = scene.duplicate(node()).unwrap();
        scene.despawn(node()).unwrap();
        edit(scene.get_mut(copy).unwrap());
        let (saved, reported) = build.saved(&scene);
        assert_eq!(saved, expected);
        assert_eq!(reported, lost);
    }
}

#[test]
fn unknown_fields_are_reported_and_stay_in_their_places() {
    for scene in Build::with::<Hero>().load_all(files_with(HERO)) {
        assert!(
            scene.warnings().iter().all(|warning| warning.kind() == DiagnosticKind::UnknownData)
        );
        let mut fields: Vec<_> =
            scene.warnings().iter().map(|warning| warning.field().unwrap()).collect();
        fields.sort_unstable();
        let expected = "FIRST LAST MIDDLE bag[0].GEM body.SPIN mood.Angry.WHY seen[0].GEM stats.LUCK worn.head.GEM";
        assert_eq!(fields.join(" "), expected);
    }
    assert_edit(|_| {}, &[], &[]);
}

#[test]
fn they_survive_edits_of_their_neighbours() {
    let edit = |hero: &mut Hero| {
        hero.level = 9;
        hero.stats = Some(Stats { strength: 9 });
        hero.worn.get_mut("head").unwrap().id = 9;
        (hero.mood, hero.body) = (Mood::Angry { at: 9 }, Body::Round { size: 9 });
    };
    let changes = [
        (r#""level":1"#, r#""level":9"#),
        (r#"th":3"#, r#"th":9"#),
        (":4", ":9"),
        (":6", ":9"),
        (":7", ":9"),
    ];
    assert_edit(edit, &changes, &[]);
}

#[test]
fn in_a_list_they_stay_with_the_item_that_is_unchanged() {
    let [first, second, third] = [r#"{"id":1,"GEM":"a"}"#, r#"{"id":2}"#, r#"{"id":3,"GEM":"c"}"#];
    let bag = [first, second, third].join(",");
    assert_edit(|hero| hero.bag.reverse(), &[(&bag, &[third, second, first].join(","))], &[]);
    assert_edit(
        |hero| _ = hero.bag.remove(0),
        &[(&bag, &[second, third].join(","))],
        &["bag[0].GEM"],
    );
    assert_edit(|hero| hero.bag[2].id = 9, &[(third, r#"{"id":9}"#)], &["bag[2].GEM"]);
}

#[test]
fn saving_reports_those_whose_holder_is_gone() {
    assert_edit(
        |hero| hero.stats = None,
        &[(r#"{"LUCK":2,"strength":3}"#, "null")],
        &["stats.LUCK"],
    );
    assert_edit(
        |hero| hero.worn.clear(),
        &[(r#""head":{"id":4,"GEM":"d"}"#, "")],
        &["worn.head.GEM"],
    );
    assert_edit(
        |hero| _ = hero.seen.insert(Item { id: 0 }),
        &[(r#"{"id":5,"GEM":"e"}"#, r#"{"id":0},{"id":5}"#)],
        &["seen"],
    );
    assert_edit(
        |hero| hero.mood = Mood::Calm,
        &[(r#"{"Angry":{"at":6,"WHY":"f"}}"#, r#""Calm""#)],
        &["mood.Angry.WHY"],
    );
    assert_edit(
        |hero| hero.body = Body::Square { size: 7 },
        &[("Round", "Square"), (r#","SPIN":8"#, "")],
        &["body.SPIN"],
    );
}

#[test]
fn they_survive_beside_an_alias_and_in_a_variant_that_had_no_fields() {
    let build = Build::with::<Hero>();
    let hero = minify(HERO).replace(r#""Angry":{"at":6,"#, r#""Calm":{"#);
    for scene in build.load_all(files_with(&hero.replace("strength", "str"))) {
        assert_eq!(build.saved(&scene), (hero.clone(), vec![]));
    }
}

#[test]
fn an_older_build_edits_one_field_and_the_newer_one_finds_the_other() {
    #[derive(SceneComponent)]
    #[scene(name = "door")]
    struct OldDoor {
        open: bool,
    }
    #[derive(SceneComponent, Debug, PartialEq)]
    struct Door {
        open: bool,
        creak: f32,
    }
    let (old, new) = (Build::with::<OldDoor>(), Build::with::<Door>());
    for mut scene in old.load_all(saved_by(Door { open: false, creak: 7.038531e-26 })) {
        scene.insert(node(), OldDoor { open: true }).unwrap();
        for scene in new.load_all(old.save(&scene)) {
            assert_eq!(scene.get(node()), Some(&Door { open: true, creak: 7.038531e-26 }));
        }
        scene.remove::<OldDoor>(node());
        scene.insert(node(), OldDoor { open: true }).unwrap();
        assert_eq!(old.saved(&scene).0, r#""door":{"open":true}"#);
    }
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(alias = "old-plugin")]
struct Plugin(u64, f32, Option<Option<u8>>);

#[test]
fn a_build_without_a_component_keeps_it_for_one_that_has_it() {
    let plugin = || Plugin(u64::MAX, f32::NEG_INFINITY, Some(None));
    for scene in Build::bare().load_all(saved_by(plugin())) {
        assert_eq!(scene.warnings()[0].kind(), DiagnosticKind::UnknownComponent);
        for scene in Build::with::<Plugin>().load_all(Build::bare().save(&scene)) {
            assert_eq!(scene.get(node()), Some(&plugin()));
        }
    }
}

#[test]
fn options_refuse_or_drop_an_unknown_component() {
    let build = Build::with::<Plugin>();
    for file in files_with(r#""obsolete": 1, "plugin": [1, 2, 3]"#) {
        for options in [
            build.load_options().strict(true),
            build.load_options().unknown_components(UnknownComponents::Refuse),
        ] {
            let error = Scene::from_bytes_with(&file, &options).unwrap_err();
            assert_eq!(
                (error.diagnostics()[0].node(), error.diagnostics()[0].component()),
                (Some(node()), Some("obsolete"))
            );
        }
        let scene = Scene::from_bytes_with(
            &file,
            &build.load_options().unknown_components(UnknownComponents::Drop),
        )
        .unwrap();
        assert!(scene.warnings()[0].message().contains("it is dropped"));
        assert_eq!(build.saved(&scene).0, r#""plugin":[1,2.0,3]"#);
    }
}

#[test]
fn insert_replaces_a_kept_payload_and_remove_drops_it() {
    let [mut replaced, mut emptied] = Build::bare().load_all(files_with(r#""old-plugin@4": 1"#));
    replaced.insert(node(), Plugin(1, 2.0, None)).unwrap();
    assert_eq!(emptied.remove::<Plugin>(node()), None);
    assert_eq!(
        [replaced, emptied].map(|scene| Build::with::<Plugin>().saved(&scene).0),
        [r#""plugin":[1,2.0,null]"#, ""]
    );
}

#[test]
fn unknown_node_keys_and_sections_survive_with_a_warning() {
    let text = file(
        r#""nodes": [{"id": "n", "name": "a", "layer": {"z": 1, "a": 2.50}}], "lights": [1e2], "fog": null"#,
    );
    for mut scene in Build::bare().load_all(both_formats(&text)) {
        assert_eq!(scene.warnings().len(), 3);
        scene.rename(node(), "b").unwrap();
        for scene in Build::bare().load_all(Build::bare().save(&scene)) {
            let [saved, _] = Build::bare().save(&scene);
            assert_eq!(
                minify(str::from_utf8(&saved).unwrap()),
                minify(&text).replace(r#""name":"a""#, r#""name":"b""#)
            );
        }
    }
}

#[test]
fn they_survive_under_a_map_key_that_is_saved_in_another_spelling() {
    #[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
    enum OverridePart {
        #[scene(alias = "Skull")]
        Head,
    }
    #[derive(SceneComponent)]
    struct Outfit(BTreeMap<OverridePart, Item>, BTreeMap<u8, Item>, BTreeMap<String, Item>);
    let outfit = |keys: [&str; 3]| {
        let maps = keys.map(|key| format!(r#"{{"{key}":{{"id":1,"GEM":2}}}}"#));
        format!(r#""outfit":[{}]"#, maps.join(","))
    };
    let build = Build::with::<Outfit>();
    for scene in build.load_all(files_with(&outfit(["Skull", "07", "$ref"]))) {
        assert_eq!(build.saved(&scene), (outfit(["Head", "7", "$$ref"]), vec![]));
    }
}

#[test]
fn they_never_move_to_another_item_when_a_codec_reorders_a_list() {
    #[derive(SceneValue)]
    struct Items(Vec<Item>);
    impl four_scene::Via<BTreeSet<u8>> for Items {
        fn save(ids: &BTreeSet<u8>, _: &four_scene::Context) -> Result<Self, four_scene::BoxError> {
            Ok(Self(ids.iter().map(|&id| Item { id }).collect()))
        }
        fn load(self, _: &four_scene::Context) -> Result<BTreeSet<u8>, four_scene::BoxError> {
            Ok(self.0.iter().map(|item| item.id).collect())
        }
    }
    #[derive(SceneComponent)]
    struct Pouch(#[scene(via = Items)] BTreeSet<u8>);
    let (build, pouch) = (Build::with::<Pouch>(), r#""pouch":[{"id":2,"GEM":"b"},{"id":1}]"#);
    for scene in build.load_all(files_with(pouch)) {
        let (saved, lost) = build.saved(&scene);
        assert!(saved.contains(r#"{"id":2,"GEM":"b"}"#) && lost.is_empty(), "{saved}");
    }

    // With its id spelled another way, the item cannot be found again.
    let pouch = pouch.replace("2", "2.0");
    for mut scene in build.load_all(files_with(&pouch)) {
        assert_eq!(build.saved(&scene), (pouch.clone(), vec![]));
        scene.get_mut::<Pouch>(node()).unwrap().0.insert(3);
        let (saved, lost) = build.saved(&scene);
        assert_eq!((&*saved, lost.len()), (r#""pouch":[{"id":1},{"id":2},{"id":3}]"#, 1));
    }
}

impl four_scene::Via<u8> for Item {
    fn save(&id: &u8, _: &four_scene::Context) -> Result<Self, four_scene::BoxError> {
        Ok(Self { id })
    }
    fn load(self, _: &four_scene::Context) -> Result<u8, four_scene::BoxError> {
        Ok(self.id)
    }
}

#[test]
fn a_codec_that_keeps_the_order_keeps_them_item_by_item() {
    #[derive(SceneComponent)]
    struct Belt(#[scene(via = Item)] Vec<u8>);
    let build = Build::with::<Belt>();
    for mut scene in build.load_all(files_with(r#""belt":[{"id":2.0,"GEM":"b"},{"id":1}]"#)) {
        scene.get_mut::<Belt>(node()).unwrap().0.reverse();
        assert_eq!(build.saved(&scene), (r#""belt":[{"id":1},{"id":2,"GEM":"b"}]"#.into(), vec![]));
    }
}

#[test]
fn appending_reports_what_a_save_of_the_appended_scene_would_have() {
    #[derive(SceneComponent)]
    struct Sack(Vec<Item>);
    let build = Build::with::<Sack>();
    let text = file_with(r#""sack": [{"id": 1, "GEM": "a"}] /* a gift */"#);
    let mut level = build.load(file_with("").as_bytes()).unwrap();
    let mut room = build.load(text.as_bytes()).unwrap();
    room.get_mut::<Sack>(node()).unwrap().0[0].id = 2;
    level.append(None, room).unwrap();
    let lost = level.warnings().iter().filter(|it| it.kind() == DiagnosticKind::NotKept);
    assert_eq!(Vec::from_iter(lost.map(|warning| warning.field())), [Some("[0].GEM")]);
    let (text, report) = level.to_json_with(&build.save_options()).unwrap();
    assert_eq!((text.matches("/* a gift */").count(), report.warnings()), (1, &[][..]));
}
