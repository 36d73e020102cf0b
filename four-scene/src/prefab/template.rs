//! Turning a loaded prefab into a template, and a template's parts into an instance's.

use std::path::PathBuf;

use smol_str::SmolStr;

use super::conventions::Conventions;
use crate::budget::{Budget, block, block_of, table_of};
use crate::component::Payload;
use crate::error::Result;
use crate::host::{Base, Footprint, Host, INSTANCE, Member, NODE_COST, Node, Template};
use crate::id::{IdMap, NodeId, Scope, Slot};
use crate::json::Json;
use crate::wire::{DecodeState, Fault};

/// `file` is the identity of `source`. The template is charged to `budget` as that file's content.
pub(super) fn build(host: &Host, source: &str, file: PathBuf, budget: &Budget) -> Result<Template> {
    let count = host.tree.len();
    budget.charge_content(block_of::<Member>(count) + table_of::<(NodeId, usize)>(count))?;
    let mut template = Template {
        members: Vec::with_capacity(count),
        roots: Vec::new(),
        index: IdMap::default(),
        referenced: IdMap::default(),
        sources: (host.prefabs.loaded.values())
            .flat_map(|inner| inner.template.sources.iter().cloned())
            .chain([source.into()])
            .collect(),
        rigs: host.sections.rigs.clone(),
        context: host.context_with_assets(),
        is_left_handed: Conventions::of(host).is_left_handed,
        file,
        footprint: Footprint::default(),
    };
    let mut encoder = host.codec().encoder;
    encoder.budget = budget.clone();
    for slot in host.tree.subtree(Slot::SCENE).skip(1) {
        let node = host.tree.node(slot);
        budget.charge_content(node.cost_of_copy() - NODE_COST + block_of::<usize>(1))?;
        let mut node = node.clone();
        let kept = if node.extra.is_some() {
            node.edit_extra(|extra| std::mem::take(&mut extra.payloads))
        } else {
            Default::default()
        };
        let count = kept.len() + host.rows(slot).count();
        budget.charge_items::<Base>(count)?;
        let mut components = Vec::with_capacity(count);
        components.extend(kept.into_entries().map(|(name, payload)| template.base(name, payload)));
        for (column, row) in host.rows(slot) {
            let failed = |fault: Fault| host.error(slot, column.info.name(), fault.into());
            encoder.clear();
            let (payload, _) =
                column.payload(row, &mut encoder, &host.tree.labels).map_err(failed)?;
            column.encode(row, &mut encoder).map_err(failed)?;
            budget.charge_content(block(encoder.bytes.len()))?;
            let packed = (!column.has_residue(slot)).then(|| encoder.bytes.clone());
            components.push(Base {
                info: Some(column.info),
                packed,
                ..template.base(column.info.name().into(), payload)
            });
        }
        // An instance that is expanded is no more than its members. A placeholder stays one.
        if host.prefabs.loaded.contains_key(&node.id) {
            node.set_other_key(INSTANCE, None);
        }
        let parent = host
            .tree
            .parent(slot)
            .as_node()
            .map(|parent| template.index[&host.tree.node(parent).id]);
        let index = template.members.len();
        parent
            .map_or(&mut template.roots, |parent| &mut template.members[parent].children)
            .push(index);
        template.index.insert(node.id, index);
        let spelled = host.tree.labels.spell(node.id);
        template.members.push(Member { node, spelled, parent, children: Vec::new(), components });
    }
    budget.charge_content(table_of::<(NodeId, SmolStr)>(template.referenced.len()))?;
    template.footprint = Footprint::of(&template);
    Ok(template)
}

impl Template {
    fn base(&mut self, name: SmolStr, payload: Payload) -> Base {
        let mut has_references = false;
        payload.json.visit_references(&mut |_, spelled| {
            self.referenced.insert(NodeId::spelled(spelled), spelled.into());
            has_references = true;
        });
        Base { name, payload, info: None, packed: None, has_references }
    }

    /// Decodes its packed components for an instance. Even a reference that dangles stays inside
    /// that, so that it cannot bind to a node of the outer scene.
    pub(super) fn decoding(&self, scope: &Scope, max_nesting: usize) -> DecodeState {
        let redirects = self.referenced.keys().map(|&id| (id, scope.id(id))).collect();
        DecodeState { redirects, ..DecodeState::new(self.context.clone(), max_nesting) }
    }
}

fn scope_json(json: &mut Json, scope: &Scope) {
    json.redirect_references(&|member| Some(scope.spell(member)));
}

impl Member {
    pub(super) fn node_in(&self, scope: &Scope) -> Node {
        let mut node = Node { id: scope.id(self.node.id), ..self.node.clone() };
        node.json_mut().for_each(|json| scope_json(json, scope));
        node
    }
}

impl Base {
    pub(super) fn payload_in(&self, scope: &Scope) -> Payload {
        let mut payload = self.payload.clone();
        if self.has_references {
            scope_json(&mut payload.json, scope);
        }
        payload
    }
}
