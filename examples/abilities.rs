//! Abilities as trait objects, and a grid that changes its saved form once for all that hold it.
//!
//! The save is from the game's first version, which had a mod installed.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, NodeId, Scene, SceneComponent, SceneValue, scene_impl, scene_trait};

const OLD_SAVE: &str = r#"{
  "format": "four-scene",
  "version": 1,
  "globals": {"fog": [[true, true], [false, true]]},
  "nodes": [
    {"id": "shrine", "name": "shrine"},
    {"id": "witch", "name": "witch", "components": {"caster": {"abilities": [
      {"explosion": {"damage": 12, "area": [[false, true, false], [true, true, true]]}},
      {"mod:summon-goose": {"honks": 3}},
      {"recall": {"$node": "shrine"}}
    ]}}}
  ]
}"#;

/// Version 1 was rows of booleans, and version 2 rows of text.
#[derive(SceneValue)]
#[scene(version = 3, migrate = Grid::upgrade)]
struct Grid {
    width: usize,
    cells: String,
}

impl Grid {
    fn upgrade(from: u32, data: &mut Value) -> Result<(), BoxError> {
        *data = if from == 1 {
            let rows: Vec<Vec<bool>> = four_scene::serde_json::from_value(data.take())?;
            let draw = |is_set: &bool| if *is_set { '#' } else { '.' };
            rows.iter().map(|row| String::from_iter(row.iter().map(draw))).collect()
        } else {
            let rows: Vec<String> = four_scene::serde_json::from_value(data.take())?;
            json!({"width": rows.first().map_or(0, String::len), "cells": rows.concat()})
        };
        Ok(())
    }

    fn count(&self) -> usize {
        self.cells.matches('#').count()
    }
}

#[derive(SceneComponent)]
struct Fog(Grid);

#[scene_trait]
trait Ability {
    fn describe(&self, scene: &Scene) -> String;
}

#[derive(SceneValue)]
struct Blast {
    damage: u32,
    area: Grid,
}

#[scene_impl(alias = "explosion")]
impl Ability for Blast {
    fn describe(&self, _: &Scene) -> String {
        format!("deal {} damage on {} tiles", self.damage, self.area.count())
    }
}

#[derive(SceneValue)]
struct Recall(NodeId);

#[scene_impl]
impl Ability for Recall {
    fn describe(&self, scene: &Scene) -> String {
        format!("return to the {}", scene.name(self.0).unwrap_or("void"))
    }
}

#[derive(SceneComponent)]
struct Caster {
    abilities: Vec<Box<dyn Ability>>,
}

fn abilities(scene: &Scene) -> Vec<String> {
    let all = scene.query::<Caster>().flat_map(|(_, caster)| &caster.abilities);
    all.map(|ability| ability.describe(scene)).collect()
}

fn main() -> four_scene::Result<()> {
    let scene = Scene::from_json(OLD_SAVE)?;
    println!("The witch can {}.", abilities(&scene).join(", and "));
    for warning in scene.warnings() {
        println!("warning: {warning}");
    }
    println!("\nThe new save has both grids at version 3, and still has the goose:");
    print!("{}", scene.to_json()?);
    Ok(())
}

#[test]
fn the_old_save_loads_and_loses_nothing() {
    let saved = Scene::from_json(OLD_SAVE).unwrap().to_json().unwrap();
    let scene = Scene::from_json(&saved).unwrap();
    assert_eq!(abilities(&scene), ["deal 12 damage on 4 tiles", "return to the shrine"]);
    let Fog(fog) = scene.global().unwrap();
    assert_eq!((fog.width, &*fog.cells), (2, "##.#"));
    assert!(saved.contains("mod:summon-goose"));
}
