//! A fourJS node's `components`. The five originals become ours, and the others keep their data.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::fields::{self, Field, Kind};
use crate::base::error::{DiagnosticKind, one_of, quote};
use crate::codec::json::{Json, Members, reserved};
use crate::codec::wire::AXES;
use crate::import::digits::exceeds_f32;
use crate::import::holder::{Holder, mismatch};
use crate::import::source::Value;

pub(super) fn read<'s>(holder: &mut Holder<'_, 's>, list: Value<'s>) {
    let mut seen = HashSet::default();
    for entry in holder.list(list).into_iter().flat_map(Value::items) {
        let Some(name) = holder.object(entry).and_then(|entry| holder.type_name(entry)) else {
            continue;
        };
        if seen.insert(name.clone()) {
            component(holder, &name, entry);
        } else {
            let message = format!("the node already has a component of type {}", quote(&name));
            holder.error(entry, DiagnosticKind::Structure, message);
        }
    }
}

fn component<'s>(holder: &mut Holder<'_, 's>, name: &str, entry: Value<'s>) {
    let data = entry.get("data");
    let mut translator =
        Translator { holder, is_lenient: name != "pose-target", is_rounded: false };
    let translated = match name {
        "pose-target" => Some(translator.payload(entry, fields::POSE_TARGET)),
        "motion" => Some(translator.payload(entry, fields::MOTION)),
        "rigid-body" => Some(translator.rigid_body(entry)),
        "collider" => Some(translator.payload(entry, fields::COLLIDER)),
        "kinematic-controller" => Some(translator.controller(data)),
        _ => None,
    };
    let rounded = data.filter(|_| translator.is_rounded);
    let (name, json) = match (translated, holder.free_component_name(name)) {
        (Some(members), _) => (format!("four:{name}").into(), Json::Object(members)),
        (None, Some(name)) => (name, data.map_or(Json::Null, |data| holder.plain(data))),
        (None, None) => return holder.keep(entry),
    };
    holder.add_component(name, json, data.unwrap_or(entry));
    rounded.into_iter().for_each(|data| holder.keep(data));
    holder.keep_all_but(entry, &["type", "data"]);
}

/// Respells a payload for the component of ours that corresponds to it.
struct Translator<'h, 'd, 's> {
    holder: &'h mut Holder<'d, 's>,
    /// Whether fourJS reads a missing or mistyped value of this component as its default.
    is_lenient: bool,
    /// Whether a number says more than our `f32` will, so that the payload is kept as well.
    is_rounded: bool,
}

impl<'s> Translator<'_, '_, 's> {
    fn payload(&mut self, entry: Value<'s>, fields: &[Field]) -> Members {
        self.member(entry, "data").map(|data| self.record(data, fields)).unwrap_or_default()
    }

    /// Our controller discards its payload, so whatever is in this one goes among the extras.
    fn controller(&mut self, data: Option<Value<'s>>) -> Members {
        match data {
            Some(data) if data.is_object() => self.holder.keep_all_but(data, &[]),
            Some(data) => self.misfit(data, "an object"),
            None => {}
        }
        Members::new()
    }

    fn rigid_body(&mut self, entry: Value<'s>) -> Members {
        let mut members = self.payload(entry, fields::RIGID_BODY);
        let distance = members.extract_if(.., |(key, _)| key == "prediction_distance").collect();
        let mode = members.iter_mut().find(|(key, _)| key == "continuous_collision");
        match (mode, distance) {
            (Some((_, mode)), distance) if mode.as_str() == Some("speculative") => {
                *mode = Json::wrap("speculative", Json::Object(distance));
            }
            (_, distance) if distance.is_empty() => {}
            _ => {
                let value = entry.get("data").and_then(|data| data.get("ccdPredictionDistance"));
                let message = "this needs \"ccdMode\": \"speculative\" beside it".to_owned();
                self.holder.error(value.unwrap_or(entry), DiagnosticKind::InvalidValue, message);
            }
        }
        members
    }

    fn record(&mut self, source: Value<'s>, fields: &[Field]) -> Members {
        if !source.is_object() {
            self.misfit(source, "an object");
        }
        let mut members = Members::new();
        for &(theirs, ours, kind) in fields {
            let json = source.get(theirs).and_then(|value| self.value(value, kind));
            members.extend(json.map(|json| (ours.into(), json)));
        }
        for (key, value) in source.members() {
            if fields.iter().any(|&(theirs, ..)| theirs == key) {
                continue;
            }
            // fourJS ignores such a key, so it must not come to mean something here.
            if fields.iter().any(|&(_, ours, _)| ours == key) {
                let known: Vec<_> = fields.iter().map(|&(theirs, ..)| theirs).collect();
                self.holder.keep_unknown(key, value, &known);
            } else {
                members.push((reserved::escape(key).into(), self.holder.plain(value)));
            }
        }
        members
    }

    /// `None` leaves the field to its default.
    fn value(&mut self, value: Value<'s>, kind: Kind) -> Option<Json> {
        if matches!(kind, Kind::Same | Kind::Number) {
            self.is_rounded |= value.items().chain([value]).any(exceeds_f32);
        }
        match kind {
            Kind::Same => Some(self.holder.plain(value)),
            Kind::Number | Kind::Bits => self.scalar(value, value.number().is_some(), "a number"),
            Kind::Flag => self.scalar(value, value.flag().is_some(), "true or false"),
            Kind::Name(names) => {
                let is_known = value.string().is_some_and(|name| names.contains(&name.as_str()));
                self.scalar(value, is_known, &one_of(names.iter().copied()))
            }
            Kind::Vector(axes) => self.vector(value, axes),
            Kind::Vectors(axes) => {
                let items = self.holder.list(value).into_iter().flat_map(Value::items);
                Some(Json::Array(items.filter_map(|item| self.vector(item, axes)).collect()))
            }
            Kind::Record(fields) => Some(Json::Object(self.record(value, fields))),
            Kind::Shape => {
                let name = value.get("type").and_then(Value::string).unwrap_or_default();
                Some(Json::Object(self.record(value, fields::of_shape(&name))))
            }
        }
    }

    fn scalar(&mut self, value: Value<'s>, fits: bool, expected: &str) -> Option<Json> {
        if !fits {
            self.misfit(value, expected);
        }
        fits.then(|| self.holder.plain(value))
    }

    fn vector(&mut self, source: Value<'s>, axes: usize) -> Option<Json> {
        let axes = &AXES[..axes];
        if !source.is_object() {
            self.misfit(source, "an object");
            self.is_lenient.then_some(())?;
        }
        self.holder.keep_all_but(source, axes);
        let coordinate = |&axis| {
            let given = self.member(source, axis).and_then(|it| self.value(it, Kind::Number));
            let default = if axis == "w" { "1" } else { "0" };
            given.unwrap_or(Json::Number(SmolStr::new_static(default)))
        };
        Some(Json::Array(axes.iter().map(coordinate).collect()))
    }

    fn member(&mut self, object: Value<'s>, key: &str) -> Option<Value<'s>> {
        if self.is_lenient { object.get(key) } else { self.holder.required(object, key) }
    }

    fn misfit(&mut self, value: Value<'s>, expected: &str) {
        let message = mismatch(expected, value);
        if !self.is_lenient {
            self.holder.error(value, DiagnosticKind::InvalidValue, message);
        // `null` holds nothing to keep, and is how JavaScript writes an infinite limit.
        } else if !value.is_null() {
            let reason = format!("{message}, so a default takes its place");
            self.holder.set_aside(value, DiagnosticKind::InvalidValue, &reason);
        }
    }
}
