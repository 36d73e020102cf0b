//! The conflicts that no single value shows, since each side's edits make sense only without the other's.
//!
//! To settle one, the side that loses takes those edits back before the values are merged.

use super::arrangement::MemberPath;
use super::departures::Departure;
use super::links::{instances, link_of, listings};
use super::namesakes::Namesakes;
use super::removals::dead_edits;
use super::sides::{Conflict, Side, Sides};
use super::survey::Survey;
use crate::base::error::{ValuePath, clip};
use crate::base::id::NodeId;
use crate::graph::{Graph, Storage};
use crate::model::link::{Link, MemberLink, MemberOverride};
use crate::model::node::INSTANCE;

pub(super) struct Dispute {
    pub conflict: Conflict,
    pub cause: Cause,
}

pub(super) enum Cause {
    Namesakes(Namesakes),
    /// One side removes members, and the other edits one that goes with them, or may.
    Removal {
        instance: NodeId,
        remover: Side,
        removals: Vec<MemberPath>,
        edited: Vec<MemberPath>,
        /// The member, if the edit is to move it.
        moved: Option<NodeId>,
        departure: Departure,
    },
    /// Both sides put a node into one instance, but not under the same member.
    Listing {
        instance: NodeId,
        node: NodeId,
    },
    /// This side links the node to a prefab, from a folder that the other side has left.
    StrayLink {
        node: NodeId,
        linker: Side,
    },
}

impl Dispute {
    pub fn find(graphs: Sides<&Graph>, survey: &Survey) -> Vec<Self> {
        let of_namesakes =
            |it: Namesakes| Self { conflict: it.conflict(), cause: Cause::Namesakes(it) };
        let confused = Namesakes::confused(&graphs.base.tree, [graphs.favoured, graphs.other]);
        let mut found = Vec::from_iter(confused.into_iter().map(of_namesakes));
        for (instance, _) in instances(graphs.favoured) {
            found.extend(listed_two_ways(graphs, instance));
            for side in [Side::Ours, Side::Theirs] {
                let arrangements =
                    survey.arrangements.get(&instance).map(|it| it.as_ref().favouring(side));
                let Some(arrangements) = arrangements else { continue };
                let graphs = graphs.favouring(side);
                let departure = Departure::of(graphs, &survey.differing, instance);
                found.extend(dead_edits(graphs, instance, arrangements, &departure));
                found.extend(departure.against_deletions(graphs, instance, arrangements));
            }
        }
        found
    }

    /// Takes back what the `loser` has done in its `graph`.
    pub fn concede(&self, loser: Side, base: &Graph, graph: &mut Graph) {
        match self.cause {
            Cause::Namesakes(ref namesakes) => namesakes.revert(&base.tree, graph),
            Cause::Removal {
                instance,
                remover,
                ref removals,
                ref edited,
                moved,
                ref departure,
            } => {
                if departure.side == loser {
                    departure.take_back(instance, graph);
                }
                let mut former = parsed_link(base, instance).unwrap_or_default();
                let paths = if loser == remover { removals } else { edited };
                edit_link(graph, instance, |link| {
                    moved.filter(|_| loser != remover).inspect(|&member| unlist(link, member));
                    for path in paths {
                        let former = override_at(&mut former, path).cloned().unwrap_or_default();
                        if let [member] = &path[..]
                            && !former.is_empty()
                        {
                            link.overrides.entry(member.clone()).or_default();
                        }
                        let Some(edits) = override_at(link, path) else { continue };
                        let inner = edits.link.take().filter(|it| matches!(it, MemberLink::To(_)));
                        *edits = MemberOverride { link: inner.or(former.link), ..former };
                    }
                });
            }
            Cause::Listing { instance, node } => {
                edit_link(graph, instance, |link| unlist(link, node))
            }
            Cause::StrayLink { node, linker } => {
                if let Some(slot) = graph.tree.slot(node).filter(|_| loser == linker) {
                    graph.tree.node_mut(slot).set_other_key(INSTANCE, link_of(base, node).cloned());
                }
            }
        }
    }
}

/// In a file both have the instance as the node's parent, and only its link tells the two apart.
fn listed_two_ways(graphs: Sides<&Graph>, instance: NodeId) -> Vec<Dispute> {
    let links = graphs.map(|graph| link_of(graph, instance));
    if links.favoured == links.other {
        return Vec::new();
    }
    let (listed, tree) = (links.map(listings), &graphs.favoured.tree);
    let children = tree.slot(instance).into_iter().flat_map(|slot| tree.children(slot));
    let dispute = |node: NodeId| {
        let is_inside = graphs.map(|it| {
            it.tree.slot(node).and_then(|slot| it.tree.parent_id(slot)) == Some(instance)
        });
        let members = listed.as_ref().map(|listed| listed.get(&node).cloned().flatten());
        if is_inside.base || !is_inside.other || members.favoured == members.other {
            return None;
        }
        let [ours, theirs] = members.ours_and_theirs().map(|member| match member {
            Some(member) => format!("its member {}", clip(&member)),
            None => "the instance itself".to_owned(),
        });
        let within = graphs.favoured.describe(tree.slot(instance)?).text;
        let message =
            format!("within node {within}, ours puts it under {ours}, and theirs under {theirs}");
        let conflict =
            Conflict { node: Some(node), path: ValuePath::of_keys(&["parent"]), message };
        Some(Dispute { conflict, cause: Cause::Listing { instance, node } })
    };
    children.map(|child| tree.node(child).id).filter_map(dispute).collect()
}

pub(super) fn parsed_link(graph: &Graph, instance: NodeId) -> Option<Link> {
    Link::parse(link_of(graph, instance)?).ok()
}

fn edit_link(graph: &mut Graph, instance: NodeId, edit: impl FnOnce(&mut Link)) {
    if let Some((slot, mut link)) = graph.tree.slot(instance).zip(parsed_link(graph, instance)) {
        edit(&mut link);
        graph.tree.node_mut(slot).set_other_key(INSTANCE, Some(link.into_json()));
    }
}

fn override_at<'l>(
    link: &'l mut Link,
    path: &[smol_str::SmolStr],
) -> Option<&'l mut MemberOverride> {
    let (member, rest) = path.split_first()?;
    match link.overrides.get_mut(member)? {
        edits if rest.is_empty() => Some(edits),
        MemberOverride { link: Some(MemberLink::To(inner)), .. } => override_at(inner, rest),
        _ => None,
    }
}

fn unlist(link: &mut Link, node: NodeId) {
    link.children.retain(|child| NodeId::spelled(child) != node);
    for edits in link.overrides.values_mut() {
        edits.children.retain(|child| NodeId::spelled(child) != node);
        if let Some(MemberLink::To(inner)) = &mut edits.link {
            unlist(inner, node);
        }
    }
}
