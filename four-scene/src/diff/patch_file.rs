//! A patch as JSON. `docs/diff-and-merge.md` specifies it.

use smol_str::SmolStr;

use super::{Change, Edit, Patch, Placement};
use crate::base::error::{
    Diagnostic, DiagnosticKind, Error, Place, Result, Step, ValuePath, newer_format, one_of,
};
use crate::base::id::{Labels, NodeId};
use crate::base::limits::Limits;
use crate::codec::json::{Json, Members, Printer, Target, locate, marks, positions};
use crate::codec::wire::Problem;
use crate::model::link::SET_AT;

const FORMAT: &str = "four-scene-patch";
/// Version 2 adds marks, indices and deep overrides. A patch without any is written as version 1.
const NEWEST_VERSION: u32 = 2;
const VERBS: [&str; 7] =
    ["added", "removed", "moved", "reordered", "renamed", "changed", "spliced"];

/// The file, its list, a change, a record and its components enclose a payload.
const OWN_NESTING: usize = 5;

pub(super) fn write(patch: &Patch) -> String {
    let changes = patch.changes.iter().map(|change| spell_change(change, &patch.labels));
    let (changes, mut printer) = (Vec::from_iter(changes), Printer::default());
    let has_new_step = |change: &Change| matches!(change, Change::Edit { edit, .. } if edit.path.iter().any(|it| it.as_key().is_none_or(is_new_key)));
    let is_new = changes.iter().any(has_new_key) || patch.changes.iter().any(has_new_step);
    printer.open('{');
    printer.key(true, "format");
    printer.string(FORMAT);
    printer.key(false, "version");
    printer.integer(false, 1 + u128::from(is_new));
    printer.key(false, "changes");
    printer.open('[');
    for (index, change) in changes.iter().enumerate() {
        printer.line(index == 0);
        printer.json(change);
    }
    printer.close(']', patch.is_empty());
    printer.close('}', false);
    printer.text + "\n"
}

fn is_new_key(key: &str) -> bool {
    key == SET_AT || marks::version_in(key).is_some()
}

fn has_new_key(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(has_new_key),
        Json::Object(members) => members.iter().any(|(key, it)| is_new_key(key) || has_new_key(it)),
        _ => false,
    }
}

fn spell_path(edit: &Edit) -> Json {
    let (mut lengths, number) =
        (edit.lengths.iter(), |it: &usize| Json::Number(it.to_string().into()));
    let step = |step: &Step| match step {
        Step::Key(key) => Json::String(key.clone()),
        Step::Index(index) => {
            Json::Array([index].into_iter().chain(lengths.next()).map(number).collect())
        }
    };
    Json::Array(edit.path.iter().map(step).collect())
}

fn object<const N: usize>(members: [(&str, Option<Json>); N]) -> Members {
    members.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

fn spell_change(change: &Change, labels: &Labels) -> Json {
    let id = |id: Option<NodeId>| id.map(|id| Json::String(labels.spell(id)));
    let place = |at: &Placement| {
        let members = [("parent", at.parent), ("after", at.after), ("before", at.before)];
        Some(Json::Object(object(members.map(|(key, node)| (key, id(node))))))
    };
    let verb = Some(Json::String(change.verb().into()));
    let mut members = object([("change", verb), ("node", id(change.node()))]);
    members.extend(match change {
        Change::Add { to, record, .. } => {
            object([("to", place(to)), ("new", Some(record.clone()))])
        }
        Change::Remove { from, record, .. } => {
            object([("from", place(from)), ("old", Some(record.clone()))])
        }
        Change::Move { from, to, .. } => object([("from", place(from)), ("to", place(to))]),
        Change::Edit { edit, .. } => object([
            ("path", Some(spell_path(edit))),
            ("after", edit.after.clone().map(Json::String)),
            ("old", edit.old.clone()),
            ("new", edit.new.clone()),
        ]),
    });
    Json::Object(members)
}

pub(crate) fn read(text: &str, limits: &Limits) -> Result<Patch> {
    limits.check_file_size(text.len() as u64)?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.trim().is_empty() {
        return Err(Error::new(DiagnosticKind::Syntax, "the patch file is empty"));
    }
    let json = Json::parse(text, limits.nesting + OWN_NESTING);
    read_patch(json.map_err(|error| error.into_error(text))?)
        .map_err(|problem| placed(problem, text))
}

fn placed(problem: Problem, text: &str) -> Error {
    let mut diagnostic = Diagnostic::new(problem.kind, problem.message);
    diagnostic.field = (problem.path != ValuePath::default()).then(|| problem.path.to_string());
    let offsets = locate(text, &[Target { path: problem.path, is_key: problem.is_about_key }]);
    diagnostic.position = positions(text, &[offsets.first().copied()]).pop().flatten();
    diagnostic.into()
}

fn read_patch(json: Json) -> Result<Patch, Problem> {
    if json.get("format").and_then(Json::as_str) != Some(FORMAT) {
        let message = format!("this is not a patch: it lacks \"format\": \"{FORMAT}\"");
        return Err(Problem::new(DiagnosticKind::Syntax, message));
    }
    let (mut top, mut labels) = (Object::new(json)?, Labels::default());
    top.required("format", Ok)?;
    top.required("version", |version| match version.as_u32() {
        Some(1..=NEWEST_VERSION) => Ok(()),
        Some(newer @ 1..) => {
            let message = newer_format("patch", newer, NEWEST_VERSION);
            Err(Problem::new(DiagnosticKind::NewerVersion, message))
        }
        _ => Err(Problem::mismatch("a format version, such as 1", &version)),
    })?;
    let changes =
        top.required("changes", |list| items(list, |change| read_change(change, &mut labels)))?;
    top.finish(Patch { changes, labels })
}

fn read_change(json: Json, labels: &mut Labels) -> Result<Change, Problem> {
    let mut object = Object::new(json)?;
    let verb = object.required("change", |verb| {
        let known = VERBS.into_iter().find(|&known| verb.as_str() == Some(known));
        known.ok_or_else(|| Problem::mismatch(&one_of(VERBS), &verb))
    })?;
    let node = object.optional("node", |json| id(json, labels))?;
    let some_node = node.ok_or_else(|| Problem::missing("node"));
    let mut place = |key| object.required(key, |json| placement(json, labels));
    let change = match verb {
        "added" => {
            Change::Add { node: some_node?, to: place("to")?, record: object.required("new", Ok)? }
        }
        "removed" => Change::Remove {
            node: some_node?,
            from: place("from")?,
            record: object.required("old", Ok)?,
        },
        "moved" | "reordered" => {
            Change::Move { node: some_node?, from: place("from")?, to: place("to")? }
        }
        _ => {
            let (path, lengths): (Vec<_>, Vec<_>) =
                object.required("path", |it| items(it, step))?.into_iter().unzip();
            let (is_splice, is_item) =
                (verb == "spliced", matches!(path.last(), Some(Step::Index(_))));
            if is_splice && !is_item {
                let problem =
                    Problem::new(DiagnosticKind::InvalidValue, "a splice has to end at an item");
                return Err(problem.within(&[Place::Key("path")]));
            }
            let after = object.optional("after", string)?;
            // An item comes and goes only by a splice.
            let mut end = |key| match is_item {
                true if is_splice => {
                    object.required(key, |it| items(it, Ok)).map(|it| Some(Json::Array(it)))
                }
                true => object.required(key, Ok).map(Some),
                false => object.optional(key, Ok),
            };
            let (old, new, lengths) =
                (end("old")?, end("new")?, lengths.into_iter().flatten().collect());
            Change::Edit {
                node,
                edit: Edit { path: ValuePath(path), lengths, is_splice, old, new, after },
            }
        }
    };
    object.finish(change)
}

/// A key, or an index with the length of its list.
fn step(json: Json) -> Result<(Step, Option<usize>), Problem> {
    match (&json, json.as_array()) {
        (Json::String(key), _) => Ok((Step::Key(key.clone()), None)),
        (_, Some([index, length]))
            if let Some((index, length)) = index.as_u32().zip(length.as_u32()) =>
        {
            Ok((Step::Index(index as usize), Some(length as usize)))
        }
        _ => Err(Problem::mismatch("a key, or an index and a length such as [5, 64]", &json)),
    }
}

fn placement(json: Json, labels: &mut Labels) -> Result<Placement, Problem> {
    let mut object = Object::new(json)?;
    let mut node = |key| object.optional(key, |json| id(json, labels));
    let placement =
        Placement { parent: node("parent")?, after: node("after")?, before: node("before")? };
    object.finish(placement)
}

fn id(json: Json, labels: &mut Labels) -> Result<NodeId, Problem> {
    labels.read(&string(json)?).map_err(|message| Problem::new(DiagnosticKind::Structure, message))
}

fn string(json: Json) -> Result<SmolStr, Problem> {
    match json {
        Json::String(text) => Ok(text),
        other => Err(Problem::mismatch("a string", &other)),
    }
}

fn items<T>(
    json: Json,
    mut read: impl FnMut(Json) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    let Json::Array(items) = json else { return Err(Problem::mismatch("a list", &json)) };
    let item = |(index, item)| read(item).map_err(|problem| problem.within(&[Place::Index(index)]));
    items.into_iter().enumerate().map(item).collect()
}

/// The members of an object that have not been read yet.
struct Object(Members);

impl Object {
    fn new(json: Json) -> Result<Self, Problem> {
        match json {
            Json::Object(members) => Ok(Self(members)),
            other => Err(Problem::mismatch("an object", &other)),
        }
    }

    fn optional<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Json) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        let member = self.0.extract_if(.., |(name, _)| name == key).next();
        let value = member.map(|(_, json)| read(json)).transpose();
        value.map_err(|problem| problem.within(&[Place::Key(key)]))
    }

    fn required<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Json) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.optional(key, read)?.ok_or_else(|| Problem::missing(key))
    }

    /// To apply a patch without a part of it would be to apply another patch.
    fn finish<T>(self, read: T) -> Result<T, Problem> {
        let Some((key, _)) = self.0.first() else { return Ok(read) };
        let problem = Problem::new(DiagnosticKind::UnknownData, "this key has no meaning here");
        Err(problem.within(&[Place::Key(key)]).about_key())
    }
}
