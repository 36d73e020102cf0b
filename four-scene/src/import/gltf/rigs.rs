//! What reading skins and clips share: the nodes that they name, their numbers, and their ids.

use smol_str::SmolStr;

use super::accessor::Accessors;
use super::document::{charge_reference, reference};
use super::ids::{self, Candidate, Print};
use super::model::{Model, name_of};
use super::parts::Parts;
use crate::base::error::quote;
use crate::base::id::NodeId;
use crate::codec::json::Json;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::model::rig::{Entry, RigId};

pub(super) struct Rigs<'m, 's> {
    pub model: &'m Model<'s>,
    pub accessors: Accessors<'m, 's>,
    /// By the index of the node.
    pub targets: Vec<Target>,
}

/// A node, as skins and channels need it.
pub(super) struct Target {
    pub id: NodeId,
    pub name: SmolStr,
    pub morph_targets: usize,
}

impl<'m, 's> Rigs<'m, 's> {
    pub fn read(
        document: &mut Holder<'_, 's>,
        model: &'m Model<'s>,
        ids: &[NodeId],
        parts: &Parts,
    ) {
        let target = |(&node, &id): (&Value<'s>, &NodeId)| {
            let mesh = node.get("mesh").and_then(|mesh| model.meshes.find(mesh));
            let morph_targets = mesh.map_or(0, |mesh| parts.morph_targets[mesh]);
            Target { id, name: name_of(node), morph_targets }
        };
        let targets = model.nodes.items.iter().zip(ids).map(target).collect();
        let mut rigs = Self { model, accessors: Accessors::of(model), targets };
        let skins = rigs.skins(document);
        add(document, skins);
        let clips = rigs.clips(document);
        add(document, clips);
    }

    /// The id of the node at `index`, for a reference to it that `cause` makes.
    pub fn refer_to(
        &self,
        document: &mut Holder<'_, 's>,
        cause: Value<'s>,
        index: usize,
    ) -> Option<NodeId> {
        let id = self.targets[index].id;
        charge_reference(document, cause, id).map(|()| id)
    }

    /// In a part that is only kept, makes a reference of a node's index, which would mean nothing.
    pub fn link(&self, document: &mut Holder<'_, 's>, index: Value<'s>, kept: &mut Json) {
        if let Some(node) = self.model.nodes.find(index) {
            *kept = reference(document, index, self.targets[node].id);
        }
    }
}

/// What a message calls a skin or a clip.
pub(super) fn title<T: Entry>(source: Value<'_>, index: usize) -> String {
    match name_of(source).as_str() {
        "" => format!("{} {index}", T::NOUN),
        name => format!("the {} {}", T::NOUN, quote(name)),
    }
}

fn add<T: Entry>(document: &mut Holder<'_, '_>, entries: Vec<(T, Print)>) {
    let candidate =
        |(entry, own): &(T, Print)| Candidate { name: entry.name().into(), own: *own, below: None };
    let candidates: Vec<_> = entries.iter().map(candidate).collect();
    let ids = ids::derive(Some(NodeId::spelled(T::SECTION)), &candidates);
    let table = T::table_mut(&mut document.draft.graph.ledger.sections.rigs);
    table.own.extend(ids.into_iter().zip(entries).map(|(id, (entry, _))| (RigId(id), entry)));
}
