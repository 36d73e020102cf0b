//! The scene that the benchmark measures and the `workload` example writes.

pub mod components;
mod generator;

use four_scene::{Result, Scene, SceneComponent};

pub use generator::{Node, generate};

/// Spawns the nodes in the order given, which must put parents before their children.
pub fn build(nodes: &[Node]) -> Result<Scene> {
    let mut scene = Scene::with_seed(0);
    for node in nodes {
        scene.spawn_with_id(node.id, node.parent, node.name.as_str())?;
    }
    furnish(&mut scene, || nodes.iter())?;
    Ok(scene)
}

/// Gives spawned nodes their transforms and components, calling `order` anew for each type.
pub fn furnish<'a, I: Iterator<Item = &'a Node>>(
    scene: &mut Scene,
    mut order: impl FnMut() -> I,
) -> Result<()> {
    for node in order() {
        let transform = scene.transform_mut(node.id).expect("the node was spawned");
        transform.position = node.position;
        transform.rotation = node.rotation;
        transform.scale = node.scale;
    }
    insert_all(scene, order(), |node| node.motion.clone())?;
    insert_all(scene, order(), |node| node.body.clone())?;
    insert_all(scene, order(), |node| node.collider.clone())?;
    insert_all(scene, order(), |node| node.follow.clone())?;
    insert_all(scene, order(), |node| node.label.clone())
}

fn insert_all<'a, T: SceneComponent>(
    scene: &mut Scene,
    nodes: impl Iterator<Item = &'a Node>,
    component_of: fn(&Node) -> Option<T>,
) -> Result<()> {
    for node in nodes {
        if let Some(component) = component_of(node) {
            scene.insert(node.id, component)?;
        }
    }
    Ok(())
}
