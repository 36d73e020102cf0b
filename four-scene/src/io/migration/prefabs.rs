//! Finding what a member was at the save version of its override, in the file of its prefab.

use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::overrides::Progress;
use super::stand_in::apply;
use super::{Migrator, version_of};
use crate::base::id::{IdMap, Namesakes, NodeId, Scope};
use crate::base::sources::Need;
use crate::format::{Loaded, Reading};
use crate::graph::{Document, Graph, Storage};
use crate::io::load::Source;
use crate::model::link::Link;
use crate::model::node::{INSTANCE, Node};

/// The prefabs that one load has read for their members' sake.
#[derive(Default)]
pub(in crate::io) struct OldPrefabs {
    /// By a file's identity and a save version, or with 0 as the file has it. `None` if it is not to
    /// be had, which the load itself reports if it needs that prefab.
    versions: HashMap<(PathBuf, u32), Option<Rc<Prefab>>>,
    identities: HashMap<SmolStr, PathBuf>,
    /// How many prefabs are being looked into, one within the other.
    depth: usize,
}

/// A prefab's file, untyped. Its sources start from the top scene's folder.
pub(super) struct Prefab {
    pub graph: Graph,
    version: u32,
    links: IdMap<Rc<Link>>,
}

impl Prefab {
    fn new(graph: Graph, version: u32) -> Rc<Self> {
        let links = graph.links().into_iter().filter_map(|(slot, link)| {
            Some((graph.tree.node(slot).id, Rc::new(Link::parse(&link.to_json()).ok()?)))
        });
        Rc::new(Self { links: links.collect(), graph, version })
    }
}

/// A member as its prefab has it.
pub(super) struct Original {
    /// With the id that it has in `prefab`.
    pub node: Node,
    /// The innermost one, whose file has the node.
    pub prefab: Rc<Prefab>,
    /// Whether it is at the version that was asked for. If not, its prefab is past that.
    pub is_contemporary: bool,
    /// The link that the prefab gives it.
    pub link: Option<Rc<Link>>,
}

impl Original {
    /// With its references spelled as they are outside the instance `scope`.
    pub fn in_scope(mut self, scope: &Scope) -> Self {
        let redirect = |member: &str| Some(scope.spell(member));
        self.node.json_mut().for_each(|json| json.redirect_references(&redirect));
        self
    }

    /// With what an outer link says of it on top.
    pub fn overridden(mut self, link: &Link, member: &str) -> Self {
        link.overrides.get(member).inspect(|edits| apply(edits, &mut self.node));
        self
    }
}

impl Migrator<'_> {
    /// The member spelled `member` in the prefab `source`, at `version` if that can be had.
    pub(super) fn original(
        &mut self,
        source: &str,
        member: &str,
        version: u32,
    ) -> Option<Original> {
        self.deeper(|this| {
            let prefab = this.prefab(source, version)?;
            let (id, is_contemporary) = (NodeId::spelled(member), prefab.version == version);
            if let Some(slot) = prefab.graph.tree.slot(id) {
                let mut node = prefab.graph.tree.node(slot).clone();
                node.set_other_key(INSTANCE, None);
                let link = prefab.links.get(&id).cloned();
                return Some(Original { node, prefab, is_contemporary, link });
            }
            let (link, inner) = Scope::splits(member)
                .find_map(|(instance, inner)| Some((prefab.links.get(&instance)?, inner)))?;
            let mut found = this.within(link, instance_of(member, inner), inner, version)?;
            found.is_contemporary &= is_contemporary;
            Some(found)
        })
    }

    /// A member of the instance that is spelled `instance` and has `link`, with its overrides.
    fn within(
        &mut self,
        link: &Link,
        instance: &str,
        member: &str,
        version: u32,
    ) -> Option<Original> {
        let scope = Scope::new(instance.into());
        let given = Scope::splits(member).find_map(|(_, inner)| {
            let holder = instance_of(member, inner);
            Some((link.overrides.get(holder)?.inner_link()?, scope.spell(holder), inner))
        });
        let found = match given {
            Some((link, holder, inner)) => self.within(link, &holder, inner, version)?,
            None => self.original(&link.source, member, version)?.in_scope(&scope),
        };
        Some(found.overridden(link, member))
    }

    /// Prefabs may hold each other, so the search stops at the depth where a load would.
    fn deeper<T>(&mut self, search: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.prefabs.depth += 1;
        let is_allowed = self.prefabs.depth <= self.reading.options.limits.prefab_depth;
        let found = is_allowed.then(|| search(self)).flatten();
        self.prefabs.depth -= 1;
        found
    }

    /// A prefab that has been migrated up to `version`, unless its file is past that.
    fn prefab(&mut self, source: &str, version: u32) -> Option<Rc<Prefab>> {
        let identities = self.prefabs.identities.entry(source.into());
        let file = identities.or_insert_with(|| self.reading.home.identity(source)).clone();
        let mut prefab = self.remembered((file.clone(), 0), |this| this.read(source))?;
        for from in prefab.version..version {
            prefab = self.remembered((file.clone(), from + 1), |this| {
                let graph = prefab.graph.without_columns();
                let mut document = Document { graph, warnings: Vec::new() };
                document.graph.remember_spellings();
                this.migrate_overrides(&mut document, "", from, &mut Progress::default()).ok()?;
                this.registry.step(from, &mut document).ok()?;
                document.graph.forget_spellings();
                Some(Prefab::new(document.graph, from + 1))
            })?;
        }
        Some(prefab)
    }

    fn remembered(
        &mut self,
        key: (PathBuf, u32),
        make: impl FnOnce(&mut Self) -> Option<Rc<Prefab>>,
    ) -> Option<Rc<Prefab>> {
        if let Some(known) = self.prefabs.versions.get(&key) {
            return known.clone();
        }
        // This is what a prefab that holds itself finds in the meantime.
        self.prefabs.versions.insert(key.clone(), None);
        let made = make(self);
        self.prefabs.versions.insert(key, made.clone());
        made
    }

    fn read(&self, source: &str) -> Option<Rc<Prefab>> {
        let bytes = &self.reading.read(source, Need::Prefab).ok()?.bytes;
        let reading = &Reading { source: source.into(), ..self.reading.of_size(bytes.len()) };
        let read = |content: Source<'_>| content.read_to_migrate(reading);
        let Loaded { mut graph, .. } =
            Source::with_bytes(bytes, &reading.options.limits, read).ok()?;
        graph.rewrite_sources(&reading.home.resolver_for(source));
        graph.ledger.mint.deriving = Some(Namesakes::default());
        let document = Document { graph, warnings: Vec::new() };
        let version = version_of(&document).ok()?;
        Some(Prefab::new(document.graph, version))
    }
}

/// What comes before `/inner` in a member's spelling.
fn instance_of<'s>(member: &'s str, inner: &str) -> &'s str {
    &member[..member.len() - inner.len() - 1]
}
