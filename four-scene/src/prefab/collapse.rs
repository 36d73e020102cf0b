//! Taking members out of the tree.

use crate::host::Host;
use crate::id::{NodeId, Slot};

/// Despawns a member and the members below it. The nodes that were added to them are not the
/// prefab's to take along, so they move up to the instance.
pub(super) fn evict(host: &mut Host, instance: Slot, member: NodeId) {
    let Some(top) = host.tree.slot(member) else { return };
    let is_member = |slot| host.lies_in(host.tree.node(slot).id, host.tree.node(instance).id);
    let (members, added): (Vec<_>, Vec<_>) =
        host.tree.subtree(top).partition(|&slot| is_member(slot));
    let added: Vec<_> =
        added.into_iter().filter(|&slot| is_member(host.tree.parent(slot))).collect();
    for slot in added {
        host.tree.relocate(slot, instance, None).expect("an instance is not below its own members");
    }
    // Their labels stay, for the references that lead into them.
    members.iter().for_each(|&slot| host.end_expansion(host.tree.node(slot).id));
    host.despawn(top);
}

/// Takes an instance's members out of the tree, which leaves a placeholder.
pub(crate) fn collapse(host: &mut Host, slot: Slot) {
    let id = host.tree.node(slot).id;
    let children = host.tree.children(slot).map(|child| host.tree.node(child).id);
    let roots: Vec<_> =
        children.filter(|&child| host.owner(child).is_some_and(|(owner, _)| owner == id)).collect();
    roots.into_iter().for_each(|root| evict(host, slot, root));
    host.end_expansion(id);
}
