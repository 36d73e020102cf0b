//! The lists that an engine keeps of the entities which are related to one.
//!
//! The engine builds such a list again as each source is inserted, which is in the order of the file. So
//! only another order has to be saved.

use std::any::TypeId;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::bindings::{Bindings, Fate, is_linked};
use super::census::Census;
use super::gather::slot_of;
use super::memory::Turn;
use super::{Host, Sources};
use crate::SceneComponent;
use crate::base::id::{NodeId, Slot};
use crate::graph::{Graph, Storage};

/// For each relationship that leads to this node, the order of the nodes that have it.
#[derive(SceneComponent)]
#[scene(name = "four:order")]
pub(super) struct SourceOrder(BTreeMap<String, Vec<NodeId>>);

/// Whether components of this type are acted on, and not held.
pub(super) fn is_order<H: Host>(saved: TypeId) -> bool {
    H::HAS_RELATIONSHIPS && saved == TypeId::of::<SourceOrder>()
}

/// The rows of each owner and of an entity that it owns, by a relationship that is not left out.
pub(super) fn ownerships(
    host: &impl Host,
    bindings: &Bindings,
    census: &Census,
) -> Vec<[usize; 2]> {
    let mut edges = Vec::new();
    host.sources(|Sources { relationship, target, sources, are_owned, .. }| {
        if are_owned && !matches!(bindings.fate(relationship.into()), Fate::LeftOut) {
            let edge = |&source| Some([census.row(target)?, census.row(source)?]);
            edges.extend(sources.iter().filter_map(edge));
        }
    });
    edges
}

/// Gives a [`SourceOrder`] to each of `rows`, which are depth first, that needs one.
pub(super) fn note_orders(
    host: &impl Host,
    bindings: &Bindings,
    census: &Census,
    rows: &[usize],
    graph: &mut Graph,
) {
    let mut places: Option<HashMap<usize, usize>> = None;
    let mut orders: BTreeMap<Slot, BTreeMap<_, _>> = BTreeMap::new();
    host.sources(|Sources { relationship, list, target, sources, .. }| {
        let has_own_order = matches!(bindings.fate(list), Fate::Saved(of) if of.info.is_derived());
        let (Fate::Saved(of), false, 2..) =
            (bindings.fate(relationship.into()), has_own_order, sources.len())
        else {
            return;
        };
        let places = places.get_or_insert_with(|| rows.iter().copied().zip(0..).collect());
        let taken = |entity| census.row(entity).filter(|row| places.contains_key(row));
        let sources = Vec::from_iter(sources.iter().copied().filter_map(taken));
        if let Some(target) = taken(target).filter(|_| !sources.is_sorted_by_key(|it| places[it])) {
            let ids = sources.into_iter().map(|row| graph.tree.node(slot_of(row)).id).collect();
            orders.entry(slot_of(target)).or_default().insert(of.info.name().to_owned(), ids);
        }
    });
    for (slot, order) in orders {
        graph.tree.columns.get_or_add(SourceOrder::__info()).insert(slot, SourceOrder(order));
    }
}

/// The orders that a graph brings to a host.
pub(super) struct Orders(Vec<(Slot, SourceOrder)>);

impl Orders {
    pub fn take<H: Host>(graph: &mut Graph) -> Self {
        let column = graph.tree.columns.get_mut(TypeId::of::<SourceOrder>());
        let column = column.filter(|_| H::HAS_RELATIONSHIPS).map(|column| {
            let empty = column.empty_like();
            std::mem::replace(column, empty).into_holders_and_values()
        });
        Self(column.into_iter().flat_map(|(slots, orders)| slots.into_iter().zip(orders)).collect())
    }

    /// Call once every source has been inserted.
    pub fn apply<H: Host>(&self, Turn { host, state, .. }: &mut Turn<'_, H>, graph: &Graph) {
        for (slot, SourceOrder(lists)) in &self.0 {
            for (name, sources) in lists {
                let entity = |id| state.ids.node(&**host, id);
                let sources = Vec::from_iter(sources.iter().copied().filter_map(entity));
                let target = slot.as_node().and_then(|slot| entity(graph.tree.node(slot).id));
                if let Some((relationship, target)) = state.held_type(name).zip(target) {
                    host.order_sources(relationship, target, &sources);
                }
            }
        }
    }
}

/// Gives lists the order of the file, after their sources have been inserted in that of a snapshot.
pub(super) fn order_depth_first<H: Host>(host: &mut H, entities: impl Iterator<Item = H::Entity>) {
    let (mut lists, mut places) = (Vec::new(), HashMap::default());
    host.sources(|Sources { relationship, list, target, sources, .. }| {
        let is_due = !list.id.is_some_and(is_linked) && sources.len() > 1;
        lists.extend(is_due.then(|| (relationship, target, sources.to_vec())));
    });
    places.extend(entities.take_while(|_| !lists.is_empty()).zip(0_usize..));
    for (relationship, target, mut sources) in lists {
        if places.contains_key(&target) {
            sources.retain(|source| places.contains_key(source));
            sources.sort_unstable_by_key(|source| places[source]);
            host.order_sources(relationship, target, &sources);
        }
    }
}
