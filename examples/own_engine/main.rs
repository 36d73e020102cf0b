//! Gives an engine with a scene graph of its own saves, quickloads, prefabs, undo and hot reload.
//!
//! `cargo run --example own_engine --features host`

mod adapter;
mod engine;

use std::path::Path;

use engine::{Engine, NodeKey};
use four_scene::world::{self, Prefab};
use four_scene::{BoxError, Reloader, SceneComponent};

#[derive(SceneComponent)]
struct Health(u32);

#[derive(SceneComponent)]
struct Hunts {
    prey: Vec<NodeKey>,
}

#[derive(SceneComponent)]
struct Score(u32);

/// Worked out again on every frame, so it is not saved.
struct Route;

four_scene::transient!(Route);

fn main() -> Result<(), BoxError> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("level.scene.json");

    let mut engine = Engine::default();
    let [knight, sword, wolf] = ["knight", "sword", "wolf"].map(|name| engine.add(name));
    engine.attach(sword, Some(knight));
    insert(&mut engine, knight, Health(100));
    insert(&mut engine, wolf, Hunts { prey: vec![knight] });
    insert(&mut engine, wolf, Route);
    engine.globals.insert(Score(7));
    world::save(&mut engine, &path)?;
    print!("{}", std::fs::read_to_string(&path)?);

    quickload(&mut engine, &path, knight, wolf)?;
    undo(&mut engine, knight)?;
    spawn_copies(&mut engine, &path)?;
    hot_reload(&path)
}

/// Nodes keep their keys and their run-time components, and a destroyed one comes back.
fn quickload(
    engine: &mut Engine,
    path: &Path,
    knight: NodeKey,
    wolf: NodeKey,
) -> Result<(), BoxError> {
    insert(engine, knight, Health(0));
    engine.destroy(engine.node(knight).unwrap().children()[0]);
    engine.globals.insert(Score(0));

    world::load(engine, path)?;
    assert_eq!(get::<Health>(engine, knight).0, 100);
    assert_eq!(engine.node(knight).unwrap().children().len(), 1);
    assert!(engine.node(wolf).unwrap().components.get::<Route>().is_some());
    assert_eq!(engine.globals.get::<Score>().unwrap().0, 7);
    println!("After a quickload the knight has his health and his sword again.");
    Ok(())
}

/// The editor records its edit as a patch, whose inverse undoes it.
fn undo(engine: &mut Engine, knight: NodeKey) -> Result<(), BoxError> {
    let id = world::id_of(engine, knight).unwrap();
    let (patch, _warnings) = world::edit(engine, |scene| {
        scene.start_recording();
        scene.transform_mut(id).unwrap().position = [5.0, 0.0, 0.0];
        scene.finish_recording()
    })?;
    assert_eq!(engine.node(knight).unwrap().pose.position, [5.0, 0.0, 0.0]);

    world::apply_patch(engine, &patch.inverse())?;
    assert_eq!(engine.node(knight).unwrap().pose.position, [0.0; 3]);
    println!("The knight was moved, and the move undone.");
    Ok(())
}

/// The file is read once, and each copy's references stay within the copy.
fn spawn_copies(engine: &mut Engine, path: &Path) -> Result<(), BoxError> {
    let prefab = Prefab::load(path)?;
    for _ in 0..2 {
        let copy = world::spawn_prefab(engine, &prefab)?;
        let &[knight, wolf] = copy.roots() else { unreachable!("the file has two roots") };
        assert_eq!(get::<Hunts>(engine, wolf).prey, [knight]);
        println!("In a copy, {wolf:?} hunts {knight:?}.");
    }
    assert_eq!(engine.nodes().count(), 9);
    Ok(())
}

/// An edit of the file reaches the running game, and leaves the rest of it alone.
fn hot_reload(path: &Path) -> Result<(), BoxError> {
    let mut engine = Engine::default();
    let (level, mut reloader) = Reloader::load(path)?;
    let knight = world::spawn(&mut engine, level)?.roots()[0];
    insert(&mut engine, knight, Health(60));

    std::fs::write(path, std::fs::read_to_string(path)?.replace("knight", "paladin"))?;
    world::reload(&mut engine, &mut reloader)?;
    assert_eq!(engine.node(knight).unwrap().name, "paladin");
    assert_eq!(get::<Health>(&engine, knight).0, 60);
    println!("After a hot reload the knight is a paladin, and still wounded.");
    Ok(())
}

fn insert(engine: &mut Engine, key: NodeKey, component: impl Send + Sync + 'static) {
    engine.node_mut(key).unwrap().components.insert(component);
}

fn get<T: 'static>(engine: &Engine, key: NodeKey) -> &T {
    engine.node(key).unwrap().components.get().unwrap()
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
