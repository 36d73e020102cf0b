use four_scene::{Diagnostic, DiagnosticKind, Scene};

use crate::adapter::*;

components! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Health { pub current: u32 }

    #[derive(Clone, Debug, PartialEq)]
    pub struct Follow { pub target: Entity }

    #[derive(Clone)]
    pub struct Saved;
}

globals! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Score(pub u32);

    #[derive(Clone, Debug, PartialEq)]
    pub struct Leader(pub Entity);
}

plain_components! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Cache(pub u32);
}

four_scene::transient!(Cache);

/// A file with these members after its version.
pub fn file(members: &str) -> String {
    format!(r#"{{"format": "four-scene", "version": 1, {members}}}"#)
}

pub fn text(world: &mut World) -> String {
    scenes::to_scene(world).unwrap().to_json().unwrap()
}

pub fn spawn_text(world: &mut World, text: &str) -> scenes::Spawned<Entity> {
    scenes::spawn(world, Scene::from_json(text).unwrap()).unwrap()
}

pub fn world_of(text: &str) -> World {
    let mut world = World::new();
    spawn_text(&mut world, text);
    world
}

pub fn quickload(world: &mut World, text: &str) -> scenes::Spawned<Entity> {
    scenes::replace(world, scenes::Selection::all(), Scene::from_json(text).unwrap()).unwrap()
}

#[track_caller]
pub fn one(world: &mut World, name: &str) -> Entity {
    let entities = named(world, name);
    assert_eq!(entities.len(), 1, "entities named {name}");
    entities[0]
}

pub fn target(world: &World, follower: Entity) -> Entity {
    get::<Follow>(world, follower).unwrap().target
}

/// Depth first.
pub fn names(scene: &Scene) -> Vec<&str> {
    scene.nodes().map(|id| scene.name(id).unwrap()).collect()
}

pub fn kinds(diagnostics: &[Diagnostic]) -> Vec<DiagnosticKind> {
    diagnostics.iter().map(Diagnostic::kind).collect()
}
