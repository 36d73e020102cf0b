//! The file's changes to components, decoded and ready to go on their nodes.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::three_way::merged;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::NodeId;
use crate::codec::component::{ComponentInfo, Payload};
use crate::codec::parts::Grain;
use crate::codec::value::mentions;
use crate::codec::wire::Problem;
use crate::diff::Level;
use crate::edit::{Content, Prepared, Preparer};
use crate::graph::{Graph, Storage};
use crate::model::node::Node;

/// A node, or with `None` the scene as the holder of its globals.
type Holder = Option<NodeId>;

#[derive(Default)]
pub(super) struct Components {
    pub removed: Vec<(Holder, SmolStr)>,
    pub prepared: Vec<(Holder, Prepared)>,
    /// Each of those, by its current name.
    touched: HashSet<(Holder, SmolStr)>,
}

pub(super) struct Planner<'p> {
    pub live: &'p Graph,
    pub preparer: Preparer<'p>,
    /// Whether a component has to come out just as it is given.
    pub is_exact: bool,
    pub warnings: &'p mut Vec<Diagnostic>,
    pub planned: Components,
}

impl Planner<'_> {
    /// `old` is blank for a node that the file adds.
    pub fn node(&mut self, holder: Holder, old: &Node, new: &Node) -> Result<()> {
        let (before, now) = (&old.details().payloads, &new.details().payloads);
        let types = &self.preparer.registry.clone().types;
        for (name, payload) in now.iter() {
            let former = before.get(name).filter(|_| types.outranking(name, before).is_none());
            match types.outranking(name, now) {
                None if former == Some(payload) => {}
                None => self.put(holder, name, former, payload)?,
                Some(used) if now.get(used) == Some(payload) => {}
                Some(used) => {
                    let slot = self.live.existing_or_scene(holder).ok();
                    let warning = self.live.diagnostic(slot, Some(name), Problem::outranked(used));
                    self.warnings.push(warning);
                }
            }
        }
        let is_gone =
            |name: &&SmolStr| !now.contains_key(name) && types.outranking(name, before).is_none();
        for name in before.keys().filter(is_gone) {
            if self.planned.touched.insert((holder, self.current_name(name))) {
                self.planned.removed.push((holder, name.clone()));
            }
        }
        Ok(())
    }

    fn current_name(&self, name: &str) -> SmolStr {
        self.preparer.info(name).map_or(name, |info| info.name()).into()
    }

    fn put(
        &mut self,
        holder: Holder,
        name: &str,
        old: Option<&Payload>,
        new: &Payload,
    ) -> Result<()> {
        let slot = self.live.existing_or_scene(holder).ok();
        let note = |message| {
            self.live.diagnostic(slot, Some(name), Problem::new(DiagnosticKind::Conflict, message))
        };
        if !self.planned.touched.insert((holder, self.current_name(name))) {
            return Err(note("this component is given twice, perhaps under a former name").into());
        }
        let mut prepared = None;
        match old.zip(slot).map(|(old, slot)| (old, self.live.payload(slot, name))) {
            Some((_, Ok(None))) => {
                self.warnings.push(note("the file changes it, but it has been removed"));
                return Ok(());
            }
            Some((old, Ok(Some(live)))) if live != *old => {
                let mixed = mixed(self.preparer.info(name), old, &live, new);
                prepared = self.preparer.prepare(holder, name, mixed).ok().filter(is_sound);
                if prepared.is_none() {
                    let message = "the file's change does not fit the live values of its other \
                                   fields, so it gets all of them from the file";
                    self.warnings.push(note(message));
                }
            }
            // Or the live one cannot be saved, and so has nothing to contribute.
            _ => {}
        }
        let prepared =
            prepared.map_or_else(|| self.preparer.prepare(holder, name, new.clone()), Ok)?;
        if self.is_exact && !is_sound(&prepared) && !matches!(prepared.content, Content::Kept(_)) {
            return Error::check(prepared.warnings.iter().map(Diagnostic::as_refusal).collect());
        }
        self.planned.prepared.push((holder, prepared));
        Ok(())
    }

    /// Decodes again what names an embedded asset that has changed, which gets it the new handle.
    /// Returns the nodes that have such a component.
    pub fn refresh_assets(&mut self) -> Vec<NodeId> {
        let (live, mut nodes) = (self.live, Vec::new());
        let mut encoder = live.ledger.codec().encoder;
        for column in
            live.tree.columns.all.iter().filter(|_| !self.preparer.changed_assets.is_empty())
        {
            let name = column.info.name();
            for (row, &slot) in column.holders().iter().enumerate() {
                let holder = slot.as_node().map(|slot| live.tree.node(slot).id);
                encoder.clear();
                if column.encode(row, &mut encoder).is_err()
                    || !mentions(&encoder.bytes, &self.preparer.changed_assets)
                    || self.planned.touched.contains(&(holder, name.into()))
                {
                    continue;
                }
                let Ok(Some(payload)) = live.payload(slot, name) else { continue };
                match self.preparer.prepare(holder, name, payload) {
                    Ok(prepared) => {
                        self.planned.prepared.push((holder, prepared));
                        nodes.extend(holder);
                    }
                    // It keeps the asset that it has.
                    Err(error) => self.warnings.extend_from_slice(error.diagnostics()),
                }
            }
        }
        nodes
    }
}

/// Whether the type took the payload as it is, and did not make do.
fn is_sound(prepared: &Prepared) -> bool {
    use DiagnosticKind::{InvalidValue, Migration};
    !prepared.warnings.iter().any(|warning| matches!(warning.kind(), InvalidValue | Migration))
}

/// The parts that the file has changed, with the live values of the others.
fn mixed(info: Option<&ComponentInfo>, old: &Payload, live: &Payload, new: &Payload) -> Payload {
    let level = Level::Value(Grain::of_payload(info, new.version));
    let is_one_version = old.version == new.version && live.version == new.version;
    let json = is_one_version.then(|| merged(level, [old, live, new].map(|it| Some(&it.json))));
    json.flatten().map_or_else(|| new.clone(), |json| Payload { json, ..*new })
}
