//! All that a scene or a world knows beside its nodes and their components.
//!
//! The ledger is the one owner of prefab instances. It has each one's link, knows whether it is loaded,
//! and knows which ids it gives to its members. Those parts are private, and only change together.

mod instance;
mod templates;

pub(crate) use instance::{Expansion, Instance};
pub(crate) use templates::Templates;

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::base::id::{Labels, Mint, NodeId, Scope};
use crate::base::journal::{JournaledMap, Journaling};
use crate::base::limits::Limits;
use crate::base::sources::Home;
use crate::codec::component::Codec;
use crate::codec::wire::Context;
use crate::model::link::Link;
use crate::model::{Member, Sections, Template};

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub labels: Labels,
    pub mint: Mint,
    /// Ids that references may name once no node has them. A seeded mint could make them again.
    pub reserved: HashSet<NodeId>,
    pub sections: Sections,
    pub home: Home,
    pub context: Context,
    /// Those of the load, which go on bounding what is done in memory.
    pub limits: Limits,
    instances: JournaledMap<Instance>,
    /// By the id that a loaded instance gives a member, even one that is removed or has left.
    claims: JournaledMap<Claim>,
    templates: Arc<Templates>,
    /// How many loaded instances each template has, by its address.
    users: HashMap<usize, usize>,
    /// The files whose templates have been read, or have lost an instance, since the last were freed.
    maybe_unused: HashSet<PathBuf>,
    /// The labels of the members of despawned instances, until they are next swept.
    stale_labels: HashSet<NodeId>,
    /// During a recording, the sections that it started with.
    former_sections: Option<Box<Sections>>,
}

/// A loaded instance's hold on the id of one of its members.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub instance: NodeId,
    /// The member's index in the template.
    pub index: usize,
}

impl Ledger {
    pub fn codec(&self) -> Codec {
        Codec::new(&self.context_with_assets(), self.limits.nesting)
    }

    /// The context, with the embedded assets in reach.
    pub fn context_with_assets(&self) -> Context {
        self.sections.rigs.assets().scoped(&self.context, self.limits)
    }

    /// A copy for a document, which keeps its links in its nodes and reads no prefabs.
    pub fn without_instances(&self) -> Self {
        Self {
            labels: self.labels.clone(),
            mint: self.mint.clone(),
            reserved: self.reserved.clone(),
            sections: self.sections.clone(),
            home: self.home.clone(),
            context: self.context.clone(),
            limits: self.limits,
            ..Self::default()
        }
    }

    pub fn instance(&self, id: NodeId) -> Option<&Instance> {
        self.instances.get(&id)
    }

    /// In no particular order.
    pub fn instances(&self) -> impl Iterator<Item = (NodeId, &Instance)> {
        self.instances.iter().map(|(&id, instance)| (id, instance))
    }

    pub fn has_instances(&self) -> bool {
        !self.instances.is_empty()
    }

    pub fn link(&self, instance: NodeId) -> Option<&Link> {
        self.instance(instance).map(Instance::link)
    }

    /// `None` unless the instance is loaded.
    pub fn expansion(&self, instance: NodeId) -> Option<&Expansion> {
        self.instance(instance)?.expansion()
    }

    pub fn is_loaded(&self, instance: NodeId) -> bool {
        self.expansion(instance).is_some()
    }

    #[inline]
    pub fn claim(&self, id: NodeId) -> Option<Claim> {
        self.claims.get(&id).copied()
    }

    /// The member, as its prefab has it, that a claim of this ledger is for.
    pub fn member(&self, claim: Claim) -> &Member {
        let expansion = self.expansion(claim.instance).expect("only a loaded instance has claims");
        &expansion.template.members[claim.index]
    }

    pub fn scope(&self, instance: NodeId) -> Scope {
        Scope::new(self.labels.spell(instance))
    }

    /// Says what a node is as an instance, in place of all that it was. Its members' ids are claimed
    /// and its prefab's skins, clips and assets are inherited for as long as it is loaded.
    pub fn set_instance(&mut self, id: NodeId, mut instance: Instance) {
        let former = self.instances.remove(id);
        former.as_ref().inspect(|former| instance.take_place_of(former));
        let [old, new] =
            [former.as_ref(), Some(&instance)].map(|it| Some(&it?.expansion()?.template));
        if !old.zip(new).is_some_and(|(old, new)| Arc::ptr_eq(old, new)) {
            old.inspect(|template| self.release(id, template));
            new.inspect(|template| self.hold(id, template));
        }
        self.instances.insert(id, instance);
    }

    /// Gives the members of a `narrowed` copy of a loaded instance the overrides that they have there.
    pub fn set_overrides(&mut self, id: NodeId, narrowed: &Instance) {
        if let Some(instance) = self.instances.edit(id) {
            instance.take_overrides_of(narrowed);
        }
    }

    /// Makes a node no instance. What it has inherited goes too.
    pub fn remove_instance(&mut self, id: NodeId) -> Option<Instance> {
        let instance = self.instances.remove(id)?;
        instance.expansion().inspect(|expansion| self.release(id, &expansion.template));
        Some(instance)
    }

    /// As [`Self::remove_instance`], but what it has inherited becomes the scene's own.
    pub fn unpack(&mut self, id: NodeId) {
        self.sections.rigs.adopt(id);
        self.remove_instance(id);
    }

    /// Notes how the ids are spelled that a loaded instance's prefab has or refers to.
    pub fn learn_labels_of(&mut self, instance: NodeId) {
        let Some(template) = self.expansion(instance).map(|it| it.template.clone()) else { return };
        let members = template.members.iter().map(|member| (&member.node.id, &member.spelled));
        let scope = self.scope(instance);
        for (&id, spelled) in members.chain(&template.referenced) {
            self.labels.learn(scope.id(id), scope.spell(spelled));
        }
    }

    /// Forgets the instances among nodes that are gone for good.
    pub fn forget(&mut self, gone: &[NodeId]) {
        for &id in gone.iter().filter(|id| self.instances.contains_key(id)).collect::<Vec<_>>() {
            if let Some(template) = self.expansion(id).map(|it| it.template.clone()) {
                let (scope, members) = (self.scope(id), template.index.keys());
                self.stale_labels
                    .extend(members.chain(template.referenced.keys()).map(|&it| scope.id(it)));
            }
            self.remove_instance(id);
        }
    }

    pub fn stale_label_count(&self) -> usize {
        self.stale_labels.len()
    }

    /// Drops the labels of despawned instances' members, since a game spawns instances without end. A
    /// label stays if it `is_needed`, or leads into an instance that is still there.
    pub fn sweep_labels(&mut self, is_needed: impl Fn(NodeId) -> bool) {
        for id in std::mem::take(&mut self.stale_labels) {
            let mut around = Scope::splits(self.labels.get(id).unwrap_or_default());
            if !is_needed(id) && !around.any(|(instance, _)| self.instances.contains_key(&instance))
            {
                drop(around);
                self.labels.forget(id);
            }
        }
    }

    /// Takes in what another ledger knows of nodes that move here from its graph.
    pub fn absorb(&mut self, other: Self) {
        self.labels.extend(other.labels);
        if self.mint.is_seeded {
            self.reserved.extend(other.reserved);
        }
        self.sections.rigs.absorb(&other.sections.rigs);
        self.sections.held_state.absorb(other.sections.held_state);
        self.sections.comments.absorb(&other.sections.comments);
        let mut instances = Vec::from_iter(other.instances.into_entries());
        // Outer ones come first, as in a load. An inner one may have a removed member with the same id.
        instances.sort_by_key(|&(id, _)| self.labels.get(id).map_or(0, str::len));
        instances.into_iter().for_each(|(id, instance)| self.set_instance(id, instance));
    }

    fn hold(&mut self, instance: NodeId, template: &Arc<Template>) {
        let scope = self.scope(instance);
        for (index, member) in template.members.iter().enumerate() {
            self.claims.or_insert(scope.id(member.node.id), Claim { instance, index });
        }
        self.sections.rigs.inherit(&template.rigs, instance, &|id| scope.id(id));
        *self.users.entry(Arc::as_ptr(template).addr()).or_default() += 1;
    }

    fn release(&mut self, instance: NodeId, template: &Arc<Template>) {
        let scope = self.scope(instance);
        for id in template.members.iter().map(|member| scope.id(member.node.id)) {
            if self.claim(id).is_some_and(|claim| claim.instance == instance) {
                self.claims.remove(id);
            }
        }
        self.sections.rigs.disinherit(instance);
        let address = Arc::as_ptr(template).addr();
        match self.users.get_mut(&address) {
            Some(users @ 2..) => *users -= 1,
            _ => {
                self.users.remove(&address);
                self.maybe_unused.insert(template.file.clone());
            }
        }
    }

    /// Makes room for the members of instances that are about to be loaded.
    pub fn reserve(&mut self, instances: usize, members: usize) {
        self.instances.reserve(instances);
        self.claims.reserve(members);
        self.labels.reserve(members);
    }
}

/// What has been written during a recording.
impl Ledger {
    pub fn journal(&mut self, journaling: Journaling) {
        self.instances.journal(journaling);
        self.claims.journal(journaling);

        match (journaling, &mut self.former_sections) {
            (Journaling::Start, former) => *former = Some(self.sections.as_filed().into()),
            (Journaling::Swap, Some(former)) => std::mem::swap(&mut self.sections, former),
            (_, former) => *former = None,
        }
    }

    pub fn former_sections(&self) -> Option<&Sections> {
        self.former_sections.as_deref()
    }

    /// The nodes that have become instances, have ceased to be, or have got another link.
    pub fn edited_instances(&self) -> impl Iterator<Item = NodeId> {
        self.instances.edited()
    }
}

/// The prefabs that have been read.
impl Ledger {
    pub fn templates(&self) -> &Arc<Templates> {
        &self.templates
    }

    /// A template that is here already stays.
    pub fn add_templates(&mut self, new: Templates) {
        if !new.is_empty() {
            self.maybe_unused.extend(new.files().cloned());
            Arc::make_mut(&mut self.templates).extend(new);
        }
    }

    /// Makes the next load read its prefab afresh. Loaded instances keep the templates that they have.
    pub fn clear_templates(&mut self) {
        self.templates = Arc::default();
    }

    pub fn free_unused_templates(&mut self) {
        for file in std::mem::take(&mut self.maybe_unused) {
            let template = self.templates.of_file(&file);
            if template.is_some_and(|it| !self.users.contains_key(&Arc::as_ptr(it).addr())) {
                Arc::make_mut(&mut self.templates).remove(&file);
            }
        }
    }
}
