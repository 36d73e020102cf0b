//! The little that differs between one ECS and the next.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::binding::Binding;
use super::identity::Identity;
use super::memory::Memory;
use super::stage::Staged;
use crate::base::error::Result;
use crate::base::id::NodeId;
use crate::codec::wire::Context;
use crate::model::node::{Node, Transform};

/// An entity of either ECS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::hosts) struct Bits(pub u64);

impl Bits {
    /// Tells apart the entities that have had one index. Both ECSs keep it in the high half.
    pub fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// An entity that may be a node, with all that decides whether and where it is saved.
pub(in crate::hosts) struct Resident {
    pub entity: Bits,
    /// Rises with each entity that is spawned, until some are despawned.
    pub index: u32,
    /// Entities of one archetype have components of the same types.
    pub archetype: usize,
    pub id: Option<NodeId>,
    pub parent: Option<Bits>,
    pub identity: Option<Identity>,
    pub is_transient: bool,
}

/// The type of a component or a resource in a world.
pub(in crate::hosts) struct HeldType {
    /// `None` for one that was made at run time.
    pub id: Option<TypeId>,
    /// `None` if the ECS lists no names.
    pub name: Option<String>,
    /// Whether the ECS makes it by itself, so that nothing is lost by leaving it out.
    pub is_computed: bool,
}

/// What an entity is given besides the components that have codecs.
pub(in crate::hosts) struct Frame<'f> {
    pub identity: Identity,
    pub name: &'f str,
    pub transform: Transform,
    pub parent: Option<Bits>,
    /// Whether the entity is empty, so that there is nothing to take off it.
    pub is_new: bool,
}

/// Methods that are given an entity do nothing if it is gone: an observer may have despawned it.
pub(in crate::hosts) trait Ecs {
    type Entity: Copy;
    /// An entity that has been found, for reading.
    type View<'w>: Copy;
    /// The functions that reach one type of component.
    type Access: Copy;
    /// What [`write`](Self::write) reuses from entity to entity.
    type Scratch: Default;

    /// The entity that the ECS offers for "none yet".
    const PLACEHOLDER: Bits;

    fn entity(bits: Bits) -> Self::Entity;

    /// Whether any entity could have these bits.
    fn is_valid(bits: Bits) -> bool;

    /// As [`Resident::index`].
    fn index(entity: Bits) -> u32;

    /// How to reach the type on an entity or as a global, or else what it lacks for that.
    fn access(binding: &Binding, is_global: bool) -> Result<Self::Access, &'static str>;

    /// Whether the type is saved as part of a node, and not as one of its components.
    fn is_structural(held: TypeId) -> bool;

    /// In the order of [`views`](Self::views).
    fn residents(&self) -> Vec<Resident>;

    /// An entity of each archetype that is not saved only because the ECS uses it for itself.
    fn own_entities(&self) -> Vec<Bits> {
        Vec::new()
    }

    /// Gives each child's place among its siblings, if the ECS keeps that.
    fn sibling_places(&self, _visit: impl FnMut(Bits, usize)) {}

    fn types(&self, entity: Bits) -> Vec<HeldType>;

    /// The type of each global, with the entity that holds it.
    fn globals(&self) -> Vec<(Bits, HeldType)>;

    /// The types of the data that the world holds for one thread, where no save reaches it.
    fn non_send_data(&self) -> Vec<HeldType> {
        Vec::new()
    }

    /// Names a type for a message, as well as the ECS allows.
    fn describe(&mut self, held: &HeldType) -> String {
        format!("`{}`", held.name.as_deref().unwrap_or_default())
    }

    fn view(&self, entity: Bits) -> Option<Self::View<'_>>;

    /// Every entity, in the order of storage.
    fn views(&self) -> impl Iterator<Item = (Bits, Self::View<'_>)>;

    /// Starts fetching the text of the name, which lies apart from the other components.
    fn prefetch_name(view: Self::View<'_>);

    /// A node with the entity's name and transform.
    fn node(view: Self::View<'_>, id: NodeId) -> Node;

    fn read<R>(
        access: Self::Access,
        view: Self::View<'_>,
        visit: impl FnOnce(&dyn Any) -> R,
    ) -> Option<R>;

    /// Makes a call of the public API, unless it comes from within another on this world.
    fn in_turn<R>(&mut self, call: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        call(self)
    }

    /// Adds what codecs need in order to make this world's values.
    fn entering(&self, context: Context) -> Context {
        context
    }

    fn memory(&self) -> Option<Arc<Memory>>;

    fn set_memory(&mut self, memory: Memory);

    fn spawn_empty(&mut self) -> Bits;

    fn despawn(&mut self, entity: Bits);

    /// Leaves an entity alive and empty.
    fn vacate(&mut self, entity: Bits);

    /// Gives an entity this, and unless it is vacant its id.
    fn identify(&mut self, entity: Bits, identity: Identity);

    fn set_parent(&mut self, entity: Bits, parent: Option<Bits>);

    /// Puts these children in this order, if the ECS keeps one. Any others stay where they are.
    fn order_children(&mut self, _parent: Bits, _children: &[Bits]) {}

    fn remove(&mut self, access: Self::Access, entity: Bits);

    /// Gives an entity its frame and the `staged` values at `rows`, in one step. It is no longer
    /// transient then.
    fn write(
        &mut self,
        scratch: &mut Self::Scratch,
        entity: Bits,
        frame: Frame<'_>,
        staged: &mut [Staged<Self::Access>],
        rows: impl Iterator<Item = (usize, usize)>,
    );

    /// Called once every entity is written or despawned. Returns the relationships that the ECS has
    /// not let stand, each as its entity and its column.
    fn finish_writing(
        &mut self,
        _scratch: Self::Scratch,
        _staged: &mut [Staged<Self::Access>],
    ) -> Vec<(Bits, usize)> {
        Vec::new()
    }

    fn set_global(&mut self, staged: &mut Staged<Self::Access>, row: usize);
}
