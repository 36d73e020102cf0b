//! What an engine has to offer for a scene to live in it.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::ops::Deref;

use super::{Batch, ComponentType, HeldValue, HostEntity, Kept, Memory};
use crate::base::error::Result;
use crate::base::id::NodeId;
use crate::base::prefetch::{DISTANCE, prefetch};
use crate::codec::wire::Context;
use crate::format::Registry;
use crate::model::node::Transform;

/// An engine's storage of entities and components.
///
/// A host only stores. Ids, files, prefabs and all that can fail are dealt with before it is asked to
/// change. `docs/hosts.md` in the repository walks through an adapter, and the crate
/// `four-scene-conformance` tests one.
///
/// A *holder* is an entity, or with `None` the host itself, whose components are the globals. A method
/// that is given an entity which is gone does nothing.
pub trait Host: Sized {
    /// The engine's handle for an entity.
    type Entity: HostEntity;

    /// What it takes to reach the components of one type: their `TypeId` if the engine stores them
    /// boxed, or else a table of functions that [`Bind`](super::Bind) has made.
    type Access: Copy;

    /// Whether [`types`](Self::types) and [`globals`](Self::globals) list all that the engine holds.
    /// Say `false` if they go through [`ComponentType::all`] instead. A save then refuses a program in
    /// which a crate has components and no [`bind!`](crate::bind), since it could not find those.
    const LISTS_EVERY_TYPE: bool = true;

    /// Whether the engine implements [`sources`](Self::sources) and
    /// [`order_sources`](Self::order_sources).
    const HAS_RELATIONSHIPS: bool = false;

    /// How to reach a type on entities, or as a global.
    ///
    /// # Errors
    ///
    /// If the host cannot hold the type there. The reason goes on from the type's name, as in "is not
    /// a resource". A loaded component is then kept without being understood.
    fn access(of: &ComponentType, is_global: bool) -> Result<Self::Access, &'static str>;

    /// What [`set_memory`](Self::set_memory) has stored, if anything.
    fn memory(&self) -> Option<impl Deref<Target = Memory>>;

    /// Stores what this crate remembers of the host. It has to last as long as the entities do.
    fn set_memory(&mut self, memory: Memory);

    /// Whether the entity is alive.
    fn contains(&self, entity: Self::Entity) -> bool;

    /// Visits every entity that is alive, in the order in which the engine iterates them.
    fn entities(&self, visit: impl FnMut(Entry<'_, Self::Entity>));

    /// Visits every type that entities have, with its holders in the order of the engine's queries.
    /// A type may come several times, each with some of them.
    ///
    /// List the types without a codec too: that is how a save notices them.
    fn types(&self, visit: impl FnMut(HeldType<'_>, &[Self::Entity]));

    /// Visits the type of every global.
    fn globals(&self, visit: impl FnMut(HeldType<'_>));

    /// Shows a component, if the holder has it.
    fn get(&self, access: Self::Access, holder: Option<Self::Entity>, visit: impl FnOnce(&dyn Any));

    /// Lends a component, if the holder has it.
    fn modify(
        &mut self,
        access: Self::Access,
        holder: Option<Self::Entity>,
        edit: impl FnOnce(&mut dyn Any),
    );

    /// Gives a holder a component, in place of any of that type.
    fn insert(&mut self, access: Self::Access, holder: Option<Self::Entity>, value: HeldValue<'_>);

    /// Takes a component off a holder, if it has it.
    fn remove(&mut self, access: Self::Access, holder: Option<Self::Entity>);

    /// Makes an entity that has nothing: no component, no name and no parent.
    fn spawn(&mut self) -> Self::Entity;

    /// Ends an entity's life. The engine may take along what is still below it.
    fn despawn(&mut self, entity: Self::Entity);

    /// Leaves an entity alive, and as [`spawn`](Self::spawn) made it.
    fn clear(&mut self, entity: Self::Entity);

    /// Changes one of the things that [`entities`](Self::entities) reports.
    fn set(&mut self, entity: Self::Entity, part: Part<'_, Self::Entity>);

    /// Visits each child with its place among its siblings, if the engine keeps them in an order.
    /// Otherwise they are saved in the order that they were loaded or first saved in.
    fn sibling_places(&self, _visit: impl FnMut(Self::Entity, usize)) {}

    /// Puts these children in this order, if the engine keeps one. Any others stay where they are.
    fn order_children(&mut self, _parent: Self::Entity, _children: &[Self::Entity]) {}

    /// Visits each list that the engine keeps of the entities which are related to one, other than its
    /// children.
    fn sources(&self, _visit: impl FnMut(Sources<'_, Self::Entity>)) {}

    /// Puts these first in one of those lists, as far as they are in it.
    fn order_sources(
        &mut self,
        _relationship: TypeId,
        _target: Self::Entity,
        _sources: &[Self::Entity],
    ) {
    }

    /// The entities whose nodes are not `visible`, if the engine acts on that. Otherwise it is kept.
    fn hidden(&self) -> Option<Vec<Self::Entity>> {
        None
    }

    /// Hides an entity, or ends that.
    fn set_visible(&mut self, _entity: Self::Entity, _is_visible: bool) {}

    /// The entities that the engine makes again by itself, such as the parts of a model. They are not
    /// saved or replaced. A selected entity below one is saved as a root, with a warning.
    fn own_entities(&self) -> Vec<Self::Entity> {
        Vec::new()
    }

    /// As [`get`](Self::get) for each of the holders in turn. Override it if that can be faster.
    fn get_all(
        &self,
        access: Self::Access,
        holders: &[Self::Entity],
        mut visit: impl FnMut(Self::Entity, &dyn Any),
    ) {
        for &holder in holders {
            self.get(access, Some(holder), |value| visit(holder, value));
        }
    }

    /// Writes whole entities, by [`set`](Self::set) and then by [`insert`](Self::insert), one type
    /// after another. Override it in an engine that groups entities by their types, or whose hooks
    /// must not see half an entity.
    fn fill(&mut self, batch: &mut Batch<'_, Self>) {
        batch.write_piecemeal(self);
    }

    /// Follows an edit that has changed an entity by [`set`](Self::set), [`insert`](Self::insert) or
    /// [`remove`](Self::remove), for an engine in which components depend on each other.
    fn finish_edit(&mut self, _entity: Self::Entity, _removed: &[Self::Access]) {}

    /// Whether the engine's type is part of an [`Entry`], as its components for a name or a parent
    /// are. Such a type is not saved as a component, and cannot have a stand-in.
    fn is_part(_held: TypeId) -> bool {
        false
    }

    /// Names a type that was listed without a name, for a message.
    fn describe(&mut self, _held: TypeId) -> Option<String> {
        None
    }

    /// What to do about a type that no codec claims, if the engine offers more than this crate does.
    fn advice(&self, _held: HeldType<'_>, _is_global: bool) -> Option<String> {
        None
    }

    /// Visits the types that the engine holds where no save reaches them: those of one entity or one
    /// global at a time, whether it is a global, and a reason that goes on from "left out, since". A
    /// save warns of each that has a codec.
    fn out_of_reach(&self, _visit: impl FnMut(&[TypeId], bool, &str)) {}

    /// The types for a call whose options name none, if they are not just [`Registry::linked`].
    ///
    /// # Errors
    ///
    /// An error fails the call.
    fn registry(&self) -> Result<Option<Registry>> {
        Ok(None)
    }

    /// Adds what codecs need for this host's values, such as an asset server.
    fn context(&self, context: Context) -> Context {
        context
    }

    /// Carries out the changes that the engine has queued. Every call starts with this.
    fn flush(&mut self) {}
}

/// An entity, with what a node has beside its components.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'e, E> {
    /// The entity itself.
    pub entity: E,
    /// The id that it shows, in an engine that lets programs see and choose ids. Another can leave this
    /// `None`, since ids are in the [`Memory`].
    pub id: Option<NodeId>,
    /// Empty if it has none.
    pub name: &'e str,
    /// Relative to its parent. `None` is saved as the identity.
    pub transform: Option<Transform>,
    /// `None` for a root.
    pub parent: Option<E>,
    /// What [`Part::Kept`] has last given it.
    pub kept: Option<&'e Kept>,
    /// Whether the program has marked it as run-time only. Its descendants need not say so.
    pub is_transient: bool,
}

impl<E> Entry<'_, E> {
    /// That of an entity which has nothing.
    pub fn new(entity: E) -> Self {
        let (id, transform, parent, kept) = (None, None, None, None);
        Self { entity, id, name: "", transform, parent, kept, is_transient: false }
    }

    /// Visits each in turn, while the names of the next ones are fetched from memory. Where every name
    /// has an allocation of its own, that takes about a tenth off a large save.
    pub fn visit_all(mut entries: impl Iterator<Item = Self>, mut visit: impl FnMut(Self)) {
        let mut ahead = VecDeque::from_iter(entries.by_ref().take(DISTANCE));
        for entry in entries {
            entry.name.as_bytes().first().map(prefetch);
            ahead.pop_front().map(&mut visit);
            ahead.push_back(entry);
        }
        ahead.into_iter().for_each(visit);
    }
}

/// A new value for one field of an [`Entry`].
#[derive(Clone, Debug)]
pub enum Part<'p, E> {
    /// An engine that shows no ids ignores this.
    Id(NodeId),
    /// Empty to take the name away.
    Name(&'p str),
    /// Relative to the parent.
    Transform(Transform),
    /// The entity becomes the last child, unless it has this parent already. It is never made its own
    /// ancestor.
    Parent(Option<E>),
    /// To be stored with the entity, and reported as it is.
    Kept(Option<Kept>),
    /// The entity loses its mark as run-time only, if it has one.
    NotTransient,
}

/// The entities whose component of one type refers to one target, as the engine lists them there.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'s, E> {
    /// The type of that component.
    pub relationship: TypeId,
    /// The type of the list. Its order is saved apart, unless it derives or has a stand-in.
    pub list: HeldType<'s>,
    /// The entity that has the list.
    pub target: E,
    /// In the engine's order.
    pub sources: &'s [E],
    /// Whether they are despawned with the target. A selection then takes them with it.
    pub are_owned: bool,
}

/// The type of a component or a global in a host.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeldType<'t> {
    /// `None` if the engine cannot tell. The type has no codec then.
    pub id: Option<TypeId>,
    /// For messages, as [`std::any::type_name`] gives it. Without an `id`, this is also how
    /// [`transient!`](crate::transient) recognises the type.
    pub name: Option<&'t str>,
    /// Whether the engine makes it by itself, so that nothing is lost by leaving it out. A derive or a
    /// stand-in saves it all the same.
    pub is_computed: bool,
}

impl From<TypeId> for HeldType<'_> {
    fn from(id: TypeId) -> Self {
        Self { id: Some(id), ..Self::default() }
    }
}
