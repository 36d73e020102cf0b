//! Editing a component as JSON. Where a load would make do and warn, an edit refuses.

use foldhash::HashSet;
use serde_json::Value;

use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result, Step};
use crate::base::id::{Labels, Slot};
use crate::codec::component::{Columns, ComponentInfo, Payload};
use crate::codec::fields::{Absent, ValueKind, blank, reach, unknown, unknown_fields};
use crate::codec::json::Json;
use crate::codec::wire::{ConformRules, Decoder, Fault, Problem, Shape, Unmarked, conform};
use crate::edit::{Content, Preparer};
use crate::format::LoadOptions;
use crate::graph::{Graph, Storage};

/// A component that is about to be read or edited.
pub(crate) struct Editable {
    pub payload: Payload,
    /// [`ValueKind::Any`] unless the component is live.
    pub kind: ValueKind,
    /// Whether `payload` has all the unknown data that the component was loaded with.
    is_complete: bool,
}

impl Graph {
    /// The type of the live component that has this name or alias.
    pub(crate) fn live_info(&self, slot: Slot, name: &str) -> Option<&'static ComponentInfo> {
        self.tree.components(slot).map(|live| live.info).find(|info| info.answers_to(name))
    }

    pub(crate) fn current_name<'n>(&self, slot: Slot, name: &'n str) -> &'n str {
        self.live_info(slot, name).map_or(name, |info| info.name())
    }

    pub(crate) fn editable(&self, slot: Slot, name: &str) -> Result<Editable> {
        let Some(live) = self.live(slot, name) else {
            let payload = self.payload(slot, name)?.ok_or_else(|| {
                let message = unknown("component", name, self.component_names(slot).into_iter());
                self.error(slot, name, Problem::new(DiagnosticKind::InvalidArgument, message))
            })?;
            return Ok(Editable { payload, kind: ValueKind::Any, is_complete: true });
        };
        let (encoder, labels) = (&mut self.ledger.codec().encoder, &self.ledger.labels);
        let failed = |fault: Fault| self.error(slot, name, fault.into());
        let (mut payload, lost) = live.payload(encoder, labels).map_err(failed)?;
        let (version, kind) = (live.info.version(), live.info.value_shape().kind());
        // A lenient type's newer payload need not have this build's fields.
        let is_newer = payload.version > version;
        if is_newer {
            payload = Payload { version, json: live.json(encoder, labels).map_err(failed)? };
        }
        Ok(Editable { payload, kind, is_complete: lost.is_empty() && !is_newer })
    }

    /// `editable`'s payload with `value` at `path`. All else keeps its order and its digits.
    pub(crate) fn edited(
        &self,
        (slot, name): (Slot, &str),
        editable: &Editable,
        path: &[Step],
        value: &Value,
    ) -> Result<Payload> {
        let (mut payload, limit) = (editable.payload.clone(), self.ledger.limits.nesting);
        let part = reach(&mut payload.json, editable.kind.clone(), path, Absent::Add);
        let part = part.map_err(|problem| self.error(slot, name, problem))?;
        let edited = (self.updated(part.unmarked(), value, limit.saturating_sub(path.len())))
            .ok_or_else(|| self.error(slot, name, Fault::too_deep(limit).into()))?;
        // A value keeps its version unless the edit gives one. Where its type is known, so is that.
        let keeps_mark = edited.as_mark().is_none() && matches!(editable.kind, ValueKind::Any);
        *(if keeps_mark { part.unmarked_mut() } else { part }) = edited;
        Ok(payload)
    }

    pub(crate) fn keep(&mut self, slot: Slot, name: &str, payload: Payload) {
        self.tree.node_mut(slot).details_mut().payloads.insert(name.into(), payload);
    }

    fn refuse_all(&self, slot: Slot, name: &str, problems: Vec<Problem>) -> Result<()> {
        let place = |problem| self.diagnostic(Some(slot), Some(name), problem);
        Error::check(problems.into_iter().map(place).collect())
    }
}

/// Edits the components of a scene by their names.
pub(crate) struct FieldEditor<'e> {
    pub graph: &'e mut Graph,
    pub options: &'e LoadOptions,
}

impl FieldEditor<'_> {
    /// The type that a component of this name has to be of.
    pub(crate) fn required_info(&self, slot: Slot, name: &str) -> Result<&'static ComponentInfo> {
        let preparer = Preparer::new(self.graph, self.options)?;
        preparer.info(name).ok_or_else(|| {
            let names: Vec<_> = preparer.registry.components().map(ComponentInfo::name).collect();
            let message = unknown("component", name, names.into_iter());
            self.graph.error(slot, name, Problem::new(DiagnosticKind::UnknownComponent, message))
        })
    }

    /// Gives `slot` the component. `before` is the one that it has, if that could be read.
    pub(crate) fn set_payload(
        &mut self,
        slot: Slot,
        name: &str,
        mut payload: Payload,
        before: Option<&Editable>,
    ) -> Result<()> {
        let is_kept = self.graph.tree.node(slot).details().payloads.contains_key(name);
        let info = self.required_info(slot, name);
        if is_kept && !info.as_ref().is_ok_and(|info| payload.version <= info.version()) {
            self.graph.keep(slot, name, payload);
            return Ok(());
        }
        let (graph, info) = (&*self.graph, info?);
        let unmarked = if is_kept { Unmarked::First } else { Unmarked::Current };
        let keeps_unknown = self.check(slot, info, &mut payload, unmarked, before)?;

        let mut preparer = Preparer::new(self.graph, self.options)?;
        (preparer.keeps_invalid, preparer.is_strict) = (false, false);
        let node = slot.as_node().map(|slot| graph.tree.node(slot).id);
        let mut prepared = preparer.prepare(node, info.name(), payload)?;
        let column =
            graph.tree.columns.get(info.rust_type()).filter(|column| column.has_kept_fields(slot));
        let may_have_unknown = is_kept || column.is_some();
        let mut refusals = std::mem::take(&mut prepared.warnings);
        refusals.retain(|it| !(may_have_unknown && it.kind() == DiagnosticKind::UnknownData));
        Error::check(refusals.iter().map(Diagnostic::as_refusal).collect())?;

        // As after any other edit, a save puts back what still fits and warns of the rest.
        if let (Some(column), Content::Live(fresh), false) =
            (column, &mut prepared.content, keeps_unknown)
        {
            column.lend_kept_fields(fresh, slot);
        }
        prepared.commit_if_valid(self.graph, slot)
    }

    /// Refuses what a lenient or a discarding type would let pass, and unknown fields that are new.
    /// Brings the values in `payload` up to their versions, and says whether it has all the unknown
    /// data that the component had.
    fn check(
        &self,
        slot: Slot,
        info: &ComponentInfo,
        payload: &mut Payload,
        unmarked: Unmarked,
        before: Option<&Editable>,
    ) -> Result<bool> {
        let (name, ours, theirs) = (info.name(), info.version(), payload.version);
        if theirs > ours {
            return Err(self.graph.error(slot, name, Problem::newer(theirs, ours)));
        } else if theirs < ours {
            return Ok(false);
        }
        let rules =
            ConformRules { unmarked, ..ConformRules::new(self.graph.ledger.limits.nesting) };
        let conformed = conform(info.shape(), &payload.json, rules, &mut Labels::default());
        if let Some(upgraded) = conformed.upgraded {
            payload.json = upgraded;
        }
        let kind = info.value_shape().kind();
        let former = before.map(|editable| unknown_fields(&kind, &editable.payload.json));
        let (former, mut present) =
            (former.unwrap_or_default(), unknown_fields(&kind, &payload.json));
        let has_all =
            before.is_some_and(|editable| editable.is_complete) && present.len() == former.len();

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
        self.graph.refuse_all(slot, name, present).map(|()| has_all)
    }

    /// What `Scene::add_component` starts a component as.
    pub(crate) fn first_payload(
        &self,
        slot: Slot,
        info: &'static ComponentInfo,
    ) -> Result<Payload> {
        let json = self.defaults(info).or_else(|| blank(info.value_shape(), &mut Vec::new()));
        let json = json.ok_or_else(|| {
            let message = "it has to refer to a node or an asset; add it with `set_component_json`";
            self.graph.error(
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
        let bytes =
            has_default.then(|| info.shape().all_defaults(self.graph.ledger.limits.nesting))?;
        let (mut columns, mut codec) = (Columns::default(), self.graph.ledger.codec());
        let column = columns.get_or_add(info);
        column.decode(Slot::SCENE, &mut Decoder::of_conformed(&bytes, &mut codec.decoding)).ok()?;
        column.live(0).json(&mut codec.encoder, &self.graph.ledger.labels).ok()
    }
}
