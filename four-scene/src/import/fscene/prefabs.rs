//! Reading the prefabs of a document. Its overrides cannot be translated without them: they name
//! members by hashes, and change parts of values that ours replace whole.

use std::io::{self, ErrorKind};
use std::rc::Rc;

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use super::composed::Composed;
use super::container::Container;
use super::id::LocalId;
use super::names::{End, Names};
use super::{Role, translate};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::{NodeId, Scope};
use crate::base::sources::resolve;
use crate::format::prefab::nested_too_deep;
use crate::format::{LoadRules, binary, text, unreadable};
use crate::graph::{Storage, Tree};
use crate::import::Foreign;
use crate::import::source::Source;
use crate::import::{Draft, Rules};

/// A document, as the instances of it see it.
pub(super) struct Prefab {
    pub names: Names,
    pub only_root: Option<LocalId>,
    pub tree: Tree,
    /// The nodes that its own instances have merged or edited.
    pub edited: HashMap<LocalId, Composed>,
    /// How many nodes it has once its own instances are expanded.
    pub nodes: u64,
    /// How many prefabs lie within each other in it.
    pub depth: usize,
}

impl Prefab {
    /// How one of its nodes is spelled in an instance.
    pub fn member_of(&self, instance: LocalId, id: LocalId, end: End) -> Option<SmolStr> {
        Some(format_smolstr!("{}/{}", instance.label(), self.names.node(id, end)?))
    }

    /// What an instance gets of one of its nodes.
    pub fn composed_in(&self, instance: LocalId, id: LocalId) -> Option<Composed> {
        let composed =
            self.edited.get(&id).cloned().or_else(|| unedited(&self.names, &self.tree, id));
        Some(composed.filter(|it| !it.is_removed)?.within(&Scope::new(instance.label())))
    }
}

/// A node of a document or of one of its instances, before that document's edits.
pub(super) fn unedited(names: &Names, tree: &Tree, id: LocalId) -> Option<Composed> {
    match tree.slot(NodeId::spelled(&id.label())) {
        Some(slot) => Some(Composed::of(id.label(), tree.node(slot))),
        None => {
            let member = names.member(id)?;
            names.instances[&member.instance].composed_in(member.instance, member.in_prefab)
        }
    }
}

/// What a source turns out to be.
#[derive(Clone)]
pub(super) enum Found {
    Prefab(Rc<Prefab>),
    /// A file in another format, or one that is being read further out.
    Opaque,
    Unreadable(Rc<io::Error>),
}

pub(super) struct Prefabs<'r> {
    pub rules: Rules<'r>,
    known: HashMap<SmolStr, Found>,
    /// The prefabs that are being read, outermost first.
    chain: Vec<SmolStr>,
}

impl<'r> Prefabs<'r> {
    pub fn new(rules: Rules<'r>) -> Self {
        let rules = Rules { load: LoadRules { is_strict: false, ..rules.load }, ..rules };
        Self { rules, known: HashMap::default(), chain: Vec::new() }
    }

    /// Looks beside the document and then at the asset root, and returns the source that holds.
    pub fn find(&mut self, source: &str) -> Result<(SmolStr, Found)> {
        let beside = self.get(resolve(self.chain.last().map_or("", SmolStr::as_str), source))?;
        let is_elsewhere = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::PermissionDenied);
        if matches!(&beside, Found::Unreadable(error) if is_elsewhere(error.kind())) {
            let rooted = resolve("/", source);
            if let found @ (Found::Prefab(_) | Found::Opaque) = self.get(rooted.clone())? {
                return Ok((rooted, found));
            }
        }
        Ok((source.into(), beside))
    }

    fn get(&mut self, source: SmolStr) -> Result<Found> {
        if let Some(known) = self.known.get(&source) {
            return Ok(known.clone());
        }
        if self.chain.contains(&source) {
            return Ok(Found::Opaque);
        }
        let found = match self.rules.reading.read_prefab(&source) {
            Ok(bytes) => {
                if self.chain.len() >= self.rules.limits.prefab_depth {
                    return Err(nested_too_deep(&self.rules.limits));
                }
                self.chain.push(source.clone());
                let parsed = self.parse(&bytes);
                self.chain.pop();
                match parsed {
                    Ok(found) => found,
                    Err(error) if error.kind() == DiagnosticKind::Limit => return Err(error),
                    Err(error) => Found::Unreadable(io::Error::other(first_of(&error)).into()),
                }
            }
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return Err(Error::new(DiagnosticKind::Limit, unreadable(&source, &error).message));
            }
            Err(error) => Found::Unreadable(error.into()),
        };
        Ok(self.known.entry(source).or_insert(found).clone())
    }

    fn parse(&mut self, bytes: &[u8]) -> Result<Found> {
        match Foreign::of_magic(bytes) {
            Some(Foreign::Fsceneb(bytes)) => self.parse_text(Container::parse(bytes)?.text),
            None if !binary::is_binary(bytes) => {
                let text = text::decode(bytes)?;
                match Foreign::of_text(text.trim_start_matches('\u{feff}'))? {
                    Some(Foreign::Fscene(text)) => self.parse_text(text),
                    _ => Ok(Found::Opaque),
                }
            }
            _ => Ok(Found::Opaque),
        }
    }

    fn parse_text(&mut self, text: &str) -> Result<Found> {
        let source = Source::parse(text).map_err(|error| error.into_error(text))?;
        let mut draft = Draft::new(&source, self.rules);
        match translate(&mut draft, source.top(), self, Role::Prefab)? {
            Some(mut prefab) if !draft.findings.has_errors() => {
                prefab.tree = draft.graph.tree;
                Ok(Found::Prefab(prefab.into()))
            }
            _ => Err(draft.findings.into_error(&draft.graph, Some(text))),
        }
    }
}

fn first_of(error: &Error) -> String {
    error.diagnostics()[0].to_string()
}
