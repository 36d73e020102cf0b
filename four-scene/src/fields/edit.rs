//! Editing a component as JSON. Where a load would make do and warn, an edit refuses.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::ValueKind;
use super::blank::blank;
use super::walk::{Absent, reach, unknown, unknown_fields};
use crate::component::{Columns, ComponentInfo, Payload};
use crate::error::{Diagnostic, DiagnosticKind, Error, Result, Step};
use crate::host::Host;
use crate::id::{Labels, Slot};
use crate::json::Json;
use crate::replace::{Content, Preparer};
use crate::scene::Scene;
use crate::wire::{Decoder, Fault, Problem, Shape, conform};

/// A component that is about to be read or edited.
pub(super) struct Draft {
    pub payload: Payload,
    /// [`ValueKind::Any`] unless the component is live.
    pub kind: ValueKind,
    /// Whether `payload` has all the unknown data that the component was loaded with.
    is_complete: bool,
}

impl Host {
    /// The type of the live component that has this name or alias.
    pub(super) fn live_info(&self, slot: Slot, name: &str) -> Option<&'static ComponentInfo> {
        self.rows(slot).map(|(column, _)| column.info).find(|info| info.answers_to(name))
    }

    pub(super) fn current_name<'n>(&self, slot: Slot, name: &'n str) -> &'n str {
        self.live_info(slot, name).map_or(name, |info| info.name())
    }

    pub(super) fn draft(&self, slot: Slot, name: &str) -> Result<Draft> {
        let Some((column, row)) = self.named_row(slot, name) else {
            let payload = self.payload(slot, name)?.ok_or_else(|| {
                let message = unknown("component", name, self.component_names(slot).into_iter());
                self.error(slot, name, Problem::new(DiagnosticKind::InvalidArgument, message))
            })?;
            return Ok(Draft { payload, kind: ValueKind::Any, is_complete: true });
        };
        let (encoder, labels) = (&mut self.codec().encoder, &self.tree.labels);
        let failed = |fault: Fault| self.error(slot, name, fault.into());
        let (mut payload, lost) = column.payload(row, encoder, labels).map_err(failed)?;
        let (version, kind) = (column.info.version(), column.info.value_shape().kind());
        // A lenient type's newer payload need not have this build's fields.
        let is_newer = payload.version > version;
        if is_newer {
            payload = Payload { version, json: column.json(row, encoder, labels).map_err(failed)? };
        }
        Ok(Draft { payload, kind, is_complete: lost.is_empty() && !is_newer })
    }

    /// `draft`'s payload with `value` at `path`. All else keeps its order and its digits.
    pub(super) fn edited(
        &self,
        (slot, name): (Slot, &str),
        draft: &Draft,
        path: &[Step],
        value: &Value,
    ) -> Result<Payload> {
        let (mut payload, limit) = (draft.payload.clone(), self.limits.nesting);
        let part = reach(&mut payload.json, draft.kind.clone(), path, Absent::Add);
        let part = part.map_err(|problem| self.error(slot, name, problem))?;
        *part = (self.updated(part, value, limit.saturating_sub(path.len())))
            .ok_or_else(|| self.error(slot, name, Fault::too_deep(limit).into()))?;
        Ok(payload)
    }

    pub(super) fn keep(&mut self, slot: Slot, name: &str, payload: Payload) {
        self.tree.node_mut(slot).extra_mut().payloads.insert(name.into(), payload);
    }

    fn refuse(&self, slot: Slot, name: &str, problems: Vec<Problem>) -> Result<()> {
        let place = |problem| self.diagnostic(Some(slot), Some(name), problem);
        Error::check(problems.into_iter().map(place).collect())
    }
}

impl Scene {
    /// The type that a component of this name has to be of.
    pub(super) fn required_info(&self, slot: Slot, name: &str) -> Result<&'static ComponentInfo> {
        let preparer = Preparer::new(self)?;
        preparer.info(name).ok_or_else(|| {
            let names: Vec<_> = preparer.registry.components().map(ComponentInfo::name).collect();
            let message = unknown("component", name, names.into_iter());
            self.host.error(slot, name, Problem::new(DiagnosticKind::UnknownComponent, message))
        })
    }

    /// Gives `slot` the component. `before` is the one that it has, if that could be read.
    pub(super) fn set_payload(
        &mut self,
        slot: Slot,
        name: &str,
        payload: Payload,
        before: Option<&Draft>,
    ) -> Result<()> {
        let is_kept = self.host.tree.node(slot).extra().payloads.contains_key(name);
        let info = self.required_info(slot, name);
        if is_kept && !info.as_ref().is_ok_and(|info| payload.version <= info.version()) {
            self.host.keep(slot, name, payload);
            return Ok(());
        }
        let (host, info) = (&self.host, info?);
        let keeps_unknown = self.check(slot, info, &payload, before)?;

        let mut preparer = Preparer::new(self)?;
        (preparer.keeps_invalid, preparer.is_strict) = (false, false);
        let node = slot.as_node().map(|slot| host.tree.node(slot).id);
        let mut prepared = preparer.prepare(node, info.name(), payload)?;
        let column = host.columns.get(info.rust_type()).filter(|column| column.has_residue(slot));
        let may_have_unknown = is_kept || column.is_some();
        let mut refusals = std::mem::take(&mut prepared.warnings);
        refusals.retain(|it| !(may_have_unknown && it.kind() == DiagnosticKind::UnknownData));
        Error::check(refusals.iter().map(Diagnostic::as_refusal).collect())?;

        // As after any other edit, a save puts back what still fits and warns of the rest.
        if let (Some(column), Content::Live(fresh), false) =
            (column, &mut prepared.content, keeps_unknown)
        {
            column.lend_residue(fresh, slot);
        }
        prepared.commit_if_valid(&mut self.host, slot).map(drop)
    }

    /// Refuses what a lenient or a discarding type would let pass, and unknown fields that are new.
    /// Says whether `payload` has all the unknown data that the component had.
    fn check(
        &self,
        slot: Slot,
        info: &ComponentInfo,
        payload: &Payload,
        before: Option<&Draft>,
    ) -> Result<bool> {
        let (name, ours, theirs) = (info.name(), info.version(), payload.version);
        if theirs > ours {
            let message = format!("version {theirs} is newer than this build's {ours}");
            return Err(self.host.error(
                slot,
                name,
                Problem::new(DiagnosticKind::NewerVersion, message),
            ));
        } else if theirs < ours {
            return Ok(false);
        }
        let labels = &mut Labels::default();
        let conformed = conform(info.shape(), &payload.json, false, &HashMap::default(), labels);
        let kind = info.value_shape().kind();
        let former = before.map(|draft| unknown_fields(&kind, &draft.payload.json));
        let (former, mut present) =
            (former.unwrap_or_default(), unknown_fields(&kind, &payload.json));
        let has_all =
            before.is_some_and(|draft| draft.is_complete) && present.len() == former.len();

        // An item may have moved.
        let keys = |problem: &Problem| -> Vec<_> {
            problem.path.0.iter().filter(|step| matches!(step, Step::Key(_))).cloned().collect()
        };
        let former: HashSet<_> = former.iter().map(keys).collect();
        present.retain(|problem| !former.contains(&keys(problem)));
        // Below a value of the wrong type, every key is unknown.
        let is_explained = |problem: &Problem| {
            conformed.errors.iter().any(|error| problem.path.0.starts_with(&error.path.0))
        };
        present.retain(|problem| !is_explained(problem));
        present.extend(conformed.errors);
        self.host.refuse(slot, name, present).map(|()| has_all)
    }

    /// What [`Self::add_component`] starts a component as.
    pub(super) fn first_payload(
        &self,
        slot: Slot,
        info: &'static ComponentInfo,
    ) -> Result<Payload> {
        let json = self.defaults(info).or_else(|| blank(info.value_shape(), &mut Vec::new()));
        let json = json.ok_or_else(|| {
            let message = "it has to refer to a node or an asset; add it with `set_component_json`";
            self.host.error(
                slot,
                info.name(),
                Problem::new(DiagnosticKind::InvalidArgument, message),
            )
        })?;
        Ok(Payload { version: info.version(), json })
    }

    /// No JSON stands for the default of a newtype or an enum, so it is made and then encoded.
    fn defaults(&self, info: &'static ComponentInfo) -> Option<Json> {
        let has_default = match info.shape() {
            Shape::Struct(_, body) => body.fields().iter().all(|field| field.is_optional()),
            Shape::Enum(_, choice) => choice.has_default,
            _ => false,
        };
        let bytes = has_default.then(|| info.shape().all_defaults())?;
        let (mut columns, mut codec) = (Columns::default(), self.host.codec());
        let column = columns.get_or_add(info);
        column.decode(Slot::SCENE, &mut Decoder::of_conformed(&bytes, &mut codec.decoding)).ok()?;
        column.json(0, &mut codec.encoder, &self.host.tree.labels).ok()
    }
}
