//! The base for a merge of branches that have merged each other.
//!
//! Git merges their common ancestors to get one. Where those conflict, each branch has settled that in its
//! own way, and neither has the better claim. So the base gets a value there that no branch has.

use super::Merge;
use crate::base::error::Step;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::split_key;
use crate::codec::json::{Json, set_member};
use crate::diff::{Change, Edit, changes, record, split_path};
use crate::graph::{Document, Graph, Storage};
use crate::model::asset::ASSETS;
use crate::model::node::{Node, PoseKey};
use crate::model::rig::{Clip, Entry, Skin};

const UNSETTLED: &str = "four:unsettled";

impl Merge {
    pub(crate) fn into_ancestor(self) -> Document {
        let theirs = self.clone().prefer_theirs();
        let mut ours = self.prefer_ours();
        let changes = changes(&ours.graph, &theirs.graph, &|_| false);
        let graph = &mut ours.graph;
        graph.ledger.labels.extend(theirs.graph.ledger.labels.clone());
        for change in changes {
            let slot = change.node().and_then(|id| graph.tree.slot(id));
            match (change, slot) {
                (Change::Edit { node: None, edit }, _) => unsettle_section(graph, &edit),
                (Change::Edit { edit, .. }, Some(slot)) => unsettle_value(graph, slot, &edit),
                (Change::Move { .. }, Some(slot)) => {
                    let id = NodeId::spelled(UNSETTLED);
                    let nowhere = graph.tree.slot(id);
                    let nowhere =
                        nowhere.unwrap_or_else(|| graph.tree.add(Node::new(id, ""), Slot::SCENE));
                    graph.tree.move_before(slot, nowhere, None);
                }
                // A branch that has the node has then edited it, which conflicts with deleting it.
                (Change::Remove { .. }, Some(slot)) => mark(graph.tree.node_mut(slot)),
                (Change::Add { node, to, .. }, _) => {
                    let whole = theirs.graph.tree.slot(node).map(|it| theirs.graph.tree.node(it));
                    let mut node = whole.expect("the diff found it there").clone();
                    mark(&mut node);
                    let parent = to.parent.and_then(|id| graph.tree.slot(id));
                    graph.tree.add(node, parent.unwrap_or(Slot::SCENE));
                }
                (_, None) => {}
            }
        }
        ours
    }
}

fn mark(node: &mut Node) {
    node.set_other_key(UNSETTLED, Some(Json::Bool(true)));
}

fn unsettle_value(graph: &mut Graph, slot: Slot, edit: &Edit) {
    let node = graph.tree.node(slot);
    // A pose has to stay one.
    let odd = |count| Json::Array(vec![Json::Number("-1.2345e-37".into()); count]);
    let value = match edit.path.key_at(0).and_then(PoseKey::named) {
        Some(PoseKey::Rotation) => odd(4),
        Some(PoseKey::Matrix) => odd(16),
        Some(_) => odd(3),
        None => Json::String(UNSETTLED.into()),
    };
    let edited = with_value(record::of_node(node), true, edit, value);
    if let Ok(edited) = record::to_node(node.id, edited, &graph.ledger.limits) {
        *graph.tree.node_mut(slot) = edited;
    }
}

fn unsettle_section(graph: &mut Graph, edit: &Edit) {
    let mut record = record::of_scene(graph);
    match (edit.path.key_at(0), edit.path.key_at(1)) {
        // These have to load. Without the entry, both branches have added it.
        (Some(section @ (ASSETS | Skin::SECTION | Clip::SECTION)), entry) => {
            if let Some(Json::Object(entries)) = record.get_mut(section) {
                entries.retain(|(key, _)| entry != Some(key));
            }
        }
        _ => record = with_value(record, false, edit, Json::String(UNSETTLED.into())),
    }
    if let Ok(scene) = record::to_scene(record, record::keeps_invalid(graph), graph.ledger.limits) {
        crate::diff::Plan { scene: Some(scene), ..Default::default() }.carry_out(graph);
    }
}

/// `record` with `value` in place of what an edit changes.
fn with_value(mut record: Json, is_node: bool, edit: &Edit, value: Json) -> Json {
    let path = &edit.path[..edit.path.len() - usize::from(edit.is_splice)];
    let Some((last, way)) = path.split_last() else { return record };
    let is_component = matches!(split_path(is_node, path), (Some(_), []));
    match (way.iter().try_fold(&mut record, Json::part_mut), last) {
        (Some(Json::Object(members)), Step::Key(key)) => {
            members.retain(|(other, _)| !is_component || split_key(other).0 != split_key(key).0);
            set_member(members, key, value);
        }
        (Some(list), index) => {
            list.part_mut(index).into_iter().for_each(|it| it.clone_from(&value))
        }
        (None, _) => {}
    }
    record
}
