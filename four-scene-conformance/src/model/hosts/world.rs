//! A world as the host, over the adapter of the module that includes this file.

use four_scene::{NodeId, Scene};

use super::adapter::scenes::{self, Selection};
use super::adapter::{self as ecs, Entity, World};
use super::{WIRE, Wire, entities, make_root, name};
use crate::actions::Edit;
use crate::components::{Armour, Light, Swim, Walk};
use crate::faults::spared;
use crate::hosts::{Copies, Host, scene};
use crate::project::{Project, Result};
use crate::reference::{Id, Kind, Unit, Value, Values};
use crate::rows::Row;

pub struct Game {
    world: World,
    /// The entities that were spawned and have no id yet, with the model's names for them.
    unsaved: Vec<(Entity, Id)>,
}

impl Host for Game {
    const WIRE: &'static str = WIRE;
    const IS_WORLD: bool = true;

    fn start(scene: Scene, project: &mut Project) -> Result<Self> {
        let mut game = Self { world: World::new(), unsaved: Vec::new() };
        game.add(scene, project).map(|_| game)
    }

    fn rows(&mut self, project: &mut Project) -> Vec<Row> {
        self.learn_ids(project);
        let id = |entity| self.id(entity, project).expect("a node has an id").to_string();
        let row = |entity| Row {
            id: id(entity),
            parent: ecs::parent(&self.world, entity).map(id),
            values: self.values(entity, project),
            heat: ecs::get::<Light>(&self.world, entity).map_or(0, |light| light.heat),
            prefab: None,
        };
        self.nodes(project).into_iter().map(row).collect()
    }

    fn read<T>(
        &mut self,
        project: &mut Project,
        read: impl FnOnce(&Scene, &mut Project) -> Result<T>,
    ) -> Result<T> {
        read(&self.save(project)?, project)
    }

    fn change<T>(
        &mut self,
        project: &mut Project,
        change: impl FnOnce(&mut Scene, &mut Project) -> Result<T>,
    ) -> Result<T> {
        let mut scene = spared(|| self.save(project))?;
        let result = change(&mut scene, project)?;
        project.note(scenes::replace(&mut self.world, Selection::all(), scene)?.warnings());
        Ok(result)
    }

    fn edit(&mut self, edit: &Edit, project: &mut Project) -> Result {
        self.edit_natively(edit, project).unwrap_or_else(|| {
            self.change(project, |scene, project| scene::edit(scene, edit, project))
        })
    }

    fn add(&mut self, other: Scene, project: &mut Project) -> Result<Copies> {
        let spawned = scenes::spawn(&mut self.world, other)?;
        project.note(spawned.warnings());
        let copy = |(&old, &entity)| (old, ecs::id(&self.world, entity).unwrap());
        Ok(spawned.entities().iter().map(copy).collect())
    }
}

impl Game {
    fn save(&mut self, project: &mut Project) -> Result<Scene> {
        let options = project.save_options();
        let mut scene = scenes::to_scene_with(&mut self.world, Selection::all(), &options)?;
        project.note(&scene.take_warnings());
        self.learn_ids(project);
        Ok(scene)
    }

    fn learn_ids(&mut self, project: &mut Project) {
        self.unsaved.retain(|(entity, name)| {
            ecs::id(&self.world, *entity).map(|id| project.bind(name, id)).is_none()
        });
    }

    fn id(&self, entity: Entity, project: &Project) -> Option<NodeId> {
        let unsaved = self.unsaved.iter().find(|(it, _)| *it == entity);
        unsaved.map(|(_, name)| project.id(name)).or(ecs::id(&self.world, entity))
    }

    /// The entities that hold anything. An empty one only stands for a member that is not loaded.
    fn nodes(&self, project: &Project) -> Vec<Entity> {
        let mut all = entities(&self.world);
        all.retain(|&entity| !self.values(entity, project).is_empty());
        all
    }

    fn find(&self, id: &str, project: &Project) -> Option<Entity> {
        let id = Some(project.id(id));
        self.nodes(project).into_iter().find(|&entity| self.id(entity, project) == id)
    }

    fn values(&self, entity: Entity, project: &Project) -> Values {
        let (world, number) = (&self.world, Value::Number);
        let target = |to| match name(world, to).and(self.id(to, project)) {
            Some(id) => Value::Node(id.to_string()),
            None => Value::Dead,
        };
        let (name, light) = (name(world, entity), ecs::get::<Light>(world, entity));
        let position = name.as_ref().map(|_| ecs::transform(world, entity).position[0]);
        let values = [
            (Unit::Name, name.map(Value::Text)),
            (Unit::Position, position.map(|x| number(x as u32))),
            (Unit::Hue, light.as_ref().map(|it| number(it.hue))),
            (Unit::Watts, light.map(|it| number(it.watts))),
            (Unit::Target, ecs::get::<Wire>(world, entity).map(|it| target(it.to))),
            (Unit::Rating, ecs::get::<Armour>(world, entity).map(|it| number(it.rating))),
            (Unit::WalkSpeed, ecs::get::<Walk>(world, entity).map(|it| number(it.speed))),
            (Unit::SwimSpeed, ecs::get::<Swim>(world, entity).map(|it| number(it.speed))),
        ];
        values.into_iter().filter_map(|(unit, value)| Some((unit, value?))).collect()
    }

    /// Children come before their parents.
    fn subtree(&self, top: Entity) -> Vec<Entity> {
        let all = entities(&self.world).into_iter();
        let children = all.filter(|&entity| ecs::parent(&self.world, entity) == Some(top));
        children.flat_map(|child| self.subtree(child)).chain([top]).collect()
    }

    /// `None` if a world has no call for this edit, or no entity to make it with.
    fn edit_natively(&mut self, edit: &Edit, project: &Project) -> Option<Result> {
        let find = |id: &String| self.find(id, project);
        let find_parent = |id: &Option<Id>| id.as_ref().map_or(Some(None), |id| find(id).map(Some));
        let holder = |id, unit| find(id).filter(|&it| self.values(it, project).contains_key(&unit));
        match edit {
            Edit::Spawn { id, parent } => {
                let parent = find_parent(parent)?;
                let entity = ecs::spawn(&mut self.world, id, ());
                ecs::set_position(&mut self.world, entity, [0.0; 3]);
                parent.inspect(|&parent| ecs::set_parent(&mut self.world, entity, parent));
                self.unsaved.push((entity, id.clone()));
            }
            Edit::Despawn(id) => {
                let subtree = self.subtree(find(id)?);
                subtree.into_iter().for_each(|entity| ecs::despawn(&mut self.world, entity));
            }
            Edit::Reparent { id, parent } => match (find(id)?, find_parent(parent)?) {
                (entity, Some(parent)) if self.subtree(entity).contains(&parent) => return None,
                (entity, Some(parent)) => ecs::set_parent(&mut self.world, entity, parent),
                (entity, None) => make_root(&mut self.world, entity),
            },
            Edit::Insert(id, kind, value) => self.insert(find(id)?, *kind, value, project)?,
            Edit::Remove(id, kind) => self.remove(holder(id, kind.units()[0])?, *kind),
            Edit::Set(id, unit, value) => self.set(holder(id, *unit)?, *unit, value, project)?,
            Edit::Heat(id, heat) => {
                let entity = holder(id, Unit::Watts)?;
                ecs::edit(&mut self.world, entity, |light: &mut Light| light.heat = *heat);
            }
            Edit::Load(id) => {
                let entity = find(id)?;
                let result = scenes::load_subtree(&mut self.world, entity);
                return Some(result.map(|it| project.note(it.warnings())).map_err(Into::into));
            }
            Edit::Unload(id) => {
                let entity = find(id)?;
                let result = scenes::unload_subtree(&mut self.world, entity);
                return Some(result.map(|warnings| project.note(&warnings)).map_err(Into::into));
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    fn insert(
        &mut self,
        entity: Entity,
        kind: Kind,
        value: &Value,
        project: &Project,
    ) -> Option<()> {
        if let Value::Node(target) = value {
            let to = self.find(target, project)?;
            ecs::insert(&mut self.world, entity, Wire { to });
            return Some(());
        }
        let (world, &Value::Number(n)) = (&mut self.world, value) else { unreachable!() };
        match kind {
            Kind::Light => ecs::insert(world, entity, Light { hue: n, watts: n, heat: 0 }),
            Kind::Armour => ecs::insert(world, entity, Armour { rating: n }),
            Kind::Walk => ecs::insert(world, entity, Walk { speed: n }),
            Kind::Swim => ecs::insert(world, entity, Swim { speed: n }),
            Kind::Wire => unreachable!("a wire holds no number"),
        }
        Some(())
    }

    fn remove(&mut self, entity: Entity, kind: Kind) {
        match kind {
            Kind::Light => ecs::remove::<Light>(&mut self.world, entity),
            Kind::Wire => ecs::remove::<Wire>(&mut self.world, entity),
            Kind::Armour => ecs::remove::<Armour>(&mut self.world, entity),
            Kind::Walk => ecs::remove::<Walk>(&mut self.world, entity),
            Kind::Swim => ecs::remove::<Swim>(&mut self.world, entity),
        }
    }

    fn set(&mut self, entity: Entity, unit: Unit, value: &Value, project: &Project) -> Option<()> {
        let world = &mut self.world;
        match (unit, value) {
            (Unit::Name, Value::Text(name)) => ecs::rename(world, entity, name),
            (Unit::Position, &Value::Number(x)) => {
                ecs::set_position(world, entity, [x as f32, 0.0, 0.0])
            }
            (Unit::Hue, &Value::Number(n)) => ecs::edit(world, entity, |it: &mut Light| it.hue = n),
            (Unit::Watts, &Value::Number(n)) => {
                ecs::edit(world, entity, |it: &mut Light| it.watts = n)
            }
            // The other components have one field each.
            _ => self.insert(entity, unit.kind().unwrap(), value, project)?,
        }
        Some(())
    }
}
