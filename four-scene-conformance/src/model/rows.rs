//! A node as it is compared, read from a scene or from the model. Ids are in their 13 characters.

use std::collections::BTreeSet;

use four_scene::{NodeId, OverridePart, Scene};

use crate::model::hosts::scene::override_part;
use crate::model::project::{Project, component_name, unit_name};
use crate::model::reference::{Id, Kind, Tree, Unit, Value, Values, blank};

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub id: Id,
    pub parent: Option<Id>,
    pub values: Values,
    pub heat: u32,
    /// A world does not show this.
    pub prefab: Option<PrefabFacts>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PrefabFacts {
    pub instance_of: Option<Id>,
    pub source: Option<String>,
    pub is_loaded: bool,
    pub overrides: BTreeSet<String>,
}

/// The overrides of `children` and of a member's own link are judged by the tree that they give,
/// since several spellings give the same.
fn describe(overrides: impl Iterator<Item = (NodeId, OverridePart)>) -> BTreeSet<String> {
    let of_structure = [OverridePart::Children, OverridePart::key("instance")];
    let others = overrides.filter(|(_, part)| !of_structure.contains(part));
    others.map(|(id, part)| format!("{id} {part:?}")).collect()
}

pub fn of_scene(scene: &Scene, project: &Project) -> Vec<Row> {
    let row = |id: NodeId| {
        let is_loaded = scene.is_loaded(id);
        let overrides = if is_loaded { scene.overrides(id).unwrap() } else { Vec::new() };
        assert!(overrides.iter().all(|it| it.is_applied()), "unapplied: {overrides:?}");
        Row {
            id: id.to_string(),
            parent: scene.parent(id).map(|it| it.to_string()),
            values: values(scene, id),
            heat: project.typed.light(scene, id).map_or(0, |light| light.heat),
            prefab: Some(PrefabFacts {
                instance_of: scene.instance_of(id).map(|it| it.to_string()),
                source: scene.prefab_source(id).map(String::from),
                is_loaded,
                overrides: describe(overrides.iter().map(|it| (it.node(), it.part().clone()))),
            }),
        }
    };
    scene.nodes().map(row).collect()
}

fn values(scene: &Scene, id: NodeId) -> Values {
    let mut values = blank(scene.name(id).unwrap());
    values.insert(Unit::Position, Value::Number(scene.transform(id).unwrap().position[0] as u32));
    for name in scene.component_names(id) {
        let kind = Kind::ALL.into_iter().find(|&it| component_name(it) == name).unwrap();
        let payload = scene.component_json(id, name).unwrap().unwrap();
        for &unit in kind.units() {
            let field = &payload[unit_name(unit)];
            let value = match field["$node"].as_str() {
                Some(target) => Value::Node(target.parse::<NodeId>().unwrap().to_string()),
                None => Value::Number(field.as_u64().unwrap() as u32),
            };
            values.insert(unit, value);
        }
    }
    values
}

pub fn of_model(tree: &Tree, project: &Project) -> Vec<Row> {
    let digits = |id: &str| project.id(id).to_string();
    let row = |id: &Id| {
        let (node, is_loaded) = (tree.get(id).unwrap().renamed(&digits), tree.is_loaded(id));
        let overrides = if is_loaded { tree.overrides(id) } else { Vec::new() };
        let overrides = overrides.iter().map(|(id, part)| (project.id(id), override_part(*part)));
        let prefab = Some(PrefabFacts {
            instance_of: tree.instance_of(id).map(digits),
            source: node.link.map(|link| link.source),
            is_loaded,
            overrides: describe(overrides),
        });
        Row { id: node.id, parent: node.parent, values: node.values, heat: node.heat, prefab }
    };
    tree.below(None).iter().map(row).collect()
}
