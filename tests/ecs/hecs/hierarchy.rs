//! What only a world without a hierarchy of its own can get wrong.

use four_scene::{DiagnosticKind, Scene};

use crate::adapter::*;
use crate::shared::support::*;

#[test]
fn siblings_keep_their_order_when_their_archetypes_change() {
    let mut world = World::new();
    let shelf = spawn(&mut world, "shelf", ());
    for name in ["a", "b", "c"] {
        let book = spawn(&mut world, name, ());
        set_parent(&mut world, book, shelf);
    }
    let before = text(&mut world);
    let first = one(&mut world, "a");
    insert(&mut world, first, Cache(1));
    assert_eq!(text(&mut world), before);
    assert_eq!(names(&Scene::from_json(&before).unwrap()), ["shelf", "a", "b", "c"]);
}

#[test]
fn a_child_of_a_despawned_parent_is_saved_as_a_root_with_a_warning() {
    let mut world = World::new();
    let (shelf, book) = (spawn(&mut world, "shelf", ()), spawn(&mut world, "book", ()));
    set_parent(&mut world, book, shelf);
    despawn(&mut world, shelf);
    let scene = scenes::to_scene(&mut world).unwrap();
    assert_eq!(names(&scene), ["book"]);
    assert_eq!(kinds(scene.warnings()), [DiagnosticKind::DanglingReference]);
}

#[test]
fn a_cycle_of_parents_is_refused_and_a_quickload_mends_it() {
    let mut world = World::new();
    let (a, b) = (spawn(&mut world, "a", ()), spawn(&mut world, "b", ()));
    let saved = text(&mut world);
    set_parent(&mut world, a, b);
    set_parent(&mut world, b, a);
    assert_eq!(scenes::to_scene(&mut world).unwrap_err().kind(), DiagnosticKind::Structure);
    quickload(&mut world, &saved);
    assert_eq!(text(&mut world), saved);
}
