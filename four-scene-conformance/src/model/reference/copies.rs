//! Copying nodes under new ids.

use std::collections::BTreeMap;

use super::node::{Node, id_in_prefab, splits};
use super::tree::{Outcome, Tree, require};
use super::values::Id;

/// The new id of each node whose id the library has to mint. Members follow their instances.
pub type Minted = BTreeMap<Id, Id>;

impl Tree {
    /// Copies of `ids`, which are whole subtrees, depth first. `mint` gives a new id to a node that
    /// does not follow an instance, if it needs one.
    fn copies(&self, ids: &[Id], mut mint: impl FnMut(&str) -> Option<Id>) -> (Vec<Node>, Minted) {
        let (mut new_ids, mut minted) = (BTreeMap::<&str, Id>::new(), Minted::new());
        let mut shortest_first = Vec::from_iter(ids);
        shortest_first.sort_by_key(|id| id.len());
        for id in shortest_first {
            // A member that has left follows its instance too, as the prefab's references to it do.
            let instance =
                self.leads_into(id).filter(|it| new_ids.get(it).is_some_and(|new| new != it));
            let new_id = match instance {
                Some(instance) => format!("{}/{}", new_ids[instance], id_in_prefab(id, instance)),
                None => mint(id)
                    .inspect(|it| _ = minted.insert(id.clone(), it.clone()))
                    .unwrap_or(id.clone()),
            };
            new_ids.insert(id, new_id);
        }
        // An id that no node has goes with the instance that it leads into. So does a listed child that
        // has left it, since the copy has the same overrides.
        let renamed = |id: &str, follows: bool| {
            let of_node = |id: &str| new_ids.get(id).cloned().unwrap_or(id.into());
            match self.leads_into(id).filter(|_| follows) {
                Some(instance) => format!("{}/{}", of_node(instance), id_in_prefab(id, instance)),
                None => of_node(id),
            }
        };
        let rename = |id: &str| renamed(id, !self.has(id));
        let relist = |id: &str| renamed(id, !new_ids.contains_key(id));
        let copy =
            |id: &Id| Node { heat: 0, ..self.get(id).unwrap().renamed_apart(&rename, &relist) };
        (ids.iter().map(copy).collect(), minted)
    }

    /// The instance that gives this id to a member, or else the innermost one whose id starts it.
    fn leads_into<'i>(&self, id: &'i str) -> Option<&'i str> {
        let mut instances = splits(id).map(|(instance, _)| instance);
        self.giver(id).or_else(|| instances.rfind(|instance| self.link(instance).is_ok()))
    }

    pub fn duplicate(&mut self, top: &str, mut mint: impl FnMut() -> Id) -> Outcome<Minted> {
        require(self.has(top))?;
        let (copies, minted) = self.copies(&self.subtree(top), |_| Some(mint()));
        let after = self.nodes.iter().position(|node| node.id == top).unwrap() + 1;
        self.nodes.splice(after..after, copies);
        Ok(minted)
    }

    pub fn append(
        &mut self,
        parent: Option<&str>,
        other: &Self,
        mut mint: impl FnMut() -> Id,
    ) -> Outcome<Minted> {
        require(parent.is_none_or(|parent| self.has(parent)))?;
        // An instance cannot keep its id if that leaves its members without theirs.
        let has_nodes_within = |id: &str| {
            self.nodes.iter().any(|node| splits(&node.id).any(|(instance, _)| instance == id))
        };
        let is_taken = |id: &str| {
            self.has(id)
                || self.giver(id).is_some()
                || self.is_in_placeholder(id)
                || other.link(id).is_ok() && has_nodes_within(id)
        };
        let (copies, minted) = other.copies(&other.below(None), |id| is_taken(id).then(&mut mint));
        for node in copies {
            self.nodes.push(Node { parent: node.parent.or(parent.map(Id::from)), ..node });
        }
        Ok(minted)
    }
}
