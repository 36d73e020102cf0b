//! What each id of a document is called here, those that flutter_scene derives for prefabs included.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashMapExt, HashSet};
use smol_str::{SmolStr, format_smolstr};

use super::id::{DocumentId, LocalId};
use super::prefabs::Prefab;
use crate::base::budget::{Budget, entry_of};

pub(super) struct Names {
    pub document: Option<DocumentId>,
    pub nodes: HashSet<LocalId>,
    /// The keys of the resources and the payloads. One id may be in both pools.
    pub assets: HashMap<(AssetPool, LocalId), SmolStr>,
    /// The prefab of each eager instance, if that could be read.
    pub instances: BTreeMap<LocalId, Rc<Prefab>>,
    /// A derived id is a hash, so finding one takes a table of them all. Few documents need it.
    members: OnceCell<HashMap<LocalId, Member>>,
    shared_assets: OnceCell<HashMap<(AssetPool, LocalId), SmolStr>>,
    /// Pays for those tables. They stay empty once it has refused, and the load has failed.
    budget: Budget,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AssetPool {
    Resources,
    Payloads,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub instance: LocalId,
    pub in_prefab: LocalId,
}

/// Which of our nodes is meant, where one of flutter_scene's is a [chain](super::composed) of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Outermost,
    Innermost,
}

impl Names {
    pub fn new(budget: Budget) -> Self {
        let (document, nodes, assets, instances, members, shared_assets) = Default::default();
        Self { document, nodes, assets, instances, members, shared_assets, budget }
    }

    /// Ids are unique only within a document, and an instance's assets join those of the scene.
    pub fn asset_key(&self, name: impl std::fmt::Display) -> SmolStr {
        match self.document {
            Some(document) => format_smolstr!("{document}/{name}"),
            None => format_smolstr!("{name}"),
        }
    }

    pub fn member(&self, id: LocalId) -> Option<Member> {
        self.members().get(&id).copied()
    }

    /// How one of our nodes is spelled, if the id names any.
    pub fn node(&self, id: LocalId, end: End) -> Option<SmolStr> {
        let root = self.instances.get(&id).and_then(|prefab| prefab.only_root);
        let Member { instance, in_prefab } = match root.filter(|_| end == End::Innermost) {
            Some(root) => Member { instance: id, in_prefab: root },
            None if self.nodes.contains(&id) => return Some(id.label()),
            None => self.member(id)?,
        };
        self.instances[&instance].member_of(instance, in_prefab, end)
    }

    /// Looks in the `likely` pool first.
    fn asset(&self, likely: AssetPool, id: LocalId) -> Option<SmolStr> {
        let in_pool =
            |pool| self.assets.get(&(pool, id)).or_else(|| self.shared_assets().get(&(pool, id)));
        let pools = [likely, AssetPool::Resources, AssetPool::Payloads];
        pools.into_iter().find_map(in_pool).cloned()
    }

    fn members(&self) -> &HashMap<LocalId, Member> {
        self.members.get_or_init(|| {
            let counts = self.instances.values().map(|prefab| prefab.nodes);
            let count = counts.fold(0, u64::saturating_add);
            if self.budget.charge(count.saturating_mul(entry_of::<(LocalId, Member)>())).is_err() {
                return HashMap::default();
            }
            let mut table = HashMap::with_capacity(count as usize);
            let members = self.instances.iter().flat_map(|(&instance, prefab)| {
                let ids = prefab.names.nodes.iter().chain(prefab.names.members().keys());
                let ids = ids.filter(|&&id| Some(id) != prefab.only_root);
                ids.map(move |&id| (id.in_instance(instance), Member { instance, in_prefab: id }))
            });
            table.extend(members);
            table
        })
    }

    fn shared_assets(&self) -> &HashMap<(AssetPool, LocalId), SmolStr> {
        self.shared_assets.get_or_init(|| {
            let (mut seen, mut shared) = (HashSet::default(), HashMap::default());
            for prefab in self.instances.values().filter(|&prefab| seen.insert(Rc::as_ptr(prefab)))
            {
                let Some(document) = prefab.names.document else { continue };
                let (own, inherited) = (&prefab.names.assets, prefab.names.shared_assets());
                // The table is copied as it grows.
                let entry = 2 * entry_of::<((AssetPool, LocalId), SmolStr)>();
                if self.budget.charge(entry * (own.len() + inherited.len()) as u64).is_err() {
                    return HashMap::default();
                }
                let assets = own.iter().chain(inherited);
                shared.extend(
                    assets.map(|(&(pool, id), key)| ((pool, id.shared_by(document)), key.clone())),
                );
            }
            shared
        })
    }

    pub fn ids(&self) -> Ids<'_> {
        Ids { names: self, instance: None }
    }
}

/// Resolves the ids in values.
#[derive(Clone, Copy)]
pub(super) struct Ids<'n> {
    pub names: &'n Names,
    /// The instance whose edits these are. An id that the document lacks may be its prefab's.
    pub instance: Option<(LocalId, &'n Prefab)>,
}

impl Ids<'_> {
    /// The node that has the components and the world transform of the one that `id` names.
    pub fn node(self, id: LocalId) -> SmolStr {
        let in_prefab = || {
            let (instance, prefab) = self.instance?;
            prefab.member_of(instance, id, End::Innermost)
        };
        self.names.node(id, End::Innermost).or_else(in_prefab).unwrap_or_else(|| id.label())
    }

    /// The error is the key that stands for an id that names nothing.
    pub fn asset(self, likely: AssetPool, id: LocalId) -> Result<SmolStr, SmolStr> {
        let key = self.names.asset(likely, id).or_else(|| self.instance?.1.names.asset(likely, id));
        key.ok_or_else(|| self.names.asset_key(format_args!("id:{id}")))
    }
}
