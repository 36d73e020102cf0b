use four_scene::{DiagnosticKind, SaveOptions, Scene};

use super::support::*;
use crate::adapter::scenes::Selection;
use crate::adapter::*;

#[test]
fn a_quickload_undoes_every_edit_and_keeps_the_entities() {
    let mut world = World::new();
    let player = spawn(&mut world, "player", (Health { current: 9 }, Cache(1)));
    let [sword, shield, potion] = ["sword", "shield", "potion"].map(|name| {
        let item = spawn(&mut world, name, (Follow { target: player },));
        set_parent(&mut world, item, player);
        item
    });
    let camera = spawn(&mut world, "camera", (scenes::Transient, Follow { target: player }));
    set_global(&mut world, Score(1));
    let saved = text(&mut world);

    let bullet = spawn(&mut world, "bullet", ());
    set_parent(&mut world, sword, bullet);
    remove::<Follow>(&mut world, sword);
    despawn(&mut world, shield);
    set_parent(&mut world, player, bullet);
    set_position(&mut world, potion, [1.0; 3]);
    insert(&mut world, potion, Saved);
    insert(&mut world, player, Health { current: 0 });
    set_global(&mut world, Score(2));
    let spawned = quickload(&mut world, &saved);

    assert_eq!(text(&mut world), saved);
    assert_eq!((spawned.roots(), spawned.warnings()), (&[player][..], &[][..]));
    assert_eq!((one(&mut world, "sword"), one(&mut world, "potion")), (sword, potion));
    assert_eq!((get(&world, player), target(&world, camera)), (Some(Cache(1)), player));
    assert!(!is_alive(&world, bullet));
}

#[test]
fn a_parent_and_its_child_can_trade_places() {
    let nodes = |top, below| {
        file(&format!(r#""nodes": [{{"id": "{top}"}}, {{"id": "{below}", "parent": "{top}"}}]"#))
    };
    let mut world = world_of(&nodes("a", "b"));
    quickload(&mut world, &nodes("b", "a"));
    assert_eq!(text(&mut world), Scene::from_json(&nodes("b", "a")).unwrap().to_json().unwrap());
}

#[test]
fn a_marked_part_is_replaced_under_its_live_parent() {
    let mut world =
        world_of(&file(r#""nodes": [{"id": "ship", "name": "ship", "components": {"odd": 1}}]"#));
    let ship = one(&mut world, "ship");
    let sailor = spawn(&mut world, "sailor", (Saved, Follow { target: ship }));
    set_parent(&mut world, sailor, ship);
    set_global(&mut world, Leader(sailor));
    let selection = Selection::marked::<Saved>();
    let part = scenes::to_scene_with(&mut world, selection, &SaveOptions::new()).unwrap();
    assert_eq!(kinds(part.warnings()), [DiagnosticKind::DanglingReference]);
    let (part, whole) = (part.to_bytes().unwrap(), text(&mut world));

    let stowaway = spawn(&mut world, "stowaway", (Saved,));
    insert(&mut world, sailor, Follow { target: stowaway });
    set_global(&mut world, Leader(stowaway));
    scenes::replace(&mut world, selection, Scene::from_bytes(&part).unwrap()).unwrap();
    assert_eq!((parent(&world, sailor), target(&world, sailor)), (Some(ship), ship));
    assert_eq!(text(&mut world), whole);
}

#[test]
fn a_global_that_the_file_lacks_stays_with_a_warning() {
    let mut world = World::new();
    let saved = text(&mut world);
    set_global(&mut world, Score(2));
    let spawned = quickload(&mut world, &saved);
    assert_eq!(
        (spawned.warnings()[0].component(), global(&mut world)),
        (Some("score"), Some(Score(2)))
    );
}

#[test]
fn what_was_kept_of_the_former_file_goes() {
    let former = r#""meta": 1, "globals": {"odd": 1}, "extra": 2, "nodes": [{"id": "a", "components": {"odd": 3}}]"#;
    let next = file(r#""nodes": [{"id": "a"}]"#);
    for has_outsider in [false, true] {
        let mut world = world_of(&file(former));
        if has_outsider {
            spawn(&mut world, "camera", (scenes::Transient, four_scene::NodeId::from_bits(1)));
        }
        quickload(&mut world, &next);
        assert_eq!(text(&mut world), Scene::from_json(&next).unwrap().to_json().unwrap());
    }
}

#[test]
fn a_node_of_the_scene_is_saved_again_though_it_had_become_transient() {
    let mut world = World::new();
    let [wolf, rider] = ["wolf", "rider"].map(|name| spawn(&mut world, name, ()));
    let saved = text(&mut world);
    insert(&mut world, wolf, scenes::Transient);
    let cutscene = spawn(&mut world, "cutscene", (scenes::Transient,));
    set_parent(&mut world, rider, cutscene);
    assert_eq!(quickload(&mut world, &saved).roots(), [wolf, rider]);
    assert_eq!(text(&mut world), saved);
    assert!(is_alive(&world, cutscene));
}
