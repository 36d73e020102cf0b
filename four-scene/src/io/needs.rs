//! Refusing a save that would replace a file which the scene needs.
//!
//! An ordinary save pays little for this. A new file needs no check, and a file that the scene was
//! loaded from or saved to is compared with its eager prefabs only.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::load::{self, Source, read_file};
use crate::error::{DiagnosticKind, Error, Result, quote};
use crate::files::Reading;
use crate::format::{binary, text};
use crate::host::Host;
use crate::id::{NodeId, Slot};
use crate::json::Json;
use crate::options::LoadOptions;
use crate::prefab::{sources_in, sources_of};
use crate::sources::{Home, Need, real, resolve};

/// Enough of a file to tell one that we wrote.
const START: u64 = 1 << 10;

/// Fails if saving what is below `top` as `file` would destroy a prefab or a model.
pub(crate) fn check_replaceable(host: &Host, top: Slot, file: &Path) -> Result<()> {
    if !file.is_file() {
        return Ok(());
    }
    let (options, home) =
        (LoadOptions::new().limits(host.limits), host.prefabs.home.or_in(file.parent()));
    let check = Check { host, options: &options, home: &home, target: real(file) };
    let is_scene = check.is_scene()?;
    if home.has_resolver {
        Ok(())
    } else if is_scene {
        check.is_no_prefab(top)
    } else {
        check.is_no_part_of_a_model()
    }
}

struct Check<'c> {
    host: &'c Host,
    options: &'c LoadOptions,
    home: &'c Home,
    /// The real file that would be replaced.
    target: PathBuf,
}

/// A source that has been resolved, and whether the link that names it is lazy.
type Named = (SmolStr, bool);

fn refusal(message: String) -> Error {
    Error::new(DiagnosticKind::Structure, message)
}

impl Check<'_> {
    /// Whether the target starts as a file of ours. Fails if it is another tool's.
    fn is_scene(&self) -> Result<bool> {
        let mut start = Vec::new();
        _ = File::open(&self.target).and_then(|file| file.take(START).read_to_end(&mut start));
        if binary::is_binary(&start)
            || matches!(text::identify(&String::from_utf8_lossy(&start)), Ok(None))
        {
            return Ok(true);
        }
        let kind = read_file(&self.target, &self.options.limits).and_then(|bytes| {
            Source::with_bytes(&bytes, &self.options.limits, |source| match source {
                Source::Foreign(foreign) => Ok(Some(foreign.description())),
                _ => Ok(None),
            })
        });
        match kind {
            Ok(Some(description)) => Err(refusal(format!(
                "this is {description} document, which a scene cannot take the place of; save \
                 under another name"
            ))),
            other => Ok(other.is_ok()),
        }
    }

    fn is_no_prefab(&self, top: Slot) -> Result<()> {
        let (saved, others) = self.links(top);
        if self.any_leads_to_target(&saved, false) {
            let message =
                "the scene holds an instance of this very file, so saving here would make a cycle";
            return Err(refusal(message.to_owned()));
        }
        if (saved.is_empty() && others.is_empty())
            || (top == Slot::SCENE && self.home.is_own_file(&self.target))
        {
            return Ok(());
        }
        let former = load::file(&self.target, self.options, load::untyped).ok().map(|it| it.host);
        if let Some(through) = self.lazy_way_to_target(&saved, former.as_ref()) {
            return Err(refusal(format!(
                "the scene needs this file for its instance of {}; save under another name",
                quote(through)
            )));
        }
        if top == Slot::SCENE {
            return Ok(());
        }
        // Overrides name a prefab's nodes by their ids, which members do not have.
        let keeps_ids = former.is_none_or(|former| {
            let mut saved =
                self.host.tree.subtree(top).skip(1).map(|it| self.host.tree.node(it).id);
            former.tree.len() == 0 || saved.any(|id| former.tree.slot(id).is_some())
        });
        if !keeps_ids && self.any_leads_to_target(&others, true) {
            let message = "the scene holds instances of this file, and the subtree has none of its \
                           ids, so their overrides would be lost; load the prefab to edit it";
            return Err(refusal(message.to_owned()));
        }
        Ok(())
    }

    /// Scenes may hold each other lazily, so a way back to a former version of this one is no fault.
    fn lazy_way_to_target<'s>(
        &self,
        saved: &'s BTreeSet<Named>,
        former: Option<&Host>,
    ) -> Option<&'s SmolStr> {
        let former_links = former.map(linked_files).unwrap_or_default();
        let is_held_already = |source: &SmolStr| {
            self.home
                .file(source)
                .is_some_and(|file| former_links.iter().any(|(_, it)| *it == file))
        };
        let mut suspects = saved.iter().filter(|(source, _)| !is_held_already(source));
        if let Some((source, _)) = suspects.clone().find(|(source, _)| self.is_target(source)) {
            return Some(source);
        }
        // Another save of the same game has mostly the same instances. Its rooms need not be read.
        let is_ours = |(id, file): &&(NodeId, PathBuf)| {
            let source = self.host.link(*id).and_then(|link| link.get("source")?.as_str());
            source.and_then(|source| self.home.file(source)).as_ref() == Some(file)
        };
        if 2 * former_links.iter().filter(is_ours).count() > former_links.len() {
            return None;
        }
        let mut seen = BTreeSet::new();
        suspects.find(|(source, _)| self.leads_to_target(source, true, &mut seen)).map(|(it, _)| it)
    }

    /// The sources of the links that would be saved, and those of the scene's other links.
    fn links(&self, top: Slot) -> (BTreeSet<Named>, BTreeSet<Named>) {
        let host = self.host;
        let below: Option<BTreeSet<_>> =
            (top != Slot::SCENE).then(|| host.tree.subtree(top).skip(1).collect());
        let is_below = |slot: Slot| below.as_ref().is_none_or(|below| below.contains(&slot));
        // A placeholder that comes with a prefab is that prefab's link, unless it is written out.
        let is_inherited = |slot| {
            host.owner(host.tree.node(slot).id).is_some_and(|(instance, member)| {
                host.tree.slot(instance).is_some_and(is_below)
                    && host.prefabs.loaded[&instance].template.members[member].node.link().is_some()
            })
        };
        let is_written = |slot| is_below(slot) && !is_inherited(slot);
        let (mut saved, mut others) = (BTreeSet::new(), BTreeSet::new());
        for (slot, link) in host.links() {
            let list = if is_written(slot) { &mut saved } else { &mut others };
            list.extend(sources_in(vec![link]));
        }
        let resolved = |list: BTreeSet<(&str, bool)>| {
            list.into_iter().map(|(source, is_lazy)| (resolve("", source), is_lazy)).collect()
        };
        (resolved(saved), resolved(others))
    }

    fn is_target(&self, source: &str) -> bool {
        self.home.file(source).as_ref() == Some(&self.target)
    }

    /// `lazily` says whether lazy links count.
    fn any_leads_to_target(&self, sources: &BTreeSet<Named>, lazily: bool) -> bool {
        let mut seen = BTreeSet::new();
        let mut followed = sources.iter().filter(|(_, is_lazy)| lazily || !is_lazy);
        followed.any(|(source, _)| self.leads_to_target(source, lazily, &mut seen))
    }

    fn leads_to_target(
        &self,
        source: &SmolStr,
        lazily: bool,
        seen: &mut BTreeSet<PathBuf>,
    ) -> bool {
        let mut pending = vec![source.clone()];
        while let Some(source) = pending.pop() {
            if !seen.insert(self.home.identity(&source)) {
                continue;
            }
            match self.host.prefabs.templates.get(&source) {
                _ if self.is_target(&source) => return true,
                Some(template) if !lazily => pending.extend(template.sources.iter().cloned()),
                _ => pending.extend(self.prefab(&source).iter().flat_map(|prefab| {
                    let resolve = self.home.resolver_for(&source);
                    let named =
                        sources_of(prefab).into_iter().filter(|&(_, is_lazy)| lazily || !is_lazy);
                    named.map(|(source, _)| resolve(source)).collect::<Vec<_>>()
                })),
            }
        }
        false
    }

    /// A model keeps its geometry in files of any name, and often in one that ends in `.bin`.
    fn is_no_part_of_a_model(&self) -> Result<()> {
        let own_file = Some(self.host.prefabs.home.name.clone()).filter(|name| !name.is_empty());
        let mut pending: Vec<_> =
            own_file.into_iter().chain(named_by(self.host, "", self.home)).collect();
        let mut seen = BTreeSet::new();
        while let Some(source) = pending.pop() {
            if self.is_target(&source) && source != self.host.prefabs.home.name {
                let message =
                    "the scene needs this file, which would be lost; save under another name";
                return Err(refusal(message.to_owned()));
            }
            if seen.insert(self.home.identity(&source)) {
                pending.extend(self.parts_of_model(&source));
                pending.extend(
                    self.prefab(&source).iter().flat_map(|it| named_by(it, &source, self.home)),
                );
            }
        }
        Ok(())
    }

    #[cfg(feature = "gltf")]
    fn parts_of_model(&self, source: &str) -> Vec<SmolStr> {
        let content = Reading::new(self.options, self.home).read(source, Need::Prefab).ok();
        let paths = content.and_then(|content| {
            let paths =
                Source::with_bytes(&content.bytes, &self.options.limits, |file| match file {
                    Source::Foreign(model) => Ok(crate::import::named_files(model)),
                    _ => Ok(Vec::new()),
                });
            paths.ok()
        });
        let resolve = self.home.resolver_for(source);
        paths.into_iter().flatten().map(|path| resolve(&path)).collect()
    }

    #[cfg(not(feature = "gltf"))]
    fn parts_of_model(&self, _: &str) -> Vec<SmolStr> {
        Vec::new()
    }

    /// A prefab that does not load leads nowhere.
    fn prefab(&self, source: &SmolStr) -> Option<Host> {
        let reading = Reading { source: source.clone(), ..Reading::new(self.options, self.home) };
        let content = reading.read(source, Need::Prefab).ok()?;
        load::bytes(&content.bytes, &reading, load::untyped).ok().map(|loaded| loaded.host)
    }
}

/// The prefabs and models of the file `source`, whose content is `host`.
fn named_by(host: &Host, source: &str, home: &Home) -> Vec<SmolStr> {
    let (resolve, models) = (home.resolver_for(source), host.models());
    let prefabs = sources_of(host).into_iter().map(|(source, _)| source);
    let named: BTreeSet<_> = prefabs.chain(models.iter().map(SmolStr::as_str)).collect();
    named.into_iter().map(resolve).collect()
}

/// Each instance of a document, with the real file that it links to.
fn linked_files(host: &Host) -> Vec<(NodeId, PathBuf)> {
    let file = |(slot, link): (Slot, &Json)| {
        Some((host.tree.node(slot).id, host.prefabs.home.file(link.get("source")?.as_str()?)?))
    };
    host.links().filter_map(file).collect()
}
