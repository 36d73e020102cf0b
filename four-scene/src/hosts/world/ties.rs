//! Freeing the entities that stay from those that go, since a despawn may take along what is attached.

use std::sync::Arc;

use super::bindings::Bindings;
use super::census::Census;
use super::forest::Forest;
use super::references::Leaving;
use super::replace::Outcome;
use super::{ComponentType, Host, HostEntity, Part, stage};
use crate::base::id::NodeId;
use crate::graph::Graph;

/// What may attach the entities that are refilled to those that are despawned, also by way of others.
pub(super) struct Ties<E> {
    children: Vec<E>,
    components: Vec<(&'static ComponentType, E)>,
}

impl<E: HostEntity> Ties<E> {
    pub fn find(
        host: &impl Host<Entity = E>,
        bindings: &Bindings,
        census: &Census,
        forest: &Forest,
        outcomes: &[Outcome],
        graph: &Graph,
    ) -> Self {
        let (mut would_go, mut children) = (vec![false; outcomes.len()], Vec::new());
        for &row in &forest.order {
            let is_attached = forest.parent(row).is_some_and(|parent| would_go[parent]);
            match outcomes[row] {
                Outcome::Refilled => children.extend(is_attached.then(|| census.entity::<E>(row))),
                outcome => would_go[row] = is_attached || outcome == Outcome::Despawned,
            }
        }

        // Every entity is encoded as one of two ids.
        let [refilled, other] = [0, 1].map(NodeId::from_bits);
        let ids = outcomes.iter().map(|&it| if it == Outcome::Refilled { refilled } else { other });
        let leaving =
            Leaving { rows: census.rows.clone(), ids: ids.collect(), dangling: Arc::default() };
        let mut components = Vec::new();
        let is_refilled =
            |it: E| census.row(it).is_some_and(|row| outcomes[row] == Outcome::Refilled);
        leaving.visit_references(
            host,
            bindings,
            &graph.ledger,
            is_refilled,
            |of, holder, targets| {
                components.extend(holder.filter(|_| targets.contains(&other)).map(|it| (of, it)));
            },
        );
        Self { children, components }
    }

    pub fn cut<H: Host<Entity = E>>(self, host: &mut H) {
        self.children.into_iter().for_each(|child| host.set(child, Part::Parent(None)));
        for (of, holder) in self.components {
            host.remove(stage::access::<H>(of, false), Some(holder));
        }
    }
}
