//! An engine's world as the host.

use four_scene::world::{self, Host as _, Part, Selection};
use four_scene::{NodeId, Scene};

use crate::game::{Game, Listed};
use crate::model::actions::Edit;
use crate::model::faults::{spared, spared_until};
use crate::model::hosts::{Copies, Host, scene};
use crate::model::project::{Project, Result};
use crate::model::reference::{Id, Kind, Unit, Value, Values};
use crate::model::rows::Row;
use crate::samples::{Armour, Light, Swim, Walk, Wire};
use crate::subject::Subject;

pub struct World<S: Subject> {
    game: Game<S>,
    /// The entities that were spawned and have no id yet, with the model's names for them.
    unsaved: Vec<(S::Entity, Id)>,
}

impl<S: Subject> Host for World<S> {
    const IS_WORLD: bool = true;

    fn start(scene: Scene, project: &mut Project) -> Result<Self> {
        let mut world = Self { game: Game::new(), unsaved: Vec::new() };
        world.add(scene, project).map(|_| world)
    }

    fn rows(&mut self, project: &mut Project) -> Vec<Row> {
        self.learn_ids(project);
        let id = |entity| self.id(entity, project).expect("a node has an id").to_string();
        let row = |(entry, values): (Listed<_>, _)| Row {
            id: id(entry.entity),
            parent: entry.parent.map(id),
            values,
            heat: self.game.get::<Light>(entry.entity).map_or(0, |light| light.heat),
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
        // The change names nodes by their ids, and cannot ask the world for one while it runs.
        if !self.unsaved.is_empty() {
            spared(|| self.save(project))?;
        }
        let (result, warnings) = spared_until(|arm| {
            world::edit(&mut self.game.host, |scene| {
                arm();
                // The test's own errors come before any change, and only the library can make its own.
                match change(scene, project).map_err(|it| it.downcast::<four_scene::Error>()) {
                    Ok(result) => Ok(Ok(result)),
                    Err(Ok(of_library)) => Err(*of_library),
                    Err(Err(of_test)) => Ok(Err(of_test)),
                }
            })
        })?;
        project.note(&warnings);
        result
    }

    fn quickload(&mut self, other: Scene, project: &mut Project) -> Result {
        project.note(world::replace(&mut self.game.host, Selection::all(), other)?.warnings());
        Ok(())
    }

    fn edit(&mut self, edit: &Edit, project: &mut Project) -> Result {
        self.edit_natively(edit, project).unwrap_or_else(|| {
            self.change(project, |scene, project| scene::edit(scene, edit, project))
        })
    }

    fn add(&mut self, other: Scene, project: &mut Project) -> Result<Copies> {
        let spawned = world::spawn(&mut self.game.host, other)?;
        project.note(spawned.warnings());
        let copy = |(&old, &entity)| (old, self.game.id(entity));
        Ok(spawned.entities().iter().map(copy).collect())
    }
}

impl<S: Subject> World<S> {
    fn save(&mut self, project: &mut Project) -> Result<Scene> {
        let options = project.save_options();
        let mut scene = world::to_scene_with(&mut self.game.host, Selection::all(), &options)?;
        project.note(&scene.take_warnings());
        self.learn_ids(project);
        Ok(scene)
    }

    fn learn_ids(&mut self, project: &mut Project) {
        self.unsaved.retain(|(entity, name)| {
            world::id_of(&self.game.host, *entity).map(|id| project.bind(name, id)).is_none()
        });
    }

    fn id(&self, entity: S::Entity, project: &Project) -> Option<NodeId> {
        let unsaved = self.unsaved.iter().find(|(it, _)| *it == entity);
        unsaved.map(|(_, name)| project.id(name)).or(world::id_of(&self.game.host, entity))
    }

    /// The entities that hold anything. An empty one only stands for a member that is not loaded.
    fn nodes(&self, project: &Project) -> Vec<(Listed<S::Entity>, Values)> {
        let all = self.game.entries();
        let nodes = all.iter().map(|entry| (entry.clone(), self.values(entry, &all, project)));
        nodes.filter(|(_, values)| !values.is_empty()).collect()
    }

    fn node(&self, id: &str, project: &Project) -> Option<(S::Entity, Values)> {
        let id = Some(project.id(id));
        let mut nodes = self.nodes(project).into_iter().map(|(it, values)| (it.entity, values));
        nodes.find(|&(entity, _)| self.id(entity, project) == id)
    }

    fn find(&self, id: &str, project: &Project) -> Option<S::Entity> {
        self.node(id, project).map(|(entity, _)| entity)
    }

    fn values(
        &self,
        entry: &Listed<S::Entity>,
        all: &[Listed<S::Entity>],
        project: &Project,
    ) -> Values {
        let (game, entity, number) = (&self.game, entry.entity, Value::Number);
        let is_named = |to| all.iter().any(|it| it.entity == to && !it.name.is_empty());
        let target = |to| match self.id(to, project).filter(|_| is_named(to)) {
            Some(id) => Value::Node(id.to_string()),
            None => Value::Dead,
        };
        let name = Some(entry.name.clone()).filter(|name| !name.is_empty());
        let position = name.as_ref().map(|_| entry.transform.position[0]);
        let light = game.get::<Light>(entity);
        let values = [
            (Unit::Name, name.map(Value::Text)),
            (Unit::Position, position.map(|x| number(x as u32))),
            (Unit::Hue, light.map(|it| number(it.hue))),
            (Unit::Watts, light.map(|it| number(it.watts))),
            (Unit::Target, game.get::<Wire<S::Entity>>(entity).map(|it| target(it.to))),
            (Unit::Rating, game.get::<Armour>(entity).map(|it| number(it.rating))),
            (Unit::WalkSpeed, game.get::<Walk>(entity).map(|it| number(it.speed))),
            (Unit::SwimSpeed, game.get::<Swim>(entity).map(|it| number(it.speed))),
        ];
        values.into_iter().filter_map(|(unit, value)| Some((unit, value?))).collect()
    }

    /// Children come before their parents.
    fn subtree(&self, top: S::Entity) -> Vec<S::Entity> {
        let children = self.game.entries().into_iter().filter(|it| it.parent == Some(top));
        children.flat_map(|child| self.subtree(child.entity)).chain([top]).collect()
    }

    /// `None` if a world has no call for this edit, or no entity to make it with.
    fn edit_natively(&mut self, edit: &Edit, project: &Project) -> Option<Result> {
        let find = |id: &String| self.find(id, project);
        let find_parent = |id: &Option<Id>| id.as_ref().map_or(Some(None), |id| find(id).map(Some));
        let holder = |id: &String, unit| {
            let (entity, values) = self.node(id, project)?;
            values.contains_key(&unit).then_some(entity)
        };
        match edit {
            Edit::Spawn { id, parent } => {
                let parent = find_parent(parent)?;
                let entity = self.game.spawn(id);
                self.game.set_x(entity, 0.0);
                parent.inspect(|&parent| self.game.set_parent(entity, parent));
                self.unsaved.push((entity, id.clone()));
            }
            Edit::Despawn(id) => {
                let subtree = self.subtree(find(id)?);
                subtree.into_iter().for_each(|entity| self.game.host.despawn(entity));
            }
            Edit::Reparent { id, parent } => match (find(id)?, find_parent(parent)?) {
                (entity, Some(parent)) if self.subtree(entity).contains(&parent) => return None,
                (entity, parent) => self.game.host.set(entity, Part::Parent(parent)),
            },
            Edit::Insert(id, kind, value) => self.insert(find(id)?, *kind, value, project)?,
            Edit::Remove(id, kind) => self.remove(holder(id, kind.units()[0])?, *kind),
            Edit::Set(id, unit, value) => self.set(holder(id, *unit)?, *unit, value, project)?,
            Edit::Heat(id, heat) => {
                let entity = holder(id, Unit::Watts)?;
                self.game.modify(entity, |light: &mut Light| light.heat = *heat);
            }
            Edit::Load(id) => {
                let entity = find(id)?;
                let result = world::load_subtree(&mut self.game.host, entity);
                return Some(result.map(|it| project.note(it.warnings())).map_err(Into::into));
            }
            Edit::Unload(id) => {
                let entity = find(id)?;
                let result = world::unload_subtree(&mut self.game.host, entity);
                return Some(result.map(|warnings| project.note(&warnings)).map_err(Into::into));
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    fn insert(
        &mut self,
        entity: S::Entity,
        kind: Kind,
        value: &Value,
        project: &Project,
    ) -> Option<()> {
        if let Value::Node(target) = value {
            let to = self.find(target, project)?;
            self.game.insert(entity, Wire { to });
            return Some(());
        }
        let (game, &Value::Number(n)) = (&mut self.game, value) else { unreachable!() };
        match kind {
            Kind::Light => game.insert(entity, Light { hue: n, watts: n, heat: 0 }),
            Kind::Armour => game.insert(entity, Armour { rating: n }),
            Kind::Walk => game.insert(entity, Walk { speed: n }),
            Kind::Swim => game.insert(entity, Swim { speed: n }),
            Kind::Wire => unreachable!("a wire holds no number"),
        }
        Some(())
    }

    fn remove(&mut self, entity: S::Entity, kind: Kind) {
        match kind {
            Kind::Light => self.game.remove::<Light>(entity),
            Kind::Wire => self.game.remove::<Wire<S::Entity>>(entity),
            Kind::Armour => self.game.remove::<Armour>(entity),
            Kind::Walk => self.game.remove::<Walk>(entity),
            Kind::Swim => self.game.remove::<Swim>(entity),
        }
    }

    fn set(
        &mut self,
        entity: S::Entity,
        unit: Unit,
        value: &Value,
        project: &Project,
    ) -> Option<()> {
        let game = &mut self.game;
        match (unit, value) {
            (Unit::Name, Value::Text(name)) => game.host.set(entity, Part::Name(name)),
            (Unit::Position, &Value::Number(x)) => game.set_x(entity, x as f32),
            (Unit::Hue, &Value::Number(n)) => game.modify(entity, |it: &mut Light| it.hue = n),
            (Unit::Watts, &Value::Number(n)) => game.modify(entity, |it: &mut Light| it.watts = n),
            // The other components have one field each.
            _ => self.insert(entity, unit.kind().unwrap(), value, project)?,
        }
        Some(())
    }
}
