//! Freeing the entities that stay from those that go, since a despawn may take along what is attached.

use std::sync::Arc;

use super::bindings::Bindings;
use super::census::Census;
use super::references::Leaving;
use super::replace::Outcome;
use super::{ComponentType, Host, HostEntity, Part, stage};
use crate::base::id::NodeId;
use crate::graph::Graph;

/// What attaches the entities that are refilled to those that are despawned.
pub(super) struct Ties<E> {
    children: Vec<E>,
    components: Vec<(&'static ComponentType, E)>,
}

impl<E: HostEntity> Ties<E> {
    pub fn find(
        host: &impl Host<Entity = E>,
        bindings: &Bindings,
        census: &Census,
        outcomes: &[Outcome],
        graph: &Graph,
    ) -> Self {
        let is = |entity: E, outcome| census.row(entity).is_some_and(|row| outcomes[row] == outcome);
        let pairs = census.residents.iter().filter_map(|it| Some((it.entity.entity(), it.parent?.entity())));
        let tied = pairs.filter(|&(child, parent)| is(child, Outcome::Refilled) && is(parent, Outcome::Despawned));
        let children = tied.map(|(child, _)| child).collect();

        // Every entity is encoded as one of two ids.
        let [other, despawned] = [0, 1].map(NodeId::from_bits);
        let ids = outcomes.iter().map(|&it| if it == Outcome::Despawned { despawned } else { other });
        let leaving = Leaving { rows: census.rows.clone(), ids: ids.collect(), dangling: Arc::default() };
        let mut components = Vec::new();
        let is_refilled = |entity| is(entity, Outcome::Refilled);
        leaving.visit_references(host, bindings, &graph.ledger, is_refilled, |of, holder, targets| {
            components.extend(holder.filter(|_| targets.contains(&despawned)).map(|it| (of, it)));
        });
        Self { children, components }
    }

    pub fn cut<H: Host<Entity = E>>(self, host: &mut H) {
        self.children.into_iter().for_each(|child| host.set(child, Part::Parent(None)));
        for (of, holder) in self.components {
            host.remove(stage::access::<H>(of, false), Some(holder));
        }
    }
}
