//! Following a path into a payload, guided by its shape where that is known.

use smol_str::SmolStr;

use super::{FieldShape, ValueKind, ValueShape, VariantShape};
use crate::base::error::{DiagnosticKind, Step, ValuePath, one_of, quote, suggestion};
use crate::codec::json::{Json, reserved};
use crate::codec::wire::{AXES, Problem};

/// What a step leads to.
struct Part {
    /// As a save spells it, which an alias or an axis is not.
    step: Step,
    kind: ValueKind,
}

/// What becomes of a last step to a key or an item that could be there and is not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Absent {
    Refuse,
    Add,
}

/// The part of `json` at `path`. `kind` is [`ValueKind::Any`] for a payload without a type.
pub(crate) fn reach<'j>(
    mut json: &'j mut Json,
    mut kind: ValueKind,
    path: &[Step],
    absent: Absent,
) -> Result<&'j mut Json, Problem> {
    for (depth, step) in path.iter().enumerate() {
        json = json.unwrapped_mut();
        let part = match (part(&kind, json, step), step) {
            // A field that was kept without being understood.
            (Err(_), Step::Key(key)) if json.get(key).is_some() && !reserved::is_reserved(key) => {
                Ok(Part { step: step.clone(), kind: ValueKind::Any })
            }
            (part, _) => part,
        };
        let adds = absent == Absent::Add && depth + 1 == path.len() && may_grow(&kind);
        (kind, json) = part
            .and_then(|part| Ok((part.kind, child(json, &part.step, adds)?)))
            .map_err(|message| refusal(&path[..=depth], message))?;
    }
    Ok(json)
}

pub(crate) fn refusal(path: &[Step], message: String) -> Problem {
    let path = ValuePath(path.to_vec());
    Problem { path, ..Problem::new(DiagnosticKind::InvalidArgument, message) }
}

fn may_grow(kind: &ValueKind) -> bool {
    use ValueKind::{Any, List, Map, Set, Struct};
    matches!(unwrapped(kind), Any | List(_) | Map(..) | Set(_) | Struct(_))
}

/// No path has a step for an option.
fn unwrapped(kind: &ValueKind) -> ValueKind {
    // A type can be an option of itself.
    const MOST_OPTIONS: usize = 256;
    let content = |kind: &ValueKind| match kind {
        ValueKind::Optional(content) => Some(content.kind()),
        _ => None,
    };
    let kinds = std::iter::successors(Some(kind.clone()), content);
    kinds.take(MOST_OPTIONS).last().unwrap_or(ValueKind::Any)
}

fn child<'j>(json: &'j mut Json, step: &Step, adds: bool) -> Result<&'j mut Json, String> {
    let missing = no_such_part(json);
    match (json, step) {
        (Json::Object(members), Step::Key(key)) => {
            let names = || members.iter().map(|(name, _)| name.as_str());
            let place = match names().position(|name| name == key) {
                Some(place) => place,
                None if adds => members.len(),
                None => {
                    let hint = suggestion(key, names());
                    return Err(format!("it is not there{hint}; found {}", one_of(names())));
                }
            };
            members.extend((place == members.len()).then(|| (key.clone(), Json::Null)));
            Ok(&mut members[place].1)
        }
        (Json::Array(items), &Step::Index(index)) if index < items.len() + usize::from(adds) => {
            items.extend((index == items.len()).then_some(Json::Null));
            Ok(&mut items[index])
        }
        _ => Err(missing),
    }
}

fn no_such_part(json: &Json) -> String {
    format!("there is no such part in {}", json.describe())
}

/// The error says why the type has no such part.
fn part(kind: &ValueKind, json: &Json, step: &Step) -> Result<Part, String> {
    let same = |kind| Ok(Part { step: step.clone(), kind });
    match (unwrapped(kind), step) {
        (ValueKind::Any, _) => same(ValueKind::Any),
        _ if json.is_scalar() => Err(no_such_part(json)),
        (ValueKind::Struct(fields), Step::Key(key)) => field(&fields, key),
        (ValueKind::Enum { variants, tag }, Step::Key(key)) => in_enum(&variants, tag, json, key),
        (ValueKind::Map(_, value), Step::Key(_)) => same(value.kind()),
        (ValueKind::Map(key, value), Step::Index(_)) => {
            same(ValueKind::Tuple(vec![FieldShape::item(key), FieldShape::item(value)]))
        }
        (
            ValueKind::List(item) | ValueKind::Set(item) | ValueKind::Array(item, _),
            Step::Index(_),
        ) => same(item.kind()),
        (ValueKind::Array(item, length), Step::Key(key)) => {
            axis(item, length, key).ok_or_else(|| no_such_part(json))
        }
        (ValueKind::Tuple(items), &Step::Index(index)) if index < items.len() => {
            same(items[index].shape().kind())
        }
        _ => Err(no_such_part(json)),
    }
}

fn field(fields: &[FieldShape], key: &str) -> Result<Part, String> {
    let field = fields.iter().find(|field| field.answers_to(key));
    let field = field.ok_or_else(|| unknown("field", key, fields.iter().map(FieldShape::name)))?;
    Ok(Part { step: Step::Key(field.name().into()), kind: field.shape().kind() })
}

pub(crate) fn unknown<'n>(
    what: &str,
    name: &str,
    valid: impl Iterator<Item = &'n str> + Clone,
) -> String {
    format!("unknown {what}{}; expected {}", suggestion(name, valid.clone()), one_of(valid))
}

fn in_enum(
    variants: &[VariantShape],
    tag: Option<&str>,
    json: &Json,
    key: &SmolStr,
) -> Result<Part, String> {
    let named = |name: &str| {
        let variant = variants.iter().find(|variant| variant.0.answers_to(name));
        let names = variants.iter().map(VariantShape::name);
        variant.ok_or_else(|| unknown(&format!("variant {}", quote(name)), name, names))
    };
    let content = |variant: &VariantShape| {
        variant.content().map_or(ValueKind::Struct(Vec::new()), |content| content.kind())
    };
    match tag {
        None => named(key).map(|it| Part { step: Step::Key(it.name().into()), kind: content(it) }),
        Some(tag) if tag == key => {
            Ok(Part { step: Step::Key(key.clone()), kind: ValueKind::String })
        }
        Some(tag) => {
            let variant = named(json.get(tag).and_then(Json::as_str).unwrap_or_default())?;
            part(&content(variant), json, &Step::Key(key.clone()))
        }
    }
}

fn axis(item: ValueShape, length: usize, key: &str) -> Option<Part> {
    let kind = item.kind();
    let is_number = matches!(kind, ValueKind::F32 | ValueKind::F64 | ValueKind::Integer { .. });
    let axes = AXES.get(..length).filter(|_| is_number && length >= 2)?;
    Some(Part { step: Step::Index(axes.iter().position(|&axis| axis == key)?), kind })
}

/// Every key in `json` that its type has no field for. Decoding does not report those that a type
/// discards.
pub(crate) fn unknown_fields(kind: &ValueKind, json: &Json) -> Vec<Problem> {
    let mut found = Vec::new();
    find_unknown(kind, json, &mut Vec::new(), &mut found);
    found
}

fn find_unknown(kind: &ValueKind, json: &Json, path: &mut Vec<Step>, found: &mut Vec<Problem>) {
    if let Some((_, content)) = json.as_wrapper() {
        return find_unknown(kind, content, path, found);
    }
    let mut visit = |step: Step, child: &Json| {
        let part = part(kind, json, &step);
        path.push(step);
        match part {
            Ok(Part { kind: ValueKind::Any, .. }) => {}
            Ok(part) => find_unknown(&part.kind, child, path, found),
            Err(message) => found.push(refusal(path, message)),
        }
        path.pop();
    };
    match json {
        Json::Array(items) => (items.iter().enumerate().filter(|(_, item)| !item.is_scalar()))
            .for_each(|(index, item)| visit(Step::Index(index), item)),
        // References and numbers that are wrapped have no fields.
        Json::Object(_) if is_leaf(kind) => {}
        Json::Object(members) => {
            members.iter().for_each(|(key, value)| visit(Step::Key(key.clone()), value));
        }
        _ => {}
    }
}

fn is_leaf(kind: &ValueKind) -> bool {
    use ValueKind::{Enum, Map, Struct};
    !matches!(unwrapped(kind), Enum { .. } | Map(..) | Struct(_))
}
