//! An engine with no globals, no order of siblings and no list of its types, which have to be
//! registered. A despawn leaves the descendants.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use four_scene::Transform;
use four_scene::world::{
    Bind, ComponentType, Entry, HeldType, HeldValue, Host, HostEntity, Kept, Memory, Part,
};

pub trait Component: Any {}

/// No index is used twice, so all generations are 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Actor(u64);

#[derive(Default)]
pub struct Bare {
    spawned: u64,
    actors: BTreeMap<Actor, Parts>,
    /// Each is in the order of insertion.
    storages: HashMap<TypeId, Storage>,
    memory: Option<Memory>,
}

type Storage = Vec<(Actor, Box<dyn Any>)>;

#[derive(Default)]
struct Parts {
    name: String,
    transform: Option<Transform>,
    parent: Option<Actor>,
    kept: Option<Kept>,
    is_transient: bool,
}

#[derive(Clone, Copy)]
pub struct Table {
    id: TypeId,
    insert: fn(&mut Bare, Actor, HeldValue<'_>),
}

impl Bare {
    pub fn register<T: Component>(&mut self) {
        self.storages.insert(TypeId::of::<T>(), Storage::new());
    }

    pub fn add<T: Component>(&mut self, actor: Actor, component: T) {
        let storage = self.storages.get_mut(&TypeId::of::<T>()).expect("the type is registered");
        match storage.iter_mut().find(|(holder, _)| *holder == actor) {
            Some((_, former)) => *former = Box::new(component),
            None => storage.push((actor, Box::new(component))),
        }
    }

    pub fn hide(&mut self, actor: Actor) {
        self.actors.entry(actor).and_modify(|parts| parts.is_transient = true);
    }
}

impl HostEntity for Actor {
    fn to_bits(self) -> u64 {
        self.0
    }

    fn from_bits(bits: u64) -> Option<Self> {
        Some(Self(bits))
    }
}

four_scene::entity_field!(Actor);

impl<T: Component> Bind<T> for Table {
    fn bind() -> Self {
        Self { id: TypeId::of::<T>(), insert: |bare, actor, it| bare.add(actor, it.take::<T>()) }
    }
}

impl Host for Bare {
    type Entity = Actor;
    type Access = Table;

    const LISTS_EVERY_TYPE: bool = false;

    fn access(of: &ComponentType, is_global: bool) -> Result<Table, &'static str> {
        match is_global {
            true => Err("cannot be a global, since the engine has none"),
            false => of.bound().copied().ok_or("is not a component"),
        }
    }

    fn memory(&self) -> Option<impl Deref<Target = Memory>> {
        self.memory.as_ref()
    }

    fn set_memory(&mut self, memory: Memory) {
        self.memory = Some(memory);
    }

    fn contains(&self, actor: Actor) -> bool {
        self.actors.contains_key(&actor)
    }

    fn entities(&self, mut visit: impl FnMut(Entry<'_, Actor>)) {
        for (&entity, parts) in &self.actors {
            let Parts { ref name, transform, parent, ref kept, is_transient } = *parts;
            let kept = kept.as_ref();
            visit(Entry { name, transform, parent, kept, is_transient, ..Entry::new(entity) });
        }
    }

    fn types(&self, mut visit: impl FnMut(HeldType<'_>, &[Actor])) {
        for id in ComponentType::all().map(ComponentType::id) {
            let storage = self.storages.get(&id).into_iter().flatten();
            visit(id.into(), &Vec::from_iter(storage.map(|&(holder, _)| holder)));
        }
    }

    fn globals(&self, _: impl FnMut(HeldType<'_>)) {}

    fn get(&self, table: Table, holder: Option<Actor>, visit: impl FnOnce(&dyn Any)) {
        let mut storage = self.storages.get(&table.id).into_iter().flatten();
        if let Some((_, component)) = storage.find(|it| Some(it.0) == holder) {
            visit(&**component);
        }
    }

    fn modify(&mut self, table: Table, holder: Option<Actor>, edit: impl FnOnce(&mut dyn Any)) {
        let mut storage = self.storages.get_mut(&table.id).into_iter().flatten();
        if let Some((_, component)) = storage.find(|it| Some(it.0) == holder) {
            edit(&mut **component);
        }
    }

    fn insert(&mut self, table: Table, holder: Option<Actor>, value: HeldValue<'_>) {
        if let Some(actor) = holder.filter(|&actor| self.contains(actor)) {
            (table.insert)(self, actor, value);
        }
    }

    fn remove(&mut self, table: Table, holder: Option<Actor>) {
        self.storages.entry(table.id).and_modify(|all| all.retain(|it| Some(it.0) != holder));
    }

    fn spawn(&mut self) -> Actor {
        self.spawned += 1;
        let actor = Actor(1 << 32 | self.spawned);
        self.actors.insert(actor, Parts::default());
        actor
    }

    fn despawn(&mut self, actor: Actor) {
        self.clear(actor);
        self.actors.remove(&actor);
    }

    fn clear(&mut self, actor: Actor) {
        self.actors.entry(actor).and_modify(|parts| *parts = Parts::default());
        self.storages.values_mut().for_each(|all| all.retain(|it| it.0 != actor));
    }

    fn set(&mut self, actor: Actor, part: Part<'_, Actor>) {
        let Some(parts) = self.actors.get_mut(&actor) else { return };
        match part {
            Part::Id(_) => {}
            Part::Name(name) => parts.name = name.into(),
            Part::Transform(transform) => parts.transform = Some(transform),
            Part::Parent(parent) => parts.parent = parent,
            Part::Kept(kept) => parts.kept = kept,
            Part::NotTransient => parts.is_transient = false,
        }
    }
}
