//! Trait objects, versions and shared values, in a world.

use std::sync::{Arc, Mutex};

use four_scene::serde_json::Value;
use four_scene::{BoxError, SceneValue, scene_impl, scene_trait};

use super::support::*;
use crate::adapter::*;

#[scene_trait]
trait Goal {
    fn target(&self) -> Entity;
}

#[derive(SceneValue)]
#[scene(version = 2, migrate = unchanged)]
struct Chase(Entity);

fn unchanged(_: u32, _: &mut Value) -> Result<(), BoxError> {
    Ok(())
}

#[scene_impl]
impl Goal for Chase {
    fn target(&self) -> Entity {
        self.0
    }
}

components! {
    #[derive(Clone)]
    struct Mind(Arc<dyn Goal>);

    #[derive(Clone)]
    struct Treasury(Arc<Mutex<u32>>);
}

#[test]
fn an_entity_in_a_trait_object_maps_back() {
    let mut world = World::new();
    let prey = spawn(&mut world, "prey", ());
    spawn(&mut world, "wolf", (Mind(Arc::new(Chase(prey))),));
    let saved = text(&mut world);
    assert!(saved.contains(r#""version": 2"#), "{saved}");

    let mut other = World::new();
    (0..5).for_each(|_| _ = spawn(&mut other, "busy", (scenes::Transient,)));
    spawn_text(&mut other, &saved);
    let (wolf, prey) = (one(&mut other, "wolf"), one(&mut other, "prey"));
    assert_eq!(get::<Mind>(&other, wolf).unwrap().0.target(), prey);
}

#[test]
fn a_lock_that_two_entities_share_fails_the_save() {
    let (mut world, gold) = (World::new(), Treasury(Arc::default()));
    spawn(&mut world, "king", (gold.clone(),));
    assert!(text(&mut world).contains(r#""treasury": 0"#));
    spawn(&mut world, "queen", (gold,));
    let error = scenes::to_scene(&mut world).unwrap_err();
    assert!(error.to_string().contains("another field holds this `Arc`"), "{error}");
}
