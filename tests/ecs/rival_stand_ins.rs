//! A clash between stand-ins fails every save, so it needs a program of its own.

use four_scene::hecs_0_11 as scenes;
use four_scene::{
    BoxError, Context, DiagnosticKind, Registry, SaveOptions, Scene, SceneComponent, Via,
};

macro_rules! stand_ins {
    ($($saved:ident for $held:ty),*) => {$(
        #[derive(SceneComponent)]
        struct $saved;

        impl Via<$held> for $saved {
            fn save(_: &$held, _: &Context) -> Result<Self, BoxError> {
                Ok(Self)
            }

            fn load(self, _: &Context) -> Result<$held, BoxError> {
                Ok(Default::default())
            }
        }

        four_scene::stand_in!($held, via = $saved);
    )*};
}

stand_ins!(First for u8, Second for u8, Title for scenes::Name);

#[track_caller]
fn assert_refused(registry: Registry, expected: &[&str]) {
    let (mut world, options) = (hecs::World::new(), SaveOptions::new().registry(registry));
    let error = scenes::to_scene_with(&mut world, scenes::Selection::all(), &options).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::Registry);
    assert!(expected.iter().all(|part| error.to_string().contains(part)), "{error}");
}

#[test]
fn two_stand_ins_for_one_type_are_both_named() {
    let mut registry = Registry::new();
    registry.register::<First>().unwrap();
    registry.register::<Second>().unwrap();
    assert_refused(registry, &["`u8` is saved both as", "First`", "Second`"]);
    assert!(scenes::spawn(&mut hecs::World::new(), Scene::new()).is_err());
}

#[test]
fn a_part_of_a_node_cannot_have_a_stand_in() {
    let mut registry = Registry::new();
    registry.register::<Title>().unwrap();
    assert_refused(registry, &["Name` is part of a node", "Title`"]);
}
