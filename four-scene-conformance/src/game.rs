//! A host, with the short calls that the tests make on it.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use four_scene::world::{self, ComponentType, Host, Kept, Part, Selection, Spawned};
use four_scene::{Document, NodeId, SaveOptions, Transform};

use crate::levels;
use crate::subject::{Inserts, SetsGlobal, Subject, Twin};

pub struct Game<S: Subject> {
    pub host: S::Host,
}

/// An `Entry` that outlasts the visit.
#[derive(Clone, Debug)]
pub struct Listed<E> {
    pub entity: E,
    pub id: Option<NodeId>,
    pub name: String,
    pub transform: Transform,
    pub parent: Option<E>,
    pub kept: Option<Kept>,
    pub is_transient: bool,
}

/// The order of the entities, and of each type's holders. Any system could tell a change of it.
#[derive(Debug, PartialEq)]
pub struct Layout<E> {
    pub entities: Vec<E>,
    pub holders: BTreeMap<Option<TypeId>, Vec<E>>,
}

/// Changes.
impl<S: Subject> Game<S> {
    pub fn new() -> Self {
        Self { host: S::empty() }
    }

    /// A new game, into which this file has been loaded.
    pub fn of(file: impl AsRef<[u8]>) -> Self {
        let mut game = Self::new();
        game.load(file);
        game
    }

    pub fn spawn(&mut self, name: &str) -> S::Entity {
        let entity = self.host.spawn();
        self.host.set(entity, Part::Name(name));
        entity
    }

    pub fn spawn_with<P>(&mut self, name: &str, component: P) -> S::Entity
    where
        S: Inserts<P>,
    {
        let entity = self.spawn(name);
        self.insert(entity, component);
        entity
    }

    pub fn spawn_transient(&mut self, name: &str) -> S::Entity {
        let entity = self.spawn(name);
        S::mark_transient(&mut self.host, entity);
        entity
    }

    pub fn spawn_child(&mut self, name: &str, parent: S::Entity) -> S::Entity {
        let entity = self.spawn(name);
        self.set_parent(entity, parent);
        entity
    }

    pub fn set_parent(&mut self, child: S::Entity, parent: S::Entity) {
        self.host.set(child, Part::Parent(Some(parent)));
    }

    pub fn set_x(&mut self, entity: S::Entity, x: f32) {
        let transform = Transform { position: [x, 0.0, 0.0], ..Transform::IDENTITY };
        self.host.set(entity, Part::Transform(transform));
    }

    pub fn insert<P>(&mut self, entity: S::Entity, component: P)
    where
        S: Inserts<P>,
    {
        S::insert(&mut self.host, entity, component);
    }

    pub fn set_global<P>(&mut self, global: P)
    where
        S: SetsGlobal<P>,
    {
        S::set_global(&mut self.host, global);
    }

    pub fn modify<P>(&mut self, holder: impl Into<Option<S::Entity>>, edit: impl FnOnce(&mut P))
    where
        S: Twin<P>,
    {
        let holder = holder.into();
        self.host.modify(Self::access::<P>(holder.is_none()), holder, |held| {
            let held = held.downcast_mut().expect("`Host::modify` lent a value of another type");
            let mut plain = <S as Twin<P>>::plain(held);
            edit(&mut plain);
            *held = <S as Twin<P>>::held(plain);
        });
    }

    pub fn remove<P>(&mut self, holder: impl Into<Option<S::Entity>>)
    where
        S: Twin<P>,
    {
        let holder = holder.into();
        self.host.remove(Self::access::<P>(holder.is_none()), holder);
    }

    /// Leaves freed indices and moved generations behind, so that no entity is what it was in another
    /// game. Some engines hand freed indices out again only in batches.
    pub fn churn(&mut self) -> Vec<S::Entity> {
        let herd = Vec::from_iter((0..300).map(|_| self.host.spawn()));
        herd.iter().for_each(|&entity| self.host.despawn(entity));
        herd
    }
}

/// Questions.
impl<S: Subject> Game<S> {
    pub fn component_type<P>() -> &'static ComponentType
    where
        S: Twin<P>,
    {
        let id = TypeId::of::<<S as Twin<P>>::Held>();
        ComponentType::all().find(|it| it.id() == id).expect("the suite's types are linked")
    }

    pub fn access<P>(is_global: bool) -> <S::Host as Host>::Access
    where
        S: Twin<P>,
    {
        let of = Self::component_type::<P>();
        S::Host::access(of, is_global).unwrap_or_else(|reason| {
            panic!(
                "`Host::access` says that `{}` {reason}; check the attributes that `suite!` is \
                 given, and that the test file has the adapter's `bind!`",
                of.name()
            )
        })
    }

    pub fn plain<P>(held: &dyn Any) -> P
    where
        S: Twin<P>,
    {
        let held = held.downcast_ref();
        S::plain(held.expect("the host showed another type than the component, such as its box"))
    }

    pub fn get<P>(&self, holder: impl Into<Option<S::Entity>>) -> Option<P>
    where
        S: Twin<P>,
    {
        let (holder, mut found) = (holder.into(), None);
        let access = Self::access::<P>(holder.is_none());
        self.host.get(access, holder, |held| found = Some(Self::plain(held)));
        found
    }

    pub fn entries(&self) -> Vec<Listed<S::Entity>> {
        let mut all = Vec::new();
        self.host.entities(|it| {
            all.push(Listed {
                entity: it.entity,
                id: it.id,
                name: it.name.into(),
                transform: it.transform.unwrap_or(Transform::IDENTITY),
                parent: it.parent,
                kept: it.kept.cloned(),
                is_transient: it.is_transient,
            });
        });
        all
    }

    #[track_caller]
    pub fn entry(&self, entity: S::Entity) -> Listed<S::Entity> {
        let entry = self.entries().into_iter().find(|it| it.entity == entity);
        entry.expect("`Host::entities` does not list an entity that should be alive")
    }

    pub fn named(&self, name: &str) -> Vec<S::Entity> {
        self.entries().iter().filter(|it| it.name == name).map(|it| it.entity).collect()
    }

    #[track_caller]
    pub fn one(&self, name: &str) -> S::Entity {
        let entities = self.named(name);
        assert_eq!(entities.len(), 1, "the number of entities that are named {name:?}");
        entities[0]
    }

    #[track_caller]
    pub fn id(&self, entity: S::Entity) -> NodeId {
        world::id_of(&self.host, entity).expect("an entity that was loaded or saved has an id")
    }

    pub fn layout(&self) -> Layout<S::Entity> {
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        self.host.types(|held, some| holders.entry(held.id).or_default().extend(some));
        holders.retain(|_, all| !all.is_empty());
        Layout { entities: self.entries().iter().map(|it| it.entity).collect(), holders }
    }

    pub fn holders<P>(&self) -> Vec<S::Entity>
    where
        S: Inserts<P>,
    {
        self.layout().holders.remove(&Some(<S as Inserts<P>>::held_type())).unwrap_or_default()
    }

    /// `None` if the engine keeps siblings in no order.
    pub fn ordered_children(&self, parent: S::Entity) -> Option<Vec<S::Entity>> {
        let mut places = Vec::new();
        self.host.sibling_places(|child, place| places.push((place, child)));
        places.sort_by_key(|&(place, _)| place);
        let children = places.iter().map(|&(_, child)| child);
        let children = children.filter(|&child| self.entry(child).parent == Some(parent));
        (!places.is_empty()).then(|| children.collect())
    }
}

/// Saves and loads.
impl<S: Subject> Game<S> {
    #[track_caller]
    pub fn text(&mut self) -> String {
        world::capture(&mut self.host).unwrap().to_json().unwrap().0
    }

    #[track_caller]
    pub fn document(&mut self) -> Document {
        world::capture(&mut self.host).unwrap().to_document().unwrap().0
    }

    /// The text format, and the binary one.
    #[track_caller]
    pub fn saves(&mut self, options: &SaveOptions) -> [Vec<u8>; 2] {
        let capture = world::capture_with(&mut self.host, Selection::all(), options).unwrap();
        [capture.to_json().unwrap().0.into(), capture.to_bytes().unwrap().0]
    }

    #[track_caller]
    pub fn load(&mut self, file: impl AsRef<[u8]>) -> Spawned<S::Entity> {
        let options = levels::options();
        world::load_bytes(&mut self.host, file.as_ref(), Selection::all(), &options).unwrap()
    }

    #[track_caller]
    pub fn add(&mut self, file: impl AsRef<[u8]>) -> Spawned<S::Entity> {
        world::spawn(&mut self.host, levels::scene(file)).unwrap()
    }
}
