//! Turning a loaded prefab into a template.

use std::path::PathBuf;
use std::sync::Arc;

use smol_str::SmolStr;

use super::conventions::Conventions;
use crate::base::budget::{Budget, block, block_of, table_of};
use crate::base::error::Result;
use crate::base::id::{IdMap, NodeId, Slot};
use crate::codec::component::Payload;
use crate::codec::wire::Fault;
use crate::graph::{Graph, Storage};
use crate::model::node::NODE_COST;
use crate::model::{Base, Demand, Member, Template};

/// `file` is the identity of `source`. The template is charged to `budget` as that file's content.
pub(crate) fn build(
    graph: &Graph,
    source: &str,
    file: PathBuf,
    budget: &Budget,
) -> Result<Template> {
    let count = graph.tree.len();
    budget.charge_content(block_of::<Member>(count) + table_of::<(NodeId, usize)>(count))?;
    let mut template = Template {
        members: Vec::with_capacity(count),
        roots: Vec::new(),
        index: IdMap::default(),
        referenced: IdMap::default(),
        sources: (graph.ledger.instances().filter_map(|(_, instance)| instance.expansion()))
            .flat_map(|inner| inner.template.sources.iter().cloned())
            .chain([source.into()])
            .collect(),
        rigs: graph.ledger.sections.rigs.clone(),
        context: graph.ledger.context_with_assets(),
        is_left_handed: Conventions::of(graph).is_left_handed,
        file,
        demand: Demand::default(),
    };
    let mut encoder = graph.ledger.codec().encoder;
    encoder.budget = budget.clone();
    for slot in graph.tree.subtree(Slot::SCENE).skip(1) {
        let node = graph.tree.node(slot);
        budget.charge_content(node.cost_of_copy() - NODE_COST + block_of::<usize>(1))?;
        let mut node = node.clone();
        let kept = if node.details.is_some() {
            node.edit_details(|details| std::mem::take(&mut details.payloads))
        } else {
            Default::default()
        };
        let count = kept.len() + graph.tree.components(slot).count();
        budget.charge_items::<Base>(count)?;
        let mut components = Vec::with_capacity(count);
        components.extend(kept.into_entries().map(|(name, payload)| template.base(name, payload)));
        for live in graph.tree.components(slot) {
            let failed = |fault: Fault| graph.error(slot, live.info.name(), fault.into());
            encoder.clear();
            let (payload, _) = live.payload(&mut encoder, &graph.ledger.labels).map_err(failed)?;
            live.encode(&mut encoder).map_err(failed)?;
            budget.charge_content(block(encoder.bytes.len()))?;
            let packed = live.kept_fields.is_none().then(|| encoder.bytes.clone());
            let base = template.base(live.info.name().into(), payload);
            let former =
                graph.ledger.sections.held_state.former_payloads.get(&(slot, live.info.name()));
            let former = former.cloned().map(Box::new);
            components.push(Base { info: Some(live.info), packed, former, ..base });
        }
        components.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        // An instance that is expanded is no more than its members. A placeholder stays one.
        let placeholder = graph.ledger.instance(node.id).filter(|it| it.expansion().is_none());
        let link = placeholder.map(|instance| Arc::new(instance.link().clone()));
        let parent = graph
            .tree
            .parent(slot)
            .as_node()
            .map(|parent| template.index[&graph.tree.node(parent).id]);
        let index = template.members.len();
        parent
            .map_or(&mut template.roots, |parent| &mut template.members[parent].children)
            .push(index);
        template.index.insert(node.id, index);
        let spelled = graph.ledger.labels.spell(node.id);
        let children = Vec::new();
        template.members.push(Member { node, spelled, parent, children, components, link });
    }
    budget.charge_content(table_of::<(NodeId, SmolStr)>(template.referenced.len()))?;
    template.demand = Demand::of(&template, graph);
    Ok(template)
}

impl Template {
    fn base(&mut self, name: SmolStr, payload: Payload) -> Base {
        let mut has_references = false;
        payload.json.visit_references(&mut |_, spelled| {
            self.referenced.insert(NodeId::spelled(spelled), spelled.into());
            has_references = true;
        });
        Base { name, payload, info: None, packed: None, has_references, former: None }
    }
}
