//! Working out how a member's components differ from the prefab's.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Capturer;
use super::capture::Subject;
use super::update::struct_fields;
use crate::base::error::DiagnosticKind;
use crate::base::id::{Labels, Slot};
use crate::codec::component::{ComponentInfo, Live, Payload};
use crate::codec::json::Json;
use crate::codec::parts::Grain;
use crate::codec::wire::{Context, Decoder, Problem};
use crate::format::Site;
use crate::graph::Storage;
use crate::model::link::{ComponentKey, ComponentOverride, Fields, Reach};
use crate::model::{Base, Member};

type Overrides = BTreeMap<ComponentKey, ComponentOverride>;
type Pin<'p> = (&'p ComponentKey, &'p ComponentOverride);

impl<H: Storage> Capturer<'_, H> {
    pub(super) fn components(
        &mut self,
        subject: &mut Subject<'_>,
        member: &Member,
        slot: Slot,
        before: Overrides,
    ) -> Overrides {
        let is_unapplied = |key: &ComponentKey| {
            subject.expansion.unapplied.contains(&(member.spelled.clone(), key.clone()))
        };
        let (mut overrides, pinned): (Overrides, Overrides) =
            before.into_iter().partition(|(key, _)| is_unapplied(key));
        let pins = BTreeMap::from_iter(pinned.iter().rev().map(|pin| (pin.0.name(), pin)));
        let (graph, types, mut fresh) = (self.graph, self.types, Vec::new());
        // How many of the prefab's components the member still has.
        let mut still_there = 0;
        for live in graph.tree.components(slot) {
            let name = live.info.name();
            let (base, pin) = (member.base(name), pins.get(name).copied());
            still_there += usize::from(base.is_some());
            if (pin.is_some() || !self.is_untouched(subject, base, live))
                && types.is_none_or(|types| types.has(live.info))
            {
                fresh.extend(self.live_override(subject, member, slot, live, pin));
            }
        }
        for (name, kept) in graph.tree.node(slot).payloads() {
            let (base, pin) = (member.base(name), pins.get(name).copied());
            still_there += usize::from(base.is_some());
            let base = base.map(|base| base.payload_in(&subject.scope));
            let found = difference(kept, base.as_ref(), None, pin);
            fresh.extend(found.map(|found| (ComponentKey::new(name, kept.version), found)));
        }
        if still_there < member.components.len() {
            let removed =
                member.components.iter().filter(|it| !graph.has_component(slot, &it.name));
            fresh.extend(
                removed.map(|it| (ComponentKey::new(&it.name, 1), ComponentOverride::Removed)),
            );
        }
        for (key, found) in fresh {
            if overrides.insert(key.clone(), found).is_some() {
                let message = "an override of this component that could not be applied is replaced \
                               by the new one";
                let problem = Problem::new(DiagnosticKind::NotKept, message);
                self.findings.warning(Site::component(slot, &key), problem);
            }
        }
        overrides
    }

    fn live_override(
        &mut self,
        subject: &Subject<'_>,
        member: &Member,
        slot: Slot,
        live: Live<'_>,
        pin: Option<Pin<'_>>,
    ) -> Option<(ComponentKey, ComponentOverride)> {
        let (name, site) = (live.info.name(), || Site::component(slot, live.info.name()));
        self.codec.encoder.clear();
        let payload = live.payload(&mut self.codec.encoder, &self.graph.ledger.labels);
        self.references.extend(&self.codec.encoder.references);
        let (payload, lost) = payload.map_err(|fault| self.findings.error(site(), fault)).ok()?;

        let base = member.base(name).map(|base| self.base_payload(subject, base));
        let mut found = difference(&payload, base.as_deref(), Some(live.info), pin)?;
        let key = ComponentKey::new(name, payload.version);
        let inherited =
            subject.inherited.as_ref().and_then(|it| it.component(&member.spelled, &key));
        if let Some(inherited) = inherited {
            found.spell_as(inherited, &payload.json, |json| {
                let payload = Payload { version: payload.version, json };
                Some(self.as_saved(live.info, &payload, &subject.expansion.template.context)?.json)
            });
        }
        lost.into_iter().for_each(|path| self.findings.warning(site(), Problem::not_kept(path)));
        Some((key, found))
    }

    /// Whether a component is certainly as the prefab has it. This spares most of them any JSON.
    fn is_untouched(
        &mut self,
        subject: &mut Subject<'_>,
        base: Option<&Base>,
        live: Live<'_>,
    ) -> bool {
        let Some((base, packed)) = base.and_then(|base| Some((base, base.packed.as_ref()?))) else {
            return false;
        };
        let encoder = &mut self.codec.encoder;
        encoder.clear();
        if live.kept_fields.is_some() || live.encode(encoder).is_err() {
            return false;
        }
        self.references.extend(&encoder.references);
        if !base.has_references {
            return encoder.bytes == *packed;
        }
        let decoding = subject.decoding.get_or_insert_with(|| {
            subject.expansion.template.decoding(&subject.scope, encoder.max_nesting)
        });
        let (scratch, live_length) = (self.scratch.get_or_add(live.info), encoder.bytes.len());
        let is_encoded = scratch
            .decode(Slot::SCENE, &mut Decoder::new(packed, decoding))
            .and_then(|()| scratch.encode(0, encoder))
            .is_ok();
        scratch.remove(Slot::SCENE);
        is_encoded && encoder.bytes[..live_length] == encoder.bytes[live_length..]
    }

    /// Sets and maps that are sorted by id come in another order in each instance.
    fn base_payload<'b>(&mut self, subject: &Subject<'_>, base: &'b Base) -> Cow<'b, Payload> {
        if !base.has_references {
            return Cow::Borrowed(&base.payload);
        }
        let (payload, context) =
            (base.payload_in(&subject.scope), &subject.expansion.template.context);
        Cow::Owned(
            base.info.and_then(|info| self.as_saved(info, &payload, context)).unwrap_or(payload),
        )
    }

    /// What loading a payload in `context` and saving it would give.
    fn as_saved(
        &mut self,
        info: &'static ComponentInfo,
        payload: &Payload,
        context: &Context,
    ) -> Option<Payload> {
        self.codec.decoding.context = context.clone();
        let scratch = self.scratch.get_or_add(info);
        let decoded =
            scratch.decode_payload(Slot::SCENE, payload, &mut self.codec, &mut Labels::default());
        let saved = decoded.ok().and_then(|_| {
            scratch.live(0).payload(&mut self.codec.encoder, &self.graph.ledger.labels).ok()
        });
        scratch.remove(Slot::SCENE);
        saved.map(|(saved, _)| saved)
    }
}

/// The override that turns `base` into `live`, and that keeps what is pinned overridden.
fn difference(
    live: &Payload,
    base: Option<&Payload>,
    info: Option<&ComponentInfo>,
    pin: Option<Pin<'_>>,
) -> Option<ComponentOverride> {
    let whole = || ComponentOverride::Value(live.json.clone());
    let Some(base) = base.filter(|base| base.version == live.version) else { return Some(whole()) };
    let (pins, old_base) = match pin {
        Some((_, ComponentOverride::Value(_))) => return Some(whole()),
        Some((key, ComponentOverride::Set { fields, base })) => {
            let is_current =
                |base: &&Json| (key.version, base.version()) == (live.version, live.json.version());
            (Some(fields), base.as_ref().filter(is_current))
        }
        _ => (None, None),
    };
    let grain = Grain::of_payload(info, live.version);
    let pinned = || pins.into_iter().flat_map(Fields::paths);
    let reach = match info {
        Some(info) if struct_fields(info).is_some() => Reach::BelowFields,
        Some(_) if pins.is_some_and(Fields::is_deep) => Reach::Grain,
        Some(_) if !grain.is_typed_as_one_piece(&live.json) => Reach::Grain,
        None if pins.is_some() && live.json.unmarked().as_object().is_some() => Reach::BelowFields,
        None if pins.is_some() => Reach::Grain,
        _ => return (live != base || pinned().next().is_some()).then(whole),
    };
    let fields = Fields::between([&base.json, &live.json], pinned(), grain, reach);
    // While the same fields are set, the old base serves, and an edit of the prefab changes no line here.
    let is_pinned = |pins: &Fields| {
        let pins = pins.by_path();
        fields.paths().all(|path| pins.contains_key(path))
    };
    let old_base = old_base.filter(|_| pins.is_some_and(is_pinned));
    ComponentOverride::of(fields, || Some(old_base.unwrap_or(&base.json).clone()))
}
