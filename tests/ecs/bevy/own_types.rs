//! Bevy's own components, resources and machinery, beside a scene.

use bevy_app::{App, TaskPoolPlugin};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexMap, EntityIndexSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_platform::collections::{HashMap, HashSet};
use bevy_transform::prelude::*;
use four_scene::{DiagnosticKind, LoadOptions, Scene, SceneComponent};

#[allow(unused_imports, reason = "the named imports above win over all that it brings")]
use self::prelude::*;
use crate::adapter::*;
use crate::shared::support::*;

/// Bevy's prelude has these two, as traits and as a derive macro.
#[allow(dead_code, unused_imports)]
mod prelude {
    pub use bevy_ecs::prelude::Message as SceneComponent;
    pub trait Scene {}
}

#[derive(Component, SceneComponent, Clone, Debug, PartialEq)]
struct Collections {
    map: HashMap<String, Entity>,
    set: HashSet<u8>,
    by_entity: EntityHashMap<u8>,
    entities: EntityHashSet,
    ordered: EntityIndexMap<u8>,
    queue: EntityIndexSet,
}

#[derive(Component, SceneComponent)]
#[require(Health = Health { current: 100 })]
#[component(storage = "SparseSet", immutable)]
struct Monster;

#[derive(Component, SceneComponent, Clone, Debug, PartialEq)]
#[scene(register(name = "byte-slot", ty = Slot<u8>))]
struct Slot<T: Send + Sync + 'static>(T);

#[derive(SceneComponent)]
struct NotInBevy(u8);

#[derive(Resource, Default)]
struct Seen(Vec<(u32, bool)>);

#[derive(Resource)]
struct Settings;

four_scene::transient!(Seen);

#[test]
fn bevys_maps_and_sets_are_fields() {
    let collections = |a, b| Collections {
        map: [("a".to_owned(), a)].into(),
        set: [3, 1].into(),
        by_entity: [(a, 1), (b, 2)].into(),
        entities: [a, b].into(),
        ordered: [(b, 2), (a, 1)].into(),
        queue: [b, a].into(),
    };
    let mut world = World::new();
    let (a, b) = (spawn(&mut world, "a", Slot(1_u8)), spawn(&mut world, "b", ()));
    insert(&mut world, a, collections(a, b));
    let mut world = world_of(&text(&mut world));
    let (a, b) = (one(&mut world, "a"), one(&mut world, "b"));
    assert_eq!((get(&world, a), get(&world, a)), (Some(collections(a, b)), Some(Slot(1_u8))));
    assert!(world.get::<Collections>(a).unwrap().queue.iter().eq(&[b, a]));
}

#[test]
fn an_app_saves_without_its_machinery_and_propagates_what_it_loads() {
    let new_app = || {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TransformPlugin));
        app.world_mut().register_system(|| {});
        app.add_observer(|_: On<Add<Health>>| {});
        app
    };
    let mut app = new_app();
    let wheel = (Name::new("wheel"), Transform::from_xyz(0.0, 2.0, 0.0));
    let mut cart = app.world_mut().spawn((Transform::from_xyz(1.0, 0.0, 0.0), children![wheel]));
    cart.observe(|_: On<Remove<Health>>| {});
    app.update();
    let saved = text(app.world_mut());
    assert_eq!(Scene::from_json(&saved).unwrap().len(), 2);

    let mut app = new_app();
    quickload(app.world_mut(), &saved);
    app.update();
    let wheel = one(app.world_mut(), "wheel");
    assert_eq!(
        app.world().get::<GlobalTransform>(wheel).unwrap().translation().to_array(),
        [1.0, 2.0, 0.0]
    );
}

#[test]
fn a_resource_of_ones_own_needs_a_codec_or_a_mark() {
    let mut world = World::new();
    world.init_resource::<Seen>();
    world.insert_resource(Settings);
    let error = scenes::to_scene(&mut world).unwrap_err();
    assert_eq!(error.diagnostics().len(), 1);
    assert!(error.to_string().contains("own_types::Settings`"), "{error}");
}

#[test]
fn saving_marks_nothing_as_changed() {
    let mut world = World::new();
    spawn(&mut world, "player", (Health { current: 1 }, Transform::IDENTITY));
    world.insert_resource(Score(1));
    world.clear_trackers();
    text(&mut world);
    let mut changed =
        world.query_filtered::<(), Or<(Changed<Health>, Changed<Transform>, Changed<Name>)>>();
    assert_eq!((changed.iter(&world).count(), world.is_resource_changed::<Score>()), (0, false));
}

#[test]
fn an_observer_sees_a_whole_entity_once_and_saved_values_beat_required_ones() {
    let mut world = World::new();
    world.init_resource::<Seen>();
    world.add_observer(
        |event: On<Insert<Health>>, all: Query<(&Health, Has<Name>)>, mut seen: ResMut<Seen>| {
            let (health, is_named) = all.get(event.entity).unwrap();
            seen.0.push((health.current, is_named));
        },
    );
    let nodes = r#""nodes": [
        {"name": "hurt", "components": {"monster": {}, "health": {"current": 3}}},
        {"name": "fresh", "components": {"monster": {}}}
    ]"#;
    spawn_text(&mut world, &file(nodes));
    assert_eq!(world.resource::<Seen>().0, [(3, true), (100, true)]);
}

#[test]
fn an_observer_may_despawn_what_is_still_to_be_filled() {
    let mut world = World::new();
    world.add_observer(|event: On<Add<Follow>>, all: Query<&Follow>, mut commands: Commands| {
        commands.entity(all.get(event.entity).unwrap().target).despawn();
    });
    let nodes = r#""nodes": [
        {"name": "hunter", "components": {"follow": {"target": {"$node": "prey"}}}},
        {"id": "prey", "name": "prey", "components": {"health": {"current": 3}}}
    ]"#;
    spawn_text(&mut world, &file(nodes));
    assert_eq!(names(&scenes::to_scene(&mut world).unwrap()), ["hunter"]);
}

#[test]
fn a_disabled_entity_is_saved_as_one() {
    let mut world = World::new();
    let (asleep, awake) = (spawn(&mut world, "asleep", Disabled), spawn(&mut world, "awake", ()));
    let saved = text(&mut world);
    assert_eq!(saved.matches("\"four:disabled\": {}").count(), 1);
    remove::<Disabled>(&mut world, asleep);
    insert(&mut world, awake, Disabled);
    quickload(&mut world, &saved);
    assert_eq!([asleep, awake].map(|it| world.entity(it).contains::<Disabled>()), [true, false]);
}

#[test]
fn a_clone_has_the_unknown_data_and_an_id_of_its_own() {
    let mut world =
        world_of(&file(r#""nodes": [{"id": "door", "name": "door", "components": {"odd": 1}}]"#));
    let door = one(&mut world, "door");
    let clone = world.entity_mut(door).clone_and_spawn();
    let saved = text(&mut world);
    assert_eq!(saved.matches("\"odd\": 1").count(), 2);
    assert_eq!(id(&world, door), "door".parse().ok());
    assert_ne!(id(&world, clone), id(&world, door));
}

#[test]
fn a_clone_of_an_instance_is_ordinary_nodes() {
    let prefab = file(r#""nodes": [{"name": "member"}]"#).into_bytes();
    let options = LoadOptions::new().resolver(move |_: &str| Ok(prefab.clone()));
    let level = file(r#""nodes": [{"name": "top", "instance": {"source": "a.scene.json"}}]"#);
    let mut world = World::new();
    let top = scenes::spawn(&mut world, Scene::from_json_with(&level, &options).unwrap())
        .unwrap()
        .roots()[0];
    world.entity_mut(top).clone_and_spawn_with_opt_out(|builder| _ = builder.linked_cloning(true));
    let loaded = Scene::from_json_with(&text(&mut world), &options).unwrap();
    assert_eq!(names(&loaded), ["top", "member", "top", "member"]);
}

#[test]
fn what_bevy_cannot_hold_is_kept() {
    let members = r#""globals": {"health": {"current": 1}},
        "nodes": [{"id": "a", "components": {"not-in-bevy": 2, "score": 3}}]"#;
    let original = Scene::from_json(&file(members)).unwrap().to_json().unwrap();
    let mut world = World::new();
    assert_eq!(kinds(spawn_text(&mut world, &original).warnings()), [DiagnosticKind::Registry; 3]);
    assert_eq!((global::<Score>(&mut world), text(&mut world)), (None, original));
}

#[test]
fn a_save_warns_of_non_send_data_and_not_of_a_removed_resource() {
    let warnings = |world: &mut World| {
        let scene = scenes::to_scene(world).unwrap();
        Vec::from_iter(scene.warnings().iter().map(|it| it.message().to_owned()))
    };
    let mut world = World::new();
    world.insert_resource(Score(3));
    world.remove_resource::<Score>();
    assert_eq!(warnings(&mut world), [""; 0]);

    world.insert_non_send(Score(3));
    world.insert_non_send(std::rc::Rc::new(0));
    let said = warnings(&mut world);
    let expected = "Score` is left out, since it is non-send data";
    assert!(matches!(&said[..], [only] if only.contains(expected)), "{said:?}");
}
