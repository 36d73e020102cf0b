//! Refusing a save that would replace a file which the scene needs.
//!
//! An ordinary save pays little for this. Lazy prefabs are read only to replace a file that they could
//! lead to, and that the scene was neither loaded from nor saved to.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::load::{self, Source, read_file};
use crate::budget::Budget;
use crate::error::{DiagnosticKind, Error, Result, quote};
use crate::files::{Content, Reading};
use crate::format::{binary, text};
use crate::host::Host;
use crate::id::Slot;
use crate::options::LoadOptions;
use crate::prefab::{paths_in, sources_in, sources_of};
use crate::sources::{Home, Need, real, resolve};

/// Enough of a file to tell one that we wrote.
const START: u64 = 1 << 10;
const FOREIGN_ENDINGS: [&str; 4] = ["gltf", "glb", "fscene", "fsceneb"];

/// Fails if saving what is below `top` as `file` would destroy a prefab or a model.
pub(crate) fn check_replaceable(host: &Host, top: Slot, file: &Path) -> Result<()> {
    let (own, options) = (&host.prefabs.home, LoadOptions::new().limits(host.limits));
    let check = |home: Home| {
        let (budget, unread) = (Budget::new(&host.limits), OnceCell::new());
        let check =
            Check { host, options: &options, home: &home, target: real(file), budget, unread };
        check.run(top)
    };
    // Without a folder, sources start from the working directory, and once saved from the file's.
    if own.folder.is_none() {
        check(own.or_in(Some(Path::new(""))))?;
    }
    check(own.or_in(file.parent()))
}

struct Check<'c> {
    host: &'c Host,
    options: &'c LoadOptions,
    home: &'c Home,
    /// The real file that would be replaced.
    target: PathBuf,
    budget: Budget,
    /// Why a file that the scene needs could not be read, if one could not.
    unread: OnceCell<String>,
}

/// A source that has been resolved, and whether the link that names it is lazy.
type Named = (SmolStr, bool);

fn refusal(message: String) -> Error {
    Error::new(DiagnosticKind::Structure, message)
}

fn cycle() -> Error {
    refusal(
        "the scene holds an instance of this very file, so saving here would make a cycle".into(),
    )
}

impl Check<'_> {
    fn run(&self, top: Slot) -> Result<()> {
        if !fs::metadata(&self.target).is_ok_and(|found| found.is_file() && found.len() > 0) {
            return self.is_no_missing_prefab(top);
        }
        if self.is_scene()? { self.is_no_prefab(top) } else { self.is_no_part_of_a_model() }?;
        // What could not be read may lead to the target. A version of this scene is taken not to be it.
        match self.unread.get() {
            Some(reason) if !self.home.is_own_file(&self.target) && !self.shares_a_node() => {
                Err(refusal(format!(
                    "the scene may need this file, since {reason}; delete the file first if it does not"
                )))
            }
            _ => Ok(()),
        }
    }

    fn shares_a_node(&self) -> bool {
        self.former().is_some_and(|Host { tree, .. }| {
            tree.subtree(Slot::SCENE)
                .skip(1)
                .any(|it| self.host.tree.slot(tree.node(it).id).is_some())
        })
    }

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
        // A model that is damaged or too large to read still has its name.
        let ending = self.target.extension().map(|ending| ending.to_ascii_lowercase());
        let is_named_foreign =
            ending.is_some_and(|it| FOREIGN_ENDINGS.iter().any(|end| it == *end));
        match kind
            .or_else(|error| if is_named_foreign { Ok(Some("another tool's")) } else { Err(error) })
        {
            Ok(Some(description)) => Err(refusal(format!(
                "this is {description} document, which a scene cannot take the place of; save \
                 under another name"
            ))),
            other => Ok(other.is_ok()),
        }
    }

    fn is_no_missing_prefab(&self, top: Slot) -> Result<()> {
        let (saved, _) = self.links(top);
        let is_cycle = saved.iter().any(|(source, is_lazy)| !is_lazy && self.is_target(source));
        if is_cycle { Err(cycle()) } else { Ok(()) }
    }

    fn is_no_prefab(&self, top: Slot) -> Result<()> {
        let (saved, others) = self.links(top);
        if self.any_leads_to_target(&saved, false) {
            return Err(cycle());
        }
        if let Some(source) = self.lazy_way_to_target(&saved, top) {
            return Err(refusal(format!(
                "the scene needs this file for its instance of {}; save under another name",
                quote(source)
            )));
        }
        if top != Slot::SCENE && self.any_leads_to_target(&others, true) && !self.keeps_ids(top) {
            let message = "the scene holds instances of this file, and the subtree does not have its \
                           ids, so their overrides would be lost; load the prefab to edit it";
            return Err(refusal(message.to_owned()));
        }
        Ok(())
    }

    /// Scenes may hold each other lazily, so a way back to a former version of this one is no fault.
    fn lazy_way_to_target<'s>(&self, saved: &'s BTreeSet<Named>, top: Slot) -> Option<&'s SmolStr> {
        let mut sources = saved.iter().map(|(source, _)| source);
        if let Some(source) = sources.clone().find(|source| self.is_target(source)) {
            let names_itself = |former: &Host| {
                let names =
                    |(source, _)| former.prefabs.home.file(source).as_ref() == Some(&self.target);
                sources_of(former).into_iter().any(names)
            };
            if !self.former().is_some_and(|former| names_itself(&former)) {
                return Some(source);
            }
        }
        // A resolver may be slow, and is not asked for what the scene has not loaded.
        let is_within_reach =
            self.home.resolver.is_none() && self.home.check(&self.target, Need::Prefab).is_ok();
        let is_own = top == Slot::SCENE && self.home.is_own_file(&self.target);
        if saved.is_empty() || is_own || !is_within_reach || self.has_every_former_node() {
            return None;
        }
        let mut seen = BTreeSet::new();
        sources.find(|source| self.leads_to_target(source, true, &mut seen))
    }

    fn has_every_former_node(&self) -> bool {
        self.former().is_some_and(|Host { tree, .. }| {
            let mut ids = tree.subtree(Slot::SCENE).skip(1).map(|slot| tree.node(slot).id);
            tree.len() > 0 && ids.all(|id| self.host.tree.slot(id).is_some())
        })
    }

    /// Whether the subtree is an edit of the target. Members are none, since overrides name a
    /// prefab's nodes by the ids that they have in its file.
    fn keeps_ids(&self, top: Slot) -> bool {
        let (host, id) = (self.host, |slot| self.host.tree.node(slot).id);
        let instances = std::iter::successors(Some(id(top)), |&it| Some(host.owner(it)?.0));
        let links = instances.filter_map(|instance| host.link(instance)).collect();
        let around = sources_in(links).into_iter().map(|(it, is_lazy)| (resolve("", it), is_lazy));
        !self.any_leads_to_target(&around.collect(), true)
            && self.former().is_none_or(|Host { tree, .. }| {
                tree.len() == 0
                    || host.tree.subtree(top).skip(1).any(|it| tree.slot(id(it)).is_some())
            })
    }

    /// What the target holds now.
    fn former(&self) -> Option<Host> {
        let options = self.options.within(self.home);
        load::file(&self.target, &options, load::untyped).ok().map(|loaded| loaded.host)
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
        let Some(resolver) = &self.home.resolver else {
            return match (self.home.file(source), source.strip_prefix('/')) {
                (Some(file), _) => file == self.target,
                // The asset root is not known, and could be any folder above the target.
                (None, rooted) => rooted.is_some_and(|rest| self.target.ends_with(rest)),
            };
        };
        // A resolver may read from this very folder, which shows in a file's name and content.
        self.target.file_name() == Path::new(source).file_name()
            && resolver
                .read(source)
                .is_ok_and(|it| fs::read(&self.target).is_ok_and(|own| own == it))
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
            if !seen.insert(self.home.identity(&source)) {
                continue;
            }
            let is_needed = match self.is_target(&source) {
                true if source == self.host.prefabs.home.name => continue,
                true => true,
                false => self.parts_of_model(&source).iter().any(|part| self.is_target(part)),
            };
            if is_needed {
                let message =
                    "the scene needs this file, which would be lost; save under another name";
                return Err(refusal(message.to_owned()));
            }
            pending.extend(
                self.prefab(&source).iter().flat_map(|it| named_by(it, &source, self.home)),
            );
        }
        Ok(())
    }

    #[cfg(feature = "gltf")]
    fn parts_of_model(&self, source: &str) -> Vec<SmolStr> {
        let paths = self.content(source).and_then(|content| {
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

    fn reading(&self, source: &str) -> Reading<'_> {
        let (source, budget) = (source.into(), self.budget.clone());
        Reading { options: self.options, home: self.home, source, budget }
    }

    /// A file that does not exist leads nowhere. A resolver is not asked.
    fn content(&self, source: &str) -> Option<Content> {
        self.home.file(source)?;
        let content = self.reading(source).read(source, Need::Prefab);
        let unread = |error: &io::Error| {
            if error.kind() != ErrorKind::NotFound {
                _ = self.unread.set(format!("{} cannot be read ({error})", quote(source)));
            }
        };
        content.inspect_err(unread).ok()
    }

    fn prefab(&self, source: &str) -> Option<Host> {
        let loaded =
            load::bytes(&self.content(source)?.bytes, &self.reading(source), load::untyped);
        let unread = |_: &Error| _ = self.unread.set(format!("{} does not load", quote(source)));
        loaded.inspect_err(unread).ok().map(|loaded| loaded.host)
    }
}

/// The prefabs and models of the file `source`, whose content is `host`.
fn named_by(host: &Host, source: &str, home: &Home) -> Vec<SmolStr> {
    paths_in(host).iter().map(SmolStr::as_str).map(home.resolver_for(source)).collect()
}
