//! Registries that are built by hand. Two types here clash, so the linked one is out of use.

use four_scene::{DiagnosticKind, LoadOptions, Registry, SaveOptions, Scene, SceneComponent};

/// How much is left.
#[derive(SceneComponent, Debug, PartialEq)]
#[scene(alias = "life")]
struct Health(u8);

#[derive(SceneComponent)]
struct Armour(u8);

#[derive(SceneComponent)]
#[scene(alias = "life")]
struct Vigour(u8);

fn health_only() -> Registry {
    let mut registry = Registry::new();
    registry.register::<Health>().unwrap();
    registry
}

fn armoured_player() -> Scene {
    let mut scene = Scene::new();
    let player = scene.spawn("player");
    scene.insert(player, Health(3)).unwrap();
    scene.insert(player, Armour(1)).unwrap();
    scene
}

#[test]
fn each_type_is_listed_once_by_name() {
    let mut registry = health_only();
    registry.register::<Armour>().unwrap().register::<Health>().unwrap();
    let listed: Vec<_> =
        registry.components().map(|info| (info.name(), info.aliases(), info.docs())).collect();
    assert_eq!(listed, [("armour", &[][..], ""), ("health", &["life"], "How much is left.")]);
}

#[test]
fn a_clash_names_both_types_and_changes_nothing() {
    let mut registry = health_only();
    assert_eq!(
        registry.register::<Vigour>().unwrap_err().diagnostics()[0].message(),
        "`linking::by_hand::Health` and `linking::by_hand::Vigour` both claim the component name \
         \"life\"; change one `#[scene(name = …)]` or `alias`"
    );
    assert_eq!(registry.retire("life").unwrap_err().kind(), DiagnosticKind::Registry);
    assert!(registry.components().map(|info| info.name()).eq(["health"]));
}

#[test]
fn saving_a_type_that_the_registry_lacks_is_an_error() {
    let options = SaveOptions::new().registry(health_only());
    let scene = armoured_player();
    for error in
        [scene.to_json_with(&options).unwrap_err(), scene.to_bytes_with(&options).unwrap_err()]
    {
        assert_eq!(
            error.diagnostics()[0].message(),
            "`linking::by_hand::Armour` is not in the registry, so it would not load; \
             add it with `Registry::register`"
        );
    }
}

#[test]
fn it_can_be_skipped_with_a_warning_even_where_the_linked_types_clash() {
    assert_eq!(Registry::linked().unwrap_err().kind(), DiagnosticKind::Registry);

    let options = SaveOptions::new().registry(health_only()).skip_unregistered(true);
    let (text, report) = armoured_player().to_json_with(&options).unwrap();
    let warnings: Vec<_> = report.warnings().iter().map(|warning| warning.message()).collect();
    assert_eq!(warnings, ["`linking::by_hand::Armour` is not in the registry, so it is left out"]);

    let loaded = Scene::from_json_with(&text, &LoadOptions::new().registry(health_only())).unwrap();
    let player = loaded.find("player").unwrap();
    assert_eq!(loaded.get(player), Some(&Health(3)));
    assert_eq!(loaded.component_names(Some(player)), ["health"]);
}
