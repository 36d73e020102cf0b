//! A `Scene` as the host. The other hosts fall back on these functions for what they cannot do.

use four_scene::{NodeId, OverridePart, Scene};
use serde_json::json;

use super::{Copies, Host};
use crate::model::actions::Edit;
use crate::model::project::{Project, Result, component_name, unit_name};
use crate::model::reference::{Kind, Part, Unit, Value};
use crate::model::rows::{self, Row};

impl Host for Scene {
    const IS_WORLD: bool = false;

    fn start(scene: Scene, _: &mut Project) -> Result<Self> {
        Ok(scene)
    }

    fn rows(&mut self, project: &mut Project) -> Vec<Row> {
        project.note(&self.take_warnings());
        rows::of_scene(self, project)
    }

    fn read<T>(
        &mut self,
        project: &mut Project,
        read: impl FnOnce(&Scene, &mut Project) -> Result<T>,
    ) -> Result<T> {
        read(self, project)
    }

    fn change<T>(
        &mut self,
        project: &mut Project,
        change: impl FnOnce(&mut Scene, &mut Project) -> Result<T>,
    ) -> Result<T> {
        change(self, project)
    }
}

pub fn edit(scene: &mut Scene, edit: &Edit, project: &mut Project) -> Result {
    let at = |id: &String| project.id(id);
    match edit {
        Edit::Spawn { id, parent } => {
            project.seed(scene);
            let minted = match parent {
                Some(parent) => scene.spawn_child(project.id(parent), id)?,
                None => scene.spawn(id),
            };
            project.bind(id, minted);
        }
        Edit::Despawn(id) => scene.despawn(at(id))?,
        Edit::Reparent { id, parent } => scene.reparent(at(id), parent.as_ref().map(at))?,
        Edit::MoveBefore { id, sibling } => scene.move_before(at(id), at(sibling))?,
        Edit::Insert(id, kind, value) => insert(scene, at(id), *kind, value, project)?,
        Edit::Remove(id, kind) => remove(scene, at(id), *kind, project)?,
        Edit::Set(id, unit, value) => set(scene, at(id), *unit, value, project)?,
        Edit::Heat(id, heat) => {
            project.typed.edit_light(scene, at(id), &|it| it.heat = *heat).ok_or("no light")?
        }
        Edit::Instantiate { id, source, is_lazy: false } => scene.instantiate(at(id), source)?,
        Edit::Instantiate { id, source, is_lazy: true } => {
            scene.instantiate_lazy(at(id), source)?
        }
        Edit::Load(id) => scene.load_subtree(at(id))?,
        Edit::Unload(id) => scene.unload_subtree(at(id))?,
        Edit::Unpack(id) => scene.unpack(at(id))?,
        Edit::Pin(id, part) => scene.pin(at(id), &override_part(*part))?,
        Edit::Revert { instance, id, part } => {
            scene.revert(at(instance), at(id), &override_part(*part))?
        }
    }
    Ok(())
}

pub fn duplicate(scene: &mut Scene, top: NodeId, project: &mut Project) -> Result<Copies> {
    project.seed(scene);
    let copy = scene.duplicate(top)?;
    Ok(scene.descendants(top).zip(scene.descendants(copy)).chain([(top, copy)]).collect())
}

pub fn append(
    scene: &mut Scene,
    parent: Option<NodeId>,
    other: Scene,
    project: &mut Project,
) -> Result<Copies> {
    project.seed(scene);
    Ok(scene.append(parent, other)?)
}

fn insert(scene: &mut Scene, id: NodeId, kind: Kind, value: &Value, project: &Project) -> Result {
    match (kind, value) {
        (_, &Value::Number(number)) => project.typed.insert(scene, id, kind, number)?,
        (Kind::Wire, Value::Node(target)) if project.typed.wires_hold_ids() => {
            let to = match project.spelling(target).split_once('/') {
                Some((instance, member)) => scene.refer_to_member(project.id(instance), member),
                None => project.id(target),
            };
            project.typed.insert_wire(scene, id, to)?
        }
        _ => {
            let payload = json!({"to": to_json(value, project)});
            scene.set_component_json(id, component_name(kind), &payload)?
        }
    }
    Ok(())
}

fn remove(scene: &mut Scene, id: NodeId, kind: Kind, project: &Project) -> Result {
    let was_there = match kind {
        Kind::Light => project.typed.remove_light(scene, id),
        Kind::Armour => project.typed.remove_armour(scene, id),
        _ => scene.remove_component(id, component_name(kind)),
    };
    was_there.then_some(()).ok_or("no such component".into())
}

pub fn set(scene: &mut Scene, id: NodeId, unit: Unit, value: &Value, project: &Project) -> Result {
    match (unit, value) {
        (Unit::Name, Value::Text(name)) => scene.rename(id, name)?,
        (Unit::Position, &Value::Number(x)) => {
            scene.transform_mut(id).ok_or("no such node")?.position[0] = x as f32
        }
        (Unit::Watts, &Value::Number(n)) => {
            project.typed.edit_light(scene, id, &|it| it.watts = n).ok_or("no light")?
        }
        _ => {
            let component = component_name(unit.kind().unwrap());
            scene.set_field_json(id, component, unit_name(unit), &to_json(value, project))?
        }
    }
    Ok(())
}

fn to_json(value: &Value, project: &Project) -> serde_json::Value {
    match value {
        Value::Number(number) => json!(number),
        Value::Node(target) => json!({"$node": project.spelling(target)}),
        _ => unreachable!("no field is set to {value:?}"),
    }
}

pub fn override_part(part: Part) -> OverridePart {
    match part {
        Part::Unit(unit) => match unit.kind() {
            Some(kind) => OverridePart::field(component_name(kind), unit_name(unit)),
            None => OverridePart::key(unit_name(unit)),
        },
        Part::Component(kind) => OverridePart::component(component_name(kind)),
        Part::Children => OverridePart::Children,
        Part::Node => OverridePart::Node,
    }
}
