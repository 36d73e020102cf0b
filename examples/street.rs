//! Builds a street of nested prefabs, overrides one lamp, edits the lamp's own file, and streams a
//! district in and out.
//!
//! Run it with `cargo run --example street`.

use std::path::Path;

use four_scene::{BoxError, LoadOptions, Scene, SceneComponent};

#[derive(SceneComponent)]
struct Light {
    colour: String,
    watts: u32,
}

fn main() -> Result<(), BoxError> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let (lamp_file, town_file) = (folder.join("lamp.scene.json"), folder.join("town.scene.json"));

    let mut lamp = Scene::with_seed(1);
    let bulb = lamp.spawn("bulb");
    lamp.insert(bulb, Light { colour: "white".into(), watts: 40 })?;
    lamp.save(&lamp_file)?;

    // A street is two lamps, and the town is two streets, one of which is streamed.
    let mut street = scene_in(folder, 2);
    for side in ["left", "right"] {
        let node = street.spawn(side);
        street.instantiate(node, "lamp.scene.json")?;
    }
    street.save(folder.join("street.scene.json"))?;

    let mut town = scene_in(folder, 3);
    let (high_street, docks) = (town.spawn("high-street"), town.spawn("docks"));
    town.instantiate(high_street, "street.scene.json")?;
    town.instantiate_lazy(docks, "street.scene.json")?;

    // An ordinary edit of a member is saved as an override of that one field.
    light_mut(&mut town, "high-street/left/bulb").colour = "red".into();
    town.save(&town_file)?;
    println!("town.scene.json:\n{}", std::fs::read_to_string(&town_file)?);

    // An edit of the lamp reaches every field that is not overridden.
    lamp.insert(bulb, Light { colour: "amber".into(), watts: 60 })?;
    lamp.save(&lamp_file)?;
    let mut town = Scene::load(&town_file)?;
    show("after editing the lamp", &town, &["red 60", "amber 60"]);

    town.load_subtree(docks)?;
    light_mut(&mut town, "docks/right/bulb").watts = 0;
    show("with the docks", &town, &["red 60", "amber 60", "amber 60", "amber 0"]);
    town.unload_subtree(docks)?;
    show("without them", &town, &["red 60", "amber 60"]);
    town.load_subtree(docks)?;
    show("with them again", &town, &["red 60", "amber 60", "amber 60", "amber 0"]);
    Ok(())
}

/// A new scene that looks for prefabs in `folder`. The seed makes every run print the same ids.
fn scene_in(folder: &Path, seed: u64) -> Scene {
    let mut scene = Scene::with_seed(seed);
    scene.set_load_options(LoadOptions::new().folder(folder));
    scene
}

fn light_mut<'s>(scene: &'s mut Scene, path: &str) -> &'s mut Light {
    scene.get_mut(scene.find(path).unwrap()).unwrap()
}

fn show(moment: &str, scene: &Scene, expected: &[&str]) {
    let lights = scene.nodes().filter_map(|id| scene.get::<Light>(id));
    let lights: Vec<_> = lights.map(|light| format!("{} {}", light.colour, light.watts)).collect();
    println!("{moment:>22}: {}", lights.join(", "));
    assert_eq!(lights, expected);
}
