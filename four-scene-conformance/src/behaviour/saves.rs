//! What a save holds.

use four_scene::world::{self, Host, Selection};
use four_scene::{DiagnosticKind, Registry, SaveOptions};
use serde_json::json;

use crate::game::Game;
use crate::levels::{as_saved, file, file_with, kinds, names, scene};
use crate::samples::{Cache, LIGHT, Light, Swim, Trail, WALK, Walk};
use crate::subject::{Subject, Twin};

pub fn both_formats_bring_a_world_back<S: Subject>() {
    let mut game = Game::<S>::new();
    let lamp = game.spawn_with("lamp", Light { hue: 1, watts: 2, heat: 3 });
    let moth = game.spawn_child("moth", lamp);
    game.insert(moth, Walk { speed: 4 });
    game.set_x(moth, 0.1);
    game.host.spawn();
    let text = game.text();
    for save in game.saves(&SaveOptions::new().strict(true)) {
        let mut loaded = Game::<S>::of(save);
        let (lamp, moth) = (loaded.one("lamp"), loaded.one("moth"));
        assert_eq!(loaded.get(lamp), Some(Light { hue: 1, watts: 2, heat: 0 }));
        assert_eq!(loaded.get(moth), Some(Walk { speed: 4 }));
        assert_eq!(loaded.entry(moth).parent, Some(lamp));
        assert_eq!(loaded.entry(moth).transform.position, [0.1, 0.0, 0.0]);
        assert_eq!(loaded.text(), text);
    }
    assert_eq!(scene(text).len(), 3, "an entity that has nothing is a node too");
}

pub fn ids_last_from_save_to_save_and_into_another_world<S: Subject>() {
    let mut game = Game::<S>::new();
    let [first, doomed] = ["first", "doomed"].map(|name| game.spawn(name));
    assert_eq!(world::id_of(&game.host, first), None);
    game.text();
    let ids = [first, doomed].map(|entity| game.id(entity));
    game.host.despawn(doomed);
    game.churn();
    game.insert(first, Walk { speed: 1 });
    let heir = game.spawn("heir");
    let saved = game.text();

    assert_eq!(ids.map(|id| world::entity_of(&game.host, id)), [Some(first), None]);
    assert!(!ids.contains(&game.id(heir)), "a new entity took over an id");
    let loaded = Game::<S>::of(saved);
    assert_eq!(world::entity_of(&loaded.host, ids[0]), Some(loaded.one("first")));
}

pub fn nodes_are_saved_in_the_order_of_their_file<S: Subject>() {
    let mut game = Game::<S>::new();
    game.churn();
    game.load(file(json!([
        {"id": "z", "name": "z", "components": {WALK: {"speed": 1}}},
        {"id": "y", "name": "y", "parent": "z"},
        {"id": "x", "name": "x", "parent": "z", "components": {WALK: {"speed": 1}}},
        {"id": "w", "name": "w"},
    ])));
    game.insert(game.one("y"), Swim { speed: 1 });
    game.spawn("new");
    assert_eq!(names(game.text()), ["z", "y", "x", "w", "new"]);
}

pub fn unknown_data_outlasts_an_edit<S: Subject>() {
    let newer = |watts: u32| {
        as_saved(file_with(json!({
            "meta": {"title": "cellar"},
            "globals": {"conformance:weather": {"over": {"$node": "door"}}},
            "nodes": [{
                "id": "door", "name": "door", "pivot": [0.5, 0, 0], "visible": false, "layer": 3,
                "components": {
                    LIGHT: {"hue": 1, "watts": watts, "flicker": true},
                    "conformance:hinge@4": {"to": {"$node": "door"}},
                },
            }],
            "lighting": {"bounces": 2},
        })))
    };
    let mut game = Game::<S>::of(newer(5));
    assert_eq!(game.text(), newer(5));
    game.modify(game.one("door"), |light: &mut Light| light.watts = 6);
    assert_eq!(game.text(), newer(6));
    game.load(newer(7));
    assert_eq!(game.text(), newer(7));
}

pub fn a_type_that_the_registry_lacks_is_refused_unless_it_is_skipped<S: Subject>() {
    let mut game = Game::<S>::new();
    let duck = game.spawn_with("duck", Walk { speed: 1 });
    game.insert(duck, Swim { speed: 2 });
    let mut registry = Registry::new();
    registry.register::<<S as Twin<Walk>>::Held>().unwrap();
    let options = SaveOptions::new().registry(registry);
    let mut save = |options: &SaveOptions| {
        world::capture_with(&mut game.host, Selection::all(), options)?.to_json()
    };
    assert_eq!(save(&options).unwrap_err().kind(), DiagnosticKind::Registry);

    let (text, report) = save(&options.skip_unregistered(true)).unwrap();
    assert_eq!(kinds(report.warnings()), [DiagnosticKind::Registry]);
    let saved = scene(text);
    assert_eq!(saved.component_names(saved.find("duck").unwrap()), [WALK]);
}

pub fn what_is_transient_is_left_out_without_a_warning<S: Subject>() {
    let mut game = Game::<S>::new();
    let player = game.spawn_with("player", Cache { hits: 1 });
    game.insert(player, Trail);
    let camera = game.spawn_transient("camera");
    game.set_parent(camera, player);
    game.spawn_child("lens", camera);
    let [text, _] = game.saves(&SaveOptions::new().strict(true));
    assert_eq!(names(&text), ["player"]);
    assert_eq!(scene(text).component_names(game.id(player)), [""; 0]);
}

pub fn a_marked_part_is_saved_and_replaced_alone<S: Subject>() {
    let mut game = Game::<S>::new();
    let ship = game.spawn("ship");
    let sailor = game.spawn_with("sailor", Walk { speed: 1 });
    game.set_parent(sailor, ship);
    game.spawn_child("parrot", sailor);
    let walkers = Selection::marked::<<S as Twin<Walk>>::Held>();
    let part = world::to_scene_with(&mut game.host, walkers, &SaveOptions::new()).unwrap();
    assert_eq!(names(part.to_json().unwrap()), ["sailor", "parrot"]);

    let whole = game.text();
    game.spawn_with("stowaway", Walk { speed: 2 });
    world::replace(&mut game.host, walkers, part).unwrap();
    assert_eq!(game.text(), whole);
}
